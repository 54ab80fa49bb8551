package org.offscope.virtual.ptx;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** Floating-point arithmetic. The approximate instructions give the nearest result, so hardware differs in last bits. */
final class FloatOperations {
    private static final Set<String> ROUNDED = Set.of("add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt");
    private static final Set<String> SATURATING = Set.of("add", "sub", "mul", "fma", "mad");
    private static final Set<String> ON_HALVES =
            Set.of("add", "sub", "mul", "fma", "neg", "abs", "min", "max", "tanh", "ex2");

    private final Opcode opcode;
    private final Operands operands;
    private final boolean pair;
    private final Type type;
    /** That of the first operands, which for a sum in single precision may have 16 bits. */
    private final Type narrow;

    private final Rounding rounding;
    private final boolean flush;
    private final boolean saturate;
    private final boolean rectify;

    private FloatOperations(Opcode opcode, Operands operands) {
        this.opcode = opcode;
        this.operands = operands;
        String name = opcode.name;
        pair = opcode.takePair();
        type = opcode.takeType(Opcode.FLOATS);
        boolean mayMix =
                type == Type.F32 && !pair && Set.of("add", "sub", "fma").contains(name);
        narrow = mayMix && opcode.take("f16") ? Type.F16 : mayMix && opcode.take("bf16") ? Type.BF16 : type;
        boolean half = type.bits() == Short.SIZE;
        Rounding stated = ROUNDED.contains(name) ? Rounding.take(opcode, "") : null;
        rounding = Objects.requireNonNullElse(stated, Rounding.NEAREST);
        opcode.require(
                half ? ON_HALVES.contains(name) && rounding == Rounding.NEAREST : !pair || SATURATING.contains(name));
        boolean approximate = switch (name) {
            case "add", "sub", "mul", "fma", "mad", "abs", "neg", "min", "max", "copysign" -> false;
            default -> stated == null;
        };
        if (approximate) {
            opcode.require(opcode.take("approx") || (name.equals("div") && opcode.take("full")));
            opcode.require(type != Type.F64 || name.equals("rcp") || name.equals("rsqrt"));
        }
        flush = (type != Type.F64 || approximate) && !name.equals("copysign") && opcode.take("ftz");
        saturate = (type == Type.F32 || type == Type.F16) && SATURATING.contains(name) && opcode.take("sat");
        rectify = half && name.equals("fma") && opcode.take("relu");
    }

    static Operation decode(Opcode opcode, Operands operands) {
        FloatOperations form = new FloatOperations(opcode, operands);
        boolean plain = form.rounding == Rounding.NEAREST
                && !form.flush
                && !form.saturate
                && !form.pair
                && form.narrow.bits() > Short.SIZE;
        Operation frequent = plain ? form.frequent() : null;
        return frequent != null ? frequent : form.general();
    }

