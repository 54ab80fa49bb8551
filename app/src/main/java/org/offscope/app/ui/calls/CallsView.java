package org.offscope.app.ui.calls;

import javafx.beans.binding.Bindings;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.SearchBox;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.log.LogView;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.calls.CallTrace;

/** The Calls tab: one launch's function trace as a chart and a tree, beside counts and above the raw text. */
public final class CallsView extends BorderPane {
    private static final EmptyState NO_TRACE = new EmptyState(
            "No function trace",
            "Build with -fopenmp-target-debug=2 and run with LIBOMPTARGET_DEVICE_RTL_DEBUG=2, or with the Trace switch on. "
                    + "Only LLVM 14 to 16 print one, and only on NVIDIA GPUs; the Image tab says whether an image can.");

    private final CallsViewModel model;

    public CallsView(Workspace workspace) {
        model = new CallsViewModel(workspace);
        getStylesheets().add(Theme.stylesheet("calls"));
        CallTreeTable tree = new CallTreeTable(model);
        IcicleChart icicle = new IcicleChart(model);
        workspace.selection().property().subscribe(_ -> {
            tree.revealSelected();
            icicle.draw();
        });

        Label remark = Controls.label("", "muted", "small-text");
        remark.setId("call-pairing");
        remark.textProperty()
                .bind(Bindings.createStringBinding(
                        model::remark, model.current(), workspace.selection().property()));
        SplitPane tables = new SplitPane(tree, new CountsTable(workspace, model));
        tables.setDividerPositions(0.65);
        SplitPane withText = new SplitPane(tables, LogView.excerpt(workspace, "call-text"));
        withText.setOrientation(Orientation.VERTICAL);
        withText.setDividerPositions(0.72);
        BorderPane content = new BorderPane(withText);
        content.setTop(new VBox(bar(), Controls.styled(new VBox(icicle, remark), "chart-strip")));
        setCenter(EmptyState.or(model.traces().map(all -> all.isEmpty() ? NO_TRACE : null), content));
    }

    private Node bar() {
        Choices<CallTrace> launches = new Choices<>(model.traces(), model.current(), model::label, model::choose);
        launches.setId("call-launch");
        launches.setAccessibleText("Traced launch");
        launches.setPrefWidth(310);
        CheckBox fold = Hover.explained(new CheckBox("Fold repeats"), "Show a run of identical calls as one line.");
        fold.setId("fold-repeats");
        fold.setMinWidth(Region.USE_PREF_SIZE);
        fold.selectedProperty().bindBidirectional(model.fold());
        Node next = Controls.iconButton("Next launch", Feather.CHEVRON_RIGHT, () -> model.step(1));
        next.setId("next-traced-launch");
        return Controls.bar(
                Controls.iconButton("Previous launch", Feather.CHEVRON_LEFT, () -> model.step(-1)),
                launches,
                next,
                fold,
                Controls.spacer(),
                new SearchBox("call-search", "Find a function", model.query(), model.searchOutcome(), model::find));
    }
}
