package org.offscope.app.ui.image;

import java.util.List;
import java.util.OptionalLong;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.TableView;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Prose;
import org.offscope.image.Global;

/** An image's variables. It is as tall as its rows, up to a screenful. */
final class GlobalsTable extends TableView<Global> {
    private static final int MOST_ROWS = 12;
    private static final double ROW_HEIGHT = 24;
    private static final double HEADER_HEIGHT = 30;

    GlobalsTable(ObservableValue<List<Global>> globals) {
        setId("globals");
        setAccessibleText("Device variables");
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setFixedCellSize(ROW_HEIGHT);
        setMinHeight(USE_PREF_SIZE);
        setPlaceholder(Prose.note("The program has no declare target variable in this image."));
        getColumns()
                .addAll(List.of(
                        Columns.text("Variable", 300, Global::demangled),
                        Columns.number("Bytes", 90, (Global global) -> OptionalLong.of(global.size())),
                        Columns.text(
                                "Section",
                                140,
                                (Global global) -> global.placement().section()),
                        Columns.text(
                                "Exported",
                                80,
                                (Global global) -> global.placement().exported() ? "yes" : "no"),
                        Columns.text(
                                "Kind", 80, (Global global) -> global.kind().id())));
        globals.subscribe(rows -> {
            getItems().setAll(rows);
            sort();
            setPrefHeight(HEADER_HEIGHT + ROW_HEIGHT * Math.clamp(rows.size(), 2, MOST_ROWS));
        });
    }
}
