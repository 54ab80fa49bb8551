package org.offscope.app.ui.timeline;

import java.util.Objects;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.TimeRange;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Aspect;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.MemoryIndex.Overview;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.BufferHighlight;
import org.offscope.trace.timeline.BufferHighlight.Lit;
import org.offscope.trace.timeline.RangeStatistics;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.Timeline.Slice;
import org.offscope.trace.timeline.TimelineIndex;
import org.offscope.trace.timeline.Track;

/** The laid-out trace, the part of it in view, and what is selected or lit in it. */
final class TimelineViewModel {
    /** A long trace is shown after each this many events. */
    private static final int EVENTS_PER_UPDATE = 1 << 20;

    /** How many operations, or lengths of the selected one, are in view after zooming to it. */
    private static final double CONTEXT = 10;

    final Camera camera = new Camera();

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<Timeline> timeline;
    private final BooleanProperty prefersOrder = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<@Nullable Slice> selected = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Lit> lit = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Stretch> range = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable RangeStatistics> statistics = new ReadOnlyObjectWrapper<>();
    private final Refresher<Timeline> layingOut;
    private final Refresher<Lit> lighting;
    private final Refresher<RangeStatistics> summing;
    private Axis axis = Axis.ORDER;
    private @Nullable BufferHighlight highlight;
    private int revealed = Events.NONE;

    /** For the jobs, which may not read a property. */
    private volatile Timeline latest;

    TimelineViewModel(Workspace workspace) {
        this.workspace = workspace;
        latest = nothingYet(workspace.trace(), axis);
        timeline = new ReadOnlyObjectWrapper<>(latest);
        layingOut = new Refresher<>(workspace.jobs(), "Laying out the timeline", this::show);
        lighting = new Refresher<>(workspace.jobs(), "Finding the buffer's events", lit::set);
        summing = new Refresher<>(workspace.jobs(), "Summing the range", statistics::set);
        workspace.traceProperty().subscribe(_ -> startOver());
        prefersOrder.subscribe((_, _) -> startOver());
        workspace.revision().subscribe((_, _) -> grow());
        workspace.liveProperty().subscribe(live -> camera.following().set(live));
        workspace.selection().property().subscribe((before, now) -> {
            locateSelection();
            if (!Objects.equals(before.buffer(), now.buffer())) {
                lightBuffer();
            }
        });
    }

    ReadOnlyObjectProperty<Timeline> timeline() {
        return timeline.getReadOnlyProperty();
    }

    /** Whether the user chose event order for a trace that has times. */
    BooleanProperty prefersOrder() {
        return prefersOrder;
    }

    ObservableValue<Boolean> hasTimes() {
        return workspace.revision().map(_ -> Axis.bestFor(workspace.trace()) == Axis.TIME);
    }

    /** The selected event's slice, or the one that stands in for it. */
    ReadOnlyObjectProperty<@Nullable Slice> selected() {
        return selected.getReadOnlyProperty();
    }

