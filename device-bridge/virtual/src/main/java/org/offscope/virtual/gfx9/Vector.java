package org.offscope.virtual.gfx9;

import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/**
 * The operands of a vector instruction, and its loop over the active lanes. As with {@link Lanes}, the launcher has {@code map} and
 * {@code where} inlined, so a formula that is written in place becomes a loop of its own.
 */
final class Vector {
    private static final long[] BITS =
            LongStream.range(0, Registers.LANES).map(lane -> 1L << lane).toArray();

    private final Source a;
    private final Source b;
    private final Source c;
    private final int slot;
    private final int shift;
    private final long changed;

    /** The result goes to so many bits of an array of the register file, from {@code shift} up. */
    Vector(List<Source> sources, int slot, int shift, int bits) {
        a = sources.getFirst();
        b = sources.size() > 1 ? sources.get(1) : a;
        c = sources.size() > 2 ? sources.get(2) : a;
        this.slot = slot;
        this.shift = shift;
        changed = -1L >>> -bits << shift;
    }

    static Vector into(int register, int words, Source... sources) {
        return new Vector(
                List.of(sources), Registers.pairOf(register), Registers.shiftOf(register), words * Integer.SIZE);
    }

    void map(Wave wave, LongUnaryOperator formula) {
        long[] x = a.read(wave);
        long[] to = wave.registers[slot];
        int fromX = a.shift;
        int up = shift;
        long bits = changed;
        if (wave.mask == -1) {
            for (int i = 0; i < Registers.LANES; i++) {
                to[i] ^= (to[i] ^ formula.applyAsLong(x[i] >>> fromX) << up) & bits;
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] ^= (to[i] ^ formula.applyAsLong(x[i] >>> fromX) << up) & bits;
            }
        }
    }

    void map(Wave wave, LongBinaryOperator formula) {
        long[] x = a.read(wave);
        long[] y = b.read(wave);
        long[] to = wave.registers[slot];
        int fromX = a.shift;
        int fromY = b.shift;
        int up = shift;
        long bits = changed;
        if (wave.mask == -1) {
            for (int i = 0; i < Registers.LANES; i++) {
                to[i] ^= (to[i] ^ formula.applyAsLong(x[i] >>> fromX, y[i] >>> fromY) << up) & bits;
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] ^= (to[i] ^ formula.applyAsLong(x[i] >>> fromX, y[i] >>> fromY) << up) & bits;
            }
        }
    }

    void map(Wave wave, Lanes.OfThree formula) {
        long[] x = a.read(wave);
        long[] y = b.read(wave);
        long[] z = c.read(wave);
        long[] to = wave.registers[slot];
        int fromX = a.shift;
        int fromY = b.shift;
        int fromZ = c.shift;
        int up = shift;
        long bits = changed;
        if (wave.mask == -1) {
            for (int i = 0; i < Registers.LANES; i++) {
                to[i] ^= (to[i] ^ formula.apply(x[i] >>> fromX, y[i] >>> fromY, z[i] >>> fromZ) << up) & bits;
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                to[i] ^= (to[i] ^ formula.apply(x[i] >>> fromX, y[i] >>> fromY, z[i] >>> fromZ) << up) & bits;
            }
        }
    }

    /** The active lanes for which a formula is negative. */
    long where(Wave wave, Lanes.OfThree formula) {
        long[] x = a.read(wave);
        long[] y = b.read(wave);
        long[] z = c.equals(a) ? x : c.read(wave);
        int fromX = a.shift;
        int fromY = b.shift;
        int fromZ = c.shift;
        long found = 0;
        if (wave.mask == -1) {
            for (int i = 0; i < Registers.LANES; i++) {
                found |= (formula.apply(x[i] >>> fromX, y[i] >>> fromY, z[i] >>> fromZ) >> 63) & BITS[i];
            }
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                found |= (formula.apply(x[i] >>> fromX, y[i] >>> fromY, z[i] >>> fromZ) >>> 63) << i;
            }
        }
        return found;
    }

    /** For a formula that is passed on, which costs a call for each lane. */
    Operation of(Lanes.OfThree formula) {
        return wave -> map(wave, formula);
    }
}
