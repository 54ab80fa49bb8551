package org.offscope.app.ui.timeline;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.KernelNames;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Aspect;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.Category;
import org.offscope.trace.timeline.Row;
import org.offscope.trace.timeline.Timeline;

/** The Timeline tab. */
public final class TimelineView extends BorderPane {
    private static final String KEYS = """
            W, S or Ctrl+wheel: zoom
            A, D or Shift+drag: pan
            Drag: sum a range
            Click, Left, Right: select
            F: zoom to the selection
            Home: show everything
            Double-click or B: light up the buffer
            Esc: clear the range or the buffer""";

    private final Workspace workspace;
    private final TimelineViewModel model;
    private final ScrollBar horizontalBar = new ScrollBar();
    private boolean mirroring;

    public TimelineView(Workspace workspace) {
        this.workspace = workspace;
        this.model = new TimelineViewModel(workspace);
        setId("timeline");
        setMinSize(0, 0);
        getStylesheets().add(Theme.stylesheet("timeline"));
        TimelineChart chart = new TimelineChart(model);
        Gestures.install(chart, model);
        BorderPane body = new BorderPane(chart);
        body.setRight(chart.verticalBar);
        body.setBottom(new VBox(panBar(), statistics(), footer(chart, workspace)));
        setTop(toolbar());
        setCenter(EmptyState.or(model.emptiness(), body));
    }

    /** For the frame benchmark. */
    TimelineViewModel model() {
        return model;
    }

    private Node toolbar() {
        ToggleButton time = Controls.styled(new ToggleButton("Time"), "left-pill");
        ToggleButton order = Controls.styled(new ToggleButton("Event order"), "right-pill");
        for (ToggleButton choice : List.of(time, order)) {
            boolean means = choice.equals(order);
            choice.setMinWidth(USE_PREF_SIZE);
            model.prefersOrder().subscribe(prefers -> choice.setSelected(prefers == means));
            choice.setOnAction(_ -> {
                model.prefersOrder().set(means);
                choice.setSelected(true);
            });
        }
        ToggleButton follow = Hover.explained(new ToggleButton("Follow"), "Keep the newest events in view.");
        follow.setMinWidth(USE_PREF_SIZE);
        follow.selectedProperty().bindBidirectional(model.camera.following());
        Label note = Controls.label("", "muted");
        note.setId("timeline-axis");
        note.textProperty().bind(model.timeline().map(TimelineView::axisNote));
        return Controls.bar(
                Controls.iconButton("Zoom in (W)", Feather.ZOOM_IN, () -> zoom(1 / Gestures.ZOOM_STEP)),
                Controls.iconButton("Zoom out (S)", Feather.ZOOM_OUT, () -> zoom(Gestures.ZOOM_STEP)),
                Controls.iconButton("Zoom to the selection (F)", Feather.CROSSHAIR, model::focus),
                Controls.iconButton("Show everything (Home)", Feather.MAXIMIZE, model.camera::showAll),
                Controls.onlyWhen(model.hasTimes(), new HBox(time, order)),
                Controls.onlyWhen(workspace.liveProperty(), follow),
                note,
                Controls.spacer(),
                bufferChip());
    }

    private void zoom(double factor) {
        model.camera.zoom(model.zoomAnchor(), factor * factor);
    }

    private static String axisNote(Timeline timeline) {
        if (timeline.axis() == Axis.TIME) {
            return timeline.untimed() == 0
                    ? ""
                    : Units.count(timeline.untimed(), "operation has", "operations have") + " no time; see Event order";
        } else if (timeline.tracks().isEmpty()) {
            return "";
        }
        return timeline.trace().tells(Aspect.TIMES)
                ? "Widths are not durations"
                : "Event order: this trace has no times, so widths are not durations";
    }

    private Node bufferChip() {
        ObservableValue<@Nullable Buffer> buffer =
                workspace.selection().property().map(Selection::buffer);
        Button chip = Controls.button("", Feather.X, () -> workspace.selection().buffer(null));
        chip.setId("timeline-buffer");
        chip.setMaxWidth(240);
        chip.textProperty().bind(buffer.map(lit -> lit == null ? "" : "Lit: " + UserText.printable(lit.label())));
        Hover.explained(chip, "Everything that touched this buffer is lit. Click to show all again (Esc).");
        return Controls.onlyWhen(buffer.map(_ -> true).orElse(false), chip);
    }

