package org.offscope.app.ui;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Separator;
import javafx.scene.layout.HBox;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;

/** The menus, the commonest actions and the DebugKind switches, in one row. */
final class Toolbar extends HBox {
    /** In a narrower window the buttons lose their words, so that the switches stay in sight. */
    private static final double WORDS_FROM_WIDTH = 1340;

    Toolbar(Menus menus, List<List<Action>> groups, Node switches) {
        super(menus);
        getStyleClass().addAll("view-bar", "toolbar");
        ObservableValue<ContentDisplay> display = sceneProperty()
                .flatMap(Scene::widthProperty)
                .map(width ->
                        width.doubleValue() < WORDS_FROM_WIDTH ? ContentDisplay.GRAPHIC_ONLY : ContentDisplay.LEFT)
                .orElse(ContentDisplay.LEFT);
        for (List<Action> group : groups) {
            getChildren().add(new Separator(Orientation.VERTICAL));
            for (Action action : group) {
                Button button = Controls.styled(action.button("toolbar"), "flat");
                button.contentDisplayProperty().bind(display);
                getChildren().add(button);
            }
        }
        getChildren().addAll(Controls.spacer(), switches);
    }
}
