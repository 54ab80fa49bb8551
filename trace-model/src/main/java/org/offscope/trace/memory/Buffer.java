package org.offscope.trace.memory;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;

/**
 * A range of one process's memory that was mapped or copied to a device, however many times.
 *
 * @param name the mapped expression; null where the source has none, as without {@code -g}
 * @param rank the process, or {@link org.offscope.trace.Lane#UNKNOWN}
 * @param hostAddress {@link Events#ABSENT} where the source prints none, and for memory on the device alone
 * @param bytes {@link Events#ABSENT} where the source does not tell
 */
public record Buffer(@Nullable String name, int rank, long hostAddress, long bytes) {
    /** The name of what LLVM's runtime allocates and copies for itself before each reduction. */
    public static final String LAUNCH_ENVIRONMENT = "KernelLaunchEnv";

    private static final int NAME_REACH = 256;

    /** The buffer exactly as one event spells it. */
    static Buffer of(Trace trace, int event) {
        return of(trace, event, trace.laneOf(event).rank());
    }

    /** The same, where the event's rank is at hand. */
    static Buffer of(Trace trace, int event, int rank) {
        Events events = trace.events();
        return new Buffer(
                MemoryEvents.name(trace, event),
                rank,
                events.get(Column.HOST_ADDRESS, event),
                events.get(Column.BYTES, event));
    }

    /**
     * The expression of an event's memory. LLVM leaves it out of most lines that find a mapping again; then it is that of
     * the nearest line before on the same memory, if there is one close by.
     */
    public static @Nullable String nameAt(Trace trace, int event) {
        String name = MemoryEvents.name(trace, event);
        long address = trace.events().get(Column.HOST_ADDRESS, event);
        if (name != null || address == Events.ABSENT || trace.events().kind(event) != EventKind.MAPPING_FOUND) {
            return name;
        }
        int rank = trace.laneOf(event).rank();
        for (int earlier = event - 1; earlier >= Math.max(0, event - NAME_REACH); earlier--) {
            Buffer reported = of(trace, earlier);
            if (reported.rank == rank && reported.holds(address)) {
                if (reported.name != null || trace.events().kind(earlier) == EventKind.ALLOCATE) {
                    return reported.name;
                }
            }
        }
        return null;
    }

    /** The name, or the address of a buffer that has none. */
    public String label() {
        if (name != null) {
            return name;
        }
        return hostAddress == Events.ABSENT ? "unnamed" : "0x" + Long.toHexString(hostAddress);
    }

    /** Whether {@code address} lies in the host range. An empty range holds its own address. */
    public boolean holds(long address) {
        return MemoryEvents.within(address, hostAddress, bytes);
    }

    /** Whether an event names this memory: by host address, or by expression where either has no address. O(1). */
    public boolean touchedBy(Trace trace, int event) {
        return MemoryEvents.concernsMemory(trace.events(), event)
                && trace.laneOf(event).rank() == rank
                && namedBy(trace, event);
    }

    private boolean namedBy(Trace trace, int event) {
        long address = trace.events().get(Column.HOST_ADDRESS, event);
        if (address != Events.ABSENT && hostAddress != Events.ABSENT) {
            return holds(address);
        }
        boolean sameName = Objects.equals(name, MemoryEvents.name(trace, event));
        return sameName && (name != null || equals(of(trace, event)));
    }
}
