package org.offscope.app.ui.findings;

import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.scene.control.Button;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.Release;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.report.MarkdownReport;
import org.offscope.trace.report.Subject;

/** The action that puts a Markdown report of what is open on the clipboard. */
public final class CopyReport {
    private CopyReport() {}

    /** {@code onCopied} runs once the clipboard has it. */
    public static Action action(Workspace workspace, Runnable onCopied) {
        return new Action(
                "Copy report",
                Feather.COPY,
                "Shortcut+Shift+C",
                "Copy versions, images, totals and findings as Markdown, for a bug report.",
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

    private static void copy(Workspace workspace, Runnable onCopied) {
        Subject subject = workspace.checker().subject();
        if (subject.name().isEmpty()) {
            workspace.complaint().set("there is nothing to report; open a file or run a program first.");
            return;
        }
        boolean incomplete = workspace.incomplete().get();
        String version = "Offscope " + Release.number();
        workspace
                .jobs()
                .submit(
                        "Writing the report",
                        progress -> MarkdownReport.of(
                                subject, Findings.of(subject.trace(), subject.images(), incomplete, progress), version),
                        text -> {
                            Controls.copy(text);
                            onCopied.run();
                        });
    }
}
