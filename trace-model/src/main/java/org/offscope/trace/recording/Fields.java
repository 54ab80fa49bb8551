package org.offscope.trace.recording;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads the fields of one record in order. One instance serves every record of a file. */
final class Fields {
    /** Far above any path, symbol or command line; images and output are bytes, not strings. */
    private static final int LONGEST_STRING = 16 << 20;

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

    void aim(MemorySegment file, long start, long end) {
        this.file = file;
        this.at = start;
        this.end = end;
    }

    /** Whether an optional last field, or padding that reads as an empty one, is left. */
    boolean hasMore() {
        return at < end;
    }

    long unsigned() {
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
