package org.offscope.virtual.check;

import org.offscope.virtual.Region;

/** A bit for each byte of a region. An access has 1, 2, 4 or 8 bytes and is aligned, so its bits lie in one word. */
final class Bits {
    private final long base;
    private final long[] words;

    Bits(Region region) {
        base = region.address() & -Long.SIZE;
        words = new long[Math.toIntExact((region.address() - base + region.bytes()) / Long.SIZE + 1)];
    }

    static long of(long address, int bytes) {
        return ((1L << bytes) - 1) << address;
    }

    private int wordOf(long address) {
        return (int) ((address - base) >>> 6);
    }

    boolean any(long address, int bytes) {
        return (words[wordOf(address)] & of(address, bytes)) != 0;
    }

    void set(long address, int bytes) {
        words[wordOf(address)] |= of(address, bytes);
    }

    void clear(long address, int bytes) {
        words[wordOf(address)] &= ~of(address, bytes);
    }

    /** Of any length. */
    void fill(long address, long bytes, boolean value) {
        for (long at = address, end = address + bytes; at < end; at = (at | 63) + 1) {
            long some = -1L >>> -Math.min(Long.SIZE - (at & 63), end - at) << at;
            words[wordOf(at)] = value ? words[wordOf(at)] | some : words[wordOf(at)] & ~some;
        }
    }
}
