package org.offscope.app.ui.calls;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.collections.ObservableList;
import javafx.css.PseudoClass;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableRow;
import javafx.scene.control.TreeTableView;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.calls.CallsViewModel.Shown;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Units;
import org.offscope.trace.calls.CallNode;

/** One launch's calls as a collapsible tree, made level by level as it is opened. */
final class CallTreeTable extends TreeTableView<CallNode> {
    private static final int OPENS_WHOLE_UP_TO = 2_000;
    private static final PseudoClass FOLDED = PseudoClass.getPseudoClass("folded");
    private static final PseudoClass FAILED = PseudoClass.getPseudoClass("failed");

    private final CallsViewModel model;
    private boolean revealing;

    CallTreeTable(CallsViewModel model) {
        this.model = model;
        setId("call-tree");
        setAccessibleText("Call tree");
        setShowRoot(false);
        setFixedCellSize(24);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setRowFactory(_ -> new Row());
        column("Function", 340, CallTreeTable::title);
        TreeTableColumn<CallNode, String> level = column("", 60, CallTreeTable::level);
        level.setMinWidth(72);
        level.setGraphic(
                Hover.explained(Controls.label("Level"), "DebugIndentionLevel: the printed indent divided by two."));
        column(
                "Runtime source",
                160,
                (calls, node) ->
                        node instanceof CallNode.Call ? calls.text(node.first()).place() : "");
        getSelectionModel().selectedItemProperty().subscribe((_, item) -> {
            if (!revealing && item != null && item.getValue() instanceof CallNode.Call call) {
                model.selectRow(call.first());
            }
        });
        model.shown().subscribe(this::fill);
    }

    private TreeTableColumn<CallNode, String> column(
            String title, double width, BiFunction<Shown, CallNode, String> text) {
        TreeTableColumn<CallNode, String> column = new TreeTableColumn<>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setCellValueFactory(cell -> new ReadOnlyStringWrapper(
                cell.getValue() instanceof Item item ? text.apply(item.calls, item.getValue()) : ""));
        getColumns().add(column);
        return column;
    }

    private static String title(Shown calls, CallNode node) {
        return switch (node) {
            case CallNode.Call call -> calls.text(call.first()).subject();
            case CallNode.Repeat repeat ->
                Units.count(repeat.times()) + " × "
                        + IntStream.iterate(repeat.first(), calls.tree()::end)
                                .limit(repeat.period())
                                .mapToObj(row -> calls.text(row).subject())
                                .collect(Collectors.joining(", "));
            case CallNode.Stretch stretch ->
                "calls " + Units.count(stretch.first() + 1L) + " to " + Units.count(stretch.end());
        };
    }

    private static String level(Shown calls, CallNode node) {
        int event = calls.tree().event(node.first());
        long level = calls.trace().events().get(Column.DETAIL, event);
        return level == Events.ABSENT || isAssertion(calls, node) ? "" : Long.toString(level);
    }

    private static boolean isAssertion(Shown calls, CallNode node) {
        return calls.text(node.first()).kind() == EventKind.ASSERTION;
    }

    private void fill(@Nullable Shown calls) {
        revealing = true;
        getSelectionModel().clearSelection();
        TreeItem<CallNode> root = new TreeItem<>();
        if (calls != null) {
            root.getChildren().setAll(items(calls, calls.roots()));
        }
        setRoot(root);
        revealing = false;
        revealSelected();
    }

    /** Opens the tree down to the selected call, and scrolls there unless it was picked here. */
    void revealSelected() {
        int row = model.selectedRow();
        TreeItem<CallNode> item = row < 0 ? null : getRoot();
        revealing = true;
        while (item != null && !(item.getValue() instanceof CallNode.Call call && call.first() == row)) {
            item.setExpanded(true);
            item = item.getChildren().stream()
                    .filter(child -> row < child.getValue().end())
                    .findFirst()
                    .orElse(null);
        }
        if (item == null) {
            getSelectionModel().clearSelection();
        } else if (!item.equals(getSelectionModel().getSelectedItem())) {
            getSelectionModel().select(item);
            scrollTo(Math.max(0, getRow(item) - 2));
        }
        revealing = false;
    }

    private static List<Item> items(Shown calls, List<CallNode> nodes) {
        return nodes.stream().map(node -> new Item(calls, node)).toList();
    }

    private static final class Item extends TreeItem<CallNode> {
        private static final int OPENS_TO_DEPTH = 32;

        private final Shown calls;
        private boolean filled;

        Item(Shown calls, CallNode node) {
            super(node);
            this.calls = calls;
            setExpanded(node instanceof CallNode.Call
                    && calls.tree().size() <= OPENS_WHOLE_UP_TO
                    && calls.tree().depth(node.first()) < OPENS_TO_DEPTH);
        }

        @Override
        public boolean isLeaf() {
            return getValue() instanceof CallNode.Call call && call.end() == call.first() + 1;
        }

        @Override
        public ObservableList<TreeItem<CallNode>> getChildren() {
            if (!filled) {
                filled = true;
                super.getChildren().setAll(items(calls, calls.outline().children(getValue())));
            }
            return super.getChildren();
        }
    }

    private static final class Row extends TreeTableRow<CallNode> {
        @Override
        protected void updateItem(@Nullable CallNode node, boolean empty) {
            super.updateItem(node, empty);
            pseudoClassStateChanged(FOLDED, node != null && !(node instanceof CallNode.Call));
            pseudoClassStateChanged(
                    FAILED,
                    node != null && getTreeItem() instanceof Item item && isAssertion(item.calls, item.getValue()));
        }
    }
}
