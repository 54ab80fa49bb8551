package org.offscope.virtual;

import java.util.function.LongBinaryOperator;
import org.offscope.image.ptx.Type;

/** Integer arithmetic. */
final class IntegerOperations {
    private IntegerOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        return switch (opcode.name) {
            case "add", "addc", "sub", "subc" -> addOrSubtract(opcode, operands, type);
            case "mul", "mul24" -> multiply(opcode, operands, type);
            case "mad", "madc", "mad24" -> multiplyAndAdd(opcode, operands, type);
            case "div" -> Formulas.of(operands, type, (a, b) -> divide(type, a, b));
            case "rem" -> Formulas.of(operands, type, (a, b) -> b == 0 ? -1 : a - divide(type, a, b) * b);
            case "abs" -> Formulas.of(operands, type, a -> a < 0 ? -a : a);
            case "neg" -> Formulas.of(operands, type, a -> -a);
            case "min", "max" -> Formulas.of(operands, type, extreme(type, opcode.name));
            case "sad" -> Formulas.of(operands, type, (a, b, c) -> c + (isLess(type, a, b) ? b - a : a - b));
            case "dp4a" -> dotProduct(operands, type, opcode.takeType());
            case "vadd", "vsub", "vabsdiff", "vmin", "vmax" -> video(opcode, operands, type);
            default -> throw opcode.unknown();
        };
    }

    /** {@code name} is "min" or "max"; the values must be extended. */
    static LongBinaryOperator extreme(Type type, String name) {
        boolean least = name.equals("min");
        return (a, b) -> isLess(type, a, b) == least ? a : b;
    }

    private static boolean isLess(Type type, long a, long b) {
        return type.isSigned() ? a < b : Long.compareUnsigned(a, b) < 0;
    }

    /** PTX leaves division by zero to the machine, and does not trap; all bits set is the result here. */
    private static long divide(Type type, long a, long b) {
        if (b == 0) {
            return -1;
        }
        return type.isSigned() ? a / b : Long.divideUnsigned(a, b);
    }

    private static long saturate(long value) {
        return Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    private static Operation addOrSubtract(Opcode opcode, Operands operands, Type type) {
        boolean subtract = opcode.name.startsWith("sub");
        if (opcode.take("sat")) {
            return Formulas.of(operands, type, (a, b) -> saturate(subtract ? a - b : a + b));
        }
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        Carry carry = new Carry(type, subtract, opcode.name.endsWith("c"), opcode.take("cc"));
        if (carry.in() || carry.out()) {
            return (thread, r) -> r[d] = carry.apply(thread, r[a], r[b]);
        }
        return subtract ? (_, r) -> r[d] = r[a] - r[b] : (_, r) -> r[d] = r[a] + r[b];
    }

    /** Extended-precision addition or subtraction, through the thread's carry flag. */
    private record Carry(Type type, boolean subtract, boolean in, boolean out) {
        long apply(DeviceThread thread, long first, long second) {
            long a = type.truncate(first);
            long b = type.truncate(second);
            long carried = in && thread.carry ? 1 : 0;
            long result = type.truncate(subtract ? a - b - carried : a + b + carried);
            if (out) {
                int order = subtract ? Long.compareUnsigned(a, b) : Long.compareUnsigned(result, a);
                thread.carry = order < 0 || (order == 0 && carried != 0);
            }
            return result;
        }
    }

    private static Operation multiply(Opcode opcode, Operands operands, Type type) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        if (opcode.name.equals("mul") && opcode.take("lo")) {
            return (_, r) -> r[d] = r[a] * r[b];
        }
        if (opcode.take("wide")) {
            return (_, r) -> r[d] = type.extend(r[a]) * type.extend(r[b]);
        }
        return Formulas.of(operands, type, product(opcode, type));
    }

    private static LongBinaryOperator product(Opcode opcode, Type type) {
        String part = opcode.takeOneOf("lo", "hi", "wide");
        boolean high = part.equals("hi");
        if (part.isEmpty()) {
            throw opcode.unknown();
        }
        if (opcode.name.endsWith("24")) {
            return (a, b) -> (low24(type, a) * low24(type, b)) >> (high ? 16 : 0);
        }
        if (high && type.bits() == Long.SIZE) {
            return type.isSigned() ? Math::multiplyHigh : Math::unsignedMultiplyHigh;
        }
        return (a, b) -> (a * b) >> (high ? type.bits() : 0);
    }

    private static long low24(Type type, long value) {
        return type.isSigned() ? value << 40 >> 40 : value & 0xffffff;
    }

    private static Operation multiplyAndAdd(Opcode opcode, Operands operands, Type type) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = operands.source(3, type);
        Carry carry = new Carry(type, false, opcode.name.equals("madc"), opcode.take("cc"));
        if (opcode.name.equals("mad") && !carry.out() && opcode.take("lo")) {
            return (_, r) -> r[d] = r[a] * r[b] + r[c];
        }
        LongBinaryOperator product = product(opcode, type);
        if (carry.in() || carry.out()) {
            return (thread, r) ->
                    r[d] = carry.apply(thread, product.applyAsLong(type.extend(r[a]), type.extend(r[b])), r[c]);
        }
        if (opcode.take("sat")) {
            return Formulas.of(operands, type, (x, y, z) -> saturate((long) (int) product.applyAsLong(x, y) + (int) z));
        }
        return Formulas.of(operands, type, (x, y, z) -> product.applyAsLong(x, y) + z);
    }

    private static Operation dotProduct(Operands operands, Type first, Type second) {
        Type left = first.isSigned() ? Type.S8 : Type.U8;
        Type right = second.isSigned() ? Type.S8 : Type.U8;
        return Formulas.of(operands, Type.B32, (a, b, c) -> {
            long sum = c;
            for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
                sum += left.extend(a >> shift) * right.extend(b >> shift);
            }
            return sum;
        });
    }

    /** The scalar video instructions on whole words, which GCC uses for sums of three. */
    private static Operation video(Opcode opcode, Operands operands, Type result) {
        Type left = opcode.takeType();
        Type right = opcode.takeType();
        if (operands.instruction.text().matches(".*\\.[bh]\\d\\b.*")) {
            throw operands.malformed();
        }
        LongBinaryOperator first = videoStep(opcode.name.substring(1));
        boolean saturated = opcode.take("sat");
        long lowest = result.isSigned() ? Integer.MIN_VALUE : 0;
        LongBinaryOperator value = (a, b) -> {
            long exact = first.applyAsLong(left.extend(a), right.extend(b));
            return saturated ? Math.clamp(exact, lowest, lowest + 0xffffffffL) : exact;
        };
        String then = opcode.takeOneOf("add", "min", "max");
        if (then.isEmpty()) {
            return Formulas.of(operands, Type.B32, value);
        }
        LongBinaryOperator second = videoStep(then);
        return Formulas.of(
                operands, Type.B32, (a, b, c) -> second.applyAsLong(value.applyAsLong(a, b), result.extend(c)));
    }

    private static LongBinaryOperator videoStep(String name) {
        return switch (name) {
            case "add" -> Long::sum;
            case "sub" -> (a, b) -> a - b;
            case "absdiff" -> (a, b) -> Math.abs(a - b);
            default -> extreme(Type.S64, name);
        };
    }
}
