package org.offscope.trace.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The numbers of the recording format. The agent's {@code format.h} has the same ones. */
public final class RecordingFormat {
    static final MemorySegment MAGIC = MemorySegment.ofArray("\u0089OFFSCP\n".getBytes(ISO_8859_1));
    static final int VERSION = 1;

    static final ValueLayout.OfInt U32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfLong U64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    // The file's header.
    static final int VERSION_AT = 8;
    static final int HEADER_SIZE_AT = 12;
    static final int END_AT = 16;
    static final int ALLOCATED_AT = 24;
    static final int STOP_ERRNO_AT = 44;
    static final int INTERRUPTION_AT = 48;
    static final int HEADER_SIZE = 64;

    // A record's first word: | complete:1 | payload words:23 | type:8 |
    static final int WORD = 4;
    static final int TYPE_MASK = 0xff;
    static final int LENGTH_SHIFT = 8;
    static final int LONG_LENGTH = 0x7fffff;
    static final int COMPLETE = 1 << 31;

    // Records about the run.
    static final int PADDING = 0;
    static final int COMMAND = 1;
    static final int PROCESS = 2;
    static final int THREAD = 3;
    static final int IMAGE = 4;
    static final int KERNEL = 5;
    static final int GLOBAL = 6;
    static final int SITE = 7;
    static final int LAYER = 8;
    static final int DEBUG_KIND_ASKED = 9;
    static final int EXIT = 10;
    static final int OUTPUT = 11;
    static final int NOTICE = 12;
    static final int GRID = 13;
    static final int VARIABLE = 14;
    static final int SAMPLE = 24;

    // Records that start with a thread and a time.
    static final int REGION_BEGIN = 32;
    static final int REGION_END = 33;
    static final int LAUNCH_BEGIN = 34;
    static final int LAUNCH_END = 35;
    static final int OPERATION_BEGIN = 36;
    static final int OPERATION_END = 37;
    static final int FALLBACK = 38;
    static final int DEBUG_KIND_WRITTEN = 39;
    static final int DEVICE = 64;

    static final int PROCESS_ATTACHED_LATE = 1;
    static final int PROCESS_VIRTUAL_DEVICE = 2;

    static final int SITE_GCC = 1;
    static final int SITE_HIDDEN_ARGUMENT = 2;

    static final int LAYER_SILENT = 0;
    static final int LAYER_GCC_PLUGIN = 3;

    static final int LAUNCH_OUTPUT_IN_STEP = 1;
    static final int LAUNCH_PRESUMED = 2;

    static final int ALLOCATE = 1;
    static final int TO_DEVICE = 2;
    static final int FROM_DEVICE = 3;
    static final int RELEASE = 4;
    static final int ON_DEVICE = 5;
    static final int LOAD_IMAGE = 6;

    private RecordingFormat() {}

    /** Whether the bytes start like a recording, of any version. */
    public static boolean recognises(MemorySegment data) {
        long size = MAGIC.byteSize();
        return data.byteSize() >= size && data.asSlice(0, size).mismatch(MAGIC) == -1;
    }
}