    /** A subnormal number becomes a zero of its sign. */
    static long flushed(Type type, long bits) {
        double smallest = switch (type) {
            case F16 -> 0x1p-14;
            case BF16, F32 -> Float.MIN_NORMAL;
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

    private int sources() {
        return switch (opcode.name) {
            case "add", "sub", "mul", "div", "copysign" -> 2;
            case "fma", "mad" -> 3;
            case "min", "max" -> type == Type.F32 && operands.count() == 4 ? 3 : 2;
            default -> 1;
        };
    }

    private @Nullable Operation frequent() {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(Math.min(2, sources()), type);
        int c = operands.source(sources(), type);
        long sign = signBit(type);
        return switch (opcode.name + "." + type.spelling()) {
            case "add.f32" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(single(x) + single(y)));
            case "sub.f32" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(single(x) - single(y)));
            case "mul.f32" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(single(x) * single(y)));
            case "div.f32" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(single(x) / single(y)));
            case "fma.f32" ->
                wave -> Lanes.map(wave, d, a, b, c, (x, y, z) -> bits(Math.fma(single(x), single(y), single(z))));
            case "sqrt.f32" -> wave -> Lanes.map(wave, d, a, x -> bits((float) Math.sqrt(single(x))));
            case "add.f64" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(real(x) + real(y)));
            case "sub.f64" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(real(x) - real(y)));
            case "mul.f64" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(real(x) * real(y)));
            case "div.f64" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> bits(real(x) / real(y)));
            case "fma.f64" ->
                wave -> Lanes.map(wave, d, a, b, c, (x, y, z) -> bits(Math.fma(real(x), real(y), real(z))));
            case "sqrt.f64" -> wave -> Lanes.map(wave, d, a, x -> bits(Math.sqrt(real(x))));
            case "neg.f32", "neg.f64" -> wave -> Lanes.map(wave, d, a, x -> x ^ sign);
            case "abs.f32", "abs.f64" -> Formulas.field(d, a, 0, 0, ~sign);
            default -> null;
        };
    }

    private static float single(long register) {
        return intBitsToFloat((int) register);
    }

    private static double real(long register) {
        return longBitsToDouble(register);
    }

    private static long bits(float value) {
        return floatToRawIntBits(value);
    }

    private static long bits(double value) {
        return doubleToRawLongBits(value);
    }

    private Operation general() {
        long sign = signBit(type);
        Lanes.OfThree formula = switch (opcode.name) {
            case "add" -> (a, b, _) -> fma(in(narrow, a), 1, in(b));
            case "sub" -> (a, b, _) -> fma(in(narrow, a), 1, -in(b));
            // Adding a zero of the product's sign changes no result, not even a zero.
            case "mul" -> (a, b, _) -> fma(in(a), in(b), Math.copySign(0, in(a) * in(b)));
            case "fma", "mad" -> (a, b, c) -> fma(in(narrow, a), in(narrow, b), in(c));
            case "div" -> (a, b, _) -> divide(in(a), in(b));
            case "rcp" -> (a, _, _) -> divide(1, in(a));
            case "sqrt" -> (a, _, _) -> squareRoot(in(a));
            case "abs" -> (a, _, _) -> out(a & ~sign);
            case "neg" -> (a, _, _) -> out(a ^ sign);
            case "copysign" -> (a, b, _) -> (a & sign) | (b & ~sign);
            case "min", "max" -> extreme();
            default -> approximate();
        };
        return Formulas.of(operands, type, sources(), pair, formula);
    }

    private double in(long bits) {
        return in(type, bits);
    }

    private double in(Type from, long bits) {
        return from.toDouble(flush ? flushed(from, bits) : bits);
    }

    private long out(long bits) {
        long result = flush ? flushed(type, bits) : bits;
        return saturate ? saturated(type, result) : rectify && type.toDouble(result) <= 0 ? 0 : result;
    }

    private long fma(double a, double b, double c) {
        double nearest = Math.fma(a, b, c);
        if (!Double.isFinite(a) || !Double.isFinite(b) || !Double.isFinite(c)) {
            return out(type.fromDouble(nearest));
        }
        // Terms that cancel give -0 when rounding down, and in that mode alone.
        double zeroed = nearest == 0 && rounding == Rounding.DOWN ? -Math.fma(-a, b, -c) : nearest;
        if (type != Type.F64) { // The product of two narrower numbers is exact.
            return out(rounding.narrow(type, nearest == 0 ? zeroed : Rounding.sumToOdd(a * b, c)));
        }
        return out(rounding.correct(
                type,
                bits(zeroed),
                candidate -> exact(a).multiply(exact(b)).add(exact(c)).compareTo(exact(candidate))));
    }

    private static BigDecimal exact(double value) {
        return new BigDecimal(value);
    }

    private long divide(double a, double b) {
        long nearest = type.fromDouble(a / b);
        if (!Double.isFinite(a) || !Double.isFinite(b) || b == 0) {
            return out(nearest);
        }
        return out(rounding.correct(
                type,
                nearest,
                quotient ->
                        exact(a).subtract(exact(quotient).multiply(exact(b))).signum() * (b < 0 ? -1 : 1)));
    }

    private long squareRoot(double a) {
        long nearest = type.fromDouble(Math.sqrt(a));
        return Double.isFinite(a)
                ? rounding.correct(
                        type, nearest, root -> exact(a).compareTo(exact(root).pow(2)))
                : nearest;
    }

    /** With two operands the third value is the second again, which changes nothing. */
    private Lanes.OfThree extreme() {
        boolean least = opcode.name.equals("min");
        boolean keepsNaN = type != Type.F64 && opcode.take("NaN");
        boolean signs = type != Type.F64 && sources() == 2 && opcode.take("xorsign");
        boolean magnitudes = (signs || sources() == 3) && opcode.take("abs");
        opcode.require(!signs || magnitudes);
        long kept = magnitudes ? ~signBit(type) : -1;
        DoubleBinaryOperator pick = (x, y) -> !keepsNaN && Double.isNaN(x)
                ? y
                : !keepsNaN && Double.isNaN(y) ? x : least ? Math.min(x, y) : Math.max(x, y);
        return (a, b, c) -> {
            double result = pick.applyAsDouble(pick.applyAsDouble(in(a & kept), in(b & kept)), in(c & kept));
            return type.fromDouble(result) | (signs && !Double.isNaN(result) ? (a ^ b) & signBit(type) : 0);
        };
    }

    /** StrictMath gives the same bits on every machine. */
    private Lanes.OfThree approximate() {
        double log2 = StrictMath.log(2);
        DoubleUnaryOperator function = switch (opcode.name) {
            case "rsqrt" -> x -> 1 / Math.sqrt(x);
            case "sin" -> StrictMath::sin;
            case "cos" -> StrictMath::cos;
            case "tanh" -> StrictMath::tanh;
            case "ex2" -> x -> x == Math.rint(x) ? Math.scalb(1.0, (int) x) : StrictMath.exp(x * log2);
            case "lg2" -> x -> StrictMath.log(x) / log2;
            default -> throw opcode.unknown();
        };
        return (a, _, _) -> out(type.fromDouble(function.applyAsDouble(in(a))));
    }
}
