package org.offscope.app.ui;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.scene.input.Clipboard;
import javafx.stage.Stage;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.settings.RecentFiles;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.app.ui.workspace.Opener;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Trace;
import org.offscope.trace.export.Export;
import org.offscope.trace.export.ExportFormat;
import org.offscope.trace.input.Input;

/** Opening, saving and exporting. */
record FileActions(Stage stage, Workspace workspace, Opener opener, UnsavedTrace unsaved) {
    Action open() {
        return new Action(
                "Open…", Feather.FOLDER, "Shortcut+O", "Open binaries, logs and recordings, in any mix.", () -> {
                    List<Path> chosen = FileDialogs.openSeveral(stage, "Open binaries, logs or recordings");
                    if (!chosen.isEmpty()) {
                        opener.openFiles(chosen);
                    }
                });
    }

    Action reopen(RecentFiles files) {
        return new Action(
                files.title(), Feather.FILE_TEXT, "", files.folder(), () -> opener.openFiles(files.toPaths()));
    }

    Action paste() {
        return new Action(
                "Paste a log",
                Feather.CLIPBOARD,
                "Shortcut+Shift+V",
                "Open the text on the clipboard as a log.",
                () -> {
                    String text = Clipboard.getSystemClipboard().getString();
                    if (text == null || text.isBlank()) {
                        workspace.complaint().set("the clipboard holds no text; copy a log's lines first.");
                    } else {
                        opener.openText(text);
                    }
                });
    }

    Action demo(Example example) {
        return new Action(
                example.title(),
                Feather.BOOK_OPEN,
                "",
                example.explanation(),
                () -> opener.openOnce(_ -> List.of(Input.of(example.unpack())), () -> lead(example)));
    }

    /** Goes to what an example is about, as soon as that is known. */
    private void lead(Example example) {
        switch (example) {
            case TRACE -> {
                workspace.show(View.CALLS);
                workspace.show(View.EVENTS);
            }
            case RACE ->
                once(workspace.checker().findings(), findings -> !findings.isEmpty(), findings -> {
                    workspace.checker().pick(findings.getFirst());
                    workspace.show(View.DEBUG);
                    workspace.show(View.FINDINGS);
                });
            case HOSTCALL ->
                once(
                        workspace.files(),
                        files -> !files.isEmpty(),
                        _ -> workspace.images().stream()
                                .filter(image -> image.target().isAmd())
                                .findFirst()
                                .ifPresent(image -> {
                                    image.kernels().stream()
                                            .filter(kernel -> kernel.kernarg() != null
                                                    && kernel.kernarg()
                                                            .hostcallOffset()
                                                            .isPresent())
                                            .findFirst()
                                            .ifPresent(kernel ->
                                                    workspace.selection().kernel(image, kernel));
                                    workspace.show(View.KERNEL);
                                }));
        }
    }

    private static <T> void once(ObservableValue<T> source, Predicate<T> isReady, Consumer<T> action) {
        source.addListener(new ChangeListener<>() {
            @Override
            public void changed(ObservableValue<? extends T> changed, T before, T now) {
                if (isReady.test(now)) {
                    source.removeListener(this);
                    action.accept(now);
                }
            }
        });
    }

    Action compare() {
        return new Action(
                "Compare…",
                Feather.COLUMNS,
                "",
                "Put two builds, runs or ranks side by side.",
                () -> workspace.show(View.COMPARE));
    }

    Action save() {
        return new Action(
                "Save the trace…",
                Feather.SAVE,
                "Shortcut+S",
                "Save a debugged run so far, or a log that was pasted or piped in.",
                () -> unsaved.askWhereToSave(() -> {}),
                workspace.revision().map(_ -> unsaved.canSave()));
    }

    List<Action> exports() {
        return Arrays.stream(ExportFormat.values())
                .map(format -> new Action(
                        "Export as " + format.title() + "…",
                        Feather.SHARE,
                        "",
                        "Write the events for other tools.",
                        () -> FileDialogs.save(stage, "Export", "trace." + format.extension())
                                .ifPresent(file -> export(format, file)),
                        workspace.summary().map(summary -> summary.events() > 0)))
                .toList();
    }

    Action closeAll() {
        return new Action(
                "Close all",
                Feather.X,
                "Shortcut+W",
                "Close every file, and let go of a program.",
                () -> unsaved.beforeLosing(() -> {
                    opener.closeAll();
                    workspace.show(View.OVERVIEW);
                }));
    }

    Action quit() {
        return new Action(
                "Quit",
                Feather.LOG_OUT,
                "Shortcut+Q",
                "A debugged program runs on by itself.",
                () -> unsaved.beforeLosing(stage::close));
    }

    private void export(ExportFormat format, Path file) {
        Trace trace = workspace.trace();
        List<Path> inputs = workspace.paths();
        Jobs.Work<Path> writing = progress -> {
            Export.toFile(trace, format, file, inputs, progress);
            return file;
        };
        workspace.jobs().submit("Exporting", writing, _ -> {});
    }
}
