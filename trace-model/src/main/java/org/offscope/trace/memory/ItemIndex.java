package org.offscope.trace.memory;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.memory.ActiveConstruct.Item;

/**
 * Narrows a large construct's items to the few that an operation may belong to, so that matching them all is linear.
 * An item that is no longer eligible never becomes so again.
 */
final class ItemIndex {
    /** {@code identity} is a host address, a mapping, a name or null; {@code bytes} is absent for any size. */
    private record Key(@Nullable Object identity, long bytes) {}

    private final Predicate<Item> eligible;
    private final Map<Key, Deque<Item>> byKey = new HashMap<>();
    private final NavigableSet<Long> addresses = new TreeSet<>();

    /** {@code items} are in the runtime's order. */
    ItemIndex(List<Item> items, Predicate<Item> eligible) {
        this.eligible = eligible;
        items.stream().filter(eligible).forEach(this::add);
    }

    /** Call it again when an item gets a mapping. */
    void add(Item item) {
        if (item.hasAddress()) {
            addresses.add(item.asked.hostAddress());
            file(item, item.asked.hostAddress());
        }
        file(item, item.mapping != null ? item.mapping : item.asked.name());
        if (item.mapping == null) {
            file(item, null);
        }
    }

    private void file(Item item, @Nullable Object identity) {
        for (Key key : keys(identity, item.asked.bytes())) {
            byKey.computeIfAbsent(key, _ -> new ArrayDeque<>(1)).add(item);
        }
    }

    private static List<Key> keys(@Nullable Object identity, long bytes) {
        return List.of(new Key(identity, bytes), new Key(identity, Events.ABSENT));
    }

    /** The first eligible item under each key that the operation has, in the order of their events. */
    List<Item> candidates(Buffer reported, @Nullable String name, @Nullable Mapping mapping) {
        Stream<@Nullable Object> identities = Stream.of(
                nearest(addresses::floor, reported), nearest(addresses::ceiling, reported), mapping, name, null);
        return identities
                .flatMap(identity -> keys(identity, reported.bytes()).stream())
                .flatMap(key -> Stream.ofNullable(first(key)))
                .sorted(Comparator.comparingInt(item -> item.event))
                .toList();
    }

    private @Nullable Long nearest(Function<Long, @Nullable Long> search, Buffer reported) {
        Long address = search.apply(reported.hostAddress());
        while (address != null && first(new Key(address, Events.ABSENT)) == null) {
            addresses.remove(address);
            address = search.apply(address);
        }
        return address;
    }

    private @Nullable Item first(Key key) {
        Deque<Item> items = byKey.get(key);
        // Once an item has a mapping, its name and size no longer identify it.
        boolean weak = key.identity() == null || key.identity() instanceof String;
        while (items != null
                && !items.isEmpty()
                && (!eligible.test(items.getFirst()) || (weak && items.getFirst().mapping != null))) {
            items.removeFirst();
        }
        return items == null ? null : items.peekFirst();
    }
}
