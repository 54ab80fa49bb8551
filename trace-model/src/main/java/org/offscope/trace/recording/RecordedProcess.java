package org.offscope.trace.recording;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;

/** One process of a recording, and a shadow of its mapping tables that gives names to addresses. */
final class RecordedProcess {
    /** Mapped memory; {@code name} is an id of the trace's strings or {@link Events#NONE}. */
    record Block(int name, int device, long hostAddress, long bytes) {}

    private record Place(int device, long address) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            return device != other.device
                    ? Integer.compare(device, other.device)
                    : Long.compare(address, other.address);
        }
    }

    final int run;
    final int rank;

    /** Null unless it ran on the virtual device, whose times are not kept. */
    @Nullable
    RecordedDevice virtualDevice;

    private final NavigableMap<Long, Block> globals = new TreeMap<>();
    /** The globals, and the host's other variables whose symbols name what GCC maps. */
    private final NavigableMap<Long, Block> variables = new TreeMap<>();

    private final NavigableMap<Place, Block> byHostAddress = new TreeMap<>();
    private final Map<Place, Block> byDeviceAddress = new HashMap<>();
    private final Map<Place, Integer> references = new HashMap<>();

    RecordedProcess(int run, int rank) {
        this.run = run;
        this.rank = rank;
    }

    /** A forked child starts with its parent's mappings. */
    void inherit(RecordedProcess parent) {
        globals.putAll(parent.globals);
        variables.putAll(parent.variables);
        byHostAddress.putAll(parent.byHostAddress);
        byDeviceAddress.putAll(parent.byDeviceAddress);
        references.putAll(parent.references);
    }

    void addGlobal(Block global) {
        globals.put(global.hostAddress(), global);
        addVariable(global);
    }

    void addVariable(Block variable) {
        variables.put(variable.hostAddress(), variable);
    }

    void allocated(Block block, long deviceAddress) {
        byDeviceAddress.put(new Place(block.device(), deviceAddress), block);
        if (block.hostAddress() != 0) {
            byHostAddress.put(new Place(block.device(), block.hostAddress()), block);
        }
    }

    @Nullable
    Block released(int device, long deviceAddress) {
        Block block = byDeviceAddress.remove(new Place(device, deviceAddress));
        if (block != null) {
            byHostAddress.remove(new Place(device, block.hostAddress()), block);
        }
        return block;
    }

    /** GCC allocates many variables as one block, so its mappings are followed by their clauses instead. */
    void entered(Block block) {
        Place place = new Place(block.device(), block.hostAddress());
        if (!globals.containsKey(block.hostAddress()) && references.merge(place, 1, Integer::sum) == 1) {
            byHostAddress.put(place, block);
        }
    }

    void left(int device, long hostAddress, boolean delete) {
        Place place = new Place(device, hostAddress);
        if (references.computeIfPresent(place, (_, count) -> delete || count == 1 ? null : count - 1) == null) {
            byHostAddress.remove(place);
        }
    }

    /** The name of the mapping or variable that holds a whole range, or {@link Events#NONE}. */
    int nameOf(int device, long address, long bytes) {
        Map.Entry<Place, Block> mapped = byHostAddress.floorEntry(new Place(device, address));
        if (mapped != null && mapped.getKey().device() == device && names(mapped.getValue(), address, bytes)) {
            return mapped.getValue().name();
        }
        Map.Entry<Long, Block> variable = variables.floorEntry(address);
        return variable != null && names(variable.getValue(), address, bytes)
                ? variable.getValue().name()
                : Events.NONE;
    }

    private static boolean names(Block block, long address, long bytes) {
        return block.name() != Events.NONE && address + bytes <= block.hostAddress() + block.bytes();
    }

    /** The bytes from a device address to the end of the allocation that holds it, or 0. */
    long allocatedFrom(int device, long deviceAddress) {
        for (Map.Entry<Place, Block> entry : byDeviceAddress.entrySet()) {
            long offset = deviceAddress - entry.getKey().address();
            if (entry.getKey().device() == device
                    && offset >= 0
                    && offset < entry.getValue().bytes()) {
                return entry.getValue().bytes() - offset;
            }
        }
        return 0;
    }

    Collection<Block> mappings() {
        return byHostAddress.values();
    }

    Collection<Block> globals() {
        return globals.values();
    }
}
