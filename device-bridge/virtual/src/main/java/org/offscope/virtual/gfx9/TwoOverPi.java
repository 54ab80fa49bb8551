package org.offscope.virtual.gfx9;

import java.math.BigInteger;

/** The table behind {@code v_trig_preop_f64}, with which libm reduces a large angle. */
final class TwoOverPi {
    private static final int BITS = 1201;
    private static final int PIECE_BITS = 53;
    private static final BigInteger ONE = BigInteger.ONE.shiftLeft(BITS + Long.SIZE);

    /** By Machin's formula. */
    private static final BigInteger DIGITS = ONE.shiftLeft(BITS + 1)
            .divide(arctangentOfInverse(5)
                    .shiftLeft(4)
                    .subtract(arctangentOfInverse(239).shiftLeft(2)));

    private TwoOverPi() {}

    private static BigInteger arctangentOfInverse(long n) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = ONE.divide(BigInteger.valueOf(n));
        for (long odd = 1; power.signum() != 0; odd += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(odd)));
            power = power.divide(BigInteger.valueOf(-n * n));
        }
        return sum;
    }

    /** The bits that only add whole turns to such an angle are left out. */
    static double piece(double angle, int number) {
        int exponent = Math.getExponent(angle);
        int skipped = number * PIECE_BITS + Math.max(0, exponent - 54);
        long bits = DIGITS.shiftRight(BITS - skipped - PIECE_BITS).longValue() & -1L >>> -PIECE_BITS;
        return Math.scalb((double) bits, -PIECE_BITS - skipped + (exponent >= 945 ? 128 : 0));
    }
}
