package org.offscope.virtual.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Region;

/** A region with its bytes, which knows the pages that were written. */
public final class Allocation {
    public static final int PAGE_BYTES = 1 << 12;

    private static final byte EARLIER = 1;
    private static final byte LATELY = 2;

    public final long address;
    /** Added to an address in it, this gives the one for {@link NativeMemory}. */
    public final long toNative;

    /** What checkers know of its bytes, until it is released. */
    public @Nullable Object shadow;

    final MemorySegment storage;
    private final Region region;
    private final Consumer<Allocation> journal;
    /** When each was written; 0 for never. */
    private final byte[] pages;
    /** The size, until it is released; then nothing fits. */
    private long limit;

    private boolean changed;

    /** The journal hears of the first write since {@link #takeWrittenPages}. */
    Allocation(Region region, MemorySegment storage, Consumer<Allocation> journal) {
        this.region = region;
        this.storage = storage;
        this.journal = journal;
        address = region.address();
        toNative = storage.address() - address;
        limit = region.bytes();
        pages = new byte[pageOf(address + limit) + 1];
    }

    public Region region() {
        return isReleased() ? new Region(region.kind(), region.name(), address, region.bytes(), true) : region;
    }

    /** Whether all these bytes lie in it. */
    public boolean holds(long start, long bytes) {
        long offset = start - address;
        return offset >= 0 && offset <= limit - bytes;
    }

    /** The size while it is live, and negative afterwards. */
    public long limit() {
        return limit;
    }

    /** Whoever writes to it says so with {@link #willChange}. */
    public MemorySegment contents() {
        return storage.asSlice(0, region.bytes());
    }

    private int pageOf(long at) {
        return (int) ((at >>> 12) - (address >>> 12));
    }

    /** For an aligned word. Writing only once keeps the workers from taking the cache line from each other. */
    public void willChange(long at) {
        if (pages[pageOf(at)] != LATELY) {
            mark(pageOf(at));
        }
    }

    public void willChange(long start, long bytes) {
        for (int page = pageOf(start); bytes > 0 && page <= pageOf(start + bytes - 1); page++) {
            mark(page);
        }
    }

    private void mark(int page) {
        pages[page] = LATELY;
        if (!changed) {
            changed = true;
            journal.accept(this);
        }
    }

    public boolean hasChanged() {
        return changed;
    }

    /** Makes it as it was when new. */
    public void clear() {
        storage.fill((byte) 0);
        Arrays.fill(pages, (byte) 0);
        changed = false;
    }

    /** The pages that were ever written. */
    public BitSet writtenPages() {
        BitSet written = new BitSet();
        for (int page = 0; page < pages.length; page++) {
            written.set(page, pages[page] != 0);
        }
        return written;
    }

    /** Those written since the last call. */
    BitSet takeWrittenPages() {
        BitSet written = new BitSet();
        for (int page = 0; changed && page < pages.length; page++) {
            if (pages[page] == LATELY) {
                pages[page] = EARLIER;
                written.set(page);
            }
        }
        changed = false;
        return written;
    }

    /** Where a page begins, within the region's bounds. */
    public long startOf(int page) {
        return Math.clamp(((address >>> 12) + page) << 12, address, address + region.bytes());
    }

    public boolean isReleased() {
        return limit < 0;
    }

    void release() {
        limit = -1;
        shadow = null;
    }
}
