package org.offscope.trace.recording;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.LaneSource;
import org.offscope.trace.LaneSource.Global;
import org.offscope.trace.Run;

/** One process of a recording: its variables and its live allocations, which give names to addresses. */
final class RecordedProcess {
    /** Memory; {@code name} is an id of the trace's strings or {@link Events#NONE}. The {@code padding} lies before it on the device. */
    record Block(int name, long hostAddress, long bytes, int padding) {
        Block(int name, long hostAddress, long bytes) {
            this(name, hostAddress, bytes, 0);
        }

        boolean holds(long address, long size) {
            return address >= hostAddress && address + size <= hostAddress + bytes;
        }
    }

    final int run;
    final long pid;
    final int rank;
    final boolean attachedLate;
    final int addressSpace;

    /** Null unless it ran on the virtual device, whose times are not kept. */
    @Nullable
    RecordedDevice virtualDevice;

    boolean usesGcc;

    /** The tasks of {@code nowait} constructs that have yet to run, by their numbers. */
    final Map<Long, Fact.Deferred> tasks = new HashMap<>();

    final NavigableMap<Long, Global> globals;

    /** The globals, and the host's other variables whose symbols name what GCC maps. */
    private final NavigableMap<Long, Block> variables = new TreeMap<>();

    /** For each device, by device address. */
    private final Map<Integer, NavigableMap<Long, Block>> allocations = new HashMap<>();

    /** A forked child starts with what its parent has. */
    RecordedProcess(int run, Run described, boolean attachedLate, @Nullable RecordedProcess parent) {
        this.run = run;
        this.pid = described.pid();
        this.rank = described.rank();
        this.attachedLate = attachedLate;
        addressSpace = parent == null ? run : parent.addressSpace;
        globals = parent == null ? new ConcurrentSkipListMap<>() : parent.globals;
        if (parent != null) {
            usesGcc = parent.usesGcc;
            variables.putAll(parent.variables);
            parent.allocations.forEach((device, blocks) -> allocationsOn(device).putAll(blocks));
        }
    }

    LaneSource source(int thread) {
        return new LaneSource(
                pid, thread, addressSpace, usesGcc, attachedLate, Collections.unmodifiableNavigableMap(globals));
    }

    void addVariable(Block variable) {
        variables.put(variable.hostAddress(), variable);
    }

    NavigableMap<Long, Block> allocationsOn(int device) {
        return allocations.computeIfAbsent(device, _ -> new TreeMap<>());
    }

    /** The name of the variable that holds a whole host range, or {@link Events#NONE}. */
    int variableAt(long address, long bytes) {
        return nameIn(variables.floorEntry(address), address, bytes);
    }

    /** The same, but first that of the allocation on the other side of a copy. */
    int nameOfCopy(int device, long deviceAddress, long address, long bytes) {
        int name = nameIn(allocationsOn(device).floorEntry(deviceAddress), address, bytes);
        return name != Events.NONE ? name : variableAt(address, bytes);
    }

    private static int nameIn(Map.@Nullable Entry<Long, Block> floor, long address, long bytes) {
        return floor != null && floor.getValue().holds(address, bytes)
                ? floor.getValue().name()
                : Events.NONE;
    }

    /** The bytes from a device address to the end of the allocation that holds it, or 0. */
    long allocatedFrom(int device, long deviceAddress) {
        Map.Entry<Long, Block> floor = allocationsOn(device).floorEntry(deviceAddress);
        return floor == null ? 0 : Math.max(0, floor.getKey() + floor.getValue().bytes() - deviceAddress);
    }

    /** Where the data begins in the allocation that the runtime knows by this address. */
    long startOfAllocation(int device, long allocated) {
        Map.Entry<Long, Block> next = allocationsOn(device).ceilingEntry(allocated);
        return next != null && next.getKey() - next.getValue().padding() == allocated ? next.getKey() : allocated;
    }
}
