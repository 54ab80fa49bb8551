package org.offscope.trace.memory;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;

/** One device's live mappings, by whatever the source prints of them. */
final class DeviceTable {
    private static final int RECENT_BITS = 6;
    private static final long HASH_FACTOR = 0x9E3779B97F4A7C15L;

    final int number;

    private final NavigableMap<Long, Mapping> byHost = new TreeMap<>();

    /** A cache of {@link #byHost}: nearly every line of a log names the very start of a mapping. */
    private final @Nullable Mapping[] recent = new Mapping[1 << RECENT_BITS];

    /** Null for as long as host addresses were all that mappings had and were asked for by. */
    private @Nullable OtherKeys otherKeys;

    private static final class OtherKeys {
        final NavigableMap<Long, Mapping> byDevice = new TreeMap<>();

        /** Keyed by origin, so that the newest of a name is last. Those with no name are under the empty one. */
        final Map<String, NavigableMap<Integer, Mapping>> byName = new HashMap<>();

        void add(Mapping mapping) {
            if (mapping.deviceAddress() != Events.ABSENT) {
                byDevice.put(mapping.deviceAddress(), mapping);
            }
            named(mapping.buffer().name()).put(mapping.origin(), mapping);
        }

        NavigableMap<Integer, Mapping> named(@Nullable String name) {
            return byName.computeIfAbsent(name == null ? "" : name, _ -> new TreeMap<>());
        }
    }

    DeviceTable(int number) {
        this.number = number;
    }

    boolean mayBe(int other) {
        return number == other || number == Lane.UNKNOWN || other == Lane.UNKNOWN;
    }

    void add(Mapping mapping) {
        long host = mapping.buffer().hostAddress();
        if (host == Events.ABSENT || otherKeys != null) {
            otherKeys().add(mapping);
        }
        if (host != Events.ABSENT) {
            byHost.put(host, mapping);
            recent[slot(host)] = mapping;
        }
    }

    void remove(Mapping mapping) {
        long host = mapping.buffer().hostAddress();
        Mapping removed = byHost.remove(host);
        if (removed != null && removed.origin() != mapping.origin()) {
            byHost.put(host, removed);
        }
        recent[slot(host)] = null;
        if (otherKeys != null) {
            otherKeys.byDevice.remove(mapping.deviceAddress(), mapping);
            otherKeys.named(mapping.buffer().name()).remove(mapping.origin());
        }
    }

    @Nullable
    Mapping atHost(long address) {
        Mapping cached = recent[slot(address)];
        if (cached != null && cached.buffer().hostAddress() == address) {
            return cached;
        }
        Map.Entry<Long, Mapping> floor = byHost.floorEntry(address);
        if (floor == null || !floor.getValue().buffer().holds(address)) {
            return null;
        }
        recent[slot(floor.getKey())] = floor.getValue();
        return floor.getValue();
    }

    @Nullable
    Mapping atDevice(long address) {
        Map.Entry<Long, Mapping> floor = otherKeys().byDevice.floorEntry(address);
        boolean holds = floor != null
                && MemoryEvents.within(
                        address, floor.getKey(), floor.getValue().buffer().bytes());
        return floor != null && holds ? floor.getValue() : null;
    }

    @Nullable
    Mapping newest(@Nullable String name) {
        Map.Entry<Integer, Mapping> last = otherKeys().named(name).lastEntry();
        return last == null ? null : last.getValue();
    }

    private OtherKeys otherKeys() {
        if (otherKeys == null) {
            otherKeys = new OtherKeys();
            byHost.values().stream()
                    .sorted(Comparator.comparingInt(Mapping::origin))
                    .forEach(otherKeys::add);
        }
        return otherKeys;
    }

    private static int slot(long address) {
        return (int) ((address * HASH_FACTOR) >>> -RECENT_BITS);
    }
}
