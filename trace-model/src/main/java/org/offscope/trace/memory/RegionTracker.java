package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.MapType;
import org.offscope.trace.memory.OpenRegion.Item;
import org.offscope.trace.memory.Step.Count;
import org.offscope.trace.memory.Step.Kind;

/**
 * Follows one process's constructs, and at the end of each phase says what its map items came to: the copies that
 * were skipped, and the counts that the source left out.
 */
final class RegionTracker {
    private final Events events;
    private final MappingTable table;
    private final Evidence evidence;
    private final Consumer<Step> listener;
    private final Map<Integer, OpenRegion> byThread = new HashMap<>();

    /** The construct of {@link #latestThread}, which spares most look-ups; null if they have to be made. */
    private @Nullable OpenRegion latest;

    private int latestThread;

    RegionTracker(Events events, MappingTable table, Evidence evidence, Consumer<Step> listener) {
        this.events = events;
        this.table = table;
        this.evidence = evidence;
        this.listener = listener;
    }

    Map<Integer, OpenRegion> save() {
        Map<Integer, OpenRegion> copy = new HashMap<>();
        byThread.forEach((thread, region) -> copy.put(thread, region.copy()));
        return copy;
    }

    void restore(Map<Integer, OpenRegion> saved) {
        saved.forEach((thread, region) -> byThread.put(thread, region.copy()));
    }

    /** The construct that a thread is in. */
    @Nullable
    OpenRegion of(Lane lane) {
        if (latest == null || latestThread != lane.thread()) {
            latestThread = lane.thread();
            latest = byThread.get(latestThread);
        }
        return latest;
    }

    void open(int event, Lane lane) {
        OpenRegion previous = of(lane);
        evidence.beginRegion(previous != null && lane.thread() == Lane.UNKNOWN && previous.awaitsKernel());
        close(lane);
        long now = events.get(Column.START_NANOS, event);
        if (now != Events.ABSENT && !byThread.isEmpty()) {
            closeEndedBy(now);
        }
        long construct = events.get(Column.DETAIL, event);
        if (construct != Events.ABSENT) {
            byThread.put(lane.thread(), new OpenRegion(event, lane.device(), Construct.of(construct)));
        }
    }

    void addItem(int event, Told told, Lane lane) {
        OpenRegion region = of(lane);
        if (region == null
                || evidence.threadsInterleave()
                || !MemoryEvents.isMapped(told.type())
                || region.event != events.id(Column.PARENT, event)) {
            return;
        }
        Item item = new Item(event, told.buffer(), told.type());
        if (item.hasAddress()) {
            item.mapping = lookUp(region, item);
        }
        region.items.add(item);
    }

    /** The kernel started, or something happened that only happens after it. */
    void leave(Lane lane) {
        OpenRegion region = of(lane);
        if (region != null && region.awaitsKernel()) {
            endPhase(region);
            region.startLeaving();
        }
    }

    /** As {@link #leave}, at an event that the construct's unmapping is to be placed at. */
    void leaveAt(Lane lane, int event) {
        leave(lane);
        OpenRegion region = of(lane);
        if (region != null) {
            region.exitEvent = event;
        }
    }

    /** Infers the mapping of an item from the room for it in its construct's block; null if there is none. */
    @Nullable
    Mapping mapInBlock(OpenRegion region, Item item, int origin) {
        long bytes = item.asked.bytes();
        if (region.leaving || !item.hasAddress() || bytes <= 0 || bytes > region.blockBytes) {
            return null;
        }
        region.blockBytes -= bytes;
        Mapping mapping = new Mapping(item.asked, region.device, events.get(Column.DEVICE_ADDRESS, origin), origin);
        item.mapping = mapping;
        item.answered = true;
        table.add(mapping, 1, true);
        listener.accept(new Step(Kind.CREATED, origin, item.asked, mapping, item.event, new Count(0, 1), true));
        return mapping;
    }

    void close(Lane lane) {
        OpenRegion region = take(lane);
        if (region != null) {
            close(region);
        }
    }

    /** The construct failed or ran on the host, so nothing follows from its items. */
    void abandon(Lane lane) {
        OpenRegion region = take(lane);
        if (region != null) {
            region.items.forEach(this::emitHeld);
        }
    }

    /** Ends what can be ended when no more events are known. A kernel that never returned unmaps nothing. */
    void settle() {
        closeEndedBy(Long.MAX_VALUE);
        for (OpenRegion region : byThread.values()) {
            if (events.get(Column.START_NANOS, region.event) != Events.ABSENT) {
                region.items.forEach(this::emitHeld);
            } else if (region.construct == Construct.TARGET) {
                region.items.forEach(item -> skipIfHeld(region, item));
            } else {
                endPhase(region);
            }
        }
        byThread.clear();
        latest = null;
    }

    /** Counts the references of constructs that are still mapping their items. Nothing may be applied afterwards. */
    void finishEntering() {
        byThread.values().stream().filter(region -> !region.leaving).forEach(this::endPhase);
    }

    /** Emits the step of an item that turned out to skip nothing. */
    void emitHeld(Item item) {
        if (item.held != null) {
            if (item.held.count().changed()) {
                listener.accept(item.held);
            }
            item.held = null;
        }
    }

    private @Nullable OpenRegion take(Lane lane) {
        latest = null;
        return byThread.remove(lane.thread());
    }

