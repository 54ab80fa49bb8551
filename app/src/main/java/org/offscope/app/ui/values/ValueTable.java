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
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.Units;

/** Both copies side by side: an editable element in each row, or sixteen bytes in hex. */
final class ValueTable extends TableView<Integer> {
    private static final int HEX_ROW_BYTES = 16;
    private static final PseudoClass DIFFERS = PseudoClass.getPseudoClass("differs");
    private static final PseudoClass NOT_A_NUMBER = PseudoClass.getPseudoClass("nan");

    private final boolean hex;
    private ValuePage page;

    ValueTable(ValuesViewModel model, ValuePage first, boolean hex) {
        this.hex = hex;
        this.page = first;
        setId(hex ? "hex-table" : "value-table");
        getStyleClass().addAll("mono", "values");
        setAccessibleText("Host and device copies");
        setEditable(!hex);
        setFixedCellSize(24);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Controls.label("The buffer is smaller than one value of this type.", "muted"));
        setRowFactory(_ -> new Row());
        column(hex ? "Offset" : "Index", 90, this::position).setEditable(false);
        for (Side side : Side.values()) {
            TableColumn<Integer, String> copy =
                    column(side == Side.HOST ? "Host" : "Device", hex ? 330 : 200, row -> text(side, row));
            copy.setCellFactory(TextFieldTableCell.forTableColumn());
            copy.setOnEditCommit(edit -> {
                if (!edit.getNewValue().equals(edit.getOldValue())) {
                    model.write(page, side, edit.getRowValue(), edit.getNewValue());
                }
            });
        }
        column("", 90, this::remark).setEditable(false);
        show(first);
    }

    /** Keeps the scroll position while the number of rows stays the same. */
    void show(ValuePage next) {
        page = next;
        getColumns().get(1).setVisible(next.has(Side.HOST));
        int rows = Math.ceilDiv(next.size(), elementsInRow());
        if (rows != getItems().size()) {
            setItems(FXCollections.observableList(indexes(rows)));
        }
        refresh();
    }

    /** Selects the next row in which the copies differ or either is a NaN, going round the end. */
    void nextDifference() {
        int from = (getSelectionModel().getSelectedIndex() + 1) * elementsInRow();
        int found = nextMarked(from) >= 0 ? nextMarked(from) : nextMarked(0);
        if (found >= 0) {
            getSelectionModel().select(found / elementsInRow());
            scrollTo(Math.max(0, found / elementsInRow() - 2));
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

    private int elementsInRow() {
        return hex ? HEX_ROW_BYTES / page.type().bytes() : 1;
    }

    private boolean holds(int row) {
        return row * elementsInRow() < page.size();
    }

    private String position(int row) {
        long index = page.first() + (long) row * elementsInRow();
        return hex ? Units.address(index * page.type().bytes()) : Long.toString(index);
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
        int from = row * elementsInRow();
        if (!page.notNumbers().get(from, from + elementsInRow()).isEmpty()) {
            return "NaN";
        }
        return page.differing().get(from, from + elementsInRow()).isEmpty() ? "" : "differs";
    }

    private final class Row extends TableRow<Integer> {
        @Override
        protected void updateItem(@Nullable Integer row, boolean empty) {
            super.updateItem(row, empty);
            String remark = row == null ? "" : remark(row);
            pseudoClassStateChanged(DIFFERS, remark.equals("differs"));
            pseudoClassStateChanged(NOT_A_NUMBER, remark.equals("NaN"));
        }
    }
}
