package org.offscope.virtual;

import java.util.function.ToLongFunction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;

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

    /** The lanes that {@code .v2} or {@code .v4} asks for, or 1. */
    static int takeLanes(Opcode opcode) {
        String vector = opcode.takeOneOf("v2", "v4");
        return vector.isEmpty() ? 1 : vector.charAt(1) - '0';
    }

    private static Operation move(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        int lanes = takeLanes(opcode);
        if (lanes > 1) {
            return moveVector(operands.vector(0, lanes, type, true), operands.vector(1, lanes, type, false));
        }
        if (operands.lanes(0) > 1) {
            return unpack(operands.vector(0, operands.lanes(0), type, true), operands.source(1, type), type);
        }
        int d = operands.target();
        if (operands.lanes(1) > 1) {
            return pack(d, operands.vector(1, operands.lanes(1), type, false), type);
        }
        if (operands.get(1) instanceof Operand.Name(String name, long _) && SpecialRegisters.isClock(name)) {
            ToLongFunction<DeviceThread> clock = SpecialRegisters.named(name);
            if (clock != null) {
                return (thread, r) -> r[d] = clock.applyAsLong(thread);
            }
        }
        int a = operands.source(1, type);
        return (_, r) -> r[d] = r[a];
    }

    private static Operation moveVector(int[] targets, int[] sources) {
        long[] values = new long[sources.length];
        return (_, r) -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = r[sources[i]];
            }
            for (int i = 0; i < values.length; i++) {
                r[targets[i]] = values[i];
            }
        };
    }

    private static Operation unpack(int[] targets, int a, Type type) {
        return (_, r) -> {
            long whole = r[a];
            for (int i = 0; i < targets.length; i++) {
                r[targets[i]] = whole >>> (i * type.bits() / targets.length);
            }
        };
    }

    private static Operation pack(int d, int[] sources, Type type) {
        return (_, r) -> {
            long whole = 0;
            for (int i = 0; i < sources.length; i++) {
                int shift = i * type.bits() / sources.length;
                whole = (whole & ((1L << shift) - 1)) | (r[sources[i]] << shift);
            }
            r[d] = whole;
        };
    }

    private static Operation convertAddress(Opcode opcode, Operands operands) {
        opcode.takeType();
        opcode.take("to");
        boolean shared =
                opcode.takeOneOf("global", "local", "const", "param", "shared").equals("shared");
        int d = operands.target();
        Pointer pointer = Pointer.to(operands, operands.get(1), shared);
        // A null pointer stays one.
        return (_, r) -> r[d] = r[pointer.slot()] == 0 ? 0 : pointer.address(r);
    }

    private static Operation testSpace(Opcode opcode, Operands operands) {
        Program program = operands.routine.program;
        String space = opcode.takeOneOf("shared", "local", "const", "global");
        return Formulas.of(
                operands, Type.U64, address -> program.spaceOf(address).equals(space) ? 1 : 0);
    }

    private static Operation select(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        if (opcode.name.equals("selp")) {
            Operands.Condition condition = operands.condition(operands.get(3));
            return (_, r) -> r[d] = condition.holds(r) ? r[a] : r[b];
        }
        Type tested = opcode.takeType();
        int c = operands.source(3, tested);
        double lowest = opcode.take("ftz") ? Math.nextUp(-Float.MIN_NORMAL) : 0;
        return (_, r) -> r[d] = (tested.isFloat() ? tested.toDouble(r[c]) : (int) r[c]) >= lowest ? r[a] : r[b];
    }
}
