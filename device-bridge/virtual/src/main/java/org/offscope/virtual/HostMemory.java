package org.offscope.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory of the process that launches kernels, where they share it: unified, managed or pinned. */
public interface HostMemory {
    /** The largest stretch around an address that kernels may use, or null. Its pages need not all exist. */
    @Nullable
    Region sharedAround(long address);

    /** Reads up to the first page that does not exist, and returns how many bytes that were. */
    int read(long address, MemorySegment into) throws IOException;

    /** Stores the bytes of {@code after} that differ from {@code before}, as the host may have written the others. */
    void merge(long address, MemorySegment before, MemorySegment after) throws IOException;
}
