package org.offscope.virtual.ptx;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;

/** What unoptimised code does with the slots of its frame, where it keeps all variables. Offsets count from the frame's start. */
public final class FrameUses {
    private final NavigableMap<Long, Integer> firstUses = new TreeMap<>();
    private final Set<Long> read = new HashSet<>();

    /** For each slot that is loaded, those that a value computed from it is stored in. */
    private final Map<Long, Set<Long>> flows = new HashMap<>();

    /** For each register, the slots that its value was computed from. */
    private final Map<String, Set<Long>> origins = new HashMap<>();

    private final FrameAddresses addresses;

    public FrameUses(List<Instruction> body) {
        addresses = new FrameAddresses(body);
        for (int i = 0; i < body.size(); i++) {
            if (body.get(i).operands().size() >= 2) {
                take(body.get(i), i);
            }
        }
    }

    private void take(Instruction instruction, int index) {
        List<Operand> operands = instruction.operands();
        boolean stores = instruction.opcode().startsWith("st.");
        Set<Long> from = new HashSet<>();
        for (Operand source : operands.subList(1, operands.size())) {
            Long slot = slotAt(instruction, source);
            if (slot == null) {
                from.addAll(
                        source instanceof Operand.Name name ? origins.getOrDefault(name.name(), Set.of()) : Set.of());
            } else if (source instanceof Operand.Address
                    || slotAt(instruction, operands.getFirst()) == null
                    || stores) {
                // It is loaded, or its address goes where it cannot be followed.
                firstUses.putIfAbsent(slot, index);
                read.add(slot);
                from.add(slot);
            }
        }
        Long target = stores ? slotAt(instruction, operands.getFirst()) : null;
        if (target != null) {
            firstUses.putIfAbsent(target, index);
            from.forEach(origin ->
                    flows.computeIfAbsent(origin, _ -> new TreeSet<>()).add(target));
        } else if (!stores && operands.getFirst() instanceof Operand.Name name) {
            origins.put(name.name(), from.size() > Long.SIZE ? Set.of() : from);
        }
    }

    private @Nullable Long slotAt(Instruction user, Operand operand) {
        FrameAddresses.Within within =
                addresses.of(user, operand instanceof Operand.Address(Operand base) ? base : operand);
        return within == null || within.variable().space() != Declaration.Space.LOCAL ? null : within.offset();
    }

    /** The first instruction that uses each slot of a variable. */
    public Collection<Integer> firstUses(long offset, long bytes) {
        return firstUses.subMap(offset, offset + Math.max(bytes, 1)).values();
    }

    /** The slots that an instruction uses. */
    public Stream<Long> usedBy(Instruction instruction) {
        return instruction.operands().stream().flatMap(operand -> Stream.ofNullable(slotAt(instruction, operand)));
    }

    public boolean isRead(long offset) {
        return read.contains(offset);
    }

    /** The slots that are given a value computed from this one's, in their order. */
    public Set<Long> fedBy(long offset) {
        return flows.getOrDefault(offset, Set.of());
    }
}
