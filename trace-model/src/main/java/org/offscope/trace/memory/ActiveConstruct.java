package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;

/**
 * A construct whose map items are still being matched with what the runtime did. A target region has two phases:
 * it maps its items, and after the kernel it unmaps them. A data construct has one.
 */
final class ActiveConstruct {
    private static final int BEST_SCORE = 5;

    /** Up to this many items, going through them all is quicker than an index. */
    private static final int FEW_ITEMS = 32;

    final int event;
    final int device;
    final Construct construct;
    final List<Item> items = new ArrayList<>();
    boolean leaving;

    /** The size of the blocks that GCC's runtime allocated for its new mappings. */
    long blockBytes;

    /** The latest event known to precede its unmapping, or {@link Events#NONE}. */
    int exitEvent = Events.NONE;

    /** For this phase of a large construct, once they are needed. */
    private Map<Wanted, ItemIndex> indexes = Map.of();

    /** Which items an operation can belong to. */
    private enum Wanted {
        UNANSWERED,
        UNCOPIED,
        ANSWERED
    }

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

    ActiveConstruct(int event, int device, Construct construct) {
        this.event = event;
        this.device = device;
        this.construct = construct;
        this.leaving = construct == Construct.DATA_END;
    }

    ActiveConstruct copy() {
        ActiveConstruct copy = new ActiveConstruct(event, device, construct);
        items.forEach(item -> copy.items.add(item.copy()));
        copy.leaving = leaving;
        copy.blockBytes = blockBytes;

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

    void add(Item item) {
        items.add(item);
        indexes = Map.of();
    }

    void startLeaving() {
        leaving = true;
        indexes = Map.of();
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
    Item answer(Buffer reported, Mapping mapping) {
        Item item = best(reported, mapping, Wanted.UNANSWERED);
        if (item != null) {
            bind(item, mapping);
        }
        return item;
    }

    void bind(Item item, Mapping mapping) {
        item.answered = true;
        item.mapping = mapping;
        if (!indexes.isEmpty()) {
            indexes.values().forEach(index -> index.add(item));
        }
    }

    /** The item that a release belongs to; an earlier line may have answered it already. */
    @Nullable
    Item released(Mapping mapping) {
        for (Item item : candidates(mapping.buffer(), mapping, Wanted.ANSWERED)) {
            if (item.answered && item.isOf(mapping)) {
                return item;
            }
        }
        return answer(mapping.buffer(), mapping);
    }

    /** Marks the item that a copy serves, if there is one left. */
    @Nullable
    Item copied(Buffer reported, @Nullable Mapping mapping) {
        Item item = best(reported, mapping, Wanted.UNCOPIED);
        if (item != null) {
            item.copied = true;
        }
        return item;
    }

    /** Of equally good items the first wins in the runtime's order, which is backwards on leaving. */
    private @Nullable Item best(Buffer reported, @Nullable Mapping mapping, Wanted wanted) {
        List<Item> candidates = candidates(reported, mapping, wanted);
        Item best = null;
        int bestScore = 0;
        for (int i = 0; i < candidates.size() && bestScore < BEST_SCORE; i++) {
            Item item = candidates.get(leaving ? candidates.size() - 1 - i : i);
            int score = is(wanted, item) ? score(item, reported, mapping) : 0;
            if (score > bestScore) {
                best = item;
                bestScore = score;
            }
        }
        return best;
    }

    private boolean is(Wanted wanted, Item item) {
        return switch (wanted) {
            case UNANSWERED -> !item.answered;
            case UNCOPIED -> !item.copied && wantsCopy(item);
            case ANSWERED -> item.answered;
        };
    }

    private List<Item> candidates(Buffer reported, @Nullable Mapping mapping, Wanted wanted) {
        if (items.size() <= FEW_ITEMS) {
            return items;
        }
        indexes = indexes.isEmpty() ? new EnumMap<>(Wanted.class) : indexes;
        return indexes.computeIfAbsent(
                        wanted, _ -> new ItemIndex(leaving ? items.reversed() : items, item -> is(wanted, item)))
                .candidates(reported, nameOf(reported, mapping), mapping);
    }

    private static @Nullable String nameOf(Buffer reported, @Nullable Mapping mapping) {
        return reported.name() == null && mapping != null ? mapping.buffer().name() : reported.name();
    }

    /** 0 if the item cannot be meant. Names are weak evidence: a line may give that of an earlier clause. */
    private static int score(Item item, Buffer reported, @Nullable Mapping mapping) {
        boolean sameSize = item.asked.bytes() == reported.bytes();
        if (item.hasAddress() && reported.hostAddress() != Events.ABSENT) {
            // The runtime pads a struct's start, and one allocation may serve several items.
            boolean overlaps = reported.holds(item.asked.hostAddress()) || item.asked.holds(reported.hostAddress());
            return overlaps ? (sameSize ? BEST_SCORE : 4) : 0;
        } else if (item.mapping != null) {
            return item.isOf(mapping) ? (sameSize ? BEST_SCORE : 4) : 0;
        }
        String name = nameOf(reported, mapping);
        if (name != null && name.equals(item.asked.name())) {
            return sameSize ? 3 : 2;
        }
        return sameSize ? 1 : 0;
    }
}
