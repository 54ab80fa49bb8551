package org.offscope.image.dwarf;

import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** Reads DWARF's numbers and strings in order. Reading past the end fails with the place. */
final class DwarfReader {
    private final Bytes bytes;
    private long at;

    DwarfReader(Bytes bytes) {
        this.bytes = bytes;
    }

    boolean hasMore() {
        return at < bytes.size();
    }

    /** Counted from the start of the outermost bytes. */
    long position() {
        return bytes.origin() + at;
    }

    /** A reader from an offset of a section on. */
    static DwarfReader at(Bytes section, long offset) throws MalformedImageException {
        return new DwarfReader(section.from(offset));
    }

    void skip(long length) throws MalformedImageException {
        bytes.slice(at, length, "a part of the DWARF");
        at += length;
    }

    void skipString() throws MalformedImageException {
        while (bytes.u8(at) != 0) {
            at++;
        }
        at++;
    }

    /** A reader of the next bytes, which this one steps over. */
    DwarfReader take(long length) throws MalformedImageException {
        DwarfReader part = new DwarfReader(bytes.slice(at, length, "a part of the DWARF"));
        at += length;
        return part;
    }

    int u8() throws MalformedImageException {
        return bytes.u8(at++);
    }

    long fixed(int size) throws MalformedImageException {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value |= (long) u8() << (Byte.SIZE * i);
        }
        return value;
    }

    long leb128(boolean signed) throws MalformedImageException {
        long value = 0;
        int shift = 0;
        int next;
        do {
            next = u8();
            value |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next >= 0x80);
        return signed && (next & 0x40) != 0 && shift < Long.SIZE ? value | (-1L << shift) : value;
    }

    String string() throws MalformedImageException {
        String text = bytes.string(at, "a name");
        at = bytes.find(at, "\0") + 1;
        return text;
    }
}
