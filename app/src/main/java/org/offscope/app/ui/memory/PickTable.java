package org.offscope.app.ui.memory;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.IndexedCell;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.UserText;

/** A table that shows the shared selection, and reports only the rows that the user picks. */
class PickTable<T> extends TableView<T> {
    private static final int ROW_HEIGHT = 24;

    private boolean mirroring;

    PickTable(String id, String name, Consumer<T> pick) {
        setId(id);
        setAccessibleText(name);
        setFixedCellSize(ROW_HEIGHT);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setMinHeight(0);
        setPlaceholder(new Label());
        VBox.setVgrow(this, Priority.ALWAYS);
        // Only the keys need the listener: a click must also count on a row that is selected already.
        getSelectionModel().selectedItemProperty().subscribe((_, row) -> {
            if (!mirroring && row != null && isFocused() && !isPressed()) {
                pick.accept(row);
            }
        });
        setRowFactory(_ -> {
            TableRow<T> row = new TableRow<>();
            row.setOnMouseClicked(_ -> {
                if (!row.isEmpty()) {
                    pick.accept(row.getItem());
                }
            });
            return row;
        });
    }

    /** Adds a column of text. Without an {@code order} it cannot be sorted. */
    final TableColumn<T, T> column(
            String title, double width, Function<T, String> text, @Nullable Comparator<T> order, String... styles) {
        TableColumn<T, T> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setReorderable(false);
        column.setSortable(order != null);
        if (order != null) {
            column.setComparator(order);
        }
        column.getStyleClass().addAll(styles);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        column.setCellFactory(_ -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable T row, boolean empty) {
                super.updateItem(row, empty);
                setText(row == null ? null : UserText.printable(text.apply(row)));
            }
        });
        getColumns().add(column);
        return column;
    }

    final void showRows(List<T> rows) {
        if (!rows.equals(getItems())) {
            mirror(() -> {
                getItems().setAll(rows);
                sort();
            });
        }
    }

    /** Selects a row, or none for -1, and scrolls to it if it is out of sight. */
    final void mark(int index) {
        if (index < 0) {
            mirror(getSelectionModel()::clearSelection);
        } else if (index != getSelectionModel().getSelectedIndex()) {
            mirror(() -> getSelectionModel().clearAndSelect(index));
            if (!inSight(index)) {
                scrollTo(Math.max(0, index - 2));
            }
        }
    }

    private boolean inSight(int index) {
        if (!(lookup(".virtual-flow") instanceof VirtualFlow<?> flow)) {
            return index < 3;
        }
        IndexedCell<?> first = flow.getFirstVisibleCell();
        IndexedCell<?> last = flow.getLastVisibleCell();
        return first != null && last != null && index >= first.getIndex() && index <= last.getIndex();
    }

    private void mirror(Runnable change) {
        mirroring = true;
        change.run();
        mirroring = false;
    }
}
