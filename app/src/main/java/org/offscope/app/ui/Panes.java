package org.offscope.app.ui;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.Region;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.inspector.InspectorView;
import org.offscope.app.ui.settings.WindowLayout;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;

/** The navigator, two groups of tabs and the inspector. The three at the sides can be hidden, and keep their sizes. */
final class Panes extends SplitPane {
    private static final double SMALLEST = 120;
    private static final double HALF_DIVIDER = 1;
    private static final double LARGEST_SHARE = 0.35;

    final Side navigator;
    final Side inspector;
    final Side lowerTabs;
    private final Tabs upper;
    private final Tabs lower;

    /** A pane at one end of a split. */
    static final class Side {
        private final BooleanProperty shown = new SimpleBooleanProperty();

        /** Whether it has anything to show. */
        private final BooleanProperty needed = new SimpleBooleanProperty(true);

        private final SplitPane split;
        private final Region pane;
        private final boolean first;
        private double size;

        private Side(SplitPane split, Region pane, boolean first) {
            this.split = split;
            this.pane = pane;
            this.first = first;
            SplitPane.setResizableWithParent(pane, false);
        }

        BooleanProperty shown() {
            return shown;
        }

        private WindowLayout.Side layout() {
            return new WindowLayout.Side(shown.get(), (int) Math.round(size));
        }

        private void measure() {
            double now = across(pane);
            if (split.getItems().contains(pane) && now > 0) {
                size = now;
            }
        }

        private void addOrRemove() {
            if (!shown.get() || !needed.get()) {
                split.getItems().remove(pane);
            } else if (!split.getItems().contains(pane)) {
                split.getItems().add(first ? 0 : split.getItems().size(), pane);
            }
        }

        /** A size saved on a large screen must leave room for the tabs on a small one. */
        private void placeDivider() {
            double whole = across(split);
            if (split.getItems().contains(pane) && whole > 0) {
                double largest = split.getOrientation() == Orientation.VERTICAL ? 1 - LARGEST_SHARE : LARGEST_SHARE;
                double share = Math.min((Math.max(size, SMALLEST) + HALF_DIVIDER) / whole, largest);
                split.setDividerPosition(first ? 0 : split.getItems().size() - 2, first ? share : 1 - share);
            }
        }

        private double across(Region region) {
            return split.getOrientation() == Orientation.VERTICAL ? region.getHeight() : region.getWidth();
        }
    }

    private boolean placed;

    Panes(Workspace workspace, Region navigatorView, Function<View, Node> views) {
        upper = new Tabs(workspace, false, views);
        lower = new Tabs(workspace, true, views);
        SplitPane tabs = new SplitPane(upper);
        tabs.setOrientation(Orientation.VERTICAL);
        getItems().add(tabs);
        navigator = new Side(this, navigatorView, true);
        InspectorView fields = new InspectorView(workspace);
        inspector = new Side(this, fields, false);
        inspector.needed.bind(fields.hasSomethingToSay());
        lowerTabs = new Side(tabs, lower, false);
        for (Side side : sides()) {
            Stream.of(side.shown, side.needed)
                    .forEach(cause -> cause.subscribe((_, _) -> {
                        measure();
                        side.addOrRemove();
                        placeAgain();
                    }));
        }
        lowerTabs.shown.bindBidirectional(workspace.lowerTabsShown());
    }

    private List<Side> sides() {
        return List.of(navigator, inspector, lowerTabs);
    }

    void arrange(WindowLayout layout) {
        placeAgain();
        List<WindowLayout.Side> wanted = List.of(layout.navigator(), layout.inspector(), layout.lowerTabs());
        for (int i = 0; i < wanted.size(); i++) {
            sides().get(i).shown.set(wanted.get(i).shown());
            sides().get(i).size = wanted.get(i).size();
        }
    }

    /** The panes as they stand, in a window of this size. */
    WindowLayout layout(int width, int height, boolean maximized) {
        measure();
        return new WindowLayout(width, height, maximized, navigator.layout(), inspector.layout(), lowerTabs.layout());
    }

    /** Moves the keyboard into a tab, which must be in front. */
    void focus(View view) {
        applyCss(); // Tabs that were only just added have no content before that.
        Node content = (view.isBelow() ? lower : upper).nodeOf(view);
        if (content != null) {
            Focus.inside(content);
        }
    }

    private void measure() {
        if (placed) {
            sides().forEach(Side::measure);
        }
    }

    private void placeAgain() {
        placed = false;
        requestLayout();
    }

    /** Dividers are set as shares, so they can be placed only when the splits have their sizes. */
    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        if (!placed && getWidth() > 0) {
            placed = true;
            getItems().forEach(item -> ((Region) item).layout());
            lowerTabs.split.resize(lowerTabs.split.getWidth(), getHeight());
            sides().forEach(Side::placeDivider);
            super.layoutChildren();
        }
    }
}
