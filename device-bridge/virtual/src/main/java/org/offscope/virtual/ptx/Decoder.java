package org.offscope.virtual.ptx;

import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;

/** Turns a function's instructions into operations. One that is not understood fails only if it executes. */
final class Decoder {
    private final Routine routine;
    private final List<Instruction> body;
    private final FrameLayout layout;
    private final FrameAddresses addresses;
    private final TraceDepthRepair repair;

    Decoder(Routine routine) {
        this.routine = routine;
        body = routine.function.body();
        layout = new FrameLayout(routine.function);
        addresses = new FrameAddresses(body);
        repair = new TraceDepthRepair(routine);
    }

    PtxCode decode() {
        int end = body.size();
        int[][] successors = new int[end + 1][0];
        Operation[] operations = new Operation[end + 1];
        Effect[] effects = new Effect[end + 1];
        Liveness liveness = new Liveness(successors);
        Flows flows = new Flows(body, layout, addresses);
        for (int i = 0; i < end; i++) {
            Operands operands = new Operands(routine, layout, body.get(i));
            successors[i] = ControlOperations.successors(body.get(i), i, end);
            operations[i] = orFailing(() -> guarded(operands));
            effects[i] = operands.effect;
            flows.add(operands);
            liveness.add(operands.sources, body.get(i).guard() == null ? operands.targets : new BitSet());
        }
        operations[end] = ControlOperations.leave(routine, layout);
        effects[end] = routine.function.kernel() ? Effect.VISIBLE : Effect.CONTROL;
        BitSet results = new BitSet();
        IntStream.of(layout.results).forEach(results::set);
        liveness.add(results, new BitSet());
        return new PtxCode(
                routine.function, layout, layout.prologue(liveness.atEntry()), operations, effects, successors, flows);
    }

    private static Operation orFailing(Supplier<Operation> decoding) {
        try {
            return decoding.get();
        } catch (Trap trap) {
            return _ -> {
                throw trap;
            };
        }
    }

    private Operation guarded(Operands operands) {
        Operand guard = operands.instruction.guard();
        Opcode opcode = new Opcode(operands.instruction.opcode());
        if (guard == null) {
            return checked(opcode, operands, () -> ofFamily(opcode, operands));
        }
        Operands.Condition condition = operands.condition(guard);
        operands.effect = Effect.CONTROL;
        if (opcode.name.equals("bra")) {
            return checked(opcode, operands, () -> ControlOperations.branchIf(condition, opcode, operands));
        }
        Operation operation = orFailing(() -> checked(opcode, operands, () -> ofFamily(opcode, operands)));
        operands.effect =
                operands.effect == Effect.VISIBLE || operands.effect == Effect.ACCESS ? Effect.VISIBLE : Effect.CONTROL;
        return wave -> {
            long holds = condition.lanes(wave);
            if ((holds & wave.mask) != 0) {
                wave.branch(~holds, wave.pc());
                operation.execute(wave);
            }
        };
    }

    private static Operation checked(Opcode opcode, Operands operands, Supplier<Operation> decoding) {
        Operation operation = decoding.get();
        opcode.requireAllTaken();
        operands.finish();
        return operation;
    }

    private Operation ofFamily(Opcode opcode, Operands operands) {
        return switch (opcode.name) {
            case "mov", "cvta", "isspacep", "selp", "slct" -> MoveOperations.decode(opcode, operands);
            case "ld", "ldu", "st" -> repair.around(MemoryOperations.decode(opcode, operands, addresses), operands);
            case "membar", "fence" -> MemoryOperations.fence(opcode, operands);
            case "prefetch", "prefetchu", "nanosleep", "pmevent" -> MemoryOperations.hint(opcode, operands);
            case "atom", "red" -> AtomicOperations.decode(opcode, operands);
            case "cvt" -> Conversions.decode(opcode, operands);
            case "setp", "set", "testp" -> Comparisons.decode(opcode, operands);
            case "bra", "brx", "call", "ret", "exit", "trap", "brkpt" -> ControlOperations.decode(opcode, operands);
            case "alloca", "stacksave", "stackrestore" -> ControlOperations.stack(opcode, operands);
            case "bar", "barrier", "shfl", "vote", "activemask", "match", "redux" ->
                GroupOperations.decode(opcode, operands);
            case "and", "or", "xor", "not", "cnot", "lop3", "shl", "shr", "shf" ->
                BitOperations.logic(opcode, operands);
            case "bfe", "bfi", "popc", "clz", "bfind", "brev", "prmt", "bmsk", "szext" ->
                BitOperations.fields(opcode, operands);
            default ->
                opcode.hasFloatType()
                        ? FloatOperations.decode(opcode, operands)
                        : IntegerOperations.decode(opcode, operands);
        };
    }
}
