package org.offscope.image.container;

import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;

/** Clang's offload bundle, which HIP uses, and its compressed form. */
final class Bundle {
    private static final int HEADER_SIZE = 32;
    private static final int ENTRY_SIZE = 24;
    private static final int MAX_ENTRIES = 4096;
    private static final int MAX_ID_BYTES = 4096;

    private Bundle() {}

    static boolean isPlausible(Bytes bytes) throws MalformedImageException {
        return bytes.size() >= HEADER_SIZE + ENTRY_SIZE
                && within(bytes.u64(24), MAX_ENTRIES)
                && within(bytes.u64(HEADER_SIZE + 16), MAX_ID_BYTES);
    }

    static boolean isPlausibleCompressed(Bytes bytes) throws MalformedImageException {
        if (bytes.size() <= HEADER_SIZE || !within(bytes.u16(4), 3)) {
            return false;
        }
        // The first byte of a zlib stream, or of a zstd frame.
        int first = bytes.u8(compressedHeaderSize(bytes.u16(4)));
        return (bytes.u16(6) == 0 && first == 0x78) || (bytes.u16(6) == 1 && first == 0x28);
    }

    /** Reads the bundle that starts here and returns its size. */
    static long read(Bytes bytes, ContainerPath place, ImageFinder finder) throws MalformedImageException {
        long count = bytes.slice(0, HEADER_SIZE, "the bundle's header").u64(24);
        if (!within(count, MAX_ENTRIES)) {
            throw new MalformedImageException("the bundle claims " + Long.toUnsignedString(count) + " entries");
        }
        Parts parts = new Parts(bytes, HEADER_SIZE);
        long at = HEADER_SIZE;
        for (int i = 0; i < count; i++) {
            Bytes entry = bytes.slice(at, ENTRY_SIZE, "a bundle entry");
            if (!within(entry.u64(16), MAX_ID_BYTES)) {
                throw new MalformedImageException("entry " + i + " of the bundle has no valid id");
            }
            String id =
                    bytes.slice(at + ENTRY_SIZE, entry.u64(16), "a bundle id").text();
            at += ENTRY_SIZE + entry.u64(16);
            if (entry.u64(8) != 0) {
                ContainerPath inner = place.inside("bundle entry " + id).forArch(id.substring(id.indexOf("-gfx") + 1));
                Bytes start = bytes.holds(entry.u64(0), 0) ? bytes.from(entry.u64(0)) : entry;
                finder.attempt(start, inner, () -> {
                    Bytes image = parts.take(entry.u64(0), entry.u64(8), "the image");
                    if (!id.startsWith("host-")) {
                        finder.payload(image, inner);
                    }
                });
            }
        }
        return Math.max(at, parts.end());
    }

    /** Reads the compressed bundle that starts here and returns its size. */
    static long readCompressed(Bytes bytes, ContainerPath place, ImageFinder finder) throws MalformedImageException {
        int version = bytes.u16(4);
        int method = bytes.u16(6);
        if (!within(version, 3) || method > 1) {
            throw new MalformedImageException(
                    "compressed bundle version " + version + " with method " + method + " is unknown");
        }
        // Version 1 does not give its own size, so it reaches to the next one.
        long size = switch (version) {
            case 1 -> bytes.find(1, "CCOB\1\0");
            case 2 -> bytes.u32(8);
            default -> bytes.u64(8);
        };
        long plainSize = version == 3 ? bytes.u64(16) : bytes.u32(version == 1 ? 8 : 12);
        Bytes packed = bytes.slice(0, size, "the compressed bundle").from(compressedHeaderSize(version));
        finder.packedPayload(
                packed, method == 0 ? Decompressor.Method.ZLIB : Decompressor.Method.ZSTD, plainSize, place);
        return size;
    }

    private static int compressedHeaderSize(int version) {
        return version == 1 ? 20 : version == 2 ? 24 : 32;
    }

    private static boolean within(long value, int max) {
        return value >= 1 && value <= max;
    }
}
