package org.offscope.virtual.ptx;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;

/** Finds the registers that always hold the same place in a local variable, through which unoptimised code does most of its work. */
final class FrameAddresses {
    record Within(Declaration variable, long offset) {}

    /** The one instruction that sets each register; empty where there are several. */
    private final Map<String, Optional<Instruction>> setters = new HashMap<>();

    FrameAddresses(List<Instruction> body) {
        for (Instruction each : body) {
            Operand first = each.operands().isEmpty() ? null : each.operands().getFirst();
            for (Operand target :
                    first instanceof Operand.Several(List<Operand> parts) ? parts : Collections.singletonList(first)) {
                if (target instanceof Operand.Name(String name, long _)) {
                    setters.merge(name, Optional.of(each), (_, _) -> Optional.empty());
                }
            }
        }
    }

    /** Null unless an operand of that instruction is known to be such an address. */
    @Nullable
    Within of(Instruction user, Operand operand) {
        long added = 0;
        Instruction at = user;
        Operand next = operand;
        // Compilers take at most three steps from a variable to an address.
        for (int steps = 0; steps < 5 && next instanceof Operand.Name(String name, long offset); steps++) {
            added += offset;
            Declaration variable = at.scope().variable(name);
            Instruction setter = setters.getOrDefault(name, Optional.empty()).orElse(null);
            if (variable != null && variable.space() == Declaration.Space.LOCAL) {
                return new Within(variable, added);
            } else if (variable == null
                    || setter == null
                    || setter.guard() != null
                    || setter.operands().size() < 2
                    || !variable.equals(setter.scope().variable(name))) {
                return null;
            }
            switch (setter.opcode()) {
                case "mov.u64", "mov.b64", "cvta.local.u64", "cvta.to.local.u64" -> {}
                case "add.u64", "add.s64" -> {
                    if (!(setter.operands().getLast() instanceof Operand.Whole(long value))) {
                        return null;
                    }
                    added += value;
                }
                default -> {
                    return null;
                }
            }
            at = setter;
            next = setter.operands().get(1);
        }
        return null;
    }

    /** The register that an address was made from by adding an index, or null. Unoptimised code has the pointer first in each sum. */
    @Nullable
    String pointerOf(Operand address) {
        boolean isIndexed = false;
        String name = address instanceof Operand.Name first ? first.name() : "";
        for (int steps = 0; steps < 16; steps++) {
            Instruction setter = setters.getOrDefault(name, Optional.empty()).orElse(null);
            if (setter == null
                    || !setter.opcode().equals("add.s64")
                    || !(setter.operands().get(1) instanceof Operand.Name base)
                    || base.name().startsWith("%SP")) {
                break;
            }
            isIndexed |= setter.operands().getLast() instanceof Operand.Name;
            name = base.name();
        }
        return isIndexed ? name : null;
    }
}
