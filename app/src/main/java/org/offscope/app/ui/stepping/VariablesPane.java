package org.offscope.app.ui.stepping;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.live.debug.Inspector;

/** The selected frame's variables, under a field for an expression and what can be asked about it. */
final class VariablesPane extends VBox {
    private final TextField expression = Controls.styled(Controls.field("step-expression", "Expression"), "mono");

    VariablesPane(FrameModel model, Histories histories) {
        TableView<Inspector.Value> values = new TableView<>();
        Label note = Controls.paragraph("", "muted");
        values.setId("step-variables");
        values.setAccessibleText("Variables; Delete removes an expression");
        values.setPlaceholder(note);
        values.setFixedCellSize(21);
        values.setMinHeight(0);
        values.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        values.getColumns().add(Columns.text("Name", 80, Inspector.Value::name));
        values.getColumns().add(Columns.text("Value", 210, Inspector.Value::text));
        values.getColumns().add(Columns.text("Type", 80, Inspector.Value::type));

        values.getSelectionModel()
                .selectedItemProperty()
                .subscribe((_, picked) ->
                        Optional.ofNullable(picked).ifPresent(value -> expression.setText(value.name())));
        values.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.DELETE) {
                model.forget(expression.getText());
            }
        });
        model.shown().subscribe(shown -> {
            values.getSelectionModel().clearSelection();
            values.getItems().setAll(shown == null ? List.of() : shown.values());
            values.sort();
            note.setText(shown == null || shown.note().isEmpty() ? "No variables are described here." : shown.note());
        });
        expression.setOnAction(_ -> model.follow(expression.getText()));
        HBox.setHgrow(expression, Priority.ALWAYS);
        Label watched = Controls.label("", "muted");
        watched.textProperty().bind(model.watched());
        setMinHeight(0);
        setVgrow(values, Priority.ALWAYS);
        getChildren()
                .addAll(
                        Controls.bar(
                                Hover.explained(
                                        expression,
                                        "Such as y[i]. Enter adds it to the list, and Delete there removes it."),
                                button("Watch", Feather.EYE, "Stop after each write to it.", model::watch),
                                button(
                                        "History",
                                        Feather.CLOCK,
                                        "List every write to it in this run.",
                                        histories::ask)),
                        Controls.onlyWhen(
                                model.watched().isNotEmpty(),
                                Controls.bar(watched, Controls.link("Clear", model::clearWatchpoints))),
                        values);
    }

    private Button button(String name, Feather icon, String explanation, Consumer<String> action) {
        Button button = Hover.explained(
                Controls.styled(Controls.button(name, icon, () -> action.accept(expression.getText())), "flat"),
                explanation);
        button.setId("step-expression-" + name.toLowerCase(Locale.ROOT));
        button.disableProperty().bind(expression.textProperty().map(String::isBlank));
        return button;
    }
}
