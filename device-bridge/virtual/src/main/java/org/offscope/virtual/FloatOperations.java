package org.offscope.virtual;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import java.math.BigDecimal;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Type;

/** Floating-point arithmetic. The approximate instructions give the nearest result, so hardware differs in last bits. */
final class FloatOperations {
    private final Type type;
    private final Rounding rounding;
    private final boolean flush;
    private final boolean saturate;

    private FloatOperations(Opcode opcode) {
        type = opcode.takeType();
        rounding = Rounding.take(opcode, "");
        flush = opcode.take("ftz");
        saturate = opcode.take("sat");
        opcode.takeOneOf("approx", "full");
    }

    static Operation decode(Opcode opcode, Operands operands) {
        FloatOperations form = new FloatOperations(opcode);
        boolean plain = form.rounding == Rounding.NEAREST && !form.flush && !form.saturate;
        Operation frequent = plain ? frequent(opcode.name, operands, form.type) : null;
        return frequent != null ? frequent : form.general(opcode, operands);
    }

    /** A subnormal number becomes a zero of its sign. */
    static long flushed(Type type, long bits) {
        double smallest = switch (type) {
            case F16 -> 0x1p-14;
            case F32 -> Float.MIN_NORMAL;
            default -> Double.MIN_NORMAL;
        };
        return Math.abs(type.toDouble(bits)) < smallest ? bits & signBit(type) : bits;
    }

    /** Into the range from 0 to 1; NaN becomes 0. */
    static long saturated(Type type, long bits) {
        double value = type.toDouble(bits);
        return type.fromDouble(value > 0 ? Math.min(value, 1) : 0);
    }

    private static long signBit(Type type) {
        return 1L << (type.bits() - 1);
    }

    private static @Nullable Operation frequent(String name, Operands operands, Type type) {
        if (operands.count() < 3) {
            return null;
        }
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = operands.source(operands.count() - 1, type);
        return switch (name + "." + type.spelling()) {
            case "add.f32" -> (_, r) -> r[d] = floatToRawIntBits(single(r[a]) + single(r[b]));
            case "sub.f32" -> (_, r) -> r[d] = floatToRawIntBits(single(r[a]) - single(r[b]));
            case "mul.f32" -> (_, r) -> r[d] = floatToRawIntBits(single(r[a]) * single(r[b]));
            case "fma.f32" -> (_, r) -> r[d] = floatToRawIntBits(Math.fma(single(r[a]), single(r[b]), single(r[c])));
            case "add.f64" -> (_, r) -> r[d] = doubleToRawLongBits(longBitsToDouble(r[a]) + longBitsToDouble(r[b]));
            case "sub.f64" -> (_, r) -> r[d] = doubleToRawLongBits(longBitsToDouble(r[a]) - longBitsToDouble(r[b]));
            case "mul.f64" -> (_, r) -> r[d] = doubleToRawLongBits(longBitsToDouble(r[a]) * longBitsToDouble(r[b]));
            case "fma.f64" ->
                (_, r) -> r[d] = doubleToRawLongBits(
                        Math.fma(longBitsToDouble(r[a]), longBitsToDouble(r[b]), longBitsToDouble(r[c])));
            default -> null;
        };
    }

    private static float single(long register) {
        return intBitsToFloat((int) register);
    }

    private Operation general(Opcode opcode, Operands operands) {
        long sign = signBit(type);
        return switch (opcode.name) {
            case "add" -> Formulas.of(operands, type, (a, b) -> fma(in(a), 1, in(b)));
            case "sub" -> Formulas.of(operands, type, (a, b) -> fma(in(a), 1, -in(b)));
            // Adding a zero of the product's sign changes no result, not even a zero.
            case "mul" -> Formulas.of(operands, type, (a, b) -> fma(in(a), in(b), Math.copySign(0, in(a) * in(b))));
            case "fma", "mad" -> Formulas.of(operands, type, (a, b, c) -> fma(in(a), in(b), in(c)));
            case "div" -> Formulas.of(operands, type, (a, b) -> divide(in(a), in(b)));
            case "rcp" -> Formulas.of(operands, type, a -> divide(1, in(a)));
            case "sqrt" -> Formulas.of(operands, type, a -> squareRoot(in(a)));
            case "abs" -> Formulas.of(operands, type, a -> out(a & ~sign));
            case "neg" -> Formulas.of(operands, type, a -> out(a ^ sign));
            case "copysign" -> Formulas.of(operands, type, (a, b) -> (a & sign) | (b & ~sign));
            case "min", "max" -> extreme(operands, opcode.name.equals("min"), opcode.take("NaN"));
            default -> Formulas.of(operands, type, approximate(opcode));
        };
    }

    private double in(long bits) {
        return type.toDouble(flush ? flushed(type, bits) : bits);
    }

    private long out(long bits) {
        long result = flush ? flushed(type, bits) : bits;
        return saturate ? saturated(type, result) : result;
    }

    private long fma(double a, double b, double c) {
        long nearest =
                type.fromDouble(type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
        if (rounding == Rounding.NEAREST || !Double.isFinite(a) || !Double.isFinite(b) || !Double.isFinite(c)) {
            return out(nearest);
        }
        BigDecimal exact = new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(c));
        if (exact.signum() == 0 && rounding == Rounding.DOWN) {
            return out(type.fromDouble(-Math.fma(-a, b, -c))); // Terms that cancel give -0 in this mode alone.
        }
        return out(rounding.correct(type, nearest, exact::compareTo));
    }

    private long divide(double a, double b) {
        long nearest = type.fromDouble(a / b);
        if (!Double.isFinite(a) || !Double.isFinite(b) || b == 0) {
            return out(nearest);
        }
        return out(rounding.correct(
                type,
                nearest,
                quotient -> new BigDecimal(a)
                                .subtract(quotient.multiply(new BigDecimal(b)))
                                .signum()
                        * (b < 0 ? -1 : 1)));
    }

    private long squareRoot(double a) {
        long nearest = type.fromDouble(Math.sqrt(a));
        return Double.isFinite(a)
                ? rounding.correct(type, nearest, root -> new BigDecimal(a).compareTo(root.pow(2)))
                : nearest;
    }

    private Operation extreme(Operands operands, boolean least, boolean keepsNaN) {
        return Formulas.of(operands, type, (a, b) -> {
            if (!keepsNaN && (Double.isNaN(in(a)) || Double.isNaN(in(b)))) {
                return out(Double.isNaN(in(a)) ? b : a);
            }
            return type.fromDouble(least ? Math.min(in(a), in(b)) : Math.max(in(a), in(b)));
        });
    }

    /** StrictMath gives the same bits on every machine. */
    private LongUnaryOperator approximate(Opcode opcode) {
        DoubleUnaryOperator function = switch (opcode.name) {
            case "rsqrt" -> x -> 1 / Math.sqrt(x);
            case "sin" -> StrictMath::sin;
            case "cos" -> StrictMath::cos;
            case "tanh" -> StrictMath::tanh;
            case "ex2" -> x -> StrictMath.pow(2, x);
            case "lg2" -> x -> StrictMath.log(x) / StrictMath.log(2);
            default -> throw opcode.unknown();
        };
        return a -> out(type.fromDouble(function.applyAsDouble(in(a))));
    }
}
