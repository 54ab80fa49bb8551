package org.offscope.trace.memory;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The live mappings of one process. Where an event's device is unknown, a look-up tries every device. */
final class MappingTable {
    private final Map<Integer, TableEntry> byOrigin = new HashMap<>();
    private DeviceTable[] devices = {};

    Collection<TableEntry> entries() {
        return byOrigin.values();
    }

    /** The mapping's entry, or null once it is gone. */
    @Nullable
    TableEntry entry(@Nullable Mapping mapping) {
        return mapping == null ? null : byOrigin.get(mapping.origin());
    }

    /** Adds an entry, or replaces that of the same mapping. */
    void put(TableEntry entry) {
        Mapping mapping = entry.mapping();
        if (byOrigin.put(mapping.origin(), entry) == null) {
            device(mapping.device()).add(mapping);
        }
    }

    void remove(Mapping mapping) {
        byOrigin.remove(mapping.origin());
        device(mapping.device()).remove(mapping);
    }

    /** The mapping that holds a host address. O(log n). */
    @Nullable
    Mapping atHost(int number, long address) {
        for (DeviceTable device : devices) {
            Mapping found = device.mayBe(number) ? device.atHost(address) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The mapping that holds a device address. O(log n). */
    @Nullable
    Mapping atDevice(int number, long address) {
        for (DeviceTable device : devices) {
            Mapping found = device.mayBe(number) ? device.atDevice(address) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The newest mapping of an expression; for null, the newest that has none. */
    @Nullable
    Mapping newest(int number, @Nullable String name) {
        for (DeviceTable device : devices) {
            Mapping found = device.mayBe(number) ? device.newest(name) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private DeviceTable device(int number) {
        for (DeviceTable device : devices) {
            if (device.number == number) {
                return device;
            }
        }
        DeviceTable added = new DeviceTable(number);
        devices = Arrays.copyOf(devices, devices.length + 1);
        devices[devices.length - 1] = added;
        return added;
    }
}