    /** The selected buffer's slices; null if there is no such buffer. */
    ReadOnlyObjectProperty<@Nullable Lit> lit() {
        return lit.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<@Nullable Stretch> range() {
        return range.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<@Nullable RangeStatistics> statistics() {
        return statistics.getReadOnlyProperty();
    }

    ObservableValue<@Nullable EmptyState> emptiness() {
        return timeline.map(this::whyEmpty);
    }

    void select(Slice slice) {
        camera.following().set(false);
        workspace.selection().event(slice.event());
    }

    /** Selects the next slice of the selected one's row, or the first of all. */
    void step(int by) {
        Slice from = selected.get();
        if (from != null) {
            select(new Slice(
                    from.track(),
                    from.row(),
                    Math.clamp((long) from.index() + by, 0, from.row().size() - 1)));
        } else if (!latest.tracks().isEmpty()) {
            Track track = latest.tracks().getFirst();
            select(new Slice(track, track.rows().getFirst(), 0));
        }
    }

    /** Selects the buffer that the selected event copied, allocated or released. */
    void selectBuffer() {
        int event = workspace.selection().get().event();
        Overview memory = workspace.memory().get();
        if (event != Events.NONE) {
            workspace
                    .jobs()
                    .<@Nullable Buffer>submit(
                            "Finding the buffer", _ -> memory.index().bufferOf(event), buffer -> {
                                if (buffer != null
                                        && workspace.selection().get().event() == event) {
                                    workspace.selection().buffer(buffer);
                                }
                            });
        }
    }

    void selectRange(double one, double other) {
        Stretch whole = camera.whole();
        long from = (long) Math.floor(Math.clamp(Math.min(one, other), whole.from(), whole.to()));
        long to = Math.max(from + 1, (long) Math.ceil(Math.clamp(Math.max(one, other), whole.from(), whole.to())));
        camera.following().set(false);
        range.set(new Stretch((double) from, (double) to));
        workspace
                .timeRange()
                .set(new TimeRange(
                        latest, from, to, TimelineText.range(latest, new Stretch((double) from, (double) to))));
        summing.restart(progress -> RangeStatistics.of(latest, from, to, progress));
    }

    void clearRange() {
        summing.stop();
        range.set(null);
        workspace.timeRange().set(null);
        statistics.set(null);
    }

    /** Drops the range or, if there is none, the selected buffer. */
    void dismiss() {
        if (range.get() != null) {
            clearRange();
        } else if (workspace.selection().get().buffer() != null) {
            workspace.selection().buffer(null);
        }
    }

    /** Zooms to the range, or else to the selected slice. */
    void focus() {
        Stretch chosen = range.get();
        Slice slice = selected.get();
        if (chosen != null) {
            camera.show(Camera.around(chosen.middle(), chosen.span() * 1.1));
        } else if (slice != null) {
            Stretch extent = extentOf(slice);
            double span = axis == Axis.ORDER ? extent.span() + CONTEXT : extent.span() * CONTEXT / 2;
            camera.show(Camera.around(extent.middle(), span));
        }
    }

    /** Where to zoom when the pointer does not say: at the selected slice if that is in view. */
    double zoomAnchor() {
        Stretch shown = camera.shown().get();
        Slice slice = selected.get();
        double middle = slice == null ? Double.NaN : extentOf(slice).middle();
        return middle >= shown.from() && middle <= shown.to() ? middle : shown.middle();
    }

    private void startOver() {
        Trace trace = workspace.trace();
        axis = wantedAxis();
        revealed = Events.NONE;
        highlight = null;
        clearRange();
        show(nothingYet(trace, axis));
        camera.showAll();
        lightBuffer();
        TimelineIndex index = new TimelineIndex(trace, axis);
        layingOut.restart(progress -> index.update(EVENTS_PER_UPDATE, progress));
    }

    private void grow() {
        if (axis == wantedAxis()) {
            layingOut.refresh();
        } else {
            startOver();
        }
    }

    private Axis wantedAxis() {
        return prefersOrder.get() ? Axis.ORDER : Axis.bestFor(workspace.trace());
    }

    private void show(Timeline laidOut) {
        latest = laidOut;
        camera.cover(laidOut);
        timeline.set(laidOut);
        locateSelection();
        if (highlight != null) {
            lighting.refresh();
        }
        if (laidOut.eventCount() > 0
                && laidOut.eventCount() < laidOut.trace().events().size()) {
            layingOut.refresh();
        }
    }

    private void locateSelection() {
        int event = workspace.selection().get().event();
        Slice slice = event == Events.NONE ? null : latest.locate(event);
        if (slice != null && event != revealed) {
            camera.reveal(extentOf(slice));
        }
        revealed = slice == null ? Events.NONE : event;
        selected.set(slice);
    }

    private void lightBuffer() {
        Buffer buffer = workspace.selection().get().buffer();
        lighting.stop();
        lit.set(null);
        BufferHighlight finder = buffer == null ? null : new BufferHighlight(buffer);
        highlight = finder;
        if (finder != null) {
            lighting.restart(progress -> finder.update(latest, progress));
        }
    }

    private @Nullable EmptyState whyEmpty(Timeline shown) {
        int size = shown.trace().events().size();
        if (!shown.tracks().isEmpty() || !shown.memory().isEmpty()) {
            return null;
        } else if (shown.eventCount() < size) {
            return new EmptyState("Laying out the timeline…", "");
        } else if (workspace.isLive()) {
            return new EmptyState("Nothing offloaded yet", "Kernels and copies appear here as the program runs.");
        } else if (size == 0) {
            return new EmptyState(
                    "No events",
                    "Run a program, or open a recording or a log. An LLVM program writes a log to standard error when"
                            + " it runs with LIBOMPTARGET_INFO=-1.");
        } else if (shown.untimed() > 0) {
            return new EmptyState("No operation has a time", "Choose Event order above to see them.");
        }
        return new EmptyState(
                "No launches, copies or allocations in this trace",
                "Run the program with LIBOMPTARGET_INFO=-1, or under offscope record for real times."
                        + (shown.trace().tells(Aspect.CALLS) ? " The function trace is under Calls." : ""));
    }

    private static Stretch extentOf(Slice slice) {
        return new Stretch((double) slice.start(), (double) Math.max(slice.start() + 1, slice.end()));
    }

    private static Timeline nothingYet(Trace trace, Axis axis) {
        return new TimelineIndex(trace, axis).update(0, Progress.NONE);
    }
}
