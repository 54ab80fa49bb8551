package org.offscope.trace.memory;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;

/** The live mappings of one process. Where an event's device is unknown, a look-up tries every device. */
final class MappingTable {
    private final Events events;
    private final Map<Integer, LiveMapping> byOrigin = new HashMap<>();
    private DeviceTable[] devices = {};

    MappingTable(Events events) {
        this.events = events;
    }

    Collection<LiveMapping> entries() {
        return byOrigin.values();
    }

    /** The mapping's entry, or null once it is gone. */
    @Nullable
    LiveMapping entry(@Nullable Mapping mapping) {
        return mapping == null ? null : byOrigin.get(mapping.origin());
    }

    LiveMapping add(Mapping mapping, long references, boolean inferred) {
        LiveMapping live = new LiveMapping(mapping, references, inferred);
        byOrigin.put(mapping.origin(), live);
        device(mapping.device()).add(live);
        return live;
    }

    void remove(LiveMapping live) {
        byOrigin.remove(live.mapping.origin());
        device(live.mapping.device()).remove(live);
    }

    /** The mapping that an event on a device speaks of, by the best that it tells of it. */
    @Nullable
    LiveMapping find(ReportedState reported, int device) {
        long host = reported.hostAddress();
        long address = reported.deviceAddress();
        if (host != Events.ABSENT) {
            LiveMapping live = atHost(device, host);
            return live != null || address == Events.ABSENT ? live : atBoth(device, host, address);
        } else if (address != Events.ABSENT) {
            LiveMapping live = atDevice(device, address);
            return live != null ? live : addressedLate(address);
        }
        String name = reported.buffer().name();
        return name == null ? null : newest(device, name);
    }

    private @Nullable LiveMapping atBoth(int device, long host, long address) {
        // A line that threads tore may carry another's device number, but two addresses do not agree by chance.
        LiveMapping live = atHost(Lane.UNKNOWN, host);
        if (live != null
                && address - live.mapping.deviceAddress()
                        == host - live.mapping.buffer().hostAddress()) {
            return live;
        }
        // Device memory is reused, so a mapping of other host memory is one whose release was not reported.
        live = atDevice(device, address);
        return live != null && isCreated(live.mapping) ? live : null;
    }

    /** In a live program an allocation is published before it returns its address. */
    private @Nullable LiveMapping addressedLate(long address) {
        for (LiveMapping live : entries()) {
            if (live.mapping.deviceAddress() == Events.ABSENT
                    && events.get(Column.DEVICE_ADDRESS, live.mapping.origin()) == address) {
                return live;
            }
        }
        return null;
    }

    /** Whether the source told of a mapping's creation. */
    boolean isCreated(Mapping mapping) {
        return events.kind(mapping.origin()) == EventKind.ALLOCATE;
    }

    /** The mapping that holds a host address. O(log n). */
    @Nullable
    LiveMapping atHost(int number, long address) {
        for (DeviceTable device : devices) {
            LiveMapping found = device.mayBe(number) ? device.atHost(address) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The mapping that holds a device address. O(log n). */
    private @Nullable LiveMapping atDevice(int number, long address) {
        for (DeviceTable device : devices) {
            LiveMapping found = device.mayBe(number) ? device.atDevice(address) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The newest mapping of an expression; for null, the newest that has none. */
    @Nullable
    LiveMapping newest(int number, @Nullable String name) {
        for (DeviceTable device : devices) {
            LiveMapping found = device.mayBe(number) ? device.newest(name) : null;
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
