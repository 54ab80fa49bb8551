package org.offscope.virtual;

import java.math.BigDecimal;
import java.util.function.ToIntFunction;
import org.offscope.image.ptx.Type;

/** The rounding modes. Java has only the first, so the others correct its result by comparing with the exact one. */
enum Rounding {
    NEAREST,
    TO_ZERO,
    DOWN,
    UP;

    /** Takes {@code .rz} and its like, or with the suffix "i", {@code .rzi}. Nearest is the default. */
    static Rounding take(Opcode opcode, String suffix) {
        return switch (opcode.takeOneOf("rn" + suffix, "rz" + suffix, "rm" + suffix, "rp" + suffix)
                .replace("i", "")) {
            case "rz" -> TO_ZERO;
            case "rm" -> DOWN;
            case "rp" -> UP;
            default -> NEAREST;
        };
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
    long correct(Type type, long nearest, ToIntFunction<BigDecimal> exactComparedTo) {
        double value = type.toDouble(nearest);
        if (this == NEAREST || Double.isNaN(value)) {
            return nearest;
        }
        boolean negative = Math.copySign(1, value) < 0;
        int outwards = negative ? -1 : 1;
        int error = Double.isInfinite(value) ? -outwards : exactComparedTo.applyAsInt(new BigDecimal(value));
        int wanted = switch (this) {
            case DOWN -> -1;
            case UP -> 1;
            default -> -outwards;
        };
        // Numbers of one sign are in the order of their bits.
        return error == wanted ? nearest + (long) error * outwards : nearest;
    }
}
