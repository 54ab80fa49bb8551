package org.offscope.trace.recording;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads the fields of one record in order. One instance serves every record of a file. */
final class Fields {
    /** Far above any path, symbol or command line; images and output are bytes, not strings. */
    private static final int LONGEST_STRING = 16 << 20;

    private static final long CONTINUATIONS = 0x8080808080808080L;
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** A record that contradicts the format or the records before it. */
    static final class DamagedRecord extends RuntimeException {
        private static final long serialVersionUID = 1L;

        DamagedRecord() {
            super(null, null, false, false);
        }
    }

    private MemorySegment file = MemorySegment.NULL;
    private long at;
    private long end;

    /** The bytes from the position on, lowest first, as far as they were loaded. In the others no number ends. */
    private long ahead;

    void aim(MemorySegment file, long start, long end) {
        this.file = file;
        this.at = start;
        this.end = end;
        ahead = lookAhead();
    }

    /** Whether an optional last field, or padding that reads as an empty one, is left. */
    boolean hasMore() {
        return at < end;
    }

    /** Most records are a few small numbers, which one load brings in. */
    long unsigned() {
        long word = ahead;
        if ((byte) word < 0) {
            if ((short) word < 0) {
                return wide();
            }
            ahead = word >>> Short.SIZE | CONTINUATIONS << -Short.SIZE;
            at += Short.BYTES;
            return (word & 0x7f) | (word & 0x7f00) >>> 1;
        }
        ahead = word >>> Byte.SIZE | Long.MIN_VALUE;
        at++;
        return word & 0x7f;
    }

    private long wide() {
        long word = lookAhead();
        int bits = Long.numberOfTrailingZeros(~word & CONTINUATIONS) + 1;
        if (bits > Long.SIZE) {
            return byteByByte();
        }
        at += bits / Byte.SIZE;
        ahead = word >>> (bits - 1) >>> 1 | CONTINUATIONS << -bits;
        long value = word & ~CONTINUATIONS & -1L >>> -bits;
        value = (value & 0x007f007f007f007fL) | (value & 0x7f007f007f007f00L) >>> 1;
        value = (value & 0x00003fff00003fffL) | (value & 0x3fff00003fff0000L) >>> 2;
        return (value & 0x0fffffffL) | (value >>> Integer.SIZE) << 28;
    }

    private long lookAhead() {
        long left = end - at;
        return left <= 0 || at > file.byteSize() - Long.BYTES
                ? CONTINUATIONS
                : file.get(WORD, at) | (left < Long.BYTES ? CONTINUATIONS << (left * Byte.SIZE) : 0);
    }

    private long byteByByte() {
        ahead = CONTINUATIONS;
        long value = 0;
        for (int shift = 0; at < end && shift < Long.SIZE; shift += 7) {
            byte next = file.get(JAVA_BYTE, at++);
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new DamagedRecord();
    }

    long signed() {
        long zigzag = unsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A count of things that each take at least one byte of this record. */
    int count() {
        long count = unsigned();
        if (count < 0 || count > Math.min(end - at, Integer.MAX_VALUE)) {
            throw new DamagedRecord();
        }
        return (int) count;
    }

    MemorySegment bytes() {
        long size = unsigned();
        if (size < 0 || size > end - at) {
            throw new DamagedRecord();
        }
        at += size;
        ahead = CONTINUATIONS;
        return file.asSlice(at - size, size);
    }

    /** Goes on inside a field of bytes that holds fields itself. */
    void narrowToBytes() {
        long size = bytes().byteSize();
        aim(file, at - size, at);
    }

    String string() {
        MemorySegment bytes = bytes();
        if (bytes.byteSize() > LONGEST_STRING) {
            throw new DamagedRecord();
        }
        return new String(bytes.toArray(JAVA_BYTE), UTF_8);
    }

    @Nullable
    String stringOrNull() {
        String text = string();
        return text.isEmpty() ? null : text;
    }
}
