package org.offscope.virtual;

import java.util.List;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.FrameLayout.Span;

/** Branches, calls and the stack. */
final class ControlOperations {
    private ControlOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        opcode.take("uni");
        return switch (opcode.name) {
            case "bra" -> {
                int target = operands.label(operands.get(0));
                yield (thread, _) -> thread.next = target;
            }
            case "brx" -> branchByIndex(opcode, operands);
            case "call" -> call(operands);
            case "ret" -> (thread, _) -> thread.leave();
            case "exit" -> (thread, _) -> thread.block.exit(thread);
            case "trap", "brkpt" ->
                (_, _) -> {
                    throw new Trap(
                            Fault.Kind.TRAP,
                            "the kernel executed " + opcode.name + ", as after a failed assertion or abort()");
                };
            default -> stack(opcode, operands);
        };
    }

    static Operation branchIf(Operands.Condition condition, Operands operands) {
        int target = operands.label(operands.get(0));
        return (thread, r) -> {
            if (condition.holds(r)) {
                thread.next = target;
            }
        };
    }

    private static Operation branchByIndex(Opcode opcode, Operands operands) {
        opcode.take("idx");
        int a = operands.source(0, Type.U32);
        List<Operand> labels = operands.get(1) instanceof Operand.Name(String name, long _)
                ? operands.instruction.scope().branchTargets(name)
                : null;
        if (labels == null) {
            throw operands.malformed();
        }
        int[] targets = labels.stream().mapToInt(operands::label).toArray();
        return (thread, r) -> {
            if (Type.U32.extend(r[a]) >= targets.length) {
                throw new Trap(Fault.Kind.TRAP, "a branch's index lies outside its table");
            }
            thread.next = targets[(int) r[a]];
        };
    }

    private static Operation call(Operands operands) {
        int calleeAt = operands.get(0) instanceof Operand.Several ? 1 : 0;
        List<Span> results = spans(operands, calleeAt - 1);
        List<Span> arguments = spans(operands, calleeAt + 1);
        Operand callee = operands.get(calleeAt);
        if (callee instanceof Operand.Name(String name, long _)
                && operands.variable(callee) == null
                && operands.routine.names.addressOf(name) == null) {
            return SystemCalls.decode(name, arguments, results, operands);
        }
        int address = operands.source(callee, Type.U64);
        Program program = operands.routine.program;
        return (thread, r) -> {
            Routine routine = program.routineAt(r[address]);
            if (routine == null) {
                throw new Trap(
                        Fault.Kind.WILD_POINTER, "0x%x was called, which is no device function".formatted(r[address]));
            }
            thread.call(routine, arguments, results);
        };
    }

    private static List<Span> spans(Operands operands, int index) {
        return index >= 0
                        && index < operands.count()
                        && operands.get(index) instanceof Operand.Several(List<Operand> parts)
                ? parts.stream().map(operands::span).toList()
                : List.of();
    }

    private static Operation stack(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        int first = operands.target();
        return switch (opcode.name) {
            case "stacksave" -> (thread, r) -> r[first] = thread.localBytes;
            case "stackrestore" ->
                (thread, r) -> thread.localBytes = Math.clamp(type.extend(r[first]), 0, thread.localBytes);
            default -> {
                int size = operands.source(1, type);
                int alignment = operands.count() > 2 && operands.get(2) instanceof Operand.Whole(long asked)
                        ? Math.clamp(asked, 8, 1 << 16)
                        : 8;
                yield (thread, r) -> r[first] = thread.allocateLocal(type.extend(r[size]), alignment);
            }
        };
    }
}
