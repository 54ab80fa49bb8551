package org.offscope.trace.memory;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.RepeatCache;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.ActiveConstruct.Item;
import org.offscope.trace.memory.Step.Count;
import org.offscope.trace.memory.Step.Kind;

/** Applies one process's events to its mapping table. What the source leaves out, {@link ClauseRules} infers. */
final class ProcessReplay {
    private final Trace trace;
    private final Events events;
    private final RepeatCache<ReportedState> repeats;
    private final boolean reportsCounts;
    private final Consumer<Step> listener;
    private final MappingTable table;
    private final SourceCoverage coverage = new SourceCoverage();
    private final ClauseRules rules;
    private final RegionTracker regions;

    /** The table that the runtime is printing, and the origins of the mappings it has listed. */
    private int printedTable = Events.NONE;

    private final Set<Integer> listed = new HashSet<>();

    /** Everything needed to go on from some event. */
    record Saved(
            List<TableEntry> entries,
            SourceCoverage coverage,
            Map<Integer, ActiveConstruct> regions,
            int printedTable,
            Set<Integer> listed) {}

    ProcessReplay(Trace trace, RepeatCache<ReportedState> repeats, boolean reportsCounts, Consumer<Step> listener) {
        this.trace = trace;
        this.events = trace.events();
        this.repeats = repeats;
        this.table = new MappingTable(events);
        this.reportsCounts = reportsCounts;
        this.listener = listener;
        this.rules = new ClauseRules(events, table, coverage, listener);
        this.regions = new RegionTracker(events, coverage, rules);
    }

    Saved save() {
        SourceCoverage seen = new SourceCoverage();
        seen.addAll(coverage);
        return new Saved(entries(), seen, regions.save(), printedTable, Set.copyOf(listed));
    }

    void restore(Saved saved) {
        saved.entries().forEach(entry -> table.add(entry.mapping(), entry.references(), entry.inferred()));
        coverage.addAll(saved.coverage());
        regions.restore(saved.regions());
        printedTable = saved.printedTable();
        listed.addAll(saved.listed());
    }

    List<TableEntry> entries() {
        return table.entries().stream().map(LiveMapping::snapshot).toList();
    }

    /** How many mappings are live. */
    int size() {
        return table.entries().size();
    }

    SourceCoverage coverage() {
        return coverage;
    }

    void apply(int event, EventKind kind, Lane lane) {
        if (kind != EventKind.TABLE_ROW) {
            endTable();
        }
        coverage.add(kind);
        switch (kind) {
            case REGION -> regions.open(event, lane);
            case LAUNCH -> regions.leaveAt(lane, event);
            case ERROR, FALLBACK -> regions.abandon(lane);
            case TABLE -> {
                regions.close(lane);
                printedTable = event;
            }
            case MAP_ITEM -> regions.addItem(event, read(event, lane), lane);
            case ALLOCATE -> allocate(event, read(event, lane), lane);
            case MAPPING_FOUND -> found(event, read(event, lane), lane);
            case COPY_TO_DEVICE -> copy(event, read(event, lane), lane, Kind.COPIED_TO_DEVICE);
            case COPY_FROM_DEVICE -> copy(event, read(event, lane), lane, Kind.COPIED_FROM_DEVICE);
            case COPY_ON_DEVICE -> copy(event, read(event, lane), lane, Kind.COPIED_ON_DEVICE);
            case RELEASE -> release(event, read(event, lane), lane);
            case TABLE_ROW -> tableRow(event, read(event, lane), lane);
            default -> {}
        }
    }

    private ReportedState read(int event, Lane lane) {
        ReportedState reported = repeats.get(event);
        if (reported == null || reported.buffer().rank() != lane.rank()) {
            reported = ReportedState.of(trace, event, lane.rank());
            repeats.put(event, reported);
        }
        return reported;
    }

    void closeEndedConstructs(int position) {
        regions.closeEndedBy(position);
    }

    /** The mapping that holds a host address. */
    @Nullable
    Mapping mappingAt(int device, long address) {
        LiveMapping live = table.atHost(device, address);
        return live == null ? null : live.mapping;
    }

