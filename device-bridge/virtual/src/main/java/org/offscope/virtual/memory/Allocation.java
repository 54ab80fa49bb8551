package org.offscope.virtual.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Region;

/** A region with its bytes. */
public final class Allocation {
    public final long address;

    /** Added to an address in it, this gives the one for {@link NativeMemory}. */
    public final long toNative;

    final MemorySegment storage;
    private final Region region;

    /** The size, until it is released; then nothing fits. */
    private long limit;

    private boolean changed;
    private byte @Nullable [] saved;

    Allocation(Region region, MemorySegment storage) {
        this.region = region;
        this.storage = storage;
        address = region.address();
        toNative = storage.address() - address;
        limit = region.bytes();
    }

    public Region region() {
        return isReleased() ? new Region(region.kind(), region.name(), address, region.bytes(), true) : region;
    }

    /** Whether all these bytes lie in it. */
    public boolean holds(long start, long bytes) {
        long offset = start - address;
        return offset >= 0 && offset <= limit - bytes;
    }

    /** Whoever writes to it says so with {@link #willChange}. */
    public MemorySegment contents() {
        return storage.asSlice(0, region.bytes());
    }

    public void willChange() { // Writing only once keeps the workers from taking the cache line from each other.
        if (!changed) {
            changed = true;
        }
    }

    /** Makes it as it was when new. */
    public void clear() {
        storage.fill((byte) 0);
        setSaved(null);
    }

    /** The size while it is live, and negative afterwards. */
    public long limit() {
        return limit;
    }

    public boolean hasChanged() {
        return changed;
    }

    /** What was last given to {@link #setSaved}, unless the contents have changed since. */
    public byte @Nullable [] saved() {
        return changed ? null : saved;
    }

    /** Keeps the contents in the form that they were saved in, and counts them as unchanged from now on. */
    public void setSaved(byte @Nullable [] form) {
        saved = form;
        changed = false;
    }

    boolean isReleased() {
        return limit < 0;
    }

    void release() {
        limit = -1;
        saved = null;
    }
}
