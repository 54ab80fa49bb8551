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

    private final NavigableMap<Long, LiveMapping> byHost = new TreeMap<>();

    /** A cache of {@link #byHost}: nearly every line of a log names the very start of a mapping. */
    private final @Nullable LiveMapping[] recent = new LiveMapping[1 << RECENT_BITS];

    /** Null for as long as host addresses were all that mappings had and were asked for by. */
    private @Nullable OtherKeys otherKeys;

    private static final class OtherKeys {
        final NavigableMap<Long, LiveMapping> byDevice = new TreeMap<>();

        /** Keyed by origin, so that the newest of a name is last. Those with no name are under the empty one. */
        final Map<String, NavigableMap<Integer, LiveMapping>> byName = new HashMap<>();

        void add(LiveMapping live) {
            Mapping mapping = live.mapping;
            if (mapping.deviceAddress() != Events.ABSENT) {
                byDevice.put(mapping.deviceAddress(), live);
            }
            named(mapping.buffer().name()).put(mapping.origin(), live);
        }

        NavigableMap<Integer, LiveMapping> named(@Nullable String name) {
            return byName.computeIfAbsent(name == null ? "" : name, _ -> new TreeMap<>());
        }
    }

    DeviceTable(int number) {
        this.number = number;
    }

    boolean mayBe(int other) {
        return number == other || number == Lane.UNKNOWN || other == Lane.UNKNOWN;
    }

    void add(LiveMapping live) {
        long host = live.mapping.buffer().hostAddress();
        if (host == Events.ABSENT || otherKeys != null) {
            otherKeys().add(live);
        }
        if (host != Events.ABSENT) {
            byHost.put(host, live);
            recent[slot(host)] = live;
        }
    }

    void remove(LiveMapping live) {
        Mapping mapping = live.mapping;
        long host = mapping.buffer().hostAddress();
        LiveMapping removed = byHost.remove(host);
        if (removed != null && !removed.equals(live)) {
            byHost.put(host, removed);
        }
        recent[slot(host)] = null;
        if (otherKeys != null) {
            otherKeys.byDevice.remove(mapping.deviceAddress(), live);
            otherKeys.named(mapping.buffer().name()).remove(mapping.origin());
        }
    }

    @Nullable
    LiveMapping atHost(long address) {
        LiveMapping cached = recent[slot(address)];
        if (cached != null && cached.mapping.buffer().hostAddress() == address) {
            return cached;
        }
        Map.Entry<Long, LiveMapping> floor = byHost.floorEntry(address);
        if (floor == null || !floor.getValue().mapping.buffer().holds(address)) {
            return null;
        }
        recent[slot(floor.getKey())] = floor.getValue();
        return floor.getValue();
    }

    @Nullable
    LiveMapping atDevice(long address) {
        Map.Entry<Long, LiveMapping> floor = otherKeys().byDevice.floorEntry(address);
        boolean holds = floor != null
                && MemoryEvents.within(
                        address,
                        floor.getKey(),
                        floor.getValue().mapping.buffer().bytes());
        return floor != null && holds ? floor.getValue() : null;
    }

    @Nullable
    LiveMapping newest(@Nullable String name) {
        Map.Entry<Integer, LiveMapping> last = otherKeys().named(name).lastEntry();
        return last == null ? null : last.getValue();
    }

    private OtherKeys otherKeys() {
        if (otherKeys == null) {
            otherKeys = new OtherKeys();
            byHost.values().stream()
                    .sorted(Comparator.comparingInt(live -> live.mapping.origin()))
                    .forEach(otherKeys::add);
        }
        return otherKeys;
    }

    private static int slot(long address) {
        return (int) ((address * HASH_FACTOR) >>> -RECENT_BITS);
    }
}
