package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;

/**
 * A construct whose map items are still being matched with what the runtime did. A target region has two phases:
 * it maps its items, and after the kernel it unmaps them. A data construct has one.
 */
final class OpenRegion {
    private static final int BEST_SCORE = 5;

    final int event;
    final int device;
    final Construct construct;
    final List<Item> items = new ArrayList<>();
    boolean leaving;

    /** The room left in the one block that libgomp allocates for all of a construct's new mappings. */
    long blockBytes;

    /** What libgomp sent from a buffer of its own: the kernel's argument table, and small items gathered with it. */
    long gatheredBytes;

    /** The latest event known to precede its unmapping, or {@link Events#NONE}. */
    int exitEvent = Events.NONE;

    /** A map item and what became of it in this phase. */
    static final class Item {
        final int event;
        final Buffer asked;
        final MapType type;

        @Nullable
        Mapping mapping;

        /** Whether the runtime told of creating, finding or releasing its mapping. */
        boolean answered;

        boolean copied;

        /** The step that told of its count, kept back until it is known whether a copy follows. */
        @Nullable
        Step held;

        Item(int event, Buffer asked, MapType type) {
            this.event = event;
            this.asked = asked;
            this.type = type;
        }

        boolean hasAddress() {
            return asked.hostAddress() != Events.ABSENT;
        }

        private boolean isOf(@Nullable Mapping other) {
            return mapping != null && other != null && mapping.origin() == other.origin();
        }

        private Item copy() {
            Item copy = new Item(event, asked, type);
            copy.mapping = mapping;
            copy.answered = answered;
            copy.copied = copied;
            copy.held = held;
            return copy;
        }
    }

    OpenRegion(int event, int device, Construct construct) {
        this.event = event;
        this.device = device;
        this.construct = construct;
        this.leaving = construct == Construct.DATA_END;
    }

    OpenRegion copy() {
        OpenRegion copy = new OpenRegion(event, device, construct);
        items.forEach(item -> copy.items.add(item.copy()));
        copy.leaving = leaving;
        copy.blockBytes = blockBytes;
        copy.gatheredBytes = gatheredBytes;
        copy.exitEvent = exitEvent;
        return copy;
    }

    /** Where to place a step that only the item tells of. */
    int evidenceFor(Item item) {
        return leaving && exitEvent != Events.NONE ? exitEvent : item.event;
    }

    boolean awaitsKernel() {
        return construct == Construct.TARGET && !leaving;
    }

    void startLeaving() {
        leaving = true;
        for (Item item : items) {
            item.answered = false;
            item.copied = false;
        }
    }

    /** Whether the item's clause asks for a copy in this phase. */
    boolean wantsCopy(Item item) {
        long direction = leaving ? MapType.FROM : MapType.TO;
        return item.asked.bytes() > 0
                && item.type.has(construct == Construct.UPDATE ? MapType.TO | MapType.FROM : direction);
    }

    /** Binds the item that a line on a mapping answers, if there is one left. */
    @Nullable
    Item answer(Buffer told, Mapping mapping) {
        Item item = best(told, mapping, false);
        if (item != null) {
            item.answered = true;
            item.mapping = mapping;
        }
        return item;
    }

    /** The item that a release belongs to; an earlier line may have answered it already. */
    @Nullable
    Item released(Mapping mapping) {
        for (Item item : items) {
            if (item.answered && item.isOf(mapping)) {
                return item;
            }
        }
        return answer(mapping.buffer(), mapping);
    }

    /** Marks the item that a copy serves, if there is one left. */
    @Nullable
    Item copied(Buffer told, @Nullable Mapping mapping) {
        Item item = best(told, mapping, true);
        if (item != null) {
            item.copied = true;
        }
        return item;
    }

    /** Of equally good items the first wins in the runtime's order, which is backwards on leaving. */
    private @Nullable Item best(Buffer told, @Nullable Mapping mapping, boolean forCopy) {
        Item best = null;
        int bestScore = 0;
        for (int i = 0; i < items.size() && bestScore < BEST_SCORE; i++) {
            Item item = items.get(leaving ? items.size() - 1 - i : i);
            boolean eligible = forCopy ? !item.copied && wantsCopy(item) : !item.answered;
            int score = eligible ? score(item, told, mapping) : 0;
            if (score > bestScore) {
                best = item;
                bestScore = score;
            }
        }
        return best;
    }

    /** 0 if the item cannot be meant. Names are weak evidence: a line may give that of an earlier clause. */
    private static int score(Item item, Buffer told, @Nullable Mapping mapping) {
        boolean sameSize = item.asked.bytes() == told.bytes();
        if (item.hasAddress() && told.hostAddress() != Events.ABSENT) {
            // The runtime pads a struct's start, and one allocation may serve several items.
            boolean overlaps = told.holds(item.asked.hostAddress()) || item.asked.holds(told.hostAddress());
            return overlaps ? (sameSize ? BEST_SCORE : 4) : 0;
        } else if (item.mapping != null) {
            return item.isOf(mapping) ? (sameSize ? BEST_SCORE : 4) : 0;
        }
        String name = told.name() == null && mapping != null ? mapping.buffer().name() : told.name();
        if (name != null && Objects.equals(name, item.asked.name())) {
            return sameSize ? 3 : 2;
        }
        return sameSize ? 1 : 0;
    }
}
