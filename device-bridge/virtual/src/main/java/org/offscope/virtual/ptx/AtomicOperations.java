package org.offscope.virtual.ptx;

import java.util.function.LongBinaryOperator;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** {@code atom} and {@code red}. */
final class AtomicOperations {
    private AtomicOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        opcode.takeOrdering();
        opcode.dropCacheHints();
        boolean pair = opcode.takePair();
        Type part = opcode.takeType(Opcode.DATA);
        Type type = pair ? Type.B32 : part;
        opcode.require(part.bits() >= Short.SIZE
                && opcode.take("noftz") == (part.isFloat() && part.bits() == Short.SIZE)
                && (!pair || part.bits() == Short.SIZE));
        int first = opcode.name.equals("atom") ? 1 : 0;
        int d = first == 1 ? operands.target() : operands.layout.reserve(false);
        Pointer pointer =
                Pointer.of(operands, first, opcode.takeOneOf("global", "shared").equals("shared"));
        int b = operands.source(first + 1, type);
        boolean swap = first == 1 && opcode.take("cas");
        int c = swap ? operands.source(first + 2, type) : b;
        Lanes.OfThree one = swap
                ? (old, expected, value) -> old == expected ? value : old
                : ignoringThird(combination(opcode, part));
        Lanes.OfThree update = pair ? Formulas.twice(part, one) : one;
        // A GPU adds single precision in its memory system, which flushes subnormal numbers, unless the memory is
        // shared.
        boolean flushes = type == Type.F32 && operands.instruction.opcode().contains(".add");
        operands.effect = Effect.VISIBLE;
        return wave -> {
            long[] x = wave.registers[b];
            long[] y = wave.registers[c];
            Accesses.update(
                    wave,
                    pointer.bases(wave),
                    pointer.offset(),
                    type.bytes(),
                    swap && type.bytes() >= Integer.BYTES,
                    (lane, address, old) -> flushes && Accesses.ownerOf(address) != -1
                            ? flushed(update.apply(flushed(old), flushed(x[lane]), 0))
                            : update.apply(type.extend(old), type.extend(x[lane]), y[lane]),
                    wave.registers[d]);
            if (first == 1) {
                wave.polled(wave.registers[d][wave.firstLane()]);
            }
        };
    }

    private static long flushed(long single) {
        return FloatOperations.flushed(Type.F32, single);
    }

    private static Lanes.OfThree ignoringThird(LongBinaryOperator operator) {
        return (a, b, _) -> operator.applyAsLong(a, b);
    }

    /** Takes the modifier that says how two extended values are combined. */
    static LongBinaryOperator combination(Opcode opcode, Type type) {
        String name = opcode.requireOneOf("add", "and", "or", "xor", "exch", "inc", "dec", "min", "max");
        if (type.isFloat() && !name.equals("exch")) {
            opcode.require(name.equals("add"));
            return (a, b) -> type.fromDouble(type.toDouble(a) + type.toDouble(b));
        }
        opcode.require(
                type.bits() >= Integer.SIZE && (type == Type.U32 || !(name.equals("inc") || name.equals("dec"))));
        return switch (name) {
            case "add" -> Long::sum;
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            case "xor" -> (a, b) -> a ^ b;
            case "exch" -> (_, b) -> b;
            case "inc" -> (a, b) -> a >= b ? 0 : a + 1;
            case "dec" -> (a, b) -> a == 0 || a > b ? b : a - 1;
            default -> {
                opcode.require(Opcode.INTEGERS.contains(type));
                yield IntegerOperations.extreme(type, name);
            }
        };
    }
}
