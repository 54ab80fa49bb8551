package org.offscope.virtual.gfx9;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;

/** The vector ALU's floating-point instructions. They round to nearest and keep denormals, and those that a GPU approximates are exact. */
final class RealOperations {
    private RealOperations() {}

    private static float f(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private static double d(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private static long ofFloat(float value) {
        return Float.floatToRawIntBits(value);
    }

    private static long ofDouble(double value) {
        return Double.doubleToRawLongBits(value);
    }

    /** {@code flag} is the second result of {@code v_div_scale}, or null. */
    static Operation decode(Mnemonic mnemonic, Vector v, @Nullable Scalar flag) {
        return switch (mnemonic.verb() + "_" + mnemonic.result()) {
            case "add_f32" -> wave -> v.map(wave, (a, b) -> ofFloat(f(a) + f(b)));
            case "sub_f32" -> wave -> v.map(wave, (a, b) -> ofFloat(f(a) - f(b)));
            case "mul_f32" -> wave -> v.map(wave, (a, b) -> ofFloat(f(a) * f(b)));
            case "fma_f32", "fmac_f32", "fmaak_f32", "fmamk_f32", "div_fmas_f32" ->
                wave -> v.map(wave, (a, b, c) -> ofFloat(Math.fma(f(a), f(b), f(c))));
            case "add_f64" -> wave -> v.map(wave, (a, b) -> ofDouble(d(a) + d(b)));
            case "mul_f64" -> wave -> v.map(wave, (a, b) -> ofDouble(d(a) * d(b)));
            case "fma_f64", "fmac_f64", "div_fmas_f64" ->
                wave -> v.map(wave, (a, b, c) -> ofDouble(Math.fma(d(a), d(b), d(c))));
            // A division is a fixed sequence that ends in v_div_fixup. That divides here, so the steps before it need
            // not scale.
            case "div_fixup_f64" -> wave -> v.map(wave, (_, b, c) -> ofDouble(d(c) / d(b)));
            case "div_scale_f32", "div_scale_f64" ->
                wave -> {
                    v.map(wave, a -> a);
                    if (flag != null) {
                        flag.write(wave, 0);
                    }
                };
            default ->
                v.of(
                        mnemonic.verb().startsWith("cvt") || !mnemonic.result().startsWith("f")
                                ? conversion(mnemonic)
                                : formula(mnemonic.verb(), Real.of(mnemonic.result())));
        };
    }

    private static Lanes.OfThree formula(String verb, Real r) {
        return switch (verb) {
            case "add" -> binary(r, Double::sum);
            case "sub" -> binary(r, (a, b) -> a - b);
            case "subrev" -> binary(r, (a, b) -> b - a);
            case "mul" -> binary(r, (a, b) -> a * b);
            case "mul_legacy" -> binary(r, (a, b) -> a == 0 || b == 0 ? 0 : a * b);
            case "min" -> binary(r, RealOperations::min);
            case "max" -> binary(r, RealOperations::max);
            case "min3" -> (a, b, c) -> r.bits(min(min(r.from(a), r.from(b)), r.from(c)));
            case "max3" -> (a, b, c) -> r.bits(max(max(r.from(a), r.from(b)), r.from(c)));
            case "med3" -> (a, b, c) -> r.bits(median(r.from(a), r.from(b), r.from(c)));
            case "fma", "fma_legacy" -> (a, b, c) -> r.bits(Math.fma(r.from(a), r.from(b), r.from(c)));
            case "mad", "mad_legacy", "mac", "madak", "madmk" ->
                (a, b, c) -> r.bits(r.from(r.bits(r.from(a) * r.from(b))) + r.from(c));
            case "div_fixup", "div_fixup_legacy" -> (_, b, c) -> r.bits(r.from(c) / r.from(b));
            case "rcp", "rcp_iflag" -> unary(r, a -> 1 / a);
            case "sqrt" -> unary(r, Math::sqrt);
            case "rsq" -> unary(r, a -> 1 / Math.sqrt(a));
            case "exp" -> unary(r, a -> StrictMath.pow(2, a));
            case "log" -> unary(r, a -> StrictMath.log(a) / StrictMath.log(2));
            case "sin" -> unary(r, a -> StrictMath.sin(Math.TAU * (a % 1)));
            case "cos" -> unary(r, a -> StrictMath.cos(Math.TAU * (a % 1)));
            case "floor" -> unary(r, Math::floor);
            case "ceil" -> unary(r, Math::ceil);
            case "rndne" -> unary(r, Math::rint);
            case "trunc" -> unary(r, a -> a < 0 ? Math.ceil(a) : Math.floor(a));
            case "fract" -> unary(r, a -> Math.min(a - Math.floor(a), r.from(r.bits(1) - 1)));
            case "frexp_mant" -> unary(r, a -> Math.scalb(a, -exponentOf(a)));
            case "ldexp" -> (a, b, _) -> r.bits(Math.scalb(r.from(a), r == Real.F16 ? (short) b : (int) b));
            case "trig_preop" -> (a, b, _) -> r.bits(TwoOverPi.piece(r.from(a), (int) b & 31));
            default -> throw Trap.unsupported("");
        };
    }

    private static Lanes.OfThree conversion(Mnemonic mnemonic) {
        String verb = mnemonic.verb();
        if (verb.equals("pack")) {
            return (a, b, _) -> (a & 0xffff) | b << Short.SIZE;
        } else if (!verb.matches("cvt|frexp_exp")) {
            throw Trap.unsupported("");
        }
        LongUnaryOperator widening = IntegerOperations.widening(mnemonic.source());
        LongToDoubleFunction value = mnemonic.source().startsWith("f")
                ? Real.of(mnemonic.source())::from
                : bits -> (double) widening.applyAsLong(bits);
        if (verb.equals("frexp_exp")) {
            return (a, _, _) -> exponentOf(value.applyAsDouble(a));
        } else if (mnemonic.result().startsWith("f")) {
            Real result = Real.of(mnemonic.result());
            return (a, _, _) -> result.bits(value.applyAsDouble(a));
        }
        long most = -1L
                >>> -(Mnemonic.bitsOf(mnemonic.result()) - (mnemonic.result().startsWith("i") ? 1 : 0));
        long least = mnemonic.result().startsWith("i") ? ~most : 0;
        return (a, _, _) -> Math.clamp((long) value.applyAsDouble(a), least, most);
    }

    private static Lanes.OfThree unary(Real r, DoubleUnaryOperator formula) {
        return (a, _, _) -> r.bits(formula.applyAsDouble(r.from(a)));
    }

    private static Lanes.OfThree binary(Real r, DoubleBinaryOperator formula) {
        return (a, b, _) -> r.bits(formula.applyAsDouble(r.from(a), r.from(b)));
    }

    static double min(double a, double b) {
        return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
    }

    static double max(double a, double b) {
        return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.max(a, b);
    }

    private static double median(double a, double b, double c) {
        return Double.isNaN(a) || Double.isNaN(b) || Double.isNaN(c)
                ? min(min(a, b), c)
                : max(min(a, b), min(max(a, b), c));
    }

    /** As C's {@code frexp} gives it. */
    private static int exponentOf(double value) {
        return value == 0 || !Double.isFinite(value)
                ? 0
                : Math.abs(value) < Double.MIN_NORMAL
                        ? Math.getExponent(value * 0x1p64) - 63
                        : Math.getExponent(value) + 1;
    }
}
