package org.offscope.virtual.ptx;

import java.util.EnumSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/** Moves, selections and conversions of addresses. */
final class MoveOperations {
    private MoveOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        return switch (opcode.name) {
            case "mov" -> move(opcode, operands);
            case "cvta" -> convertAddress(opcode, operands);
            case "isspacep" -> testSpace(opcode, operands);
            default -> select(opcode, operands);
        };
    }

    private static Operation move(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(EnumSet.allOf(Type.class));
        int elements = opcode.takeElements();
        if (type == Type.PRED) {
            int p = operands.target(operands.get(0), true);
            Operands.Condition condition = operands.condition(operands.get(1));
            return wave -> Operands.setPredicate(wave, p, condition.lanes(wave));
        } else if (elements > 1) {
            return moveVector(operands.vector(0, elements, type, true), operands.vector(1, elements, type, false));
        } else if (operands.elements(0) > 1) {
            return unpack(operands.vector(0, operands.elements(0), type, true), operands.source(1, type), type);
        }
        int d = operands.target();
        if (operands.elements(1) > 1) {
            return pack(d, operands.vector(1, operands.elements(1), type, false), type);
        }
        IntFunction<Operation> clock =
                operands.get(1) instanceof Operand.Name(String name, long _) ? SpecialRegisters.clock(name) : null;
        operands.effect = clock != null ? Effect.VISIBLE : Effect.REGISTERS;
        return clock != null ? clock.apply(d) : Formulas.move(d, operands.source(1, type));
    }

    private static Operation moveVector(int[] targets, int[] sources) {
        return wave -> {
            long[][] values = IntStream.of(sources)
                    .mapToObj(slot -> wave.registers[slot].clone())
                    .toArray(long[][]::new);
            for (int i = 0; i < targets.length; i++) {
                Lanes.copy(wave.mask, values[i], wave.registers[targets[i]]);
            }
        };
    }

    private static Operation unpack(int[] targets, int a, Type type) {
        int bits = type.bits() / targets.length;
        return wave -> {
            for (int i = 0; i < targets.length; i++) {
                int shift = i * bits;
                Lanes.map(wave, targets[i], a, x -> x >>> shift);
            }
        };
    }

    private static Operation pack(int d, int[] sources, Type type) {
        int bits = type.bits() / sources.length;
        return wave -> {
            for (int i = 1; i < sources.length; i++) {
                int shift = i * bits;
                Lanes.map(
                        wave,
                        d,
                        i == 1 ? sources[0] : d,
                        sources[i],
                        (low, x) -> (low & ((1L << shift) - 1)) | x << shift);
            }
        };
    }

    /** An address is the same in every state space. */
    private static Operation convertAddress(Opcode opcode, Operands operands) {
        opcode.takeType(Type.U64);
        opcode.take("to");
        boolean shared = opcode.requireOneOf("global", "local", "const", "param", "shared")
                .equals("shared");
        int d = operands.target();
        Pointer pointer = Pointer.to(operands, operands.get(1), shared);
        if (!pointer.shared() && pointer.offset() == 0) {
            return Formulas.move(d, pointer.slot());
        }
        return wave -> {
            long[] from = wave.registers[pointer.slot()];
            long[] to = wave.registers[d];
            long[] whole = pointer.complete(wave);
            // A null pointer stays one.
            Lanes.forEach(wave, i -> to[i] = from[i] == 0 ? 0 : whole[i]);
        };
    }

    private static Operation testSpace(Opcode opcode, Operands operands) {
        LinkedImage image = operands.routine.image;
        String space = opcode.requireOneOf("shared", "local", "const", "global");
        int p = operands.target(operands.get(0), true);
        int a = operands.source(1, Type.U64);
        return wave -> Operands.setPredicate(
                wave,
                p,
                Lanes.whereNegative(
                        wave, a, a, (address, _) -> image.spaceOf(address).equals(space) ? -1 : 0));
    }

    private static Operation select(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Opcode.DATA);
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        if (opcode.name.equals("selp")) {
            Operands.Condition condition = operands.condition(operands.get(3));
            return wave -> select(wave, condition.lanes(wave), wave.registers[d], wave.registers[a], wave.registers[b]);
        }
        Type tested = opcode.takeType(Type.S32, Type.F32);
        int c = operands.source(3, tested);
        double lowest = tested.isFloat() && opcode.take("ftz") ? Math.nextUp(-Float.MIN_NORMAL) : 0;
        return wave -> Lanes.map(
                wave, d, a, b, c, (x, y, z) -> (tested.isFloat() ? tested.toDouble(z) : (int) z) >= lowest ? x : y);
    }

    static void select(Wave wave, long holds, long[] to, long[] ifTrue, long[] ifFalse) {
        if ((holds & wave.mask) == 0 || (~holds & wave.mask) == 0) {
            Lanes.copy(wave.mask, (holds & wave.mask) == 0 ? ifFalse : ifTrue, to);
        } else {
            Lanes.forEach(wave, i -> to[i] = ifFalse[i] ^ ((ifFalse[i] ^ ifTrue[i]) & -(holds >>> i & 1)));
        }
    }
}
