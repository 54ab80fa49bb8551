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
import org.offscope.app.ui.stepping.StepActions;

/** The menus, the commonest actions and the DebugKind switches, in one row. */
final class Toolbar extends HBox {
    /** In a narrower window each group of buttons loses its words, so that the switches stay in sight. */
    private static final List<Integer> WORDS_FROM_WIDTH = List.of(1360, 1230);

    /** For the longer of its two titles. */
    private static final double RESUME_WIDTH = 92;

    Toolbar(Menus menus, List<List<Action>> groups, ObservableValue<String> resumeTitle, Node switches) {
        super(menus);
        getStyleClass().addAll("view-bar", "toolbar");
        setMinWidth(0);
        for (List<Action> group : groups) {
            ObservableValue<ContentDisplay> display = sceneProperty()
                    .flatMap(Scene::widthProperty)
                    .map(width -> width.doubleValue() < WORDS_FROM_WIDTH.get(groups.indexOf(group))
                            ? ContentDisplay.GRAPHIC_ONLY
                            : ContentDisplay.LEFT)
                    .orElse(ContentDisplay.LEFT);
            getChildren().add(new Separator(Orientation.VERTICAL));
            for (Action action : group) {
                Button button = Controls.styled(action.button("toolbar"), "flat");
                button.contentDisplayProperty().bind(display);

                if (action.title().equals(StepActions.RESUME)) {
                    button.textProperty().bind(resumeTitle);
                    button.prefWidthProperty()
                            .bind(display.map(
                                    shown -> shown == ContentDisplay.LEFT ? RESUME_WIDTH : USE_COMPUTED_SIZE));
                }
                getChildren().add(button);
            }
        }
        getChildren().addAll(Controls.spacer(), switches);
    }
}
