package org.offscope.live;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.offscope.live.child.MemoryRegion;

/** Host memory that a held launch's kernel uses directly. The runtime knows no size for most of it. */
final class UnifiedMemory {
    /** Clang reaches a {@code declare target} variable through a pointer that has this after the variable's name. */
    private static final String REFERENCE = "_decl_tgt_ref_ptr";

    private static final long BYTES_IF_UNKNOWN = 4096;
    private static final long MALLOC_ALIGNMENT = 16;
    private static final long MALLOC_FLAGS = 7;

    private final LaunchMemory memory;
    private final int device;

    UnifiedMemory(LaunchMemory memory, int device) {
        this.memory = memory;
        this.device = device;
    }

    /** With 0 bytes, the size is inferred. */
    Mapping at(@Nullable String name, long address, long bytes) throws DebuggerException {
        return new Mapping(name, device, address, address, bytes > 0 ? bytes : inferBytes(address), false);
    }

    /** The variable that a global points to, if it is such a reference; otherwise the mapping itself. */
    Mapping behindReference(Mapping mapping) throws DebuggerException {
        String name = mapping.label();
        if (!mapping.global() || !name.endsWith(REFERENCE)) {
            return mapping;
        }
        return at(name.substring(0, name.length() - REFERENCE.length()), wordAt(mapping.hostAddress()), 0);
    }

    /** An inferred size is good enough to draw, but must not refuse a user who knows better. */
    Mapping widened(Mapping mapping, boolean hasSize) throws DebuggerException {
        boolean inferred = mapping.isShared() && !hasSize;
        return inferred ? at(mapping.name(), mapping.hostAddress(), readableFrom(mapping.hostAddress())) : mapping;
    }

    /** The word before a block of glibc's malloc holds its size, which includes that word. */
    private long inferBytes(long address) throws DebuggerException {
        long readable = readableFrom(address);
        boolean mayBeBlock = address % MALLOC_ALIGNMENT == 0 && readableFrom(address - Long.BYTES) > readable;
        long block = mayBeBlock ? wordAt(address - Long.BYTES) & ~MALLOC_FLAGS : 0;
        boolean plausible =
                block > MALLOC_ALIGNMENT && block % MALLOC_ALIGNMENT == 0 && block - MALLOC_ALIGNMENT <= readable;
        return Math.min(readable, plausible ? block - Long.BYTES : BYTES_IF_UNKNOWN);
    }

    private long wordAt(long address) throws DebuggerException {
        long[] word = new long[1];
        memory.copy(Mapping.Side.HOST, false, device, address, MemorySegment.ofArray(word));
        return word[0];
    }

    /** The bytes up to the next gap in the program's address space. */
    private long readableFrom(long address) throws DebuggerException {
        long end = address;
        try {
            for (MemoryRegion region : MemoryRegion.of(memory.pid().orElseThrow())) {
                end = region.readable() && region.start() <= end && end < region.end() ? region.end() : end;
            }
        } catch (IOException gone) {
            throw new DebuggerException("the program is no longer held.", gone);
        }
        return end - address;
    }
}
