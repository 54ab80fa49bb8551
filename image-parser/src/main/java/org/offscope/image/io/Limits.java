package org.offscope.image.io;

import org.offscope.image.MalformedImageException;

/** What one file may ask for. Each limit is far above real use, and docs/images.md lists them. */
public final class Limits {
    /** Containers inside containers; real files reach five. */
    public static final int NESTING = 16;

    /** One image, or one decompressed payload. */
    public static final int IMAGE_BYTES = 1 << 30;

    /** All decompressed payloads of one file. */
    public static final long DECOMPRESSED_BYTES = 4L << 30;

    /** Images in one file. */
    public static final int IMAGES = 100_000;

    /** Reading stops after this many damaged parts. */
    public static final int PROBLEMS = 100;

    /** One symbol or string. */
    public static final int NAME_BYTES = 1 << 20;

    /** One kernel's argument segment; GPUs take 32 KiB at most. */
    private static final int KERNARG_BYTES = 1 << 20;

    private Limits() {}

    /** An offset or size in an argument segment, once it is known to be within the limit. */
    public static int kernargBytes(long bytes) throws MalformedImageException {
        if (bytes < 0 || bytes > KERNARG_BYTES) {
            throw new MalformedImageException("a kernel's arguments reach byte " + bytes + ", past the limit of 1 MiB");
        }
        return (int) bytes;
    }
}
