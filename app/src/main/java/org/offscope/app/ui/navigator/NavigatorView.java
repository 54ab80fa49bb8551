package org.offscope.app.ui.navigator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TextField;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.live.BreakpointDot;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ExecMode;
import org.offscope.trace.TracedKernel;

/** The pane on the left. */
public final class NavigatorView extends BorderPane {
    private static final PseudoClass HEADING = PseudoClass.getPseudoClass("heading");

    private final Workspace workspace;
    private final NavigatorViewModel model;
    private final TreeView<Entry> tree = new TreeView<>(new TreeItem<>());
    private boolean mirroring;

    public NavigatorView(Workspace workspace, Breakpoints breakpoints) {
        this.workspace = workspace;
        this.model = new NavigatorViewModel(workspace);
        getStylesheets().add(Theme.stylesheet("navigator"));
        TextField filter = new TextField();
        filter.setPromptText("Find a kernel or buffer");
        filter.setAccessibleText("Filter the navigator");
        filter.textProperty().bindBidirectional(model.filter());
        HBox.setHgrow(filter, Priority.ALWAYS);
        setTop(Controls.bar(filter));

        tree.setId("navigator");
        tree.setAccessibleText("Navigator");
        tree.setShowRoot(false);
        tree.setFixedCellSize(24);
        tree.setCellFactory(_ -> new Cell(breakpoints));
        tree.getSelectionModel().selectedItemProperty().subscribe((_, item) -> {
            if (!mirroring && item != null) {
                item.getValue().pick().run();
            }
        });
        setCenter(EmptyState.or(model.entries().map(this::emptiness), tree));
        model.entries()
                .subscribe(entries -> mirror(() -> {
                    update(tree.getRoot(), entries);
                    showSelection();
                }));
        workspace.selection().property().subscribe(_ -> mirror(this::showSelection));
    }

    /** Every kernel, image, global and buffer, whatever the filter. */
    public List<Destination> destinations() {
        return model.destinations();
    }

    private @Nullable EmptyState emptiness(List<Entry> entries) {
        if (!entries.isEmpty()) {
            return null;
        }
        return model.filter().get().isBlank()
                ? new EmptyState(
                        "No kernels",
                        "They are listed for a binary, a running program, or a log with LIBOMPTARGET_INFO=16.")
                : new EmptyState("No match", "Clear the filter to see everything.");
    }

    private void mirror(Runnable change) {
        mirroring = true;
        change.run();
        mirroring = false;
    }

    /** Keeps the items whose keys remain, so that a growing trace does not close or move what the user looks at. */
    private void update(TreeItem<Entry> parent, List<Entry> entries) {
        Map<Object, TreeItem<Entry>> old = new HashMap<>();
        parent.getChildren().forEach(item -> old.put(item.getValue().key(), item));
        List<TreeItem<Entry>> items = new ArrayList<>();
        for (Entry entry : entries) {
            TreeItem<Entry> item = old.remove(entry.key());
            if (item == null) {
                item = new TreeItem<>();
            }
            Entry before = item.getValue();
            if (!entry.equals(before)) {
                if (before == null || before.startsOpen() != entry.startsOpen()) {
                    item.setExpanded(entry.startsOpen());
                }
                item.setValue(entry);
                update(item, entry.children());
            }
            items.add(item);
        }
        if (!items.equals(parent.getChildren())) {
            parent.getChildren().setAll(items);
        }
    }

    private void showSelection() {
        Selection selected = workspace.selection().get();
        TreeItem<Entry> current = tree.getSelectionModel().getSelectedItem();
        if (current != null && current.getValue().shows().test(selected)) {
            return;
        }
        TreeItem<Entry> item = find(tree.getRoot(), selected);
        if (item == null) {
            tree.getSelectionModel().clearSelection();
        } else {
            tree.getSelectionModel().select(item);
        }
    }

    private static @Nullable TreeItem<Entry> find(TreeItem<Entry> parent, Selection selected) {
        for (TreeItem<Entry> item : parent.getChildren()) {
            TreeItem<Entry> found = item.getValue().shows().test(selected) ? item : null;
            if (found == null && item.isExpanded()) {
                found = find(item, selected);
            }
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** A growing trace replaces every entry a few times a second, so a cell keeps its nodes. */
    private static final class Cell extends TreeCell<Entry> {
        private final Breakpoints breakpoints;
        private final Label text = new Label();
        private final Label note = Controls.label("", "muted", "small-text");
        private final Region spacer = Controls.spacer();
        private final HBox line = Controls.styled(new HBox(text, spacer, note), "entry");
        private @Nullable TracedKernel kernel;
        private @Nullable ExecMode mode;

        Cell(Breakpoints breakpoints) {
            this.breakpoints = breakpoints;
            setPrefWidth(0); // Long names are shortened instead of scrolling the tree sideways.
            text.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS); // Kernels of one function differ only at the end.
            note.setMinWidth(Region.USE_PREF_SIZE);
        }

        @Override
        protected void updateItem(@Nullable Entry entry, boolean empty) {
            super.updateItem(entry, empty);
            setGraphic(entry == null ? null : line);
            Hover.explained(this, entry == null ? "" : entry.explanation());
            if (entry == null) {
                return;
            }
            text.setText(entry.text());
            text.pseudoClassStateChanged(HEADING, getTreeView().getTreeItemLevel(getTreeItem()) == 1);
            note.setText(entry.note());
            setAccessibleText(entry.text());
            if (!Objects.equals(kernel, entry.kernel()) || !Objects.equals(mode, entry.mode())) {
                kernel = entry.kernel();
                mode = entry.mode();
                line.getChildren().setAll(text, spacer, note);
                if (kernel != null) {
                    line.getChildren().addFirst(new BreakpointDot(breakpoints, kernel));
                }
                if (mode != null) {
                    Label badge = Badge.of(mode);
                    badge.setText(mode.id().replace("generic-", "g-")); // The name needs the room.
                    line.getChildren().add(badge);
                }
            }
        }
    }
}
