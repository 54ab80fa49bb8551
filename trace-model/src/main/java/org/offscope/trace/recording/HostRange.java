package org.offscope.trace.recording;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.MappingReplay;

/** Host memory that a recording shows to have a device copy. A global has one on every device. */
public record HostRange(@Nullable String name, int device, long address, long bytes, boolean global) {
    /** The mappings and then the globals of the process behind an event, once a replay has reached the moment wanted. */
    public static List<HostRange> of(Trace trace, int event, MappingReplay replay) {
        List<HostRange> ranges = new ArrayList<>();
        for (Mapping mapping : replay.mappingsBeside(event)) {
            Buffer buffer = mapping.buffer();
            if (buffer.hostAddress() != Events.ABSENT) {
                ranges.add(new HostRange(buffer.name(), mapping.device(), buffer.hostAddress(), buffer.bytes(), false));
            }
        }
        ranges.sort(Comparator.comparingInt(HostRange::device).thenComparingLong(HostRange::address));
        Objects.requireNonNull(trace.sourceOf(event))
                .globals()
                .values()
                .forEach(global -> ranges.add(
                        new HostRange(global.name(), Lane.UNKNOWN, global.hostAddress(), global.bytes(), true)));
        return ranges;
    }
}
