package org.offscope.virtual.ptx;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** The {@code cvt} instruction. */
final class Conversions {
    private Conversions() {}

    static Operation decode(Opcode opcode, Operands operands) {
        if (opcode.take("tf32")) {
            return toTensorFloat(opcode, operands);
        }
        boolean pair = opcode.takePair();
        Type to = opcode.takeType(Opcode.DATA);
        Type from = opcode.takeType(Opcode.DATA);
        opcode.require(!to.spelling().matches("b\\d+")
                && !from.spelling().matches("b\\d+")
                && (!pair || (to.isFloat() && to.bits() == Short.SIZE && from == Type.F32)));
        boolean saturate = opcode.take("sat");
        if (!to.isFloat() && !from.isFloat()) {
            return saturate ? Formulas.of(operands, from, a -> clamp(to, from, a)) : resize(operands, to, from);
        }
        boolean flush = (to == Type.F32 || from == Type.F32) && opcode.take("ftz");
        Rounding whole = from.isFloat() && (to == from || !to.isFloat()) ? Rounding.take(opcode, "i") : null;
        Rounding rounding = to.isFloat() && to != from ? Rounding.take(opcode, "") : whole;
        opcode.require(rounding != null || (to.isFloat() && from.isFloat() && to.bits() >= from.bits()));
        Rounding mode = Objects.requireNonNullElse(rounding, Rounding.NEAREST);
        Operation frequent = flush || (saturate && to.isFloat()) ? null : frequent(operands, to, from, mode);
        if (frequent != null) {
            return frequent;
        }
        LongUnaryOperator formula = !from.isFloat()
                ? a -> toFloat(to, from, mode, a)
                : !to.isFloat()
                        ? a -> toInteger(to, from, mode.toWhole(from.toDouble(a)))
                        : whole != null
                                ? a -> to.fromDouble(mode.toWhole(from.toDouble(a)))
                                : a -> mode.narrow(to, from.toDouble(a));
        formula = flush && from == Type.F32 ? formula.compose(a -> FloatOperations.flushed(from, a)) : formula;
        formula = flush && to == Type.F32 ? formula.andThen(d -> FloatOperations.flushed(to, d)) : formula;
        formula = saturate && to.isFloat() ? formula.andThen(d -> FloatOperations.saturated(to, d)) : formula;
        LongUnaryOperator one = to.isFloat() && to.bits() == Short.SIZE && from == Type.F32
                ? formula.andThen(limits(opcode, to))
                : formula;
        return pair
                ? Formulas.of(
                        operands, from, (a, b) -> one.applyAsLong(a) << Short.SIZE | to.truncate(one.applyAsLong(b)))
                : Formulas.of(operands, from, one);
    }

    private static Operation resize(Operands operands, Type to, Type from) {
        int d = operands.target();
        int a = operands.source(1, from);
        Type narrower = to.bits() <= from.bits() ? to : from;
        int unused = Long.SIZE - narrower.bits();
        // A register that is no wider than the value needs no extension.
        return narrower == to && operands.bitsOf(operands.get(0)) <= to.bits()
                ? Formulas.move(d, a)
                : Formulas.field(d, a, unused, unused, Formulas.keptOf(narrower) & Formulas.keptOf(to));
    }

    private static @Nullable Operation frequent(Operands operands, Type to, Type from, Rounding mode) {
        int d = operands.target();
        int a = operands.source(1, from);
        int unused = Long.SIZE - from.bits();
        long kept = Formulas.keptOf(from);
        if (mode == Rounding.NEAREST && !from.isFloat() && from != Type.U64 && to.bits() >= Integer.SIZE) {
            return to == Type.F64
                    ? wave -> Lanes.map(wave, d, a, x -> doubleToRawLongBits((double) (x << unused >> unused & kept)))
                    : wave -> Lanes.map(wave, d, a, x -> floatToRawIntBits((float) (x << unused >> unused & kept)));
        } else if (to == Type.F64 && from == Type.F32) {
            return wave -> Lanes.map(wave, d, a, x -> doubleToRawLongBits(intBitsToFloat((int) x)));
        } else if (to == Type.F32 && from == Type.F64 && mode == Rounding.NEAREST) {
            return wave -> Lanes.map(wave, d, a, x -> floatToRawIntBits((float) longBitsToDouble(x)));
        } else if (to == Type.S32 && from == Type.F32 && mode == Rounding.TO_ZERO) {
            return wave -> Lanes.map(wave, d, a, x -> (int) intBitsToFloat((int) x));
        }
        return null;
    }

    /** Takes {@code .relu} and {@code .satfinite}. */
    private static LongUnaryOperator limits(Opcode opcode, Type type) {
        boolean rectify = opcode.take("relu");
        boolean finite = opcode.take("satfinite");
        // The largest finite number's bits come just before infinity's.
        return d -> rectify && type.toDouble(d) <= 0 ? 0 : finite && Double.isInfinite(type.toDouble(d)) ? d - 1 : d;
    }

    /** Single precision with 13 bits fewer, rounded to nearest with ties away from zero. */
    private static Operation toTensorFloat(Opcode opcode, Operands operands) {
        opcode.requireOneOf("rna");
        return Formulas.of(
                operands,
                opcode.takeType(Type.F32),
                a -> Double.isNaN(Type.F32.toDouble(a)) ? 0x7fffe000 : (a + 0x1000) & ~0x1fff);
    }

    private static long clamp(Type to, Type from, long value) {
        long highest = to.truncate(-1) >>> (to.isSigned() ? 1 : 0);
        if (from.isSigned() && value < 0) {
            return to.isSigned() ? Math.max(value, ~highest) : 0;
        }
        return Long.compareUnsigned(value, highest) > 0 ? highest : value;
    }

    /** Out of range saturates. NaN gives 0, unless either type has 64 bits: then only the highest bit is set. */
    private static long toInteger(Type to, Type from, double whole) {
        if (Double.isNaN(whole)) {
            return from == Type.F64 || to.bits() == Long.SIZE ? to.extend(1L << (to.bits() - 1)) : 0;
        } else if (whole >= 0x1p63) {
            return clamp(to, Type.U64, (long) (whole - 0x1p63) | Long.MIN_VALUE);
        }
        return clamp(to, Type.S64, (long) whole);
    }

    /** Each half of an integer is exact in double precision, so only their sum is rounded. */
    private static long toFloat(Type to, Type from, Rounding rounding, long value) {
        double high = (double) (from.isSigned() ? value >> Integer.SIZE : value >>> Integer.SIZE) * 0x1p32;
        double low = (double) Type.U32.truncate(value);
        if (to != Type.F64) {
            return rounding.narrow(to, Rounding.sumToOdd(high, low));
        }
        return rounding.correct(to, to.fromDouble(high + low), candidate -> (int) Math.signum(high - candidate + low));
    }
}
