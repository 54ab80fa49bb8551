package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.RepeatCache;
import org.offscope.trace.Trace;

/**
 * The one mapping engine, for every source and every client. It walks a trace once and tells a listener each {@link Step} of each buffer. It keeps only the live mappings.
 *
 * <p>Steps come in the order of their events, except that skipped copies and inferred counts come when their construct
 * ends, since only then is it known that no copy follows. For one thread at a time.
 */
public final class MappingReplay {
    private static final long MATTERS = ~EventKind.mask(
            EventKind.CALL,
            EventKind.ASSERTION,
            EventKind.IMAGE_LOAD,
            EventKind.DEBUG_KIND,
            EventKind.NOTE,
            EventKind.OUTPUT,
            EventKind.NOT_UNDERSTOOD);

    private static final Comparator<TableEntry> TABLE_ORDER = Comparator.comparing(
            TableEntry::mapping,
            Comparator.comparingInt((Mapping mapping) -> mapping.buffer().rank())
                    .thenComparingInt(Mapping::device)
                    .thenComparingInt(Mapping::origin));

    private final Trace trace;
    private final boolean reportsCounts;
    private final Consumer<Step> listener;

    /** By {@link Trace#addressSpaceOf address space}. */
    private final Map<Integer, ProcessReplay> processes = new HashMap<>();

    private final RepeatCache<ReportedState> repeats;
    private int position;
    private @Nullable Current current;

    /** Who the last event was of, as the next one most likely is. */
    private record Current(int laneId, Lane lane, ProcessReplay process, boolean recorded) {}

    /** The state before the event at {@code position}. */
    record Checkpoint(int position, Map<Integer, ProcessReplay.Saved> processes) {}

    public MappingReplay(Trace trace, Consumer<Step> listener) {
        this(trace, true, listener);
    }

    /** A quicker replay, for a listener that has no use for {@link Step.Kind#COUNT_CHANGED}. It may still hear some. */
    public static MappingReplay withoutCounts(Trace trace, Consumer<Step> listener) {
        return new MappingReplay(trace, false, listener);
    }

    private MappingReplay(Trace trace, boolean reportsCounts, Consumer<Step> listener) {
        this.reportsCounts = reportsCounts;
        this.trace = trace;
        this.listener = listener;
        this.repeats = new RepeatCache<>(trace.events());
    }

    MappingReplay(Trace trace, Checkpoint from, Consumer<Step> listener) {
        this(trace, listener);
        position = from.position();
        from.processes().forEach((space, saved) -> process(space).restore(saved));
    }

    Checkpoint checkpoint() {
        Map<Integer, ProcessReplay.Saved> saved = new HashMap<>();
        processes.forEach((space, process) -> saved.put(space, process.save()));
        return new Checkpoint(position, saved);
    }

    /** How many events have been applied. */
    public int position() {
        return position;
    }

    /** Applies the events before {@code end} that are not applied yet. */
    public void advanceTo(int end) {
        Events events = trace.events();
        while (position < end) {
            int stop = Math.min(end, events.sameLaneUntil(position));
            int first = events.find(MATTERS, position, stop);
            if (first < stop) {
                apply(events, first, stop);
            }
            position = stop;
        }
    }

    /** The events are of one lane. */
    private void apply(Events events, int first, int stop) {
        int id = events.id(Column.LANE, first);
        if (current == null || current.laneId() != id) {
            Lane lane = trace.lanes().get(id);
            current = new Current(id, lane, process(trace.addressSpaceOf(first)), trace.sourceOf(first) != null);
        }
        if (current.recorded()) {
            current.process().coverage().source = trace.sourceOf(first);
        }
        for (position = first; position < stop; position++) {
            EventKind kind = events.kind(position);
            if (kind.isIn(MATTERS)) {
                current.process().apply(position, kind, current.lane());
            }
        }
    }

    /** Tells the steps that were waiting for a later event. Call it once, when no more events will come. */
    public void settle() {
        processes.values().forEach(ProcessReplay::settle);
    }

    /** The live mappings, by rank, device and age. */
    public List<TableEntry> table() {
        List<TableEntry> entries = new ArrayList<>();
        processes.values().forEach(process -> entries.addAll(process.entries()));
        entries.sort(TABLE_ORDER);
        return entries;
    }

    /** A measure of what a checkpoint would cost. */
    int weight() {
        int weight = 0;
        for (ProcessReplay process : processes.values()) {
            weight += process.size() + 8;
        }
        return weight;
    }

    /** Settles the process behind an event. */
    void settle(int event) {
        process(trace.addressSpaceOf(event)).settle();
    }

    /** Tells the steps of the recorded constructs that have returned, without waiting for the next one to begin. */
    public void closeEndedConstructs() {
        processes.values().forEach(process -> process.closeEndedConstructs(position));
    }

    /** The live mappings of the process behind an event. */
    public List<Mapping> mappingsBeside(int event) {
        return process(trace.addressSpaceOf(event)).entries().stream()
                .map(TableEntry::mapping)
                .toList();
    }

    /** The live mapping that a map item's address lies in. O(log n). */
    public @Nullable Mapping mappingOf(int item) {
        return process(trace.addressSpaceOf(item))
                .mappingAt(trace.laneOf(item).device(), trace.events().get(Column.HOST_ADDRESS, item));
    }

    /** Brings inferred counts level with a life, which places them at their map items. It ends the replay. */
    void finishEntering() {
        processes.values().forEach(ProcessReplay::finishEntering);
    }

    SourceCoverage coverage() {
        SourceCoverage all = new SourceCoverage();
        processes.values().forEach(process -> all.addAll(process.coverage()));
        return all;
    }

    private ProcessReplay process(int addressSpace) {
        return processes.computeIfAbsent(addressSpace, _ -> new ProcessReplay(trace, repeats, reportsCounts, listener));
    }
}
