package org.offscope.app.ui.source;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.BorderPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.app.ui.workspace.Workspace;

/** The one view of source files. */
public final class SourceView extends BorderPane {
    private final SourceViewModel model;

    /** {@code evaluate} answers, now or later, with the value of an expression under the pointer. {@code tool} joins the bar. */
    public SourceView(
            Workspace workspace,
            Breakpoints breakpoints,
            ObservableValue<@Nullable Stop> stop,
            BiConsumer<String, Consumer<String>> evaluate,
            Node tool) {
        model = new SourceViewModel(workspace, stop);
        setId("source");
        getStylesheets().add(Theme.stylesheet("source"));
        Choices<String> names = new Choices<>(model.names(), model.name(), UserText::fileName, model.name()::set);
        names.setAccessibleText("Source file");
        names.setMinWidth(130);
        Label path = Controls.label("", "muted", "small-text");
        path.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        path.textProperty()
                .bind(model.file()
                        .map(file -> file.map(found -> found.path().toString()).orElse("")));
        Button locate = Hover.explained(
                Controls.styled(Controls.button("Locate…", Feather.FOLDER, this::askWhere), "flat"),
                "Show where this file is now. The program's other files are then looked for around it.");
        setTop(Controls.bar(Controls.onlyWhen(model.name().isNotNull(), names), path, Controls.spacer(), tool, locate));
        setCenter(EmptyState.or(
                Bindings.createObjectBinding(this::emptiness, model.name(), model.file(), model.searching()),
                new VirtualizedScrollPane<>(new SourceText(model, breakpoints, evaluate))));
    }

    private @Nullable EmptyState emptiness() {
        if (model.name().get() == null) {
            return new EmptyState(
                    "No source file is named",
                    "Programs built with -g name theirs. Without it kernels still have a line: press Locate and pick the file.");
        }
        if (model.file().get().isEmpty() && model.searching().get()) {
            return new EmptyState("Looking for " + model.name().get() + "…", "");
        }
        return model.file().get().isPresent()
                ? null
                : new EmptyState(
                        model.name().get() + " was not found",
                        "It is not where it was compiled, nor beside the open files. Press Locate to show where it is.");
    }

    void locate(Path file) {
        model.locate(file);
    }

    private void askWhere() {
        FileDialogs.open(getScene().getWindow(), "Locate the source file").ifPresent(this::locate);
    }
}
