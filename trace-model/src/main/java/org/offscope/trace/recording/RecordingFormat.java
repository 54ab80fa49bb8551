package org.offscope.trace.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Recognises a recording, and reads its fixed-size numbers. */
public final class RecordingFormat {
    static final MemorySegment MAGIC = MemorySegment.ofArray(RecordingProtocol.FORMAT_MAGIC.getBytes(ISO_8859_1));

    static final ValueLayout.OfInt U32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfLong U64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private RecordingFormat() {}

    /** Whether the bytes start like a recording, of any version. */
    public static boolean recognises(MemorySegment data) {
        long size = MAGIC.byteSize();
        return data.byteSize() >= size && data.asSlice(0, size).mismatch(MAGIC) == -1;
    }
}
