package org.offscope.trace.log.parser;

import static org.offscope.trace.Events.ABSENT;
import static org.offscope.trace.Events.NONE;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;

/** One process's copies, mappings and allocations: one event for each, however many lines tell of it. */
final class Transfers {
    /** How many different copies may lie between two lines that tell of the same one. */
    private static final int MAX_ROUTES = 1 << 14;

    private static final int REMEMBERED = 4;

    private final EventWriter writer;
    private final SequencedMap<Route, MentionCounter> routes = new LinkedHashMap<>();
    private final Set<EventKind> loggedInFull = EnumSet.noneOf(EventKind.class);
    private final Map<Long, Integer> allocations = new HashMap<>();
    private final Deque<Integer> unmatched = new ArrayDeque<>();
    private @Nullable LineRole firstRole;
    private int terseRelease = NONE;

    // The Cray transfer in progress.
    private @Nullable CachedLocation place;
    private @Nullable CachedName variable;
    private long itemisedToDevice;
    private long itemisedFromDevice;

    private record Route(EventKind kind, long host, long device, long bytes) {}

    Transfers(EventWriter writer) {
        this.writer = writer;
    }

    void copy(Token.Copy copy, int lane, int region) {
        writer.tell(Aspect.COPIES);
        if (copy.lineRole() == LineRole.TRIMMED) {
            writer.builder().markTorn(LogNotes.TRIMMED_NOTICE);
        }
        int event = copy.lineRole() == LineRole.ONLY || copy.lineRole() == LineRole.TRIMMED
                ? add(copy, lane, region)
                : findOrAdd(copy, lane, region);
        if (event != MentionCounter.FORGOTTEN) {
            writer.name(event, copy.name());
            writer.put(Column.DURATION_NANOS, event, copy.nanos());
        }
    }

    /** Most logs tell each copy once. Copies are only matched from the moment a second kind of line mentions one. */
    private int findOrAdd(Token.Copy copy, int lane, int region) {
        if (firstRole == null) {
            firstRole = copy.lineRole();
        }
        if (copy.lineRole() != firstRole || !routes.isEmpty()) {
            matchEarlierCopies(firstRole);
            return match(copy, lane, region);
        }
        if (unmatched.size() == MAX_ROUTES) {
            unmatched.removeFirst();
        }
        int event = add(copy, lane, region);
        unmatched.addLast(event);
        return event;
    }

    private void matchEarlierCopies(LineRole lineRole) {
        TraceBuilder builder = writer.builder();
        for (Integer event; (event = unmatched.pollFirst()) != null; ) {
            Route route = new Route(
                    EventKind.of(builder.get(Column.KIND, event)),
                    builder.get(Column.HOST_ADDRESS, event),
                    builder.get(Column.DEVICE_ADDRESS, event),
                    builder.get(Column.BYTES, event));
            MentionCounter counter = routes.computeIfAbsent(route, _ -> new MentionCounter(REMEMBERED));
            counter.mention(lineRole);
            counter.add(event);
        }
    }

    private int match(Token.Copy copy, int lane, int region) {
        Route route = new Route(copy.kind(), copy.host(), copy.device(), copy.bytes());
        MentionCounter counter = routes.computeIfAbsent(route, _ -> new MentionCounter(REMEMBERED));
        int event = counter.mention(copy.lineRole());
        if (event == MentionCounter.NEW) {
            event = add(copy, lane, region);
            counter.add(event);
        }
        if (routes.size() > MAX_ROUTES) {
            routes.pollFirstEntry();
        }
        return event;
    }

    private int add(Token.Copy copy, int lane, int region) {
        int event = writer.add(copy.kind(), lane, region);
        writer.memory(event, copy.host(), copy.device(), copy.bytes());
        writer.place(event, copy.place() != null ? copy.place() : place);
        writer.name(event, variable);
        itemisedToDevice += copy.kind() == EventKind.COPY_TO_DEVICE ? copy.bytes() : 0;
        itemisedFromDevice += copy.kind() == EventKind.COPY_FROM_DEVICE ? copy.bytes() : 0;
        return event;
    }

    int mapping(Token.Mapping mapping, int lane, int parent) {
        // LLVM 13's debug line for a release comes just before the full one.
        boolean repeats = loggedInFull.add(mapping.kind())
                && mapping.kind() == EventKind.RELEASE
                && terseRelease != NONE
                && writer.builder().get(Column.DEVICE_ADDRESS, terseRelease) == mapping.device();
        int event = repeats ? terseRelease : writer.add(mapping.kind(), lane, parent);
        fill(event, mapping);
        return event;
    }

    private void fill(int event, Token.Mapping mapping) {
        writer.name(event, mapping.name());
        writer.place(event, mapping.place());
        writer.memory(event, mapping.host(), mapping.device(), mapping.bytes());
        writer.put(Column.REFERENCES, event, mapping.references());
        writer.put(Column.DETAIL, event, mapping.change());
        writer.tell(Aspect.MAPPINGS);
    }

    void memory(Token.Mapping terse, int lane, int region) {
        if (loggedInFull.contains(terse.kind())) {
            return;
        }
        int event = addInTransfer(terse, lane, region);
        if (terse.kind() == EventKind.ALLOCATE) {
            allocations.put(terse.device(), event);
            return;
        }
        terseRelease = event;
        Integer allocation = allocations.remove(terse.device());
        if (allocation != null) {
            TraceBuilder builder = writer.builder();
            long host = builder.get(Column.HOST_ADDRESS, allocation);
            writer.memory(event, host, ABSENT, builder.get(Column.BYTES, allocation));
        }
    }

    private int addInTransfer(Token.Mapping mapping, int lane, int region) {
        int event = writer.add(mapping.kind(), lane, region);
        fill(event, mapping);
        writer.name(event, variable);
        writer.place(event, place);
        return event;
    }

    void start(@Nullable CachedLocation at) {
        place = at;
        variable = null;
        itemisedToDevice = 0;
        itemisedFromDevice = 0;
    }

    void item(Token.TransferItem item, int lane) {
        variable = item.name();
        if (item.allocate()) {
            addInTransfer(Token.Mapping.uncounted(EventKind.ALLOCATE, null, ABSENT, ABSENT, item.bytes()), lane, NONE);
        }
        if (item.copy() != null) {
            copyWithoutAddresses(item.copy(), item.bytes(), lane);
        }
        if (item.free()) {
            addInTransfer(Token.Mapping.uncounted(EventKind.RELEASE, null, ABSENT, ABSENT, item.bytes()), lane, NONE);
        }
    }

    /** The totals also count what no line itemised, such as descriptors, or everything at level 1. */
    void end(Token.TransferEnd end, int lane) {
        if (end.place() != null) {
            start(end.place());
        }
        variable = null;
        copyWithoutAddresses(EventKind.COPY_TO_DEVICE, end.toDevice() - itemisedToDevice, lane);
        copyWithoutAddresses(EventKind.COPY_FROM_DEVICE, end.fromDevice() - itemisedFromDevice, lane);
        start(null);
    }

    private void copyWithoutAddresses(EventKind kind, long bytes, int lane) {
        if (bytes > 0) {
            copy(Token.Copy.of(LineRole.ONLY, kind, null, ABSENT, ABSENT, bytes), lane, NONE);
        }
    }
}
