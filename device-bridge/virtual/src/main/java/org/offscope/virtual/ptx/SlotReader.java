package org.offscope.virtual.ptx;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.virtual.exec.FrameUses;

/** Reads the {@link FrameUses} of a function from its text. */
final class SlotReader {
    private final FrameUses uses = new FrameUses();

    /** For each register, the slots that its value was computed from. */
    private final Map<String, Set<Long>> origins = new HashMap<>();

    private final FrameAddresses addresses;

    private SlotReader(List<Instruction> body) {
        addresses = new FrameAddresses(body);
    }

    static FrameUses read(PtxCode code, List<Instruction> body) {
        SlotReader reader = new SlotReader(body);
        for (int i = 0; i < body.size(); i++) {
            Instruction each = body.get(i);
            if (each.operands().size() >= 2) {
                reader.take(each, i);
            }
            if (each.opcode().startsWith("call")
                    ? !each.text().contains("__kmpc_")
                    : each.opcode().matches("(st|atom|red)\\.(?!param).*")
                            && reader.uses.usedBy(i).isEmpty()) {
                reader.uses.addEffect(i);
            }
            if (i + 1 < body.size()) {
                allocationAt(code, body, i).ifPresent(reader.uses::add);
            }
        }
        return reader.uses;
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
                uses.addRead(index, slot);
                from.add(slot);
            }
        }
        Long target = stores ? slotAt(instruction, operands.getFirst()) : null;
        if (target != null) {
            uses.addWrite(index, target, from);
        } else if (!stores && operands.getFirst() instanceof Operand.Name name) {
            origins.put(name.name(), from.size() > Long.SIZE ? Set.of() : from);
        }
    }

    private @Nullable Long slotAt(Instruction user, Operand operand) {
        FrameAddresses.Within within =
                addresses.of(user, operand instanceof Operand.Address(Operand base) ? base : operand);
        return within == null || within.variable().space() != Declaration.Space.LOCAL ? null : within.offset();
    }

    private static Optional<FrameUses.Allocation> allocationAt(PtxCode code, List<Instruction> body, int index) {
        Instruction call = body.get(index);
        FileLine declared = call.source();
        if (declared == null
                || !call.operands().contains(new Operand.Name(FrameUses.ALLOCATOR, 0))
                || body.get(index + 1).operands().isEmpty()
                || !(body.get(index + 1).operands().getFirst() instanceof Operand.Name result)) {
            return Optional.empty();
        }
        // The size is stored as a parameter, or moved to a register first.
        return body.subList(Math.max(0, index - 2), index).reversed().stream()
                .flatMap(each -> each.operands().stream())
                .filter(Operand.Whole.class::isInstance)
                .findFirst()
                .flatMap(size -> code.register(result.name(), index + 2).stream()
                        .mapToObj(slot ->
                                new FrameUses.Allocation(declared, ((Operand.Whole) size).value(), index + 2, slot))
                        .findFirst());
    }
}
