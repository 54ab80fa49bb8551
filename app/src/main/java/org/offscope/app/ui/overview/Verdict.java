package org.offscope.app.ui.overview;

import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.findings.FindingCard;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.summary.Summary;

/** The Overview's first lines: the gravest finding in full and the next few by name, or else how the run went. */
final class Verdict extends VBox {
    private static final int LISTED = 4;

    /** The status after SIGKILL, which is how Stop ends a program. */
    private static final int KILLED = 137;

    private final Workspace workspace;

    Verdict(Workspace workspace) {
        super(6);
        this.workspace = workspace;
        setId("verdict");
        List<Finding> findings = workspace.checker().findings().get();
        List<Finding> grave = findings.stream()
                .filter(finding -> finding.severity().reaches(Severity.WARNING))
                .toList();
        if (grave.isEmpty()) {
            showState();
        } else {
            showGravest(grave);
        }
        if (!findings.isEmpty()) {
            getChildren()
                    .add(Controls.link(
                            "Show the evidence: " + Findings.tally(findings), () -> reveal(findings.getFirst())));
        }
    }

    private void showGravest(List<Finding> grave) {
        Finding first = grave.getFirst();
        Controls.styled(this, "panel", first.severity() == Severity.ERROR ? "alarm" : "caution");
        getChildren()
                .add(Controls.styled(
                        new HBox(
                                FindingCard.badge(first),
                                Controls.paragraph(first.headline(), "title"),
                                FindingCard.confidence(first)),
                        "row"));
        getChildren().add(new FindingCard(first));
        for (Finding next : grave.subList(1, Math.min(1 + LISTED, grave.size()))) {
            getChildren()
                    .add(Controls.styled(
                            new HBox(
                                    FindingCard.badge(next),
                                    Controls.link(next.headline(), () -> reveal(next)),
                                    FindingCard.confidence(next)),
                            "row"));
        }
    }

    private void reveal(Finding finding) {
        workspace.checker().pick(finding);
        workspace.show(View.FINDINGS);
    }

    private void showState() {
        Summary summary = workspace.summary().get();
        List<DeviceImage> images = workspace.images();
        OptionalInt failure = workspace.trace().runs().stream()
                .flatMapToInt(run -> run.exitStatus().stream())
                .filter(status ->
                        status != 0 && !(status == KILLED && workspace.trace().isInterrupted()))
                .findFirst();
        String unchecked = workspace.checker().unchecked().get();
        String clean = unchecked.isEmpty()
                ? "No errors and no warnings" + (workspace.incomplete().get() ? " so far. " : ". ")
                : unchecked + " ";
        String limits = String.join(" ", Findings.blindSpots(workspace.recording()));
        if (failure.isPresent()) {
            Controls.styled(this, "panel", "alarm");
            say(
                    "The program ended with status " + failure.getAsInt(),
                    totals(summary) + ". No finding explains that. " + limits);
        } else if (workspace.isLive() && summary.launches().orElse(0) == 0) {
            say("Nothing has been launched yet", "");
        } else if (summary.launches().isPresent() || summary.calls().isPresent() || summary.events() > 0) {
            say(totals(summary), clean + limits);
        } else if (!images.isEmpty()) {
            long kernels =
                    images.stream().mapToLong(image -> image.kernels().size()).sum();
            say(
                    Units.count(kernels, "kernel", "kernels") + " in " + Units.count(images.size(), "image", "images"),
                    clean + "Pick a kernel on the left. Open a log or run the program to see its launches.");
        } else if (workspace.trace().texts().isEmpty()) {
            say(
                    "No device image",
                    "Build with -fopenmp and --offload-arch= (GCC: -foffload=), or open the library that holds the kernels.");
        } else {
            say("No offload output", "");
        }
    }

    private void say(String headline, String detail) {
        getChildren().add(Controls.paragraph(headline, "title"));
        if (!detail.isEmpty()) {
            getChildren().add(Controls.paragraph(detail.strip(), "muted"));
        }
    }

    private static String totals(Summary summary) {
        StringJoiner parts = new StringJoiner(", ").setEmptyValue(Units.count(summary.events(), "event", "events"));
        String kernels = summary.kernels().isEmpty()
                ? ""
                : " of " + Units.count(summary.kernels().size(), "kernel", "kernels");
        summary.launches().ifPresent(launches -> parts.add(Units.count(launches, "launch", "launches") + kernels));
        summary.calls().ifPresent(calls -> parts.add(Units.count(calls.count(), "traced call", "traced calls")));
        return parts.toString();
    }
}
