package org.offscope.trace;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A launch of a real GPU as the agent saved it. The manual's page on the recording format gives each part's numbers and bytes. */
public record Capture(MemorySegment image, List<Part> parts) {
    /** The most memory that one part has. */
    public static final int PIECE_BYTES = 1 << 20;

    /** Recordings store the ordinal. */
    public enum Kind {
        LAUNCH,
        IMAGE,
        KERNEL,
        SHAPE,
        ARGUMENTS,
        VARIABLE,
        BLOCK,
        OMITTED,
        BEFORE,
        WHOLE,
        AFTER,
        RESULT_WHOLE
    }

    public record Part(Kind kind, long first, long second, MemorySegment bytes) {
        /** For a part that has an address and a size. */
        public boolean holds(long address) {
            return Long.compareUnsigned(address - first, second) < 0;
        }
    }

    /** In the order in which they were written. */
    public List<Part> all(Kind kind) {
        return parts.stream().filter(part -> part.kind == kind).toList();
    }

    /** Whether the program could use the host's memory on the device. */
    public boolean hasUnifiedMemory() {
        return all(Kind.WHOLE).stream().anyMatch(part -> part.first != 0);
    }

    /** Whether it has the memory as the GPU left it. */
    public boolean hasResult() {
        return !all(Kind.RESULT_WHOLE).isEmpty();
    }
}
