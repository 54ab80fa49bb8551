package org.offscope.trace.memory;

import java.util.Collection;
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
import org.offscope.trace.Trace;
import org.offscope.trace.memory.OpenRegion.Item;
import org.offscope.trace.memory.Step.Count;
import org.offscope.trace.memory.Step.Kind;

/** Applies one process's events to its mapping table. */
final class ProcessReplay {
    private final Trace trace;
    private final Events events;
    private final Consumer<Step> listener;
    private final MappingTable table = new MappingTable();
    private final Evidence evidence = new Evidence();
    private final RegionTracker regions;

    /** The table that the runtime is printing, and the origins of the mappings it has listed. */
    private int printedTable = Events.NONE;

    private final Set<Integer> listed = new HashSet<>();

    /** Everything needed to go on from some event. */
    record Saved(
            List<TableEntry> entries,
            Evidence evidence,
            Map<Integer, OpenRegion> regions,
            int printedTable,
            Set<Integer> listed) {}

    ProcessReplay(Trace trace, Consumer<Step> listener) {
        this.trace = trace;
        this.events = trace.events();
        this.listener = listener;
        this.regions = new RegionTracker(trace, table, evidence, listener);
    }

    Saved save() {
        Evidence seen = new Evidence();
        seen.addAll(evidence);
        return new Saved(List.copyOf(entries()), seen, regions.save(), printedTable, Set.copyOf(listed));
    }

    void restore(Saved saved) {
        saved.entries().forEach(table::put);
        evidence.addAll(saved.evidence());
        regions.restore(saved.regions());
        printedTable = saved.printedTable();
        listed.addAll(saved.listed());
    }

    Collection<TableEntry> entries() {
        return table.entries();
    }

    Evidence evidence() {
        return evidence;
    }

    void apply(int event, EventKind kind, Lane lane) {
        if (kind != EventKind.TABLE_ROW) {
            endTable();
        }
        evidence.add(kind);
        switch (kind) {
            case REGION -> regions.open(event, lane);
            case MAP_ITEM -> regions.addItem(event, lane);
            case LAUNCH -> regions.leaveAt(lane, event);
            case ERROR, FALLBACK -> regions.abandon(lane);
            case ALLOCATE -> allocate(event, lane);
            case MAPPING_FOUND -> found(event, lane);
            case COPY_TO_DEVICE -> copy(event, lane, Kind.COPIED_TO_DEVICE);
            case COPY_FROM_DEVICE -> copy(event, lane, Kind.COPIED_FROM_DEVICE);
            case COPY_ON_DEVICE -> copy(event, lane, Kind.COPIED_ON_DEVICE);
            case RELEASE -> release(event, lane);
            case TABLE -> {
                regions.close(lane);
                printedTable = event;
            }
            case TABLE_ROW -> tableRow(event, lane);
            default -> {}
        }
    }

    void finishEntering() {
        regions.finishEntering();
    }

    void settle() {
        endTable();
        regions.settle();
    }

    private void allocate(int event, Lane lane) {
        Buffer told = Buffer.of(trace, event, lane.rank());
        boolean hasHost = told.hostAddress() != Events.ABSENT;
        evidence.allocatesMappings |= hasHost;
        OpenRegion region = regions.of(lane);
        if (region != null && region.event == events.id(Column.PARENT, event) && isBlock(region, told)) {
            region.blockBytes += told.bytes();
            return;
        }
        Mapping stale = hasHost ? table.atHost(lane.device(), told.hostAddress()) : null;
        // A log may have lost the line of a release. A recording has not, and its sizes include padding.
        if (stale != null
                && stale.device() == lane.device()
                && events.get(Column.START_NANOS, event) == Events.ABSENT) {
            remove(stale, event, null, true);
        }
        Mapping mapping = new Mapping(told, lane.device(), events.get(Column.DEVICE_ADDRESS, event), event);
        boolean mapsItems = region != null && !region.leaving && (hasHost || told.name() != null);
        Item item = region != null && mapsItems ? region.answer(told, mapping) : null;
        long references = events.get(Column.REFERENCES, event);
        boolean inferred = references == Events.ABSENT && item != null;
        table.put(new TableEntry(mapping, inferred ? 1 : references, inferred));
        emit(Kind.CREATED, event, mapping, item, new Count(0, inferred ? 1 : references));
    }

    /** Whether a recorded allocation is libgomp's block for a construct, which is no mapping itself. */
    private boolean isBlock(OpenRegion region, Buffer told) {

        return !evidence.allocatesMappings
                && told.name() == null
                && told.bytes() > 0
                && !region.leaving
                && events.get(Column.START_NANOS, region.event) != Events.ABSENT;
    }

