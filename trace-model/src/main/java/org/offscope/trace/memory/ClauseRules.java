package org.offscope.trace.memory;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.LaneSource;
import org.offscope.trace.MapType;
import org.offscope.trace.memory.ActiveConstruct.Item;
import org.offscope.trace.memory.Step.Count;
import org.offscope.trace.memory.Step.Kind;

/**
 * OpenMP's rules for map clauses. At the end of each phase of a construct, they supply what the source left out:
 * reference counts, the copies that were skipped and, where the runtime merges variables, the mappings themselves.
 */
record ClauseRules(Events events, MappingTable table, SourceCoverage coverage, Consumer<Step> listener) {
    void endPhase(ActiveConstruct region) {
        boolean countsAreLogged = coverage.has(EventKind.MAPPING_FOUND);
        // A construct changes a mapping's count once, however many of its items lie in it.
        Set<Integer> counted = countsAreLogged ? Set.of() : answeredOrigins(region);
        for (int i = 0; i < region.items.size(); i++) {
            Item item = region.items.get(i);
            if (item.answered) {
                skipIfHeld(region, item);
            } else if (!coverage.threadsInterleave()) {
                if (region.construct == Construct.UPDATE) {
                    inferCopy(region, item);
                } else if (!countsAreLogged) {
                    inferCount(region, item, counted);
                }
                inferAbsence(region, item);
            }
        }
    }

    private static Set<Integer> answeredOrigins(ActiveConstruct region) {
        Set<Integer> origins = new HashSet<>();
        for (Item item : region.items) {
            if (item.answered && item.mapping != null) {
                origins.add(item.mapping.origin());
            }
        }
        return origins;
    }

    /** Emits the step of an item that turned out to skip nothing. */
    void emitHeld(Item item) {
        if (item.held != null && item.held.count().changed()) {
            listener.accept(item.held);
        }
        item.held = null;
    }

    void skipIfHeld(ActiveConstruct region, Item item) {
        if (item.held != null) {
            // In a log without copy lines an "always" modifier would go unseen.
            listener.accept(item.held.as(skipKind(region, item), !coverage.tellsCopies()));
            item.held = null;
        }
    }

    private void inferCount(ActiveConstruct region, Item item, Set<Integer> counted) {
        if (item.mapping == null) {
            item.mapping = lookUp(region, item);
        }
        LiveMapping entry = table.entry(item.mapping);
        if (entry == null) {
            Mapping created = inferMapping(region, item, Events.ABSENT);
            if (created != null) {
                counted.add(created.origin());
            }
            if (created != null || item.type.has(MapType.ALWAYS)) {
                inferCopy(region, item);
            }
            return;
        }
        long before = entry.references;
        long after = before;
        if (before > 0 && counted.add(entry.mapping.origin())) {
            after = region.leaving && item.type.has(MapType.DELETE) ? 0 : before + (region.leaving ? -1 : 1);
            if (after == 0 && isInferred(entry.mapping)) {
                inferCopy(region, item);
                table.remove(entry);
                infer(Kind.RELEASED, region.evidenceFor(item), item, new Count(before, 0));
                return;
            }
            // Had any other count reached 0, the source would have reported the release.
            after = Math.max(1, after);
            entry.count(after, true);
        }
        boolean isNew = !region.leaving && entry.mapping.origin() > region.event;
        if (isNew || item.type.has(MapType.ALWAYS)) {
            inferCopy(region, item);
        }
        Count count = new Count(before, after);
        boolean skipped = region.wantsCopy(item) && !item.copied && !isNew;
        if (skipped || count.changed()) {
            infer(skipped ? skipKind(region, item) : Kind.COUNT_CHANGED, region.evidenceFor(item), item, count);
        }
    }

    /** Creates the mapping of an item that is absent and that the runtime merges with others; null for any other item. */
    @Nullable
    Mapping inferMapping(ActiveConstruct region, Item item, long deviceAddress) {
        LaneSource source = coverage.source;
        boolean maps = region.construct != Construct.UPDATE
                && !region.leaving
                && item.asked.bytes() > 0
                && !item.type.has(MapType.RETURN_ADDRESS);
        if (source == null
                || !coverage.mergesVariables()
                || !maps
                || isResident(item)
                // After a late attach, only an allocation shows that an item was not there already.
                || (source.attachedLate() && item.asked.bytes() > region.blockBytes)) {
            return null;
        }
        Mapping mapping = new Mapping(item.asked, region.device, deviceAddress, item.event);
        region.bind(item, mapping);
        table.add(mapping, 1, true);
        infer(Kind.CREATED, item.event, item, new Count(0, 1));
        return mapping;
    }

    /** Whether a mapping came from {@link #inferMapping}. */
    boolean isInferred(Mapping mapping) {
        return events.kind(mapping.origin()) == EventKind.MAP_ITEM;
    }

    /** A copy that is due and was not seen, as the runtime merged it with others or deferred the whole construct. */
    private void inferCopy(ActiveConstruct region, Item item) {
        if (coverage.mergesVariables()
                && region.wantsCopy(item)
                && !item.copied
                && (item.mapping != null || isResident(item))) {
            item.copied = true;
            infer(
                    copiesBack(region, item) ? Kind.COPIED_FROM_DEVICE : Kind.COPIED_TO_DEVICE,
                    item.event,
                    item,
                    Count.UNKNOWN);
        }
    }

    private boolean isResident(Item item) {
        return coverage.source != null && coverage.source.isResident(item.asked.hostAddress());
    }

    @Nullable
    Mapping lookUp(ActiveConstruct region, Item item) {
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
    private void inferAbsence(ActiveConstruct region, Item item) {
        if (item.mapping != null || item.copied || !region.wantsCopy(item) || !coverage.tellsCopies()) {
            return;
        }
        if (item.hasAddress()
                || region.construct == Construct.UPDATE
                || (region.construct == Construct.DATA_END && coverage.has(EventKind.MAPPING_FOUND))) {
            Count count = isResident(item)
                    ? new Count(Events.INFINITE_REFERENCES, Events.INFINITE_REFERENCES)
                    : Count.UNKNOWN;
            infer(skipKind(region, item), region.evidenceFor(item), item, count);
        }
    }

    private void infer(Kind kind, int event, Item item, Count count) {
        Buffer buffer = item.mapping == null ? item.asked : item.mapping.buffer();
        listener.accept(new Step(kind, event, buffer, item.mapping, item.event, count, true));
    }

    private static Kind skipKind(ActiveConstruct region, Item item) {
        return copiesBack(region, item) ? Kind.SKIPPED_FROM_DEVICE : Kind.SKIPPED_TO_DEVICE;
    }

    private static boolean copiesBack(ActiveConstruct region, Item item) {
        return region.construct == Construct.UPDATE ? !item.type.has(MapType.TO) : region.leaving;
    }
}
