package org.offscope.image.container;

import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** LLVM's own wrapper, from 15 on: a header, entries, and for each entry strings and an image. */
final class OffloadBinary {
    private static final int HEADER_SIZE = 32;
    private static final int ENTRY_SIZE = 40;
    private static final int NEWEST_VERSION = 2;
    private static final int MAX_STRINGS = 256;

    private OffloadBinary() {}

    static boolean isPlausible(Bytes bytes) throws MalformedImageException {
        return bytes.size() >= HEADER_SIZE && bytes.u32(4) > 0 && bytes.u32(4) < 256 && bytes.u64(16) == HEADER_SIZE;
    }

    /** Reads the record that starts here and returns its size. */
    static long read(Bytes bytes, ContainerPath place, ImageFinder finder) throws MalformedImageException {
        long version =
                bytes.slice(0, HEADER_SIZE, "the offload binary's header").u32(4);
        if (version < 1 || version > NEWEST_VERSION) {
            throw new MalformedImageException("offload binary version " + version + " is unknown");
        }
        Bytes record = bytes.slice(0, bytes.u64(8), "the offload binary");
        Bytes entries = record.table(record.u64(16), version == 1 ? 1 : record.u64(24), ENTRY_SIZE, "the entry table");
        Parts parts = new Parts(record, HEADER_SIZE);
        for (long at = 0; at < entries.size(); at += ENTRY_SIZE) {
            if (entries.u64(at + 32) != 0) {
                Bytes image = parts.take(entries.u64(at + 24), entries.u64(at + 32), "the image");
                String arch = arch(record, entries.u64(at + 8), entries.u64(at + 16), version == 1 ? 16 : 24);
                finder.payload(image, place.inside("offload binary").forArch(arch));
            }
        }
        return record.size();
    }

    private static String arch(Bytes record, long offset, long count, int rowSize) throws MalformedImageException {
        Bytes strings = record.table(offset, Math.min(count, MAX_STRINGS), rowSize, "the string table");
        for (long at = 0; at < strings.size(); at += rowSize) {
            if (record.matches(strings.u64(at), "arch\0")) {
                return record.string(strings.u64(at + 8), "the architecture's name");
            }
        }
        return "";
    }
}
