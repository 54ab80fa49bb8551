package org.offscope.virtual.exec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.offscope.image.dwarf.FileLine;

/** What unoptimised code does with the slots of its frame, where it keeps all variables. A front end tells it, in the order of the instructions. Offsets count from the first variable. */
public final class FrameUses {
    /** The call with which clang moves a variable out of the frame. From instruction {@code index} on, register {@code slot} has its address. */
    public record Allocation(FileLine declared, long bytes, int index, int slot) {}

    public static final String ALLOCATOR = "__kmpc_alloc_shared";

    private final NavigableMap<Long, Integer> firstUses = new TreeMap<>();
    private final Set<Long> read = new HashSet<>();

    /** For each slot that is loaded, those that a value computed from it is stored in. */
    private final Map<Long, Set<Long>> flows = new HashMap<>();

    private final Map<Integer, Set<Long>> byInstruction = new HashMap<>();
    private final BitSet effects = new BitSet();
    private final List<Allocation> allocations = new ArrayList<>();

    /** A slot is loaded, or its address goes where it cannot be followed. */
    public void addRead(int index, long slot) {
        addUse(index, slot);
        read.add(slot);
    }

    public void addWrite(int index, long slot, Set<Long> computedFrom) {
        addUse(index, slot);
        computedFrom.forEach(
                origin -> flows.computeIfAbsent(origin, _ -> new TreeSet<>()).add(slot));
    }

    private void addUse(int index, long slot) {
        firstUses.putIfAbsent(slot, index);
        byInstruction.computeIfAbsent(index, _ -> new HashSet<>()).add(slot);
    }

    /** An instruction writes outside the frame, or calls another function than the runtime's. */
    public void addEffect(int index) {
        effects.set(index);
    }

    public void add(Allocation allocation) {
        allocations.add(allocation);
    }

    /** The first instruction that uses each slot of a variable. */
    public Collection<Integer> firstUses(long offset, long bytes) {
        return firstUses.subMap(offset, offset + Math.max(bytes, 1)).values();
    }

    public Set<Long> usedBy(int index) {
        return byInstruction.getOrDefault(index, Set.of());
    }

    public boolean hasEffect(int index) {
        return effects.get(index);
    }

    public boolean isRead(long offset) {
        return read.contains(offset);
    }

    /** The slots that are given a value computed from this one's, in their order. */
    public Set<Long> fedBy(long offset) {
        return flows.getOrDefault(offset, Set.of());
    }

    public List<Allocation> allocations() {
        return Collections.unmodifiableList(allocations);
    }
}
