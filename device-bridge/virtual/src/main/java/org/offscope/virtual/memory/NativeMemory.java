package org.offscope.virtual.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Loads and stores at addresses of this process. One constant segment is the quickest way, and leaves the bounds to the caller. */
public final class NativeMemory {
    @SuppressWarnings("restricted")
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private NativeMemory() {}

    /** A value of 1, 2, 4 or 8 bytes, extended by its sign. */
    public static long load(long at, int size) {
        if (size == Long.BYTES) {
            return ALL.get(JAVA_LONG_UNALIGNED, at);
        }
        return size == Integer.BYTES ? ALL.get(JAVA_INT_UNALIGNED, at) : loadNarrow(at, size);
    }

    private static long loadNarrow(long at, int size) {
        return size == Short.BYTES ? ALL.get(JAVA_SHORT_UNALIGNED, at) : ALL.get(JAVA_BYTE, at);
    }

    public static void store(long at, int size, long value) {
        if (size == Long.BYTES) {
            ALL.set(JAVA_LONG_UNALIGNED, at, value);
        } else if (size == Integer.BYTES) {
            ALL.set(JAVA_INT_UNALIGNED, at, (int) value);
        } else {
            storeNarrow(at, size, value);
        }
    }

    private static void storeNarrow(long at, int size, long value) {
        if (size == Short.BYTES) {
            ALL.set(JAVA_SHORT_UNALIGNED, at, (short) value);
        } else {
            ALL.set(JAVA_BYTE, at, (byte) value);
        }
    }
}