    private Node panBar() {
        horizontalBar.setMax(1);
        VBox.setMargin(horizontalBar, new Insets(0, 0, 0, FramePainter.GUTTER));
        model.camera.shown().subscribe(_ -> showPosition());
        model.timeline().subscribe(_ -> showPosition());
        horizontalBar.valueProperty().subscribe((_, value) -> {
            if (!mirroring) {
                Stretch whole = model.camera.whole();
                Stretch shown = model.camera.shown().get();
                model.camera.pan(whole.from() + value.doubleValue() * (whole.span() - shown.span()) - shown.from());
            }
        });
        return horizontalBar;
    }

    private void showPosition() {
        Stretch whole = model.camera.whole();
        Stretch shown = model.camera.shown().get();
        double hidden = whole.span() - shown.span();
        mirroring = true;
        horizontalBar.setVisible(hidden > 0);
        if (hidden > 0) {
            horizontalBar.setVisibleAmount(Math.max(0.04, shown.span() / whole.span()));
            horizontalBar.setUnitIncrement(shown.span() / hidden / 10);
            horizontalBar.setBlockIncrement(shown.span() / hidden);
            horizontalBar.setValue((shown.from() - whole.from()) / hidden);
        }
        mirroring = false;
    }

    private Node statistics() {
        Label title = Controls.label("", "strong");
        title.textProperty()
                .bind(model.range()
                        .map(range -> range == null
                                ? ""
                                : TimelineText.range(model.timeline().get(), range)));
        FlowPane figures = Controls.styled(new FlowPane(), "figures");
        model.statistics().subscribe(statistics -> {
            List<TimelineText.Figure> all = statistics == null ? List.of() : TimelineText.figures(statistics);
            figures.getChildren().setAll(all.stream().map(TimelineView::figure).toList());
        });
        HBox heading = new HBox(
                title,
                Controls.spacer(),
                Controls.onlyWhen(
                        workspace.timeProfile().map(profile -> !profile.isEmpty()),
                        Controls.link("Its profile", () -> workspace.show(View.PROFILE))),
                Controls.iconButton("Zoom to the range (F)", Feather.CROSSHAIR, model::focus),
                Controls.iconButton("Clear the range (Esc)", Feather.X, model::clearRange));
        VBox panel = new VBox(Controls.styled(heading, "row"), figures);
        panel.setId("timeline-statistics");
        return Controls.onlyWhen(model.range().map(_ -> true).orElse(false), panel);
    }

    private static Node figure(TimelineText.Figure figure) {
        Label name = Controls.label(UserText.printable(figure.name()), "muted");
        name.setMaxWidth(260);
        return Controls.styled(new HBox(name, Controls.label(figure.value())), "figure");
    }

    private Node footer(TimelineChart chart, Workspace workspace) {
        HBox legend = Controls.styled(new HBox(), "legend");
        legend.setMinWidth(USE_PREF_SIZE);
        ChartPictures.setLegend(chart, legend);
        HBox kernels = Controls.styled(new HBox(), "legend");
        legend.getChildren().add(kernels);
        workspace
                .summary()
                .subscribe(summary -> kernels.getChildren()
                        .setAll(summary.kernels().stream()
                                .limit(Row.HUES)
                                .map(kernel -> {
                                    Label entry = Hover.explained(
                                            Controls.label(KernelNames.shortOf(kernel.kernel()), "muted"),
                                            kernel.kernel().label()
                                                    + (summary.kernels().size() > Row.HUES
                                                            ? ". The colours repeat for further kernels."
                                                            : ""));
                                    entry.setMaxWidth(130);
                                    entry.setGraphic(new Rectangle(9, 9, Colours.ofKernel(Math.max(0, kernel.id()))));
                                    return entry;
                                })
                                .toList()));
        for (Category category : Category.values()) {
            if (!Colours.legend(category).isEmpty()) {
                Label entry = Controls.label(Colours.legend(category), "muted");
                entry.setGraphic(new Rectangle(9, 9, Colours.of(category)));
                legend.getChildren()
                        .add(Controls.onlyWhen(chart.drawn().map(drawn -> drawn.contains(category)), entry));
            }
        }
        Label keys = Hover.explained(Controls.label("W/S zoom · A/D pan · drag to sum a range · more…", "muted"), KEYS);
        return Controls.styled(new HBox(legend, Controls.spacer(), keys), "row", "footer", "small-text");
    }
}
