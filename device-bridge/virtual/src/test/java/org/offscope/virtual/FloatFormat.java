package org.offscope.virtual;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToIntFunction;

/** A binary floating-point format by its definition. It rounds by searching all of its numbers, and uses no arithmetic that rounds. */
enum FloatFormat {
    F16(5, 10),
    BF16(8, 7),
    F32(8, 23),
    F64(11, 52);

    private static final BigDecimal HALF = new BigDecimal("0.5");

    final int bits;
    final long sign;
    final long infinity;
    private final int fractionBits;
    private final int bias;

    FloatFormat(int exponentBits, int fractionBits) {
        this.fractionBits = fractionBits;
        bits = 1 + exponentBits + fractionBits;
        bias = (1 << (exponentBits - 1)) - 1;
        sign = 1L << (bits - 1);
        infinity = ((1L << exponentBits) - 1) << fractionBits;
    }

    String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A finite number other than zero. Most lie near 1, where sums cancel and ties occur. */
    long sample(Random random) {
        int spread = random.nextInt(16) == 0 ? bias : Math.min(bias, fractionBits / 2 + 9);
        long exponent = bias + random.nextLong(-spread, spread + 1L);
        long fraction =
                random.nextLong(1L << fractionBits) & -1L << (random.nextBoolean() ? 0 : random.nextInt(fractionBits));
        return (random.nextBoolean() ? sign : 0) | Math.max(1, exponent << fractionBits | fraction);
    }

    /** Infinity counts as the power of two that it stands in place of. */
    BigDecimal value(long pattern) {
        int exponent = (int) ((pattern & (sign - 1)) >>> fractionBits);
        long whole = (pattern & ((1L << fractionBits) - 1)) | (exponent == 0 ? 0 : 1L << fractionBits);
        int power = Math.max(exponent, 1) - bias - fractionBits;
        BigDecimal size = BigDecimal.valueOf(whole).multiply(power < 0 ? HALF.pow(-power) : BigDecimal.TWO.pow(power));
        return (pattern & sign) == 0 ? size : size.negate();
    }

    /** A sum that cancels is -0 when rounding down. */
    long round(BigDecimal exact, String mode) {
        return exact.signum() == 0
                ? (mode.equals("rm") ? sign : 0)
                : round(exact.signum() < 0, exact.abs()::compareTo, mode);
    }

    /** {@code sizeComparedTo} compares the exact result's magnitude with a number. */
    long round(boolean negative, ToIntFunction<BigDecimal> sizeComparedTo, String mode) {
        long below = 0;
        for (long step = sign >>> 1; step != 0; step >>>= 1) {
            below += below + step < infinity && sizeComparedTo.applyAsInt(value(below + step)) >= 0 ? step : 0;
        }
        int toMiddle =
                sizeComparedTo.applyAsInt(value(below).add(value(below + 1)).multiply(HALF));
        boolean outwards = mode.equals("rn")
                ? toMiddle > 0 || (toMiddle == 0 && below % 2 == 1)
                : mode.equals(negative ? "rm" : "rp");
        return (negative ? sign : 0) | (outwards && sizeComparedTo.applyAsInt(value(below)) > 0 ? below + 1 : below);
    }
}
