package org.offscope.app.ui.overview;

import java.util.ArrayList;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.findings.ReportActions;
import org.offscope.app.ui.profile.TimeSplit;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ImageFile;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.trace.summary.Summary;

/** The Overview tab. */
public final class OverviewView extends BorderPane {
    private static final int MAX_NOTICES = 20;

    private final Workspace workspace;
    private final VBox content = new VBox();
    private final Node page = Controls.page(content);
    private final Node copyReport;
    private boolean stale;

    public OverviewView(Workspace workspace) {
        this.workspace = workspace;
        this.copyReport = new HBox(
                8,
                ReportActions.button(workspace, "overview"),
                ReportActions.save(workspace, () -> getScene().getWindow()).button("overview"));
        setId("overview");
        getStylesheets().add(Theme.stylesheet("overview"));
        for (ObservableValue<?> source : List.of(
                workspace.summary(),
                workspace.timeProfile(),
                workspace.checker().findings(),
                workspace.checker().unchecked(),
                workspace.files(),
                workspace.revision(),
                workspace.debugKindWritten(),
                workspace.incomplete(),
                workspace.reading(),
                workspace.frontTab(false))) {
            source.subscribe((_, _) -> showSoon());
        }
        show();
    }

    /** Several of the sources change at once, and the page is built once for them all. */
    private void showSoon() {
        if (!stale) {
            stale = true;
            Platform.runLater(this::show);
        }
    }

    private void show() {
        stale = false;
        if (workspace.frontTab(false).get() != View.OVERVIEW) {
            return;
        }
        if (workspace.isEmpty()) {
            setCenter(
                    new EmptyState("Nothing is open", "Open a binary, a log or a recording, or run a program.").node());
            return;
        }
        Summary summary = workspace.summary().get();
        if (summary.events() == 0
                && (workspace.reading().get() || workspace.trace().events().size() > 0)) {
            setCenter(
                    new EmptyState("Reading " + workspace.traceName(), "Totals appear with the first events.").node());
            return;
        }
        OverviewLists listings = new OverviewLists(workspace);
        List<Node> parts = new ArrayList<>();
        parts.add(new Verdict(workspace));
        if (!workspace.timeProfile().get().isEmpty()) {
            parts.add(new VBox(
                    6,
                    new TimeSplit(workspace.timeProfile().get()),
                    Controls.link("Times by kernel, variable and line", () -> workspace.show(View.PROFILE))));
        }
        if (summary.events() > 0 || summary.launches().orElse(0) > 0) {
            parts.add(new Tiles(summary, !workspace.trace().runs().isEmpty()));
        }
        List<String> notices = notices(summary);
        if (workspace.reading().get()) {
            notices.addFirst("Still reading: all this covers only the part read so far.");
        }
        if (!notices.isEmpty()) {
            VBox box = Controls.styled(new VBox(), "panel", "caution");
            notices.stream()
                    .limit(MAX_NOTICES)
                    .forEach(notice -> box.getChildren().add(Controls.paragraph(notice)));
            parts.add(box);
        }
        if (!summary.kernels().isEmpty()) {
            parts.add(listings.kernels(summary.kernels()));
        }
        if (!workspace.images().isEmpty()) {
            parts.add(listings.images(workspace.images()));
        }
        if (!workspace.trace().runs().isEmpty()) {
            parts.add(listings.runs(List.copyOf(workspace.trace().runs())));
        }
        parts.add(copyReport);
        content.getChildren().setAll(parts);
        setCenter(page);
    }

    private List<String> notices(Summary summary) {
        List<String> notices = new ArrayList<>(workspace.traceName().isEmpty() ? List.of() : summary.notices());
        if (summary.launches().orElse(0) == 0) {
            notices.remove(DeviceRecord.SIMULATED);
        }
        for (ImageFile file : workspace.files().get()) {
            file.problems()
                    .forEach(problem -> notices.add("Not read in " + file.name() + ", " + problem.describe() + "."));
        }
        return notices;
    }
}
