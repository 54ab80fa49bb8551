package org.offscope.app.ui.stepping;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;

/** An expression's history, or its value in each thread. */
final class AnswerPane extends BorderPane {
    private static final int CHARACTER_WIDTH = 8;
    private static final int ROWS_MEASURED = 200;

    private final TableView<List<String>> rows = new TableView<>();
    private final Label caption = Controls.paragraph("");

    AnswerPane(VariablesViewModel model) {
        rows.setId("step-answer");
        rows.setAccessibleText("Writes or threads; Enter goes to one");
        rows.setPlaceholder(Controls.label(""));
        rows.setFixedCellSize(24);
        Runnable open = () ->
                Optional.ofNullable(rows.getSelectionModel().getSelectedItem()).ifPresent(model::open);
        rows.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2) {
                open.run();
            }
        });
        rows.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                open.run();
            }
        });
        setTop(Controls.bar(caption));
        setCenter(rows);
        model.table().subscribe(this::show);
    }

    private void show(VariablesViewModel.@Nullable Table table) {
        rows.getItems().clear();
        rows.getColumns().clear();
        if (table == null) {
            return;
        }
        caption.setText(table.caption().strip());
        for (int i = 0; i < table.columns().size(); i++) {
            int index = i;
            int widest = Stream.concat(
                            Stream.of(table.columns()), table.rows().stream().limit(ROWS_MEASURED))
                    .mapToInt(row -> row.get(index).length())
                    .max()
                    .orElse(0);
            rows.getColumns()
                    .add(Columns.text(
                            table.columns().get(i),
                            CHARACTER_WIDTH * (Math.min(widest, 60) + 3.0),
                            row -> row.get(index)));
            rows.getColumns().getLast().setSortable(false);
        }
        rows.getItems().setAll(table.rows());
    }
}
