package org.offscope.image.io;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.offscope.image.MalformedImageException;

/** A little-endian window on bytes from a file. Every read is checked, and fails with the place and the cause. */
public final class Bytes {
    private static final ValueLayout.OfShort U16 = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt U32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong U64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private static final int SEARCH_CHUNK = 1024;

    private final MemorySegment data;
    private final long origin;
    private final String what;

    /** A window on all of {@code data}; {@code what} names it in errors. */
    public Bytes(MemorySegment data, String what) {
        this(data, 0, what);
    }

    private Bytes(MemorySegment data, long origin, String what) {
        this.data = data;
        this.origin = origin;
        this.what = what;
    }

    /** The same bytes, unchecked. */
    public MemorySegment segment() {
        return data;
    }

    /** The length in bytes. */
    public long size() {
        return data.byteSize();
    }

    /** Where this window starts in the outermost one. */
    public long origin() {
        return origin;
    }

    /** Whether a range lies inside. It subtracts, because both numbers come from the file and a sum may overflow. */
    public boolean holds(long offset, long length) {
        return offset >= 0 && length >= 0 && length <= size() - offset;
    }

    /** A window on a range; {@code name} names it in errors. */
    public Bytes slice(long offset, long length, String name) throws MalformedImageException {
        require(offset, length, name);
        return new Bytes(data.asSlice(offset, length), origin + offset, name);
    }

    /** The bytes from {@code offset} to the end. */
    public Bytes from(long offset) throws MalformedImageException {
        return slice(offset, Math.max(0, size() - offset), what);
    }

    /** A table of {@code count} rows. */
    public Bytes table(long offset, long count, int rowSize, String name) throws MalformedImageException {
        if (count < 0 || count > size() / rowSize) {
            throw new MalformedImageException(
                    name + " has " + Long.toUnsignedString(count) + " entries, more than fit in " + what);
        }
        return slice(offset, count * rowSize, name);
    }

    /** One unsigned byte. */
    public int u8(long offset) throws MalformedImageException {
        require(offset, Byte.BYTES, "a field");
        return Byte.toUnsignedInt(data.get(ValueLayout.JAVA_BYTE, offset));
    }

    /** Two bytes, unsigned. */
    public int u16(long offset) throws MalformedImageException {
        require(offset, Short.BYTES, "a field");
        return Short.toUnsignedInt(data.get(U16, offset));
    }

    /** Four bytes, unsigned. */
    public long u32(long offset) throws MalformedImageException {
        require(offset, Integer.BYTES, "a field");
        return Integer.toUnsignedLong(data.get(U32, offset));
    }

    /** Negative from 2^63 on, which no size or offset check accepts. */
    public long u64(long offset) throws MalformedImageException {
        require(offset, Long.BYTES, "a field");
        return data.get(U64, offset);
    }

    /** Whether these bytes, one for each character, stand at {@code offset}. */
    public boolean matches(long offset, String magic) {
        if (!holds(offset, magic.length())) {
            return false;
        }
        for (int i = 0; i < magic.length(); i++) {
            if (data.get(ValueLayout.JAVA_BYTE, offset + i) != (byte) magic.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The first offset from {@code start} where {@code magic} stands, or the size. */
    public long find(long start, String magic) {
        byte first = (byte) magic.charAt(0);
        // An array is many times quicker to search than a segment until the optimising compiler has run.
        byte[] chunk = new byte[SEARCH_CHUNK];
        for (long at = start; at < size(); at += chunk.length) {
            int length = (int) Math.min(chunk.length, size() - at);
            MemorySegment.copy(data, ValueLayout.JAVA_BYTE, at, chunk, 0, length);
            for (int i = 0; i < length; i++) {
                if (chunk[i] == first && matches(at + i, magic)) {
                    return at + i;
                }
            }
        }
        return size();
    }

    /** The NUL-terminated string at {@code offset}. */
    public String string(long offset, String name) throws MalformedImageException {
        Bytes rest = slice(offset, Math.clamp(size() - offset, 1, Limits.NAME_BYTES), name);
        long length = rest.find(0, "\0");
        if (length == rest.size()) {
            throw new MalformedImageException(name + " at byte " + offset + " of " + what + " has no end");
        }
        return rest.slice(0, length, name).text();
    }

    /** All of the bytes as UTF-8. */
    public String text() throws MalformedImageException {
        return new String(toArray(), StandardCharsets.UTF_8);
    }

    /** A copy on the heap, for tables that are read from end to end. */
    public byte[] toArray() throws MalformedImageException {
        if (size() > Limits.IMAGE_BYTES) {
            throw new MalformedImageException(what + " is larger than the limit of 1 GiB");
        }
        return data.toArray(ValueLayout.JAVA_BYTE);
    }

    private void require(long offset, long length, String name) throws MalformedImageException {
        if (!holds(offset, length)) {
            throw new MalformedImageException(name + " needs " + Long.toUnsignedString(length) + " bytes at byte "
                    + Long.toUnsignedString(offset) + " of " + what + ", which has " + size());
        }
    }
}