    private void closeEndedBy(long nanos) {
        latest = null;
        byThread.values().removeIf(region -> {
            long duration = events.get(Column.DURATION_NANOS, region.event);
            boolean ended =
                    duration != Events.ABSENT && events.get(Column.START_NANOS, region.event) + duration <= nanos;
            if (ended) {
                close(region);
            }
            return ended;
        });
    }

    private void close(OpenRegion region) {
        if (region.awaitsKernel()) {
            endPhase(region);
            region.startLeaving();
        }
        endPhase(region);
    }

    private void endPhase(OpenRegion region) {
        boolean countsAreTold = evidence.has(EventKind.MAPPING_FOUND);
        // A construct changes a mapping's count once, however many of its items lie in it.
        List<Mapping> counted = countsAreTold ? List.of() : answeredMappings(region);
        for (int i = 0; i < region.items.size(); i++) {
            Item item = region.items.get(i);
            if (item.answered) {
                skipIfHeld(region, item);
            } else if (!evidence.threadsInterleave()) {
                if (!countsAreTold && region.construct != Construct.UPDATE) {
                    inferCount(region, item, counted);
                }
                inferAbsence(region, item);
            }
        }
    }

    private static List<Mapping> answeredMappings(OpenRegion region) {
        List<Mapping> mappings = new ArrayList<>();
        for (Item item : region.items) {
            if (item.answered && item.mapping != null) {
                mappings.add(item.mapping);
            }
        }
        return mappings;
    }

    private void skipIfHeld(OpenRegion region, Item item) {
        Step held = item.held;
        if (held != null) {
            // In a log without copy lines an "always" modifier would go unseen.
            listener.accept(held.as(skipKind(region, item), !evidence.tellsCopies()));
            item.held = null;
        }
    }

    private void inferCount(OpenRegion region, Item item, List<Mapping> counted) {
        if (item.mapping == null) {
            item.mapping = lookUp(region, item);
        }
        LiveMapping entry = table.entry(item.mapping);
        if (entry == null) {
            inferCreation(region, item);
            return;
        }
        Mapping mapping = entry.mapping;
        long before = entry.references;
        long after = before;
        if (before > 0 && !counted.contains(mapping)) {
            counted.add(mapping);
            after = region.leaving && item.type.has(MapType.DELETE) ? 0 : before + (region.leaving ? -1 : 1);
            if (after == 0 && isInBlock(mapping)) {
                table.remove(entry);
                listener.accept(new Step(
                        Kind.RELEASED,
                        region.evidenceFor(item),
                        mapping.buffer(),
                        mapping,
                        item.event,
                        new Count(before, 0),
                        true));
                return;
            }
            // Had any other count reached 0, the source would have told of the release.
            after = Math.max(1, after);
            entry.count(after, true);
        }
        Count count = new Count(before, after);
        boolean isNew = !region.leaving && mapping.origin() > region.event;
        boolean skipped = region.wantsCopy(item) && !item.copied && !isNew;
        if (skipped || count.changed()) {
            Kind kind = skipped ? skipKind(region, item) : Kind.COUNT_CHANGED;
            listener.accept(
                    new Step(kind, region.evidenceFor(item), mapping.buffer(), mapping, item.event, count, true));
        }
    }

    private void inferCreation(OpenRegion region, Item item) {
        long argumentTable = region.construct == Construct.TARGET ? (long) Long.BYTES * region.items.size() : 0;
        boolean copies = region.wantsCopy(item);
        if (copies && item.asked.bytes() > region.gatheredBytes - argumentTable) {
            return;
        }
        Mapping mapping = mapInBlock(region, item, item.event);
        if (mapping != null && copies) {
            region.gatheredBytes -= item.asked.bytes();
            listener.accept(
                    new Step(Kind.COPIED_TO_DEVICE, item.event, item.asked, mapping, item.event, Count.UNKNOWN, true));
        }
    }

    /** Whether a mapping came from {@link #mapInBlock}. */
    boolean isInBlock(Mapping mapping) {
        EventKind origin = events.kind(mapping.origin());
        return origin == EventKind.MAP_ITEM || origin == EventKind.COPY_TO_DEVICE;
    }

    private @Nullable Mapping lookUp(OpenRegion region, Item item) {
        String name = item.asked.name();
        LiveMapping live = null;
        if (item.hasAddress()) {
            live = table.atHost(region.device, item.asked.hostAddress());
        } else if (name != null) {
            live = table.newest(region.device, name);
        }
        return live == null ? null : live.mapping;
    }

    /** A clause that neither copied nor met a mapping. Only an address, or a log that hides nothing, shows that. */
    private void inferAbsence(OpenRegion region, Item item) {
        if (item.mapping != null || item.copied || !region.wantsCopy(item) || !evidence.tellsCopies()) {
            return;
        }
        boolean shown = item.hasAddress()
                || region.construct == Construct.UPDATE
                || (region.construct == Construct.DATA_END && evidence.has(EventKind.MAPPING_FOUND));
        if (shown) {
            listener.accept(new Step(
                    skipKind(region, item),
                    region.evidenceFor(item),
                    item.asked,
                    null,
                    item.event,
                    Count.UNKNOWN,
                    true));
        }
    }

    private static Kind skipKind(OpenRegion region, Item item) {
        boolean back = region.construct == Construct.UPDATE ? !item.type.has(MapType.TO) : region.leaving;
        return back ? Kind.SKIPPED_FROM_DEVICE : Kind.SKIPPED_TO_DEVICE;
    }
}
