package org.offscope.virtual.ptx;

import java.util.function.DoubleToIntFunction;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Type;

/** The rounding modes. Java has only the first, so the others correct its result by comparing with the exact one. */
enum Rounding {
    NEAREST,
    TO_ZERO,
    DOWN,
    UP;

    /** Takes {@code .rz} and its like, or with the suffix "i", {@code .rzi}. Null if there is none. */
    static @Nullable Rounding take(Opcode opcode, String suffix) {
        return switch (opcode.takeOneOf("rn" + suffix, "rz" + suffix, "rm" + suffix, "rp" + suffix)
                .replace("i", "")) {
            case "rn" -> NEAREST;
            case "rz" -> TO_ZERO;
            case "rm" -> DOWN;
            case "rp" -> UP;
            default -> null;
        };
    }

    /** A sum whose last bit is odd if it is inexact, so that rounding it to fewer bits is as good as rounding the exact sum. */
    static double sumToOdd(double a, double b) {
        double sum = a + b;
        double part = sum - a;
        double error = (a - (sum - part)) + (b - part);
        return error == 0 || !Double.isFinite(sum) || (Double.doubleToRawLongBits(sum) & 1) != 0
                ? sum
                : Math.nextAfter(sum, error * Double.POSITIVE_INFINITY);
    }

    /** The bits of a number in a type that has fewer. */
    long narrow(Type type, double value) {
        long nearest = type.fromDouble(value);
        return Double.isFinite(value)
                ? correct(type, nearest, candidate -> (int) Math.signum(value - candidate))
                : nearest;
    }

    double toWhole(double value) {
        return switch (this) {
            case NEAREST -> Math.rint(value);
            case TO_ZERO -> value < 0 ? Math.ceil(value) : Math.floor(value);
            case DOWN -> Math.floor(value);
            case UP -> Math.ceil(value);
        };
    }

    /**
     * Corrects the nearest result of an operation on finite numbers.
     *
     * @param exactComparedTo the sign of the exact result minus a candidate
     */
    long correct(Type type, long nearest, DoubleToIntFunction exactComparedTo) {
        double value = type.toDouble(nearest);
        if (this == NEAREST || Double.isNaN(value)) {
            return nearest;
        }
        boolean negative = Math.copySign(1, value) < 0;
        int outwards = negative ? -1 : 1;
        int error = Double.isInfinite(value) ? -outwards : exactComparedTo.applyAsInt(value);
        int wanted = switch (this) {
            case DOWN -> -1;
            case UP -> 1;
            default -> -outwards;
        };
        // Numbers of one sign are in the order of their bits.
        return error == wanted ? nearest + (long) error * outwards : nearest;
    }
}