    void finishEntering() {
        regions.finishEntering();
    }

    void settle() {
        endTable();
        regions.settle();
    }

    private void allocate(int event, ReportedState reported, Lane lane) {
        Buffer buffer = reported.buffer();
        boolean hasHost = reported.hostAddress() != Events.ABSENT;

        ActiveConstruct region = regions.of(lane);
        if (region != null && !hasHost && isMerged(region, event)) {
            region.blockBytes += Math.max(0, buffer.bytes());
            return;
        }
        LiveMapping stale = hasHost ? table.atHost(lane.device(), reported.hostAddress()) : null;
        // A log may have lost the line of a release. A recording has not.
        if (stale != null && stale.mapping.device() == lane.device() && coverage.source == null) {
            remove(stale, event, null, true);
        }
        Mapping mapping = new Mapping(buffer, lane.device(), reported.deviceAddress(), event);
        boolean mapsItems = region != null && !region.leaving && (hasHost || buffer.name() != null);
        Item item = region != null && mapsItems ? region.answer(buffer, mapping) : null;
        boolean inferred = reported.references() == Events.ABSENT && item != null;
        long references = inferred ? 1 : reported.references();
        table.add(mapping, references, inferred);
        emit(Kind.CREATED, event, mapping, item, new Count(0, references));
    }

    /** Whether an operation is part of a construct whose variables the runtime merges. */
    private boolean isMerged(ActiveConstruct region, int event) {
        return coverage.mergesVariables() && region.event == events.id(Column.PARENT, event);
    }

    private void found(int event, ReportedState reported, Lane lane) {
        long change = reported.detail();
        if (change < 0) {
            regions.leave(lane);
        }
        long printed = reported.references();
        LiveMapping live = table.find(reported, lane.device());
        if (live == null) {
            if (printed == 0 || reported.buffer().bytes() <= 0) {
                return;
            }
            live = firstSeen(event, reported, lane, printed > 0 ? printed - change : printed);
        }
        // LLVM 13 and 14 print the count before its last decrement.
        boolean printedBefore = change < 0 && printed == 1 && live.references == 1 && !live.inferred;
        long before = printedBefore || printed < 0 ? printed : printed - change;
        long after = printedBefore ? 0 : printed;
        live.count(after, false);
        ActiveConstruct region = regions.of(lane);
        Item item = region == null ? null : itemFound(region, reported, live.mapping);
        if (region != null && item != null && region.wantsCopy(item) && wouldSkip(region, before, after)) {
            item.held = step(Kind.COUNT_CHANGED, event, live.mapping, item, new Count(before, after), false);
        } else if (reportsCounts && new Count(before, after).changed()) {
            emit(Kind.COUNT_CHANGED, event, live.mapping, item, new Count(before, after));
        }
        if (after == 0 && !coverage.has(EventKind.ALLOCATE)) {
            remove(live, event, item, true);
        }
    }

    private static @Nullable Item itemFound(ActiveConstruct region, ReportedState reported, Mapping mapping) {
        long change = reported.detail();
        // A line with neither a change nor a name is the runtime looking up an address for itself.
        boolean lookUp = change == 0 && region.construct != Construct.UPDATE && !reported.hasName();
        boolean fits = region.leaving ? change <= 0 : change >= 0 && !lookUp;
        return fits ? region.answer(reported.buffer(), mapping) : null;
    }

    /** By OpenMP's rules only the first reference copies in, and only the last copies back. */
    private static boolean wouldSkip(ActiveConstruct region, long before, long after) {
        if (region.construct == Construct.UPDATE) {
            return false;
        }
        return after == Events.INFINITE_REFERENCES || (region.leaving ? after > 0 && before > 1 : after > 1);
    }

