package org.offscope.virtual;

import java.util.function.DoublePredicate;
import java.util.function.LongBinaryOperator;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;

/** The instructions that compare. A comparison is the set of outcomes for which it holds, one bit each. */
final class Comparisons {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    private Comparisons() {}

    static Operation decode(Opcode opcode, Operands operands) {
        if (opcode.name.equals("testp")) {
            return classify(opcode, operands);
        }
        Type result = opcode.name.equals("set") ? opcode.takeType() : Type.PRED;
        Type type = opcode.takeType();
        int outcomes = outcomes(opcode);
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        String joined = opcode.takeOneOf("and", "or", "xor");
        if (result == Type.PRED && joined.isEmpty() && !type.isFloat() && operands.get(0) instanceof Operand.Name) {
            int d = operands.target();
            int unused = Long.SIZE - type.bits();
            long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
            return (_, r) -> r[d] = (outcomes >> order((r[a] << unused) + bias, (r[b] << unused) + bias)) & 1;
        }
        LongBinaryOperator outcome = outcome(type, opcode.take("ftz"));
        Operands.Condition other = operands.condition(joined.isEmpty() ? new Operand.Whole(0) : operands.get(3));
        int[] targets = operands.targetPair();
        long truth = result.isFloat() ? result.fromDouble(1) : -1;
        return (_, r) -> {
            boolean holds = (outcome.applyAsLong(r[a], r[b]) & outcomes) != 0;
            boolean also = other.holds(r);
            r[targets[0]] = join(joined, holds, also) ? truth : 0;
            r[targets[1]] = join(joined, !holds, also) ? truth : 0;
        };
    }

    /** Which bit stands for the outcome of a signed comparison. */
    private static int order(long a, long b) {
        return (a >= b ? 1 : 0) + (a > b ? 1 : 0);
    }

    private static boolean join(String operator, boolean first, boolean second) {
        return switch (operator) {
            case "and" -> first && second;
            case "xor" -> first != second;
            default -> first || second;
        };
    }

    private static int outcomes(Opcode opcode) {
        String name = opcode.takeOneOf(
                "eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu", "ltu", "leu", "gtu", "geu",
                "num", "nan");
        int ordered = switch (name) {
            case "eq", "equ" -> EQUAL;
            case "ne", "neu" -> LESS | GREATER;
            case "lt", "ltu", "lo" -> LESS;
            case "le", "leu", "ls" -> LESS | EQUAL;
            case "gt", "gtu", "hi" -> GREATER;
            case "ge", "geu", "hs" -> GREATER | EQUAL;
            case "num" -> LESS | EQUAL | GREATER;
            case "nan" -> UNORDERED;
            default -> throw opcode.unknown();
        };
        return name.endsWith("u") ? ordered | UNORDERED : ordered;
    }

    private static LongBinaryOperator outcome(Type type, boolean flush) {
        if (!type.isFloat()) {
            long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
            return (a, b) -> 1L << order(type.extend(a) + bias, type.extend(b) + bias);
        }
        return (first, second) -> {
            double a = type.toDouble(flush ? FloatOperations.flushed(type, first) : first);
            double b = type.toDouble(flush ? FloatOperations.flushed(type, second) : second);
            if (a == b) {
                return EQUAL;
            }
            if (a < b) {
                return LESS;
            }
            return a > b ? GREATER : UNORDERED;
        };
    }

    private static Operation classify(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        double smallest = type == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        DoublePredicate test =
                switch (opcode.takeOneOf("finite", "infinite", "number", "notanumber", "normal", "subnormal")) {
                    case "finite" -> Double::isFinite;
                    case "infinite" -> Double::isInfinite;
                    case "number" -> x -> !Double.isNaN(x);
                    case "notanumber" -> Double::isNaN;
                    // PTX counts the zeros as normal.
                    case "normal" -> x -> x == 0 || (Double.isFinite(x) && Math.abs(x) >= smallest);
                    case "subnormal" -> x -> x != 0 && Math.abs(x) < smallest;
                    default -> throw opcode.unknown();
                };
        return Formulas.of(operands, type, a -> test.test(type.toDouble(a)) ? 1 : 0);
    }
}
