package org.offscope.app.ui.clipping;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.IndexedCell;
import javafx.scene.control.Labeled;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableColumnBase;
import javafx.scene.control.TableView;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeTableView;
import javafx.scene.control.TreeView;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Pane;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;

/**
 * A table, list or tree as it reads on screen. Cells are drawn by the control's own cell factory, so no view has to
 * say a second time how its values are written.
 *
 * @param selected the selected row, or -1
 */
record ShownTable(List<String> headings, int size, IntFunction<List<String>> rows, int selected) {
    /** The table that a node is or lies in. */
    static Optional<ShownTable> around(Node inner) {
        for (Node node = inner; node != null; node = node.getParent()) {
            ShownTable table = of(node);
            if (table != null) {
                return Optional.of(table);
            }
        }
        return Optional.empty();
    }

    private static @Nullable ShownTable of(Node node) {
        return switch (node) {
            case TableView<?> table -> ofTable(table);
            case TreeTableView<?> tree -> ofTreeTable(tree);
            case TreeView<?> tree -> ofTree(tree);
            case ListView<?> list -> ofList(list);
            case GridPane grid when grid.getStyleClass().contains(Controls.TABLE) -> ofGrid(grid);
            case Pane rows when rows.getStyleClass().contains(Controls.TABLE) -> ofRows(rows.getChildren());
            default -> null;
        };
    }

    private static <T> ShownTable ofTable(TableView<T> table) {
        List<IndexedCell<?>> cells = new ArrayList<>();
        table.getVisibleLeafColumns().forEach(column -> cells.add(cellOf(column)));
        return new ShownTable(
                headings(table.getVisibleLeafColumns()),
                table.getItems().size(),
                row -> cells.stream().map(cell -> textAt(cell, row)).toList(),
                table.getSelectionModel().getSelectedIndex());
    }

    private static <T, V> IndexedCell<V> cellOf(TableColumn<T, V> column) {
        TableCell<T, V> cell = column.getCellFactory().call(column);
        cell.updateTableColumn(column);
        cell.updateTableView(column.getTableView());
        return cell;
    }

    private static <T> ShownTable ofTreeTable(TreeTableView<T> tree) {
        IntFunction<List<String>> cells = row -> tree.getVisibleLeafColumns().stream()
                .map(column -> Objects.toString(column.getCellData(row), ""))
                .toList();
        return new ShownTable(
                headings(tree.getVisibleLeafColumns()),
                tree.getExpandedItemCount(),
                row -> indented(cells.apply(row), tree.getTreeItemLevel(tree.getTreeItem(row))),
                tree.getSelectionModel().getSelectedIndex());
    }

    private static <T> ShownTable ofTree(TreeView<T> tree) {
        TreeCell<T> cell = tree.getCellFactory().call(tree);
        cell.updateTreeView(tree);
        return new ShownTable(
                List.of(),
                tree.getExpandedItemCount(),
                row -> indented(List.of(textAt(cell, row)), tree.getTreeItemLevel(tree.getTreeItem(row))),
                tree.getSelectionModel().getSelectedIndex());
    }

    private static <T> ShownTable ofList(ListView<T> list) {
        IntFunction<String> text = row -> String.valueOf(list.getItems().get(row));
        if (list.getCellFactory() != null) {
            ListCell<T> cell = list.getCellFactory().call(list);
            cell.updateListView(list);
            text = row -> textAt(cell, row);
        }
        IntFunction<String> line = text;
        return new ShownTable(
                List.of(),
                list.getItems().size(),
                row -> List.of(line.apply(row)),
                list.getSelectionModel().getSelectedIndex());
    }

    private static ShownTable ofGrid(GridPane grid) {
        IntFunction<List<String>> cells = row -> grid.getChildren().stream()
                .filter(child -> GridPane.getRowIndex(child) == row)
                .map(ShownTable::textOf)
                .toList();
        return new ShownTable(List.of(), grid.getRowCount(), cells, -1);
    }

    private static ShownTable ofRows(List<Node> rows) {
        int picked = IntStream.range(0, rows.size())
                .filter(row -> rows.get(row).getPseudoClassStates().contains(Controls.PICKED))
                .findFirst()
                .orElse(-1);
        return new ShownTable(
                List.of(),
                rows.size(),
                row -> ((Pane) rows.get(row))
                        .getChildren().stream().map(ShownTable::textOf).toList(),
                picked);
    }

    private static List<String> headings(List<? extends TableColumnBase<?, ?>> columns) {
        return columns.stream()
                .map(column -> column.getText() + textOf(column.getGraphic()))
                .toList();
    }

    /** The roots are hidden, so the first level is 1. */
    private static List<String> indented(List<String> cells, int level) {
        List<String> indented = new ArrayList<>(cells);
        indented.set(0, "  ".repeat(Math.max(0, level - 1)) + cells.getFirst());
        return indented;
    }

    private static String textAt(IndexedCell<?> cell, int row) {
        cell.updateIndex(row);
        return textOf(cell);
    }

    private static String textOf(@Nullable Node node) {
        Stream<String> parts = switch (node) {
            case Labeled labeled -> Stream.of(textOf(labeled.getGraphic()), Objects.toString(labeled.getText(), ""));
            case Pane pane -> pane.getChildren().stream().map(ShownTable::textOf);
            case null, default -> Stream.empty();
        };
        return parts.filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
    }
}
