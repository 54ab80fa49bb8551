package org.offscope.image.container;

import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** NVIDIA's wrapper: a header and a row of PTX and cubin entries, each perhaps compressed. */
final class Fatbin {
    private static final int HEADER_SIZE = 16;
    private static final int MIN_ENTRY_HEADER_SIZE = 64;
    private static final int PTX = 1;
    private static final int CUBIN = 2;
    private static final int LZ4_FLAG = 0x2000;
    private static final int ZSTD_FLAG = 0x8000;

    private Fatbin() {}

    static boolean isPlausible(Bytes bytes) throws MalformedImageException {
        return bytes.size() >= HEADER_SIZE && bytes.u16(4) == 1 && bytes.u16(6) == HEADER_SIZE;
    }

    /** Reads the fatbin that starts here and returns its size. */
    static long read(Bytes bytes, ContainerPath place, ImageFinder finder) throws MalformedImageException {
        if (!isPlausible(bytes)) {
            throw new MalformedImageException("the fatbin's header is cut short or of an unknown version");
        }
        long claimed = bytes.u64(8);
        // A file cut short still has its first entries.
        long end = bytes.holds(HEADER_SIZE, claimed) ? HEADER_SIZE + claimed : bytes.size();
        Bytes fatbin = bytes.slice(0, end, "the fatbin");
        ContainerPath inner = place.inside("fatbin");
        long at = HEADER_SIZE;
        while (at < end) {
            Bytes entry = fatbin.from(at);
            try {
                at += readEntry(entry, inner, finder);
            } catch (MalformedImageException e) {
                finder.report(entry, inner, e);
                return end;
            }
        }
        bytes.slice(HEADER_SIZE, claimed, "the fatbin");
        return end;
    }

    private static long readEntry(Bytes entry, ContainerPath place, ImageFinder finder) throws MalformedImageException {
        long headerSize =
                entry.slice(0, MIN_ENTRY_HEADER_SIZE, "the entry's header").u32(4);
        if (headerSize < MIN_ENTRY_HEADER_SIZE) {
            throw new MalformedImageException("the entry's header claims only " + headerSize + " bytes");
        }
        Bytes payload = entry.slice(headerSize, entry.u64(8), "the entry");
        finder.attempt(payload, place, () -> {
            int kind = entry.u16(0);
            long flags = entry.u64(40);
            if (kind != PTX && kind != CUBIN) {
                throw new MalformedImageException(
                        "an entry of kind " + kind + " is neither PTX nor a cubin; nvcc -dlto writes such entries");
            } else if ((flags & (LZ4_FLAG | ZSTD_FLAG)) == 0) {
                finder.payload(payload, place);
            } else {
                Bytes packed = payload.slice(0, entry.u32(16), "the compressed data");
                boolean zstd = (flags & ZSTD_FLAG) != 0;
                finder.packedPayload(
                        packed, zstd ? Decompressor.Method.ZSTD : Decompressor.Method.LZ4, entry.u64(56), place);
            }
        });
        return headerSize + payload.size();
    }
}
