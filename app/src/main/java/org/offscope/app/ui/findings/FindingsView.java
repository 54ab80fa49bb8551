package org.offscope.app.ui.findings;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.workspace.Checker;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.report.EvidenceText;

/** The Findings tab: the list, and the picked finding with its evidence. */
public final class FindingsView extends BorderPane {
    private final Workspace workspace;
    private final Checker checker;
    private final Function<Finding, Optional<Runnable>> debugging;
    private final ListView<Finding> list = new ListView<>();
    private final VBox details = new VBox();
    private final Label tally = Controls.label("", "strong");
    private final SplitPane panes;
    private boolean following;

    /** {@code debugging} gives what opens the debugger at a finding, if anything can. */
    public FindingsView(Workspace workspace, Function<Finding, Optional<Runnable>> debugging) {
        this.debugging = debugging;
        this.workspace = workspace;
        this.checker = workspace.checker();
        setId("findings");
        getStylesheets().add(Theme.stylesheet("findings"));
        details.setId("finding-details");
        list.setCellFactory(_ -> new Row());
        list.setAccessibleText("Findings; Enter debugs one");
        list.getStyleClass().add(Focus.MAIN);
        BorderPane left = new BorderPane(list);
        left.setTop(Controls.bar(
                tally, Controls.spacer(), Controls.styled(ReportActions.button(workspace, "findings"), "flat")));
        panes = new SplitPane(left, Controls.page(details));
        panes.setDividerPositions(0.36);
        list.getSelectionModel().selectedItemProperty().subscribe((_, finding) -> {
            if (finding != null && !following) {
                checker.pick(finding);
            }
        });
        list.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && !list.getItems().isEmpty()) {
                debugging
                        .apply(Objects.requireNonNullElse(
                                list.getSelectionModel().getSelectedItem(),
                                list.getItems().getFirst()))
                        .ifPresent(Runnable::run);
            }
        });
        for (ObservableValue<?> source : List.of(
                checker.findings(),
                checker.picked(),
                checker.unchecked(),
                workspace.files(),
                workspace.liveProperty())) {
            source.subscribe((_, _) -> show());
        }
        show();
    }

    private void show() {
        List<Finding> findings = checker.findings().get();
        if (findings.isEmpty()) {
            setCenter(emptiness().node());
            return;
        }
        Finding picked = checker.picked().get();
        following = true;
        if (!list.getItems().equals(findings)) {
            list.getItems().setAll(findings);
        }
        if (!Objects.equals(picked, list.getSelectionModel().getSelectedItem())) {
            list.getSelectionModel().clearAndSelect(findings.indexOf(picked));
            list.scrollTo(Math.max(0, findings.indexOf(picked) - 1));
        }
        following = false;
        tally.setText(Findings.tally(findings));
        showDetails(picked != null ? picked : findings.getFirst());
        setCenter(panes);
    }

    private EmptyState emptiness() {
        if (checker.subject().name().isEmpty()) {
            return new EmptyState("Nothing to check", "Open a binary, a log or a recording, or run a program.");
        }
        return checker.unchecked().get().isEmpty()
                ? new EmptyState("No findings", String.join(" ", Findings.blindSpots(workspace.recording())))
                : new EmptyState(checker.unchecked().get(), "");
    }

    private void showDetails(Finding finding) {
        Label rule = FindingCard.fixedWidth(Controls.label(finding.rule().id(), "muted", "small-text", "mono"));
        HBox title = Controls.styled(
                new HBox(Controls.paragraph(finding.headline(), "heading"), Controls.spacer(), rule), "row");
        VBox evidence = new VBox(2);
        EvidenceText texts = new EvidenceText(checker.trace());
        for (Evidence piece : finding.evidence()) {
            String words = texts.describe(piece);
            Hyperlink link = Controls.link(
                    finding.message().contains(words) && words.endsWith(".")
                            ? piece.role()
                            : piece.role() + ": " + words,
                    () -> {
                        checker.select(piece);
                        workspace.show(viewOf(piece));
                    });
            evidence.getChildren().add(Hover.explained(link, link.getText()));
        }
        details.getChildren().setAll(title, new FindingCard(finding), evidence);
        debugging.apply(finding).ifPresent(open -> {
            Button debug = Controls.button("Debug this access", Feather.CROSSHAIR, open);
            debug.setId("finding-debug");
            title.getChildren().add(2, debug);
        });
    }

    private View viewOf(Evidence evidence) {
        return switch (evidence) {
            case Evidence.Image found -> found.kernel() == null ? View.IMAGE : View.KERNEL;
            case Evidence.Event(var _, int event) when checker.trace().factOf(event) instanceof Violation -> View.DEBUG;
            case Evidence.Event _ -> workspace.trace().runs().isEmpty() ? View.LOG : View.TIMELINE;
        };
    }

    private final class Row extends ListCell<Finding> {
        Row() {
            setPrefWidth(0); // As wide as the list, so that long names are cut rather than scrolled.
            // The list reports no change when the picked row is clicked again.
            setOnMouseClicked(_ -> Optional.ofNullable(getItem()).ifPresent(checker::pick));
        }

        @Override
        protected void updateItem(Finding finding, boolean empty) {
            super.updateItem(finding, empty);
            Hover.explained(this, empty ? "" : finding.headline());
            setAccessibleText(empty ? "" : finding.heading());
            graphicProperty()
                    .set(
                            empty
                                    ? null
                                    : Controls.styled(
                                            new HBox(
                                                    FindingCard.badge(finding),
                                                    new Label(finding.headline()),
                                                    Controls.spacer(),
                                                    FindingCard.confidence(finding)),
                                            "row"));
        }
    }
}
