package org.offscope.virtual.exec;

import java.util.Arrays;

/** The stacks of a wave's lanes. As on a GPU, the lanes' words at one offset lie side by side, like a register. */
public final class LocalMemory {
    /** The most that a thread of a real device can have. */
    public static final int MAX_BYTES = 512 << 10;

    private final int lanes;
    /** By word and then by lane. */
    private long[][] words = {};

    private int bytes;

    LocalMemory(int lanes) {
        this.lanes = lanes;
    }

    /** The most that each lane has had in this block. */
    public int bytes() {
        return bytes;
    }

    void reset() {
        bytes = 0;
    }

    /** {@code top} is a multiple of 8. */
    void growTo(int top) {
        if (top / Long.BYTES > words.length) {
            addWords(top / Long.BYTES);
        }
        for (; bytes < top; bytes += Long.BYTES) {
            Arrays.fill(words[bytes / Long.BYTES], 0);
        }
    }

    private void addWords(int needed) {
        long[][] before = words;
        words = new long[Math.max(needed, before.length + before.length / 4)][];
        Arrays.setAll(words, word -> word < before.length ? before[word] : new long[lanes]);
    }

    /** Extended by its sign. The offset is aligned and in bounds, here and below. */
    long load(int lane, int offset, int size) {
        int unused = Long.SIZE - size * Byte.SIZE;
        return words[offset >>> 3][lane] << (unused - shift(offset)) >> unused;
    }

    void store(int lane, int offset, int size, long value) {
        long[] word = words[offset >>> 3];
        word[lane] ^= (word[lane] ^ value << shift(offset)) & bitsAt(offset, size);
    }

    private static int shift(int offset) {
        return (offset & 7) * Byte.SIZE;
    }

    private static long bitsAt(int offset, int size) {
        return -1L >>> -(size * Byte.SIZE) << shift(offset);
    }

    /** Loads at one offset for all active lanes, and keeps the bits of {@code kept}. */
    public void loadEach(Wave wave, int offset, int size, long kept, long[] into) {
        long[] word = words[offset >>> 3];
        int unused = Long.SIZE - size * Byte.SIZE;
        int left = unused - shift(offset);
        if (unused == 0) {
            Lanes.copy(wave.mask, word, into);
        } else {
            Lanes.forEach(wave, i -> into[i] = (word[i] << left >> unused) & kept);
        }
    }

    public void storeEach(Wave wave, int offset, int size, long[] values) {
        long[] word = words[offset >>> 3];
        int shift = shift(offset);
        long changed = bitsAt(offset, size);
        if (changed == -1) {
            Lanes.copy(wave.mask, values, word);
        } else {
            Lanes.forEach(wave, i -> word[i] ^= (word[i] ^ values[i] << shift) & changed);
        }
    }

    void save(Snapshot into) {
        int saved = bytes;
        into.keep(Arrays.copyOf(words, bytes / Long.BYTES));
        into.onRestore(() -> bytes = saved);
    }
}
