package org.offscope.trace.memory;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;

/** Reads the events that concern mapped memory. */
final class MemoryEvents {

    private MemoryEvents() {}

    static boolean concernsMemory(Events events, int event) {
        return switch (events.kind(event)) {
            case COPY_TO_DEVICE, COPY_FROM_DEVICE, COPY_ON_DEVICE, ALLOCATE, RELEASE, MAPPING_FOUND, TABLE_ROW -> true;
            case MAP_ITEM -> isMapped(type(events, event));
            default -> false;
        };
    }

    static boolean isMapped(MapType item) {
        return !item.has(MapType.NOT_MAPPED);
    }

    static MapType type(Events events, int item) {
        long bits = events.get(Column.DETAIL, item);
        return new MapType(bits == Events.ABSENT ? 0 : bits);
    }

    /** The event's expression. Without {@code -g} the runtime calls every variable "unknown", which is no name. */
    static @Nullable String name(Trace trace, int event) {
        String name = trace.nameOf(event);
        return "unknown".equals(name) ? null : name;
    }

    /** Compares unsigned, since some devices' addresses have the top bit set. */
    static boolean within(long address, long start, long bytes) {
        return start != Events.ABSENT && Long.compareUnsigned(address - start, Math.max(1, bytes)) < 0;
    }
}
