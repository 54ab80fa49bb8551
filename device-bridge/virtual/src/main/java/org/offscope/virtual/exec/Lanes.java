package org.offscope.virtual.exec;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The loops over a wave's active lanes. The launcher has the JIT compiler inline them, so a call with a lambda written in
 * place becomes a loop of its own, with vector instructions. A formula that is passed on costs a call for each lane.
 */
public final class Lanes {
    @FunctionalInterface
    public interface OfThree {
        long apply(long a, long b, long c);
    }

    private static final long[] BITS =
            LongStream.range(0, Long.SIZE).map(lane -> 1L << lane).toArray();

    private Lanes() {}

    /** A register with one value in all lanes. */
    public static long[] uniform(int lanes, long value) {
        long[] values = new long[lanes];
        Arrays.fill(values, value);
        return values;
    }

    public static void forEach(Wave wave, IntConsumer action) {
        if (wave.mask == wave.everyLane) {
            for (int i = 0, lanes = wave.lanes; i < lanes; i++) {
                action.accept(i);
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                action.accept(Long.numberOfTrailingZeros(rest));
            }
        }
    }

    /** Sets register {@code d} to a formula of register {@code a}. */
    public static void map(Wave wave, int d, int a, LongUnaryOperator formula) {
        long[] to = wave.registers[d];
        long[] x = wave.registers[a];
        if (wave.mask == wave.everyLane) {
            for (int i = 0; i < to.length; i++) {
                to[i] = formula.applyAsLong(x[i]);
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] = formula.applyAsLong(x[i]);
            }
        }
    }

    public static void map(Wave wave, int d, int a, int b, LongBinaryOperator formula) {
        long[] to = wave.registers[d];
        long[] x = wave.registers[a];
        long[] y = wave.registers[b];
        if (wave.mask == wave.everyLane) {
            for (int i = 0; i < to.length; i++) {
                to[i] = formula.applyAsLong(x[i], y[i]);
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] = formula.applyAsLong(x[i], y[i]);
            }
        }
    }

    public static void map(Wave wave, int d, int a, int b, int c, OfThree formula) {
        long[] to = wave.registers[d];
        long[] x = wave.registers[a];
        long[] y = wave.registers[b];
        long[] z = wave.registers[c];
        if (wave.mask == wave.everyLane) {
            for (int i = 0; i < to.length; i++) {
                to[i] = formula.apply(x[i], y[i], z[i]);
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] = formula.apply(x[i], y[i], z[i]);
            }
        }
    }

    /** The active lanes for which a formula is negative. */
    public static long whereNegative(Wave wave, int a, int b, LongBinaryOperator formula) {
        long[] x = wave.registers[a];
        long[] y = wave.registers[b];
        long found = 0;
        if (wave.mask == wave.everyLane) {
            for (int i = 0; i < x.length; i++) {
                found |= (formula.applyAsLong(x[i], y[i]) >> 63) & BITS[i];
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                found |= (formula.applyAsLong(x[i], y[i]) >>> 63) << i;
            }
        }
        return found;
    }

    /** The bits that a formula sets for any active lane. */
    public static long joinBits(Wave wave, IntToLongFunction formula) {
        long bits = 0;
        if (wave.mask == wave.everyLane) {
            for (int i = 0, lanes = wave.lanes; i < lanes; i++) {
                bits |= formula.applyAsLong(i);
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                bits |= formula.applyAsLong(Long.numberOfTrailingZeros(rest));
            }
        }
        return bits;
    }

    public static void copy(long lanes, long[] from, long[] to) {
        if (Long.bitCount(lanes) == to.length) {
            System.arraycopy(from, 0, to, 0, to.length);
        } else {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] = from[i];
            }
        }
    }
}
