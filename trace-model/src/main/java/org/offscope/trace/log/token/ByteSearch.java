package org.offscope.trace.log.token;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches and hashes eight bytes at a time. */
public final class ByteSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private ByteSearch() {}

    /** The first index of {@code wanted} in the range, or {@link Cursor#NOT_FOUND}. */
    public static int indexOf(byte[] bytes, int from, int to, byte wanted) {
        long pattern = LOW_BITS * (wanted & 0xFF);
        int index = from;
        for (; index + Long.BYTES <= to; index += Long.BYTES) {
            long zeros = zeroBytes(word(bytes, index) ^ pattern);
            if (zeros != 0) {
                return index + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        for (; index < to; index++) {
            if (bytes[index] == wanted) {
                return index;
            }
        }
        return Cursor.NOT_FOUND;
    }

    /** Whether the range is all ASCII and lacks {@code unwanted}. */
    public static boolean isAsciiWithout(byte[] bytes, int from, int to, byte unwanted) {
        long pattern = LOW_BITS * unwanted;
        long flags = 0;
        int index = from;
        for (; index + Long.BYTES <= to; index += Long.BYTES) {
            long word = word(bytes, index);
            flags |= word | ((word ^ pattern) - LOW_BITS);
        }
        for (; index < to; index++) {
            flags |= bytes[index] | ((bytes[index] ^ unwanted) - 1);
        }
        return (flags & HIGH_BITS) == 0;
    }

    /**
     * Finds the next line end and hashes what comes before it, in one pass.
     *
     * @return the hash in the upper half, and the line end's index or {@link Cursor#NOT_FOUND} in the lower
     */
    public static long scanLine(byte[] bytes, int from, int to) {
        long hash = 0;
        int index = from;
        for (; index + Long.BYTES <= to; index += Long.BYTES) {
            long word = word(bytes, index);
            long newlines = zeroBytes(word ^ (LOW_BITS * '\n'));
            if (newlines != 0) {
                long upToNewline = word & (newlines ^ (newlines - 1));
                int newline = index + Long.numberOfTrailingZeros(newlines) / Byte.SIZE;
                return (long) mix(Long.rotateLeft(hash, 5) + upToNewline) << Integer.SIZE | newline;
            }
            hash = Long.rotateLeft(hash, 5) + word;
        }
        // A line that ends in the last few bytes gets another hash than its equals, which only costs a look-up.
        return (long) mix(hash) << Integer.SIZE | Integer.toUnsignedLong(indexOf(bytes, index, to, (byte) '\n'));
    }

    /** The lowest byte that is zero, and none below it, gets its high bit set. */
    private static long zeroBytes(long word) {
        return (word - LOW_BITS) & ~word & HIGH_BITS;
    }

    /** Makes every bit of the result depend on many of the value's. */
    public static int mix(long value) {
        return (int) (((value ^ (value >>> 29)) * GOLDEN_RATIO) >>> Integer.SIZE);
    }

    private static long word(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index);
    }
}
