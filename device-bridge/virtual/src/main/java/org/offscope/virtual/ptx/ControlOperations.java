package org.offscope.virtual.ptx;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.Fault;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Calls;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** Branches, calls and the stack. */
final class ControlOperations {
    private ControlOperations() {}

    /** Where lanes can go from an instruction. {@code end} is the one that returns. */
    static int[] successors(Instruction instruction, int index, int end) {
        String opcode = instruction.opcode();
        IntStream targets = switch (opcode.substring(0, (opcode + ".").indexOf('.'))) {
            case "bra", "brx" ->
                labelsOf(instruction).stream()
                        .flatMap(label -> Stream.ofNullable(
                                label instanceof Operand.Name(String name, long _)
                                        ? instruction.scope().label(name)
                                        : null))
                        .mapToInt(Integer::intValue);
            case "ret" -> IntStream.of(end);
            case "exit", "trap" -> IntStream.empty();
            default -> null;
        };
        return targets == null
                ? new int[] {index + 1}
                : (instruction.guard() == null ? targets : IntStream.concat(targets, IntStream.of(index + 1)))
                        .toArray();
    }

    private static List<Operand> labelsOf(Instruction branch) {
        List<Operand> operands = branch.operands();
        List<Operand> table = operands.size() == 2 && operands.getLast() instanceof Operand.Name(String name, long _)
                ? branch.scope().branchTargets(name)
                : null;
        return table != null ? table : operands;
    }

    static Operation decode(Opcode opcode, Operands operands) {
        opcode.take("uni");
        operands.effect =
                opcode.name.equals("exit") || (opcode.name.equals("ret") && operands.routine.function.kernel())
                        ? Effect.VISIBLE
                        : Effect.CONTROL;
        return switch (opcode.name) {
            case "bra" -> {
                int target = operands.label(operands.get(0));
                yield wave -> wave.branch(-1, target);
            }
            case "brx" -> branchByIndex(opcode, operands);
            case "call" -> call(operands);
            case "ret" -> leave(operands.routine, operands.layout);
            case "exit" -> Wave::exit;
            default ->
                _ -> {
                    throw new Trap(
                            Fault.Kind.TRAP,
                            "the kernel executed " + opcode.name + ", as after a failed assertion or abort()");
                };
        };
    }

    static Operation branchIf(Operands.Condition condition, Opcode opcode, Operands operands) {
        opcode.take("uni");
        int target = operands.label(operands.get(0));
        return wave -> wave.branch(condition.lanes(wave), target);
    }

    /** Lanes return together: those that are early wait at the function's last operation. */
    static Operation leave(Routine routine, FrameLayout layout) {
        int end = routine.function.body().size();
        int[] results = layout.results;
        return routine.function.kernel()
                ? Wave::exit
                : wave -> {
                    if (wave.awaitsOthers()) {
                        wave.branch(-1, end);
                        return;
                    }
                    long[][] own = wave.registers;
                    int[] wanted = wave.frame().results;
                    wave.leave();
                    for (int i = 0; i < Math.min(results.length, wanted.length); i++) {
                        Lanes.copy(wave.mask, own[results[i]], wave.registers[wanted[i]]);
                    }
                };
    }

    /** Leaves those lanes active that have the first one's value, and has the others execute this instruction later. */
    private static long oneValue(Wave wave, int slot, long kept) {
        long value = wave.registers[slot][wave.firstLane()] & kept;
        wave.branch(Lanes.whereNegative(wave, slot, slot, (x, _) -> (x & kept) == value ? 0 : -1), wave.pc() - 1);
        return value;
    }

    private static Operation branchByIndex(Opcode opcode, Operands operands) {
        opcode.requireOneOf("idx");
        int a = operands.source(0, Type.U32);
        operands.get(1);
        int[] targets = labelsOf(operands.instruction).stream()
                .mapToInt(operands::label)
                .toArray();
        return wave -> {
            long index = oneValue(wave, a, Type.U32.truncate(-1));
            if (index >= targets.length) {
                throw new Trap(Fault.Kind.TRAP, "a branch's index lies outside its table");
            }
            wave.branch(-1, targets[(int) index]);
        };
    }

    private static Operation call(Operands operands) {
        int at = operands.get(0) instanceof Operand.Several ? 1 : 0;
        int[] arguments = slots(operands, at + 1, false);
        int[] results = slots(operands, at - 1, true);
        Operand callee = operands.get(at);
        LinkedImage image = operands.routine.image;
        if (callee instanceof Operand.Name(String name, long _) && operands.variable(callee) == null) {
            Long address = operands.routine.names.addressOf(name);
            if (address == null) {
                return SystemCalls.decode(name, arguments, results, operands);
            }
            Routine routine = routineAt(image, address);
            return wave -> routine.code().call(wave, arguments, results);
        }
        int address = operands.source(callee, Type.U64);
        operands.get(operands.count() - 1); // The prototype or the list of targets, which is for the optimiser.
        return wave -> routineAt(image, oneValue(wave, address, -1)).code().call(wave, arguments, results);
    }

    private static Routine routineAt(LinkedImage image, long address) {
        Routine routine = image.routineAt(address);
        if (routine == null || routine.function.kernel()) {
            throw new Trap(Fault.Kind.WILD_POINTER, "0x%x was called, which is no device function".formatted(address));
        }
        return routine;
    }

    private static int[] slots(Operands operands, int index, boolean written) {
        return index >= 0
                        && index < operands.count()
                        && operands.get(index) instanceof Operand.Several(List<Operand> parts)
                ? parts.stream()
                        .flatMapToInt(part -> IntStream.of(operands.slots(part, written)))
                        .toArray()
                : new int[0];
    }

    /** The lanes of a frame have one top of the stack, so each takes what the greediest asks for. */
    static Operation stack(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.U32, Type.U64);
        if (opcode.name.equals("stackrestore")) {
            int a = operands.source(0, type);
            return wave -> Calls.restore(wave, type.extend(wave.registers[a][wave.firstLane()]));
        }
        int d = operands.target();
        if (opcode.name.equals("stacksave")) {
            return wave -> Lanes.map(wave, d, d, _ -> Calls.top(wave));
        }
        int size = operands.source(1, type);
        Long asked = operands.count() > 2 ? operands.literal(2) : Long.valueOf(Long.BYTES);
        if (asked == null || Long.bitCount(asked) != 1 || asked > 1 << 16) {
            throw operands.malformed();
        }
        return wave -> {
            long[] most = {0};
            Lanes.forEach(
                    wave, i -> most[0] = Math.max(most[0], type.extend(wave.registers[size][i]) & Long.MAX_VALUE));
            int start = Calls.allocate(wave, most[0], (int) Math.max(asked, Long.BYTES));
            Lanes.forEach(wave, i -> wave.registers[d][i] = Accesses.localAddress(wave, i) + start);
        };
    }
}
