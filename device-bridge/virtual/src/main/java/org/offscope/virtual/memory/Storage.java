package org.offscope.virtual.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands out zeroed native memory. None goes back to the system while a kernel runs, so a kernel that races with a release
 * reads stale bytes and cannot crash Offscope.
 */
final class Storage {
    private static final long LARGEST_POOLED = 256 << 10;
    private static final long SMALLEST_UNTOUCHED = 64 << 20;
    private static final long SLAB_BYTES = 1 << 20;
    private static final int ALIGNMENT = 16;

    @SuppressWarnings("MustBeClosedChecker") // See close.
    private final Arena slabs = Arena.ofShared();

    private final Map<Long, Deque<MemorySegment>> freeBySize = new HashMap<>();
    private final Map<Long, Arena> largeByAddress = new HashMap<>();
    private final List<Arena> retired = new ArrayList<>();
    private MemorySegment slab = MemorySegment.NULL;

    /** The heap's limit stands for what the machine can spare. */
    private long room = Runtime.getRuntime().maxMemory();

    private int kernels;

    /** At least that many bytes, in whole words; null if there is no room. */
    synchronized @Nullable MemorySegment take(long bytes) {
        if (bytes < 0 || bytes > room) {
            return null;
        }
        try {
            MemorySegment taken = bytes > LARGEST_POOLED ? takeLarge(bytes) : takePooled(bytes);
            room -= taken.byteSize();
            return taken;
        } catch (OutOfMemoryError _) {
            return null;
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // It is closed once it is retired.
    private MemorySegment takeLarge(long bytes) {
        Arena arena = Arena.ofShared();
        long size = Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        MemorySegment taken =
                size < SMALLEST_UNTOUCHED ? arena.allocate(size, ALIGNMENT) : UntouchedMemory.allocate(arena, size);
        largeByAddress.put(taken.address(), arena);
        return taken;
    }

    /** There are four sizes to each power of two. */
    private MemorySegment takePooled(long bytes) {
        long step = Math.max(ALIGNMENT, Long.highestOneBit(bytes) / 4);
        long size = Math.max(1, Math.ceilDiv(bytes, step)) * step;
        MemorySegment used =
                freeBySize.computeIfAbsent(size, _ -> new ArrayDeque<>()).poll();
        if (used != null) {
            return used.fill((byte) 0);
        }
        MemorySegment from = slab.byteSize() < size ? slabs.allocate(SLAB_BYTES, ALIGNMENT) : slab;
        slab = from.asSlice(size);
        return from.asSlice(0, size);
    }

    synchronized void giveBack(MemorySegment taken) {
        room += taken.byteSize();
        Arena own = largeByAddress.remove(taken.address());
        if (own == null) {
            freeBySize
                    .computeIfAbsent(taken.byteSize(), _ -> new ArrayDeque<>())
                    .push(taken);
        } else {
            retired.add(own);
            closeRetired();
        }
    }

    synchronized void kernelStarts() {
        if (!slabs.scope().isAlive() || retired.contains(slabs)) {
            throw new IllegalStateException("the device's memory is closed");
        }
        kernels++;
    }

    synchronized void kernelPauses() {
        kernels--;
        closeRetired();
    }

    synchronized void close() {
        retired.add(slabs);
        retired.addAll(largeByAddress.values());
        largeByAddress.clear();
        closeRetired();
    }

    private void closeRetired() {
        while (kernels == 0 && !retired.isEmpty()) {
            retired.removeLast().close();
        }
    }
}
