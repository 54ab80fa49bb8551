package org.offscope.virtual;

import java.util.List;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;

/** Turns a function's instructions into operations. One that is not understood fails only if it executes. */
final class Decoder {
    private Decoder() {}

    static Routine.Code decode(Routine routine) {
        List<Instruction> body = routine.function.body();
        FrameLayout layout = new FrameLayout(routine.function);
        TraceDepthRepair repair = new TraceDepthRepair(routine);
        Operation[] operations = new Operation[body.size() + 1];
        for (int i = 0; i < body.size(); i++) {
            Operands operands = new Operands(routine, layout, body.get(i));
            try {
                operations[i] = guarded(operands, repair);
            } catch (Trap trap) {
                operations[i] = failing(trap);
            }
        }
        operations[body.size()] = (thread, _) -> thread.leave();
        return new Routine.Code(operations, layout);
    }

    private static Operation failing(Trap trap) {
        return (_, _) -> {
            throw trap;
        };
    }

    private static Operation guarded(Operands operands, TraceDepthRepair repair) {
        Operand guard = operands.instruction.guard();
        Opcode opcode = new Opcode(operands.instruction.opcode());
        if (guard == null) {
            return unguarded(opcode, operands, repair);
        }
        Operands.Condition condition = operands.condition(guard);
        if (opcode.name.equals("bra")) {
            return ControlOperations.branchIf(condition, operands);
        }
        Operation operation = unguarded(opcode, operands, repair);
        return (thread, r) -> {
            if (condition.holds(r)) {
                operation.execute(thread, r);
            }
        };
    }

    private static Operation unguarded(Opcode opcode, Operands operands, TraceDepthRepair repair) {
        try {
            boolean packed = PackedHalves.narrow(opcode);
            Operation operation = ofFamily(opcode, operands, repair);
            opcode.requireAllTaken();
            return packed ? PackedHalves.twice(operation, opcode, operands) : operation;
        } catch (Trap trap) {
            return failing(trap);
        }
    }

    private static Operation ofFamily(Opcode opcode, Operands operands, TraceDepthRepair repair) {
        return switch (opcode.name) {
            case "mov", "cvta", "isspacep", "selp", "slct" -> MoveOperations.decode(opcode, operands);
            case "ld", "ldu", "st" -> repair.around(MemoryOperations.decode(opcode, operands), operands);
            case "atom", "red" -> AtomicOperations.decode(opcode, operands);
            case "cvt" -> Conversions.decode(opcode, operands);
            case "setp", "set", "testp" -> Comparisons.decode(opcode, operands);
            case "bra", "brx", "call", "ret", "exit", "trap", "brkpt", "alloca", "stacksave", "stackrestore" ->
                ControlOperations.decode(opcode, operands);
            case "bar", "barrier", "shfl", "vote", "activemask", "match", "redux" ->
                GroupOperations.decode(opcode, operands);
            case "membar", "fence", "prefetch", "prefetchu", "nanosleep", "pmevent" -> {
                opcode.dropOrderingAndCaching();
                opcode.takeOneOf("u32", "global", "local");
                yield Operation.NOTHING;
            }
            case "and",
                    "or",
                    "xor",
                    "not",
                    "cnot",
                    "lop3",
                    "shl",
                    "shr",
                    "shf",
                    "bfe",
                    "bfi",
                    "popc",
                    "clz",
                    "bfind",
                    "brev",
                    "prmt",
                    "bmsk",
                    "szext" -> BitOperations.decode(opcode, operands);
            default ->
                opcode.hasFloatType()
                        ? FloatOperations.decode(opcode, operands)
                        : IntegerOperations.decode(opcode, operands);
        };
    }
}
