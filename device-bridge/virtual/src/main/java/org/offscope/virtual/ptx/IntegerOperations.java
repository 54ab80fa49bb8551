package org.offscope.virtual.ptx;

import java.util.function.LongBinaryOperator;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** Integer arithmetic. */
final class IntegerOperations {
    private IntegerOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        if (opcode.takePair()) {
            return ofPairs(opcode, operands);
        }
        Type type = opcode.takeType(Opcode.INTEGERS);
        return switch (opcode.name) {
            case "add", "addc", "sub", "subc" -> addOrSubtract(opcode, operands, type);
            case "mul", "mul24", "mad", "madc", "mad24" -> multiply(opcode, operands, type);
            case "div", "rem" -> ofExtended(opcode.name, operands, type);
            case "min", "max" ->
                type == Type.S32 && opcode.take("relu")
                        ? Formulas.of(operands, type, rectified(extreme(type, opcode.name)))
                        : ofExtended(opcode.name, operands, type);
            case "abs", "neg" -> {
                opcode.require(type.isSigned());
                yield opcode.name.equals("abs")
                        ? Formulas.of(operands, type, a -> a < 0 ? -a : a)
                        : subtract(operands.target(), operands.layout.constant(0), operands.source(1, type));
            }
            case "sad" -> Formulas.of(operands, type, (a, b, c) -> c + (isLess(type, a, b) ? b - a : a - b));
            case "dp4a", "dp2a" -> dotProduct(opcode, operands, type);
            case "vadd", "vsub", "vabsdiff", "vmin", "vmax" -> video(opcode, operands, type);
            default -> throw opcode.unknown();
        };
    }

    private static Operation ofPairs(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.U16, Type.S16);
        LongBinaryOperator formula = switch (opcode.name) {
            case "add" -> Long::sum;
            case "min", "max" ->
                type.isSigned() && opcode.take("relu")
                        ? rectified(extreme(type, opcode.name))
                        : extreme(type, opcode.name);
            default -> throw opcode.unknown();
        };
        return Formulas.of(operands, type, 2, true, (a, b, _) -> formula.applyAsLong(a, b));
    }

    /** PTX leaves division by zero to the machine, and does not trap; all bits set is the result here. */
    private static Operation ofExtended(String name, Operands operands, Type type) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int unused = Long.SIZE - type.bits();
        long kept = Formulas.keptOf(type);
        // With this bias, an unsigned comparison is a signed one.
        long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
        boolean huge = type == Type.U64;
        return switch (name) {
            case "min" ->
                wave -> Lanes.map(
                        wave,
                        d,
                        a,
                        b,
                        (x, y) -> (Math.min((x << unused) + bias, (y << unused) + bias) - bias) >> unused);
            case "max" ->
                wave -> Lanes.map(
                        wave,
                        d,
                        a,
                        b,
                        (x, y) -> (Math.max((x << unused) + bias, (y << unused) + bias) - bias) >> unused);
            case "div" ->
                wave -> Lanes.map(
                        wave,
                        d,
                        a,
                        b,
                        (x, y) -> divide(x << unused >> unused & kept, y << unused >> unused & kept, huge));
            default ->
                wave -> Lanes.map(
                        wave,
                        d,
                        a,
                        b,
                        (x, y) -> remainder(x << unused >> unused & kept, y << unused >> unused & kept, huge));
        };
    }

    /** {@code name} is "min" or "max"; the values must be extended. */
    static LongBinaryOperator extreme(Type type, String name) {
        boolean least = name.equals("min");
        return (a, b) -> isLess(type, a, b) == least ? a : b;
    }

    private static LongBinaryOperator rectified(LongBinaryOperator formula) {
        return (a, b) -> Math.max(0, formula.applyAsLong(a, b));
    }

    private static boolean isLess(Type type, long a, long b) {
        return type.isSigned() ? a < b : Long.compareUnsigned(a, b) < 0;
    }

    private static long divide(long a, long b, boolean unsigned) {
        return b == 0 ? -1 : unsigned ? Long.divideUnsigned(a, b) : a / b;
    }

    private static long remainder(long a, long b, boolean unsigned) {
        return b == 0 ? -1 : unsigned ? Long.remainderUnsigned(a, b) : a % b;
    }

    private static long saturate(long value) {
        return Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    private static Operation addOrSubtract(Opcode opcode, Operands operands, Type type) {
        boolean subtract = opcode.name.startsWith("sub");
        Carry carry = new Carry(type, subtract, opcode.name.endsWith("c"), opcode.take("cc"));
        if (type == Type.S32 && !carry.isUsed() && opcode.take("sat")) {
            return Formulas.of(operands, type, (a, b) -> saturate(subtract ? a - b : a + b));
        }
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        if (carry.isUsed()) {
            return carry.operation(operands, d, a, a, b, (x, _) -> x);
        }
        return subtract ? subtract(d, a, b) : wave -> Lanes.map(wave, d, a, b, (x, y) -> x + y);
    }

    private static Operation subtract(int d, int a, int b) {
        return wave -> Lanes.map(wave, d, a, b, (x, y) -> x - y);
    }

    /** Extended-precision addition or subtraction, through each lane's carry flag. */
    private record Carry(Type type, boolean subtract, boolean in, boolean out) {
        boolean isUsed() {
            return in || out;
        }

        /** The first term is a formula of {@code a} and {@code b}, and the second is {@code c}. */
        Operation operation(Operands operands, int d, int a, int b, int c, LongBinaryOperator first) {
            int flag = operands.layout.carry();
            return wave -> {
                long[][] r = wave.registers;
                Lanes.forEach(
                        wave,
                        i -> r[d][i] = apply(
                                r[flag], i, first.applyAsLong(type.extend(r[a][i]), type.extend(r[b][i])), r[c][i]));
            };
        }

        private long apply(long[] flags, int lane, long first, long second) {
            long a = type.truncate(first);
            long b = type.truncate(second);
            long carried = in ? flags[lane] : 0;
            long result = type.truncate(subtract ? a - b - carried : a + b + carried);
            if (out) {
                int order = subtract ? Long.compareUnsigned(a, b) : Long.compareUnsigned(result, a);
                flags[lane] = order < 0 || (order == 0 && carried != 0) ? 1 : 0;
            }
            return result;
        }
    }

    private static Operation multiply(Opcode opcode, Operands operands, Type type) {
        boolean adds = opcode.name.startsWith("mad");
        boolean narrow = opcode.name.endsWith("24");
        String part = opcode.requireOneOf("lo", "hi", "wide");
        opcode.require(
                narrow
                        ? type.bits() == Integer.SIZE && !part.equals("wide")
                        : type.bits() < Long.SIZE || !part.equals("wide"));
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = adds ? operands.source(3, type) : operands.layout.constant(0);
        LongBinaryOperator product = product(type, narrow, part.equals("hi"));
        Carry carry = new Carry(type, false, opcode.name.equals("madc"), adds && !narrow && opcode.take("cc"));
        if (carry.isUsed()) {
            return carry.operation(operands, d, a, b, c, product);
        } else if (adds && type == Type.S32 && part.equals("hi") && opcode.take("sat")) {
            return Formulas.of(operands, type, (x, y, z) -> saturate((long) (int) product.applyAsLong(x, y) + (int) z));
        } else if (narrow || (part.equals("hi") && type.bits() == Long.SIZE)) {
            return wave ->
                    Lanes.map(wave, d, a, b, c, (x, y, z) -> product.applyAsLong(type.extend(x), type.extend(y)) + z);
        } else if (part.equals("lo")) {
            return wave -> Lanes.map(wave, d, a, b, c, (x, y, z) -> x * y + z);
        }
        int unused = Long.SIZE - type.bits();
        long kept = Formulas.keptOf(type);
        int dropped = part.equals("hi") ? type.bits() : 0;
        return wave -> Lanes.map(
                wave,
                d,
                a,
                b,
                c,
                (x, y, z) -> (((x << unused >> unused & kept) * (y << unused >> unused & kept)) >> dropped) + z);
    }

    private static LongBinaryOperator product(Type type, boolean narrow, boolean high) {
        if (narrow) {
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

    /** Four bytes by four bytes, or two halves by the lower or upper two bytes. */
    private static Operation dotProduct(Opcode opcode, Operands operands, Type first) {
        opcode.require(Opcode.WORDS.contains(first));
        boolean halves = opcode.name.equals("dp2a");
        Type left = halves ? (first.isSigned() ? Type.S16 : Type.U16) : first.isSigned() ? Type.S8 : Type.U8;
        Type right = opcode.takeType(Opcode.WORDS).isSigned() ? Type.S8 : Type.U8;
        int skipped = halves && opcode.requireOneOf("lo", "hi").equals("hi") ? Short.SIZE : 0;
        return Formulas.of(operands, Type.B32, (a, b, c) -> {
            long sum = c;
            for (int i = 0; i * left.bits() < Integer.SIZE; i++) {
                sum += left.extend(a >> (i * left.bits())) * right.extend(b >> (skipped + i * Byte.SIZE));
            }
            return sum;
        });
    }

    /** The scalar video instructions on whole words, which GCC uses for sums of three. */
    private static Operation video(Opcode opcode, Operands operands, Type result) {
        opcode.require(Opcode.WORDS.contains(result));
        Type left = opcode.takeType(Opcode.WORDS);
        Type right = opcode.takeType(Opcode.WORDS);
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