    private void found(int event, Lane lane) {
        long detail = events.get(Column.DETAIL, event);
        long change = detail == Events.ABSENT ? 0 : detail;
        if (change < 0) {
            regions.leave(lane);
        }
        long printed = events.get(Column.REFERENCES, event);
        TableEntry entry = table.entry(find(event, lane));
        if (entry == null) {
            if (printed == 0 || events.get(Column.BYTES, event) <= 0) {
                return;
            }
            entry = firstSeen(event, lane, printed > 0 ? printed - change : printed);
        }
        Mapping mapping = entry.mapping();
        Count count = count(entry, printed, change);
        if (count.after() != entry.references() || entry.inferred()) {
            table.put(new TableEntry(mapping, count.after(), false));
        }
        OpenRegion region = regions.of(lane);
        Item item = region == null ? null : itemFound(region, event, mapping, change);
        if (region != null && item != null && region.wantsCopy(item) && wouldSkip(region, count)) {
            item.held = step(Kind.COUNT_CHANGED, event, mapping, item, count, false);
        } else if (count.changed()) {
            emit(Kind.COUNT_CHANGED, event, mapping, item, count);
        }
        if (count.after() == 0 && !evidence.has(EventKind.ALLOCATE)) {
            remove(mapping, event, item, true);
        }
    }

    private static Count count(TableEntry entry, long printed, long change) {
        if (printed < 0) {
            return new Count(printed, printed);
        } else if (change < 0 && printed == 1 && entry.references() == 1 && !entry.inferred()) {
            return new Count(1, 0); // LLVM 13 and 14 print the count before its last decrement.
        }
        return new Count(printed - change, printed);
    }

    private @Nullable Item itemFound(OpenRegion region, int event, Mapping mapping, long change) {
        // A line with neither a change nor a name is the runtime looking up an address for itself.
        boolean lookUp =
                change == 0 && region.construct != Construct.UPDATE && events.id(Column.NAME, event) == Events.NONE;
        boolean fits = region.leaving ? change <= 0 : change >= 0 && !lookUp;
        return fits ? region.answer(Buffer.of(trace, event, mapping.buffer().rank()), mapping) : null;
    }

    /** By OpenMP's rules only the first reference copies in, and only the last copies back. */
    private static boolean wouldSkip(OpenRegion region, Count count) {
        if (region.construct == Construct.UPDATE) {
            return false;
        }
        return count.after() == Events.INFINITE_REFERENCES
                || (region.leaving ? count.after() > 0 && count.before() > 1 : count.after() > 1);
    }

    private void copy(int event, Lane lane, Kind kind) {
        if (kind == Kind.COPIED_FROM_DEVICE) {
            regions.leave(lane);
        }
        Buffer told = Buffer.of(trace, event, lane.rank());
        Mapping mapping = find(event, lane);
        OpenRegion region = regions.of(lane);
        Item item = null;
        if (region != null && serves(region, kind)) {
            item = region.copied(told, mapping);
        }
        if (region != null && item != null) {
            regions.emitHeld(item);
            mapping = mapping == null ? regions.mapInBlock(region, item, event) : mapping;
        } else if (region != null
                && mapping == null
                && region.blockBytes > 0
                && !region.leaving
                && region.event == events.id(Column.PARENT, event)) {
            region.gatheredBytes += Math.max(0, told.bytes());
            return;
        }
        Buffer buffer = mapping == null ? told : mapping.buffer();
        listener.accept(new Step(kind, event, buffer, mapping, eventOf(item), Count.UNKNOWN, false));
    }

    private static boolean serves(OpenRegion region, Kind copy) {
        Kind ofPhase = region.leaving ? Kind.COPIED_FROM_DEVICE : Kind.COPIED_TO_DEVICE;
        return copy == ofPhase || region.construct == Construct.UPDATE;
    }

    private void release(int event, Lane lane) {
        Mapping mapping = find(event, lane);
        // GCC's AMD plugin says only that something was freed. Constructs nest, so it is most likely the newest.
        boolean guessed = mapping == null && isAnonymous(event);
        if (guessed) {
            mapping = table.newest(lane.device(), null);
        }
        if (mapping == null || regions.isInBlock(mapping)) {
            if (events.get(Column.PARENT, event) != Events.ABSENT) {
                regions.leaveAt(lane, event);
            }
            return;
        }
        regions.leave(lane);
        OpenRegion region = regions.of(lane);
        Item item = region != null && region.leaving ? region.released(mapping) : null;
        if (item != null) {
            regions.emitHeld(item);
        }
        remove(mapping, event, item, guessed);
    }

