package org.offscope.app.ui.findings;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.scene.control.Button;
import javafx.stage.Window;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.Release;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.export.Export;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.report.Report;
import org.offscope.trace.report.Subject;

/** Copying and saving a report of what is open. */
public final class ReportActions {
    private ReportActions() {}

    /** {@code onCopied} runs once the clipboard has it. */
    public static Action action(Workspace workspace, Runnable onCopied) {
        return new Action(
                "Copy report",
                Feather.COPY,
                "Shortcut+Shift+C",
                "Copy the findings, times and versions as Markdown, without any source.",
                () -> copy(workspace, onCopied));
    }

    /** A button that says for a moment that it has worked. */
    public static Button button(Workspace workspace, String place) {
        PauseTransition moment = new PauseTransition(Duration.seconds(2));
        Action action = action(workspace, moment::playFromStart);
        Button button = action.button(place);
        button.textProperty()
                .bind(moment.statusProperty()
                        .map(status -> status == Animation.Status.RUNNING ? "Copied" : action.title()));
        return button;
    }

    /** Writes what {@code offscope report} does. */
    public static Action save(Workspace workspace, Supplier<Window> owner) {
        return new Action(
                "Save report…",
                Feather.FILE_TEXT,
                "",
                "Save the findings with their source lines, the times and the versions as HTML, or as Markdown if the name ends in .md.",
                () -> FileDialogs.save(owner.get(), "Save report", "report.html")
                        .ifPresent(file -> save(workspace, file)));
    }

    static void save(Workspace workspace, Path file) {
        List<Path> inputs = workspace.paths();
        write(
                workspace,
                workspace.sourceFolders(),
                Report.isMarkdown(file),
                text -> workspace
                        .jobs()
                        .submit(
                                "Saving the report",
                                _ -> {
                                    Export.toFile(text, file, inputs);
                                    return file;
                                },
                                _ -> {}));
    }

    private static void copy(Workspace workspace, Runnable onCopied) {
        write(workspace, List.of(), true, text -> {
            Controls.copy(text);
            onCopied.run();
        });
    }

    private static void write(Workspace workspace, List<Path> sourceFolders, boolean isMarkdown, Consumer<String> use) {
        Subject subject = workspace.checker().subject();
        if (subject.name().isEmpty()) {
            workspace.complaint().set("there is nothing to report; open a file or run a program first.");
            return;
        }
        boolean incomplete = workspace.incomplete().get();
        workspace
                .jobs()
                .submit(
                        "Writing the report",
                        progress -> Report.of(
                                new Subject.Checked(
                                        subject, Findings.of(subject.trace(), subject.images(), incomplete, progress)),
                                "Offscope " + Release.number(),
                                sourceFolders,
                                isMarkdown,
                                progress),
                        use);
    }
}
