package org.offscope.virtual;

import java.util.function.LongBinaryOperator;
import org.offscope.image.ptx.Type;

/** {@code atom} and {@code red}. Every instruction is atomic here, since threads take turns. */
final class AtomicOperations {
    private AtomicOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        opcode.dropOrderingAndCaching();
        opcode.take("noftz");
        Type type = opcode.takeType();
        int first = opcode.name.equals("atom") ? 1 : 0;
        int d = first == 1 ? operands.target() : operands.layout.reserve(1);
        Pointer pointer =
                Pointer.of(operands, first, opcode.takeOneOf("global", "shared").equals("shared"));
        int b = operands.source(first + 1, type);
        boolean swap = opcode.take("cas");
        int c = swap ? operands.source(first + 2, type) : b;
        Formulas.OfThree update = swap
                ? (old, expected, value) -> old == expected ? value : old
                : ignoringThird(combination(opcode, type));
        Memory memory = operands.routine.program.memory;
        if (swap && type.bytes() >= Integer.BYTES) {
            return (_, r) -> {
                long address = pointer.address(r);
                long old = type.extend(memory.loadWord(address, type.bytes()));
                memory.storeWord(address, type.bytes(), update.apply(old, type.extend(r[b]), r[c]));
                r[d] = old;
            };
        }
        return (_, r) -> {
            long address = pointer.address(r);
            long old = type.extend(memory.load(address, type.bytes()));
            memory.store(address, type.bytes(), update.apply(old, type.extend(r[b]), r[c]));
            r[d] = old;
        };
    }

    private static Formulas.OfThree ignoringThird(LongBinaryOperator operator) {
        return (a, b, _) -> operator.applyAsLong(a, b);
    }

    /** Takes the modifier that says how two extended values are combined. */
    static LongBinaryOperator combination(Opcode opcode, Type type) {
        String name = opcode.takeOneOf("add", "and", "or", "xor", "exch", "inc", "dec", "min", "max");
        if (type.isFloat() && !name.equals("exch")) {
            if (!name.equals("add")) {
                throw opcode.unknown();
            }
            return (a, b) -> type.fromDouble(type.toDouble(a) + type.toDouble(b));
        }
        return switch (name) {
            case "add" -> Long::sum;
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            case "xor" -> (a, b) -> a ^ b;
            case "exch" -> (_, b) -> b;
            case "inc" -> (a, b) -> a >= b ? 0 : a + 1;
            case "dec" -> (a, b) -> a == 0 || a > b ? b : a - 1;
            case "min", "max" -> IntegerOperations.extreme(type, name);
            default -> throw opcode.unknown();
        };
    }
}
