package org.offscope.virtual;

import java.math.BigDecimal;
import java.util.function.LongUnaryOperator;
import org.offscope.image.ptx.Type;

/** The {@code cvt} instruction. */
final class Conversions {
    private Conversions() {}

    static Operation decode(Opcode opcode, Operands operands) {
        Type to = opcode.takeType();
        Type from = opcode.takeType();
        boolean saturate = opcode.take("sat");
        boolean flush = opcode.take("ftz");
        if (!to.isFloat() && !from.isFloat()) {
            int d = operands.target();
            int a = operands.source(1, from);
            return saturate
                    ? (_, r) -> r[d] = clamp(to, from, from.extend(r[a]))
                    : (_, r) -> r[d] = to.extend(from.extend(r[a]));
        }
        LongUnaryOperator formula = from.isFloat() ? fromFloat(opcode, to, from) : toFloat(opcode, to, from);
        if (flush && from == Type.F32) {
            formula = formula.compose(a -> FloatOperations.flushed(from, a));
        }
        if (flush && to == Type.F32) {
            formula = formula.andThen(d -> FloatOperations.flushed(to, d));
        }
        if (saturate && to.isFloat()) {
            formula = formula.andThen(d -> FloatOperations.saturated(to, d));
        }
        return Formulas.of(operands, from, formula);
    }

    private static long clamp(Type to, Type from, long value) {
        long highest = to.truncate(-1) >>> (to.isSigned() ? 1 : 0);
        if (from.isSigned() && value < 0) {
            return to.isSigned() ? Math.max(value, ~highest) : 0;
        }
        return Long.compareUnsigned(value, highest) > 0 ? highest : value;
    }

    private static LongUnaryOperator fromFloat(Opcode opcode, Type to, Type from) {
        if (!to.isFloat()) {
            Rounding rounding = Rounding.take(opcode, "i");
            return a -> toInteger(to, from, rounding.toWhole(from.toDouble(a)));
        }
        if (opcode.hasWholeRounding()) {
            Rounding rounding = Rounding.take(opcode, "i");
            return a -> to.fromDouble(rounding.toWhole(from.toDouble(a)));
        }
        Rounding rounding = Rounding.take(opcode, "");
        return a -> {
            double value = from.toDouble(a);
            long nearest = to.fromDouble(value);
            return Double.isFinite(value)
                    ? rounding.correct(to, nearest, candidate -> new BigDecimal(value).compareTo(candidate))
                    : nearest;
        };
    }

    /** Out of range saturates. NaN gives 0, unless either type has 64 bits: then only the highest bit is set. */
    private static long toInteger(Type to, Type from, double whole) {
        if (Double.isNaN(whole)) {
            return from == Type.F64 || to.bits() == Long.SIZE ? to.extend(1L << (to.bits() - 1)) : 0;
        }
        if (whole >= 0x1p63) {
            return clamp(to, Type.U64, (long) (whole - 0x1p63) | Long.MIN_VALUE);
        }
        return clamp(to, Type.S64, (long) whole);
    }

    private static LongUnaryOperator toFloat(Opcode opcode, Type to, Type from) {
        Rounding rounding = Rounding.take(opcode, "");
        return a -> {
            // Halving keeps an unsigned value within a long, and the kept last bit keeps its rounding.
            boolean huge = a < 0 && !from.isSigned();
            long fitting = huge ? (a >>> 1) | (a & 1) : a;
            double nearest = (to == Type.F32 ? (double) (float) fitting : (double) fitting) * (huge ? 2 : 1);
            return rounding.correct(
                    to,
                    to.fromDouble(nearest),
                    candidate ->
                            new BigDecimal(huge ? Long.toUnsignedString(a) : Long.toString(a)).compareTo(candidate));
        };
    }
}
