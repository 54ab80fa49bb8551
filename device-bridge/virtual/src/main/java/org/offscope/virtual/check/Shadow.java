package org.offscope.virtual.check;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Region;
import org.offscope.virtual.memory.Allocation;

/** What the checkers know of one allocation. Its larger parts come in pages, which are made as they are needed. */
final class Shadow {
    static final int PAGE_SHIFT = 16;
    static final int PAGE_BYTES = 1 << PAGE_SHIFT;

    final Allocation memory;

    /** Where its first page begins. */
    final long base;

    final int pages;

    /** Whether it is the runtime's own; null until a kernel first uses it. */
    @Nullable
    Boolean isExempt;

    /** Null if all its bytes are. */
    @Nullable
    Bits defined;

    /** Null unless it is a copy of the host's memory. */
    @Nullable
    HostCopy copy;

    /** By page, two stamps of {@link RaceChecker} for each granule. The first access chooses the granule's size. */
    final long[] @Nullable [] stamps;

    int granuleShift;

    Shadow(Allocation memory, boolean isDefined) {
        this.memory = memory;
        Region region = memory.region();
        base = region.address() & -Long.BYTES;
        pages = pageOf(region.address() + Math.max(0, region.bytes() - 1)) + 1;
        stamps = new long[pages][];
        defined = isDefined ? null : new Bits(region);
        memory.shadow = this;
    }

    int pageOf(long address) {
        return (int) ((address - base) >>> PAGE_SHIFT);
    }

    long startOf(int page) {
        return base + ((long) page << PAGE_SHIFT);
    }

    long end() {
        return memory.address + memory.region().bytes();
    }

    void define(long address, long bytes) {
        if (bytes == memory.limit()) {
            defined = null;
        } else if (defined != null) {
            defined.fill(address, bytes, true);
        }
    }

    void undefine(long address, int bytes) {
        if (defined == null) {
            defined = new Bits(memory.region());
            defined.fill(memory.address, memory.limit(), true);
        }
        defined.clear(address, bytes);
    }
}
