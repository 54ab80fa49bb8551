package org.offscope.virtual.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.Region;

/** Copies of the host's memory that a kernel has touched. They are fetched on demand, and its changes go back in bulk. */
final class HostPages {
    private static final long PAGE_BYTES = 4096;
    private static final long RUN_BYTES = 64 << 10;
    private static final int MOST_RUNS = 2048;

    private record Run(Allocation copy, MemorySegment fetched) {}

    private final HostMemory host;
    private final Storage storage;
    private final NavigableMap<Long, Run> runs = new TreeMap<>();

    /** What the present launch has found, as it was at first, for as long as that is little enough to be saved. */
    private @Nullable NavigableMap<Long, byte[]> found;

    HostPages(HostMemory host, Storage storage) {
        this.host = host;
        this.storage = storage;
    }

    /** The copy that holds an address; null if kernels cannot use that address. */
    synchronized @Nullable Allocation fetch(long address) {
        Map.Entry<Long, Run> below = runs.floorEntry(address);
        if (below != null && below.getValue().copy().holds(address, 1)) {
            return below.getValue().copy();
        }
        Region shared = host.sharedAround(address);
        if (shared == null) {
            return null;
        }
        long start = Math.max(address & -PAGE_BYTES, shared.address());
        long end = Math.min((address & -RUN_BYTES) + RUN_BYTES, shared.address() + shared.bytes());
        end = Math.min(end, Objects.requireNonNullElse(runs.higherKey(address), end));
        MemorySegment bytes = storage.take(end - start);
        if (bytes == null) {
            throw new OutOfMemoryError("no room for a copy of the host's memory");
        }
        long size = read(start, bytes.asSlice(0, end - start));
        if (size <= address - start) {
            storage.giveBack(bytes);
            return null;
        }
        Allocation copy = new Allocation(new Region(Region.Kind.BUFFER, "", start, size, false), bytes, _ -> {});
        byte[] fetched = copy.contents().toArray(JAVA_BYTE);
        runs.put(start, new Run(copy, MemorySegment.ofArray(fetched)));
        remember(start, fetched);
        return copy;
    }

    private long read(long start, MemorySegment into) {
        try {
            return host.read(start, into);
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }

    private void remember(long start, byte[] fetched) {
        if (found != null && found.size() < MOST_RUNS / 2 && found.size() + 1 == runs.size()) {
            found.put(start, fetched);
        } else {
            found = null;
        }
    }

    synchronized boolean isFull() {
        return runs.size() > MOST_RUNS;
    }

    /** Sends the changes to the host and forgets the copies. No kernel may be running. */
    synchronized void flush() {
        while (!runs.isEmpty()) {
            Run run = runs.pollFirstEntry().getValue();
            if (run.copy().hasChanged()) {
                merge(run);
            }
            run.copy().release();
            storage.giveBack(run.copy().storage);
        }
    }

    private void merge(Run run) {
        try {
            host.merge(run.copy().address, run.fetched(), run.copy().contents());
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }

    /** Keeps what is read from now on, for {@link #takeFound}. */
    synchronized void keepFound() {
        found = new TreeMap<>();
    }

    /** Null if it was too much, or was read again while the host may have changed it. */
    synchronized @Nullable Map<Long, byte[]> takeFound() {
        Map<Long, byte[]> taken = found;
        found = null;
        return taken;
    }
}
