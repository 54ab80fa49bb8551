package org.offscope.trace;

import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The recorded thread behind a lane, and what its recording can tell of mappings. A log's lanes have none.
 *
 * @param thread its id in the recording
 * @param addressSpace shared by the threads of one process and of those forked from it
 * @param mergesVariables whether the runtime is GCC's, which allocates and sends a construct's variables as one block
 * @param attachedLate whether mappings may have been made before the recording began
 * @param globals the process's {@code declare target} variables, by host address; it may still grow
 */
public record LaneSource(
        long pid,
        int thread,
        int addressSpace,
        boolean mergesVariables,
        boolean attachedLate,
        NavigableMap<Long, Global> globals) {
    /** A {@code declare target} variable. One declared {@code link} is mapped by clauses, as any other memory. */
    public record Global(@Nullable String name, long hostAddress, long bytes, boolean link) {}

    /** Whether a host address lies in a variable that is on the device from the start. */
    public boolean isResident(long address) {
        Map.Entry<Long, Global> floor = globals.floorEntry(address);
        return floor != null
                && !floor.getValue().link()
                && address - floor.getKey() < floor.getValue().bytes();
    }
}
