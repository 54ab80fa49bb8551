package org.offscope.virtual;

import java.lang.foreign.MemorySegment;
import org.offscope.virtual.memory.AddressSpace;

/**
 * What to run.
 *
 * @param arguments laid out as {@link Kernel#parameters()} says
 */
public record Launch(Kernel kernel, Extent grid, Extent block, int dynamicSharedBytes, MemorySegment arguments) {
    static final int MAX_THREADS = AddressSpace.MAX_THREADS;
    static final int MAX_DYNAMIC_SHARED_BYTES = 163 << 10;

    /** A size in three dimensions. */
    public record Extent(int x, int y, int z) {
        /** The three multiplied. */
        public long count() {
            return (long) x * y * z;
        }

        private boolean isWithin(int mostAlongX, int mostAlongOthers) {
            return Math.min(x, Math.min(y, z)) > 0 && x <= mostAlongX && Math.max(y, z) <= mostAlongOthers;
        }
    }

    /** Whether a device of compute capability 8.0 would accept it. */
    public boolean isValid() {
        return grid.isWithin(Integer.MAX_VALUE, 65_535)
                && block.isWithin(MAX_THREADS, MAX_THREADS)
                && block.count() <= MAX_THREADS
                && dynamicSharedBytes >= 0
                && dynamicSharedBytes <= MAX_DYNAMIC_SHARED_BYTES
                && arguments.byteSize() >= kernel.argumentBytes();
    }
}
