package org.offscope.app.ui.common;

import java.util.function.Consumer;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

/** A search field with next and previous buttons. Enter goes forward, Shift+Enter back. */
public final class SearchBox extends HBox {
    /** {@code find} is told whether to go forward; {@code outcome} is shown when a search fails. */
    public SearchBox(
            String id, String prompt, StringProperty query, ObservableValue<String> outcome, Consumer<Boolean> find) {
        TextField field = Controls.field(id, prompt);
        field.textProperty().bindBidirectional(query);
        field.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                find.accept(!key.isShiftDown());
            }
        });
        Label failure = Controls.label("", "failure");
        failure.textProperty().bind(outcome);
        getStyleClass().add("row");
        setStyle("-fx-spacing: 2");
        getChildren()
                .addAll(
                        field,
                        Controls.iconButton(
                                "Previous match (Shift+Enter)", Feather.CHEVRON_UP, () -> find.accept(false)),
                        Controls.iconButton("Next match (Enter)", Feather.CHEVRON_DOWN, () -> find.accept(true)),
                        failure);
    }
}
