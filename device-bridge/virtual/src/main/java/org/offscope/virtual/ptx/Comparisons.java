package org.offscope.virtual.ptx;

import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.intBitsToFloat;

import java.util.function.DoublePredicate;
import java.util.function.LongToDoubleFunction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/** The instructions that compare. A comparison is the set of outcomes for which it holds, one bit each. */
final class Comparisons {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    /** Gives the lanes for which something holds. Inactive ones may be among them. */
    @FunctionalInterface
    private interface Test {
        long lanes(Wave wave);
    }

    private Comparisons() {}

    static Operation decode(Opcode opcode, Operands operands) {
        if (opcode.name.equals("testp")) {
            return classify(opcode, operands);
        }
        boolean pairedResult = opcode.name.equals("set") && opcode.takePair();
        Type result = opcode.name.equals("set") ? opcode.takeType(Opcode.DATA) : Type.PRED;
        boolean pair = opcode.takePair();
        Type type = opcode.takeType(Opcode.DATA);
        opcode.require(
                type.bits() >= Short.SIZE && (pair ? type.isFloat() && type.bits() == Short.SIZE : !pairedResult));
        int outcomes = outcomes(opcode, type);
        int a = operands.source(1, pair ? Type.B32 : type);
        int b = operands.source(2, pair ? Type.B32 : type);
        boolean flush = (type == Type.F32 || type == Type.F16) && opcode.take("ftz");
        Test test = type.isFloat() ? ofFloats(type, outcomes, a, b, flush, 0) : ofIntegers(type, outcomes, a, b);
        String joined = opcode.takeOneOf("and", "or", "xor");
        if (result == Type.PRED && joined.isEmpty() && !pair && operands.get(0) instanceof Operand.Name name) {
            int p = operands.target(name, true);
            return wave -> Operands.setPredicate(wave, p, test.lanes(wave));
        }
        Operands.Condition other = operands.condition(joined.isEmpty() ? new Operand.Whole(0) : operands.get(3));
        Test first = join(joined, test, other);
        Test second = join(
                joined, pair ? ofFloats(type, outcomes, a, b, flush, Short.SIZE) : wave -> ~test.lanes(wave), other);
        return result == Type.PRED
                ? setPredicates(operands.targetPair(true), first, second)
                : setValue(operands.target(), result, pair, first, second);
    }

    private static Operation setPredicates(int[] targets, Test first, Test second) {
        return wave -> {
            long later = second.lanes(wave);
            Operands.setPredicate(wave, targets[0], first.lanes(wave));
            Operands.setPredicate(wave, targets[1], later);
        };
    }

    private static Operation setValue(int d, Type result, boolean pair, Test first, Test second) {
        long truth = result.isFloat() ? result.fromDouble(1) : pair ? 0xffff : -1;
        return wave -> {
            long low = first.lanes(wave);
            long high = pair ? second.lanes(wave) : 0;
            long[] to = wave.registers[d];
            Lanes.forEach(wave, i -> to[i] = (truth & -(low >>> i & 1)) | (truth << Short.SIZE & -(high >>> i & 1)));
        };
    }

    private static Test join(String operator, Test test, Operands.Condition other) {
        return switch (operator) {
            case "and" -> wave -> test.lanes(wave) & other.lanes(wave);
            case "xor" -> wave -> test.lanes(wave) ^ other.lanes(wave);
            default -> wave -> test.lanes(wave) | other.lanes(wave);
        };
    }

    private static int outcomes(Opcode opcode, Type type) {
        String name = opcode.takeOneOf("eq", "ne");
        name = name.isEmpty() && !Opcode.BITS.contains(type) ? opcode.takeOneOf("lt", "le", "gt", "ge") : name;
        if (name.isEmpty()) {
            opcode.require(!type.isSigned() && !Opcode.BITS.contains(type));
            name = type.isFloat()
                    ? opcode.requireOneOf("equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan")
                    : opcode.requireOneOf("lo", "ls", "hi", "hs");
        }
        int ordered = switch (name) {
            case "eq", "equ" -> EQUAL;
            case "ne", "neu" -> LESS | GREATER;
            case "lt", "ltu", "lo" -> LESS;
            case "le", "leu", "ls" -> LESS | EQUAL;
            case "gt", "gtu", "hi" -> GREATER;
            case "ge", "geu", "hs" -> GREATER | EQUAL;
            case "num" -> LESS | EQUAL | GREATER;
            default -> UNORDERED;
        };
        return name.endsWith("u") ? ordered | UNORDERED : ordered;
    }

    /** Each comparison is "differs" or "is less", with its operands swapped or its result inverted. Both are the sign of a formula without a branch. */
    private static Test ofIntegers(Type type, int outcomes, int a, int b) {
        int unused = Long.SIZE - type.bits();
        long inversion = (outcomes & EQUAL) != 0 ? -1 : 0;
        int strict = (outcomes & EQUAL) != 0 ? ~outcomes & (LESS | GREATER) : outcomes;
        if (strict == (LESS | GREATER)) {
            return wave ->
                    inversion ^ Lanes.whereNegative(wave, a, b, (x, y) -> (x ^ y) << unused | -((x ^ y) << unused));
        }
        int smaller = strict == LESS ? a : b;
        int larger = strict == LESS ? b : a;
        long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
        return wave -> inversion
                ^ Lanes.whereNegative(
                        wave, smaller, larger, (x, y) -> signOfDifference((x << unused) + bias, (y << unused) + bias));
    }

    /** Negative if {@code x} is less, even where the subtraction overflows. */
    private static long signOfDifference(long x, long y) {
        return (x - y) ^ ((x ^ y) & ((x - y) ^ x));
    }

    private static Test ofFloats(Type type, int outcomes, int a, int b, boolean flush, int shift) {
        if (type == Type.F64) {
            return wave -> Lanes.whereNegative(
                    wave, a, b, (x, y) -> -(outcomes & outcome(longBitsToDouble(x), longBitsToDouble(y))));
        } else if (type == Type.F32 && !flush) {
            return wave -> Lanes.whereNegative(
                    wave, a, b, (x, y) -> -(outcomes & outcome(intBitsToFloat((int) x), intBitsToFloat((int) y))));
        }
        LongToDoubleFunction value =
                bits -> type.toDouble(flush ? FloatOperations.flushed(type, bits >>> shift) : bits >>> shift);
        return wave -> Lanes.whereNegative(
                wave, a, b, (x, y) -> -(outcomes & outcome(value.applyAsDouble(x), value.applyAsDouble(y))));
    }

    private static int outcome(double a, double b) {
        return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
    }

    private static Operation classify(Opcode opcode, Operands operands) {
        Type type = opcode.takeType(Type.F32, Type.F64);
        double smallest = type == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        DoublePredicate test =
                switch (opcode.requireOneOf("finite", "infinite", "number", "notanumber", "normal", "subnormal")) {
                    case "finite" -> Double::isFinite;
                    case "infinite" -> Double::isInfinite;
                    case "number" -> x -> !Double.isNaN(x);
                    case "notanumber" -> Double::isNaN;
                    // PTX counts the zeros as normal.
                    case "normal" -> x -> x == 0 || (Double.isFinite(x) && Math.abs(x) >= smallest);
                    default -> x -> x != 0 && Math.abs(x) < smallest;
                };
        int p = operands.target(operands.get(0), true);
        int a = operands.source(1, type);
        return wave -> Operands.setPredicate(
                wave, p, Lanes.whereNegative(wave, a, a, (x, _) -> test.test(type.toDouble(x)) ? -1 : 0));
    }
}
