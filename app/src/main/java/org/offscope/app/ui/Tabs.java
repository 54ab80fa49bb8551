package org.offscope.app.ui;

import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.StackPane;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;

/** One group of tabs. A view is built when its tab is first shown, which keeps the start quick. */
final class Tabs extends TabPane {
    Tabs(Workspace workspace, boolean below, Function<View, Node> views) {
        setTabClosingPolicy(TabClosingPolicy.UNAVAILABLE);
        getStyleClass().add("dense");
        setMinHeight(0);
        setAccessibleText(below ? "Lower tabs" : "Tabs");
        for (View view : View.values()) {
            if (view.isBelow() == below) {
                Tab tab = new Tab(view.title());
                tab.setId("tab-" + view.name());
                tab.setUserData(view);
                getTabs().add(tab);
            }
        }
        workspace
                .frontTab(below)
                .subscribe(view -> getTabs().stream()
                        .filter(tab -> view.equals(tab.getUserData()))
                        .forEach(getSelectionModel()::select));
        getSelectionModel().selectedItemProperty().subscribe((_, tab) -> {
            workspace.show((View) tab.getUserData());
            buildFrontTab(views);
        });
        sceneProperty().subscribe((_, _) -> {
            // Tooltips are slow to make, so they too wait until the tabs can be seen.
            getTabs().stream()
                    .filter(tab -> tab.getTooltip() == null)
                    .forEach(tab -> tab.setTooltip(Hover.tooltip(((View) tab.getUserData()).explanation())));
            buildFrontTab(views);
        });
    }

    private void buildFrontTab(Function<View, Node> views) {
        Tab tab = getSelectionModel().getSelectedItem();
        if (getScene() != null && tab.getContent() == null) {
            View view = (View) tab.getUserData();
            StackPane content = new StackPane(views.apply(view));
            content.setId("tab-content-" + view.name());
            tab.setContent(content);
        }
    }
}
