package org.offscope.virtual.ptx;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.virtual.KernelListener;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Operation;

/**
 * Keeps the function trace of LLVM 14 to 16 from running away. Those device runtimes set their depth counter to 0
 * inside a traced call, so its return makes the counter 2^32 - 1. Shared memory starts at zero here, which makes that
 * store needless, and it is the only one that gives the counter a constant.
 */
final class TraceDepthRepair {
    static final String COUNTER = "_ZL5Level";

    private final @Nullable Long counter;
    /** For each register, whether every instruction that sets it gives it a constant. */
    private final Map<Operand, Boolean> constant = new HashMap<>();

    TraceDepthRepair(Routine routine) {
        counter = counterOf(routine);
        for (Instruction each : routine.function.body()) {
            if (counter != null
                    && each.operands().size() >= 2
                    && each.operands().getFirst() instanceof Operand.Name name) {
                boolean isConstant =
                        each.opcode().startsWith("mov.") && each.operands().get(1) instanceof Operand.Whole;
                constant.merge(name, isConstant, Boolean::logicalAnd);
            }
        }
    }

    /** The counter's address. A program's own variable of that name is not in shared memory. */
    static @Nullable Long counterOf(Routine routine) {
        Long address = routine.names.addressOf(COUNTER);
        return address != null && Accesses.ownerOf(address) == -1 ? address : null;
    }

    /** Unoptimised code has the address in a register, so it is compared when the store executes. */
    Operation around(Operation access, Operands operands) {
        String opcode = operands.instruction.opcode();
        if (counter == null || !opcode.matches("st(\\.volatile)?(\\.shared)?\\.[ub]32")) {
            return access;
        }
        Operand value = operands.get(1);
        if (!(value instanceof Operand.Whole) && !constant.getOrDefault(value, false)) {
            return access;
        }
        long guarded = counter;
        operands.effect = Effect.VISIBLE;
        Pointer pointer = Pointer.of(operands, 0, opcode.contains(".shared"));
        return wave -> {
            if (pointer.complete(wave)[wave.firstLane()] != guarded) {
                access.execute(wave);
            } else if (SharedValues.load(wave.block, guarded, Integer.BYTES) != 0) {
                wave.block.tell(KernelListener::repairedTraceDepth);
            }
        };
    }
}