    private boolean isAnonymous(int event) {
        return events.get(Column.HOST_ADDRESS, event) == Events.ABSENT
                && events.get(Column.DEVICE_ADDRESS, event) == Events.ABSENT
                && MemoryEvents.name(trace, event) == null;
    }

    private void tableRow(int event, Lane lane) {
        long references = events.get(Column.REFERENCES, event);
        TableEntry entry = table.entry(find(event, lane));
        if (entry != null && !isCreated(entry.mapping()) && !describes(event, entry.mapping())) {
            remove(entry.mapping(), printedTable == Events.NONE ? event : printedTable, null, true);
            entry = null;
        }
        if (entry == null) {
            entry = firstSeen(event, lane, references);
        } else if (entry.references() != 0 && (entry.references() != references || entry.inferred())) {
            table.put(new TableEntry(entry.mapping(), references, false));
            Count count = new Count(entry.references(), references);
            if (count.changed()) {
                emit(Kind.COUNT_CHANGED, event, entry.mapping(), null, count);
            }
        }
        if (!evidence.has(EventKind.ALLOCATE)) {
            listed.add(entry.mapping().origin());
        }
    }

    private boolean isCreated(Mapping mapping) {
        return events.kind(mapping.origin()) == EventKind.ALLOCATE;
    }

    private boolean describes(int row, Mapping mapping) {
        return events.get(Column.HOST_ADDRESS, row) == mapping.buffer().hostAddress()
                && events.get(Column.BYTES, row) == mapping.buffer().bytes();
    }

    /** In a log without creations and removals, a mapping has ended once a table leaves it out. */
    private void endTable() {
        if (printedTable == Events.NONE) {
            return;
        }
        if (!evidence.has(EventKind.ALLOCATE)) {
            int device = trace.laneOf(printedTable).device();
            for (TableEntry entry : List.copyOf(entries())) {
                Mapping mapping = entry.mapping();
                if (mapping.device() == device && !listed.contains(mapping.origin())) {
                    remove(mapping, printedTable, null, false);
                }
            }
        }
        listed.clear();
        printedTable = Events.NONE;
    }

    private TableEntry firstSeen(int event, Lane lane, long references) {
        long address = events.get(Column.DEVICE_ADDRESS, event);
        Mapping mapping = new Mapping(Buffer.of(trace, event, lane.rank()), lane.device(), address, event);
        TableEntry entry = new TableEntry(mapping, references, false);
        table.put(entry);
        emit(Kind.FIRST_SEEN, event, mapping, null, new Count(Events.ABSENT, references));
        return entry;
    }

    private void remove(Mapping mapping, int event, @Nullable Item item, boolean inferred) {
        table.remove(mapping);
        listener.accept(step(Kind.RELEASED, event, mapping, item, new Count(Events.ABSENT, 0), inferred));
    }

    private @Nullable Mapping find(int event, Lane lane) {
        long host = events.get(Column.HOST_ADDRESS, event);
        Mapping mapping = host == Events.ABSENT ? null : table.atHost(lane.device(), host);
        if (mapping != null) {
            return mapping;
        }
        long address = events.get(Column.DEVICE_ADDRESS, event);
        if (address != Events.ABSENT && host != Events.ABSENT) {
            // A line that threads tore may carry another's device number, but two addresses do not agree by chance.
            mapping = table.atHost(Lane.UNKNOWN, host);
            if (mapping != null
                    && address - mapping.deviceAddress()
                            == host - mapping.buffer().hostAddress()) {
                return mapping;
            }
        }
        if (address != Events.ABSENT) {
            mapping = table.atDevice(lane.device(), address);
            if (mapping == null && host == Events.ABSENT) {
                return addressedLate(address);
            }
            // Device memory is reused, so a mapping of other host memory is one whose end went untold.
            boolean other = mapping != null && host != Events.ABSENT && !isCreated(mapping);
            return other ? null : mapping;
        }
        String name = MemoryEvents.name(trace, event);
        return name == null || host != Events.ABSENT ? null : table.newest(lane.device(), name);
    }

    /** In a live program an allocation is published before it returns its address. */
    private @Nullable Mapping addressedLate(long address) {
        for (TableEntry entry : entries()) {
            Mapping mapping = entry.mapping();
            if (mapping.deviceAddress() == Events.ABSENT
                    && events.get(Column.DEVICE_ADDRESS, mapping.origin()) == address) {
                return mapping;
            }
        }
        return null;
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
