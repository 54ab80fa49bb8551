package org.offscope.app.ui.calls;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.calls.CallsViewModel.Shown;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.calls.FunctionCount;

/** How often each function was entered, in the launch in view and in all. A click finds its next call. */
final class CountsTable extends TableView<FunctionCount> {
    private Map<String, Long> inLaunch = Map.of();

    CountsTable(Workspace workspace, CallsViewModel model) {
        setId("call-counts");
        setAccessibleText("Calls by function");
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        getColumns()
                .addAll(List.of(
                        Columns.text(
                                "Calls of",
                                170,
                                (FunctionCount count) -> count.name().replace("__kmpc_", "")),
                        number(
                                "Here",
                                "Calls in the launch in view.",
                                count -> inLaunch.getOrDefault(count.name(), 0L)),
                        number("All", "Calls in all launches.", FunctionCount::calls)));
        setRowFactory(_ -> {
            TableRow<FunctionCount> row = new TableRow<>();
            row.setOnMouseClicked(_ -> {
                if (!row.isEmpty()) {
                    model.query().set(row.getItem().name());
                    model.find(true);
                }
            });
            return row;
        });
        workspace.calls().subscribe(calls -> {
            getItems().setAll(calls.counts());
            sort();
        });
        model.shown().subscribe(this::count);
    }

    private static TableColumn<FunctionCount, OptionalLong> number(
            String title, String meaning, ToLongFunction<FunctionCount> value) {
        TableColumn<FunctionCount, OptionalLong> column =
                Columns.number("", 72, count -> OptionalLong.of(value.applyAsLong(count)));
        column.setGraphic(Hover.explained(Controls.label(title), meaning));
        return column;
    }

    private void count(@Nullable Shown calls) {
        inLaunch = calls == null
                ? Map.of()
                : calls.tree().counts().stream().collect(Collectors.toMap(FunctionCount::name, FunctionCount::calls));
        sort();
        refresh();
    }
}
