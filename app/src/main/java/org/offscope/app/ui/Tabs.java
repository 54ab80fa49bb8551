package org.offscope.app.ui;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;

/** One group of tabs. A view is built when it is first shown, which keeps the start quick. */
final class Tabs extends TabPane {
    private final Workspace workspace;
    private final Function<View, Node> views;
    private final Map<View, Tab> tabs = new EnumMap<>(View.class);
    private final Map<View, Node> built = new EnumMap<>(View.class);

    /** By tab, the page that it showed last. */
    private final Map<View, View> pages = new EnumMap<>(View.class);

    Tabs(Workspace workspace, boolean below, Function<View, Node> views) {
        this.workspace = workspace;
        this.views = views;
        setTabClosingPolicy(TabClosingPolicy.ALL_TABS);
        getStyleClass().add("dense");
        setMinHeight(0);
        setAccessibleText(below ? "Lower tabs" : "Tabs");
        for (View view : View.values()) {
            if (view.isBelow() == below && view.tab() == view) {
                Tab tab = new Tab(view.title());
                tab.setId("tab-" + view.name());
                tab.setUserData(view);
                tab.setClosable(view.isOnDemand());
                tabs.put(view, tab);
                if (!view.isOnDemand()) {
                    getTabs().add(tab);
                }
            }
        }
        ObservableValue<View> front = workspace.frontTab(below);
        front.subscribe(this::show);
        getSelectionModel().selectedItemProperty().subscribe((_, tab) -> {
            View view = (View) tab.getUserData();
            if (front.getValue().tab() != view) {
                workspace.show(
                        view == View.VALUES && !workspace.hasValues() ? View.MEMORY : pages.getOrDefault(view, view));
            }
        });
        workspace.traceProperty().subscribe((_, _) -> pages.clear());
        sceneProperty().subscribe((_, _) -> {
            // Tooltips are slow to make, so they too wait until the tabs can be seen.
            tabs.forEach((view, tab) ->
                    tab.setTooltip(tab.getTooltip() != null ? tab.getTooltip() : Hover.tooltip(view.explanation())));
            show(front.getValue());
        });
    }

    /** The node of a view that is in front. */
    @Nullable
    Node nodeOf(View view) {
        return built.get(view);
    }

    private void show(View view) {
        Tab tab = Objects.requireNonNull(tabs.get(view.tab()));
        pages.put(view.tab(), view);
        if (!getTabs().contains(tab)) {
            getTabs().add(tab);
        }
        getSelectionModel().select(tab);
        if (getScene() != null) {
            BorderPane content = tab.getContent() instanceof BorderPane made
                    ? made
                    : new BorderPane(null, pageChoice(view.tab()), null, null, null);
            content.setMinSize(0, 0);
            content.setCenter(built.computeIfAbsent(view, _ -> {
                StackPane page = new StackPane(views.apply(view));
                page.setId("tab-content-" + view.name());
                page.setMinSize(0, 0);
                return page;
            }));
            tab.setContent(content);
        }
    }

    private @Nullable Node pageChoice(View tab) {
        HBox bar = Controls.styled(Controls.bar(), "pages");
        Stream.of(View.values()).filter(page -> page.tab() == tab).forEach(page -> {
            ToggleButton button = Hover.explained(
                    Controls.styled(
                            new ToggleButton(
                                    page == View.VALUES
                                            ? "Values"
                                            : page == View.KERNEL ? "Selected kernel" : page.title()),
                            "flat"),
                    page.explanation());
            button.setId("page-" + page.name());
            workspace.frontTab(false).subscribe(front -> button.setSelected(front == page));
            button.setOnAction(_ -> {
                workspace.show(page);
                button.setSelected(true);
            });
            bar.getChildren().add(button);
        });
        return bar.getChildren().size() > 1 ? bar : null;
    }
}