    private void copy(int event, ReportedState reported, Lane lane, Kind kind) {
        if (kind == Kind.COPIED_FROM_DEVICE) {
            regions.leave(lane);
        }
        LiveMapping live = table.find(reported, lane.device());
        Mapping mapping = live == null ? null : live.mapping;
        ActiveConstruct region = regions.of(lane);
        Item item = null;
        if (region != null && serves(region, kind)) {
            item = region.copied(reported.buffer(), mapping);
        }
        if (region != null && item != null) {
            rules.emitHeld(item);
            mapping = mapping == null ? rules.inferMapping(region, item, reported.deviceAddress()) : mapping;
        } else if (region != null && kind == Kind.COPIED_TO_DEVICE && isMerged(region, event)) {
            return; // The argument table, a pointer, or several small variables, which the end of the phase accounts
            // for.
        }
        Buffer buffer = mapping == null ? reported.buffer() : mapping.buffer();
        listener.accept(new Step(kind, event, buffer, mapping, eventOf(item), Count.UNKNOWN, false));
    }

    private static boolean serves(ActiveConstruct region, Kind copy) {
        Kind ofPhase = region.leaving ? Kind.COPIED_FROM_DEVICE : Kind.COPIED_TO_DEVICE;
        return copy == ofPhase || region.construct == Construct.UPDATE;
    }

    private void release(int event, ReportedState reported, Lane lane) {
        LiveMapping live = table.find(reported, lane.device());
        // GCC's AMD plugin says only that something was freed. Constructs nest, so it is most likely the newest.
        boolean guessed = live == null && reported.isAnonymous();
        if (guessed) {
            live = table.newest(lane.device(), null);
        }
        if (live == null || rules.isInferred(live.mapping)) {
            if (events.get(Column.PARENT, event) != Events.ABSENT) {
                regions.leaveAt(lane, event);
            }
            return;
        }
        regions.leave(lane);
        ActiveConstruct region = regions.of(lane);
        Item item = region != null && region.leaving ? region.released(live.mapping) : null;
        if (item != null) {
            rules.emitHeld(item);
        }
        remove(live, event, item, guessed);
    }

    private void tableRow(int event, ReportedState reported, Lane lane) {
        long references = reported.references();
        LiveMapping live = table.find(reported, lane.device());
        if (live != null && !reported.describes(live.mapping) && !table.isCreated(live.mapping)) {
            remove(live, printedTable == Events.NONE ? event : printedTable, null, true);
            live = null;
        }
        if (live == null) {
            live = firstSeen(event, reported, lane, references);
        } else if (live.references != 0 && (live.references != references || live.inferred)) {
            Count count = new Count(live.references, references);
            live.count(references, false);
            if (count.changed()) {
                emit(Kind.COUNT_CHANGED, event, live.mapping, null, count);
            }
        }
        if (!coverage.has(EventKind.ALLOCATE)) {
            listed.add(live.mapping.origin());
        }
    }

    /** In a log without creations and removals, a mapping has ended once a table leaves it out. */
    private void endTable() {
        if (printedTable == Events.NONE) {
            return;
        }
        if (!coverage.has(EventKind.ALLOCATE)) {
            int device = trace.laneOf(printedTable).device();
            for (LiveMapping live : List.copyOf(table.entries())) {
                if (live.mapping.device() == device && !listed.contains(live.mapping.origin())) {
                    remove(live, printedTable, null, false);
                }
            }
        }
        listed.clear();
        printedTable = Events.NONE;
    }

    private LiveMapping firstSeen(int event, ReportedState reported, Lane lane, long references) {
        Mapping mapping = new Mapping(reported.buffer(), lane.device(), reported.deviceAddress(), event);
        LiveMapping live = table.add(mapping, references, false);
        emit(Kind.FIRST_SEEN, event, mapping, null, new Count(Events.ABSENT, references));
        return live;
    }

    private void remove(LiveMapping live, int event, @Nullable Item item, boolean inferred) {
        table.remove(live);
        listener.accept(step(Kind.RELEASED, event, live.mapping, item, new Count(Events.ABSENT, 0), inferred));
    }

    private void emit(Kind kind, int event, Mapping mapping, @Nullable Item item, Count count) {
        listener.accept(step(kind, event, mapping, item, count, false));
    }

    private static Step step(
            Kind kind, int event, Mapping mapping, @Nullable Item item, Count count, boolean inferred) {
        return new Step(kind, event, mapping.buffer(), mapping, eventOf(item), count, inferred);
    }

    private static int eventOf(@Nullable Item item) {
        return item == null ? Events.NONE : item.event;
    }
}
