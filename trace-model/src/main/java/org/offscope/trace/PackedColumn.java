package org.offscope.trace;

import java.util.Arrays;

/**
 * Values stored as distances from the smallest one, each in as few bits as the largest distance needs. Code 0 is
 * {@link Events#ABSENT}, so neighbouring times, offsets and addresses cost a few bits and an unused column none.
 */
final class PackedColumn {
    static final PackedColumn ALL_ABSENT = new PackedColumn(Events.ABSENT, 0, new long[0]);

    private final long base;
    private final int width;
    private final long[] words;

    private PackedColumn(long base, int width, long[] words) {
        this.base = base;
        this.width = width;
        this.words = words;
    }

    /** Packs the first {@code count} values, which come with their top bits flipped: 0 is absent. */
    static PackedColumn of(long[] flipped, int count) {
        if (Arrays.equals(flipped, 0, count - 1, flipped, 1, count)) {
            return new PackedColumn(flipped[0] ^ Events.ABSENT, 0, ALL_ABSENT.words);
        }
        // One less than ABSENT wraps to the largest value, so absent values need no branch here.
        long base = Long.MAX_VALUE;
        long max = Events.ABSENT;
        for (int row = 0; row < count; row++) {
            long value = flipped[row] ^ Events.ABSENT;
            base = Math.min(base, value - 1);
            max = Math.max(max, value);
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(max - base);
        return new PackedColumn(base, width, codes(flipped, count, base ^ Events.ABSENT, width));
    }

    private static long[] codes(long[] flipped, int count, long flippedBase, int width) {
        long[] words = new long[count * width / Long.SIZE + 2];
        long word = 0;
        for (int row = 0, bit = 0; row < count; row++, bit += width) {
            long value = flipped[row];
            long code = (value - flippedBase) & ((value | -value) >> 63);
            word |= code << bit;
            words[bit >>> 6] = word;
            // Two shifts, because Java takes a shift by 64 for a shift by 0.
            word = (bit & 63) + width >= Long.SIZE ? code >>> 1 >>> ~bit : word;
        }
        words[count * width / Long.SIZE] = word;
        return words;
    }

    boolean isConstant() {
        return width == 0;
    }

    long get(int row) {
        if (width == 0) {
            return base;
        }
        int bit = row * width;
        long low = words[bit >>> 6] >>> bit;
        long high = words[(bit >>> 6) + 1] << 1 << ~bit;
        long code = (low | high) & (-1L >>> -width);
        return code == 0 ? Events.ABSENT : base + code;
    }
}
