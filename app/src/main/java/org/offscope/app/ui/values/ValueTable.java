package org.offscope.app.ui.values;

import java.util.AbstractList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.collections.FXCollections;
import javafx.css.PseudoClass;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.cell.TextFieldTableCell;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.Units;

/** Both copies side by side: an editable element in each row, or sixteen bytes in hex. */
final class ValueTable extends TableView<Integer> {
    private static final int HEX_ROW_BYTES = 16;
    private static final PseudoClass DIFFERS = PseudoClass.getPseudoClass("differs");
    private static final PseudoClass NOT_A_NUMBER = PseudoClass.getPseudoClass("nan");

    private final ValuesViewModel model;
    private final boolean hex;
    private ValuePage page;

    ValueTable(ValuesViewModel model, ValuePage first, boolean hex) {
        this.model = model;
        this.hex = hex;
        this.page = first;
        setId(hex ? "hex-table" : "value-table");
        getStyleClass().addAll("mono", "values");
        setAccessibleText("Values; Enter lists the writes to one");
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && getEditingCell() == null) {
                askForHistory();
                key.consume();
            }
        });
        setFixedCellSize(24);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Controls.label("The buffer is smaller than one value of this type.", "muted"));
        setRowFactory(_ -> new Row());
        column(hex ? "Offset" : "Element", hex ? 90 : 150, this::position).setEditable(false);
        for (Side side : Side.values()) {
            TableColumn<Integer, String> copy = column("", hex ? 330 : 200, row -> text(side, row));
            copy.setCellFactory(TextFieldTableCell.forTableColumn());
            copy.setOnEditCommit(edit -> {
                if (!edit.getNewValue().equals(edit.getOldValue())) {
                    model.write(page, side, edit.getRowValue(), edit.getNewValue());
                }
            });
        }
        column("Difference", 120, this::remark).setEditable(false);
        show(first);
    }

    /** Keeps the scroll position while the number of rows stays the same. */
    void show(ValuePage next) {
        page = next;
        getColumns().get(1).setVisible(next.has(Side.HOST));
        getColumns().get(1).setText(next.title(Side.HOST));
        getColumns().get(2).setText(next.title(Side.DEVICE));
        setEditable(!hex && !next.isSaved());
        int rows = hex ? Math.ceilDiv(next.bytes(Side.DEVICE).length, HEX_ROW_BYTES) : next.size();
        if (rows != getItems().size()) {
            setItems(FXCollections.observableList(indexes(rows)));
        }
        refresh();
    }

    /** Selects the next row in which the copies differ or either is a NaN, going round the end. */
    void nextDifference() {
        int from = firstIn(getSelectionModel().getSelectedIndex() + 1);
        int found = nextMarked(from) >= 0 ? nextMarked(from) : nextMarked(0);
        if (found >= 0) {
            int row = hex ? (int) page.layout().offsetOf(found) / HEX_ROW_BYTES : found;
            getSelectionModel().select(row);
            scrollTo(Math.max(0, row - 2));
        }
    }

    private int nextMarked(int from) {
        int differing = page.differing().nextSetBit(from);
        int notNumber = page.notNumbers().nextSetBit(from);
        return differing < 0 || notNumber < 0 ? Math.max(differing, notNumber) : Math.min(differing, notNumber);
    }

    private static List<Integer> indexes(int size) {
        return new AbstractList<>() {
            @Override
            public Integer get(int index) {
                return index;
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private TableColumn<Integer, String> column(String title, double width, IntFunction<String> text) {
        TableColumn<Integer, String> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setCellValueFactory(
                cell -> new ReadOnlyStringWrapper(holds(cell.getValue()) ? text.apply(cell.getValue()) : ""));
        getColumns().add(column);
        return column;
    }

    void askForHistory() {
        int index = firstIn(Math.max(0, getSelectionModel().getSelectedIndex()));
        if (index < page.size()) {
            model.askForHistory(page, index);
        }
    }

    /** The first number that begins in a row or after it. */
    private int firstIn(int row) {
        Layout layout = page.layout();
        long offset = (long) row * HEX_ROW_BYTES;
        return hex
                ? (int) (offset / layout.stride() * layout.leaves().size()
                        + layout.leaves().stream()
                                .filter(leaf -> leaf.offset() < offset % layout.stride())
                                .count())
                : row;
    }

    private boolean holds(int row) {
        return hex ? row * HEX_ROW_BYTES < page.bytes(Side.DEVICE).length : row < page.size();
    }

    private String position(int row) {
        return hex
                ? Units.address(page.layout().offsetOf(page.first()) + (long) row * HEX_ROW_BYTES)
                : page.part(row).name().get();
    }

    private String text(Side side, int row) {
        if (!hex) {
            return page.text(side, row);
        }
        byte[] bytes = page.bytes(side);
        String digits =
                HexFormat.of().formatHex(bytes, row * HEX_ROW_BYTES, Math.min(bytes.length, (row + 1) * HEX_ROW_BYTES));
        return digits.replaceAll("(.{8})(?!$)", "$1 ");
    }

    private String remark(int row) {
        if (!page.notNumbers().get(firstIn(row), firstIn(row + 1)).isEmpty()) {
            return "NaN";
        }
        return page.differing().get(firstIn(row), firstIn(row + 1)).isEmpty()
                ? ""
                : hex ? "differs" : SampleChart.number(page.difference(row));
    }

    private final class Row extends TableRow<Integer> {
        @Override
        protected void updateItem(@Nullable Integer row, boolean empty) {
            super.updateItem(row, empty);
            String remark = row == null ? "" : remark(row);
            pseudoClassStateChanged(DIFFERS, !remark.isEmpty() && !remark.equals("NaN"));
            pseudoClassStateChanged(NOT_A_NUMBER, remark.equals("NaN"));
        }
    }
}
