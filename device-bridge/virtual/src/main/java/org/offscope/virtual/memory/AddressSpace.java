package org.offscope.virtual.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.Region;

/**
 * A device's regions. One can lie at any address. Those that it places itself are 4 GiB apart and never reuse an address,
 * so a stray pointer still tells which region it came from. No host pointer has the bits of those addresses.
 */
public final class AddressSpace implements AutoCloseable {
    public static final long SPACING = 1L << 32;

    /** Where each block sees its shared memory. */
    public static final long SHARED = 0xd00000 * SPACING + SPACING / 2;

    /** Where a block's first thread has its local memory. That of each further one lies {@link #SPACING} higher. */
    public static final long LOCAL = SHARED + SPACING;

    /** Added to a free address, it gives one above all that will be given out. */
    public static final long RAISED = 1L << 60;

    public static final int MAX_THREADS = 1024;

    private static final long FIRST_FREE = LOCAL + MAX_THREADS * SPACING;

    /** How far a stray pointer may lie from a region that was placed among other addresses. */
    private static final long NEAR_BYTES = 64 << 10;

    private static final int RELEASES_KEPT = 1 << 14;
    private static final int RECENT_SLOTS = 1 << 16;
    private static final Cleaner CLEANER = Cleaner.create();

    private final Storage storage = new Storage();
    private final Cleaner.Cleanable closing = CLEANER.register(this, storage::close);
    private final NavigableMap<Long, Allocation> live = new ConcurrentSkipListMap<>();
    private final NavigableMap<Long, Region> released = new TreeMap<>();
    private final Deque<Long> releaseOrder = new ArrayDeque<>();

    /** A cache that workers share without a lock, since an entry is checked before it is used. */
    private final @Nullable Allocation[] recent = new Allocation[RECENT_SLOTS];

    private final Queue<Allocation> journal = new ConcurrentLinkedQueue<>();
    private boolean isJournaled;
    private @Nullable HostPages host;
    private volatile boolean hostIsPolled;
    private long nextAddress = FIRST_FREE;
    private long heapLimit = 8 << 20;
    private long heapUsed;

    /** Zeros at the next free address; null if there is no room. */
    public synchronized @Nullable Allocation allocate(Region.Kind kind, String name, long bytes) {
        return kind == Region.Kind.HEAP && bytes > heapLimit - heapUsed ? null : place(kind, name, nextAddress, bytes);
    }

    /** Zeros at a given address; null if there is no room or a region lies there. */
    public synchronized @Nullable Allocation place(Region.Kind kind, String name, long address, long bytes) {
        Map.Entry<Long, Allocation> below = live.floorEntry(address + Math.max(bytes, 1) - 1);
        boolean taken =
                below != null && (below.getKey() >= address || below.getValue().holds(address, 1));
        MemorySegment zeros = taken || address <= 0 || address > Long.MAX_VALUE / 2 ? null : storage.take(bytes);
        if (zeros == null) {
            return null;
        }
        Allocation placed = new Allocation(new Region(kind, name, address, bytes, false), zeros, this::note);
        note(placed);
        live.put(address, placed);
        released.remove(address);
        heapUsed += kind == Region.Kind.HEAP ? bytes : 0;
        skipTo(address + (bytes / (SPACING / 2) + 1) * SPACING);
        return placed;
    }

    /** Tells whether a live region of that kind began at the address. */
    public synchronized boolean release(Region.Kind kind, long address) {
        Allocation found = live.get(address);
        if (found == null || found.region().kind() != kind) {
            return false;
        }
        heapUsed -= kind == Region.Kind.HEAP ? found.region().bytes() : 0;
        live.remove(address);
        discard(found);
        note(found);
        markReleased(found.region());
        return true;
    }

    /** Keeps a region that is gone, to tell what a dangling pointer came from. */
    public synchronized void markReleased(Region region) {
        released.put(region.address(), region);
        releaseOrder.add(region.address());
        if (releaseOrder.size() > RELEASES_KEPT) {
            released.remove(releaseOrder.remove());
        }
    }

    private void note(Allocation changed) {
        if (isJournaled) {
            journal.add(changed);
        }
    }

    /** The regions that were placed, written or released since the last call, with the written pages. The first call begins the journal. */
    public synchronized Map<Allocation, BitSet> takeChanges() {
        if (!isJournaled) {
            isJournaled = true;
            journal.addAll(live.values());
        }
        Map<Allocation, BitSet> changes = new LinkedHashMap<>();
        while (!journal.isEmpty()) {
            changes.computeIfAbsent(journal.remove(), Allocation::takeWrittenPages);
        }
        return changes;
    }

    /** One block's shared memory, which no other sees. {@link #discard} ends it. */
    public Allocation newSharedMemory(int bytes) {
        MemorySegment zeros = storage.take(bytes);
        if (zeros == null) {
            throw new OutOfMemoryError("no room for a block's shared memory");
        }
        return new Allocation(new Region(Region.Kind.SHARED, "", SHARED, bytes, false), zeros, _ -> {});
    }

    public void discard(Allocation allocation) {
        allocation.release();
        storage.giveBack(allocation.storage);
    }

    /** What a kernel reaches at an address, apart from its shared and local memory. Any worker may ask. */
    public @Nullable Allocation find(long address) {
        int slot = (int) ((address >>> 32) * 31 + (address >>> 16)) & (RECENT_SLOTS - 1);
        Allocation cached = recent[slot];
        return cached != null && cached.holds(address, 1) ? cached : search(address, slot);
    }

    private @Nullable Allocation search(long address, int slot) {
        Allocation found = holding(address, 1);
        found = found != null || host == null ? found : host.fetch(address);
        recent[slot] = found;
        return found;
    }

    /** The live region of the device's own that has all these bytes. */
    public @Nullable Allocation holding(long address, long bytes) {
        Map.Entry<Long, Allocation> below = live.floorEntry(address);
        return below != null && bytes >= 0 && below.getValue().holds(address, bytes) ? below.getValue() : null;
    }

    /** The region, live or released, that an address was most likely derived from. */
    public synchronized @Nullable Region regionNear(long address) {
        Stream<Region> alive = Stream.of(live.floorEntry(address), live.ceilingEntry(address))
                .filter(Objects::nonNull)
                .map(entry -> entry.getValue().region());
        Stream<Region> gone = Stream.of(released.floorEntry(address), released.ceilingEntry(address))
                .filter(Objects::nonNull)
                .map(Map.Entry::getValue);
        long reach = address >= SHARED ? SPACING / 2 : NEAR_BYTES;
        return Stream.concat(alive, gone)
                .filter(region -> address > 0 && distance(region, address) <= reach)
                .min(Comparator.comparingLong(region -> distance(region, address)))
                .orElse(null);
    }

    private static long distance(Region region, long address) {
        return Math.max(0, Math.max(region.address() - address, address - region.address() - region.bytes() + 1));
    }

    /** In the order of their addresses. */
    public Collection<Allocation> allocations() {
        return live.values();
    }

    public synchronized long nextAddress() {
        return nextAddress;
    }

    /** Leaves the addresses before this one unused. */
    public synchronized void skipTo(long address) {
        nextAddress = Math.max(nextAddress, address);
    }

    public synchronized void setNextAddress(long address) {
        nextAddress = address;
    }

    public synchronized long heapUsed() {
        return heapUsed;
    }

    public synchronized long heapLimit() {
        return heapLimit;
    }

    public synchronized void setHeapLimit(long bytes) {
        heapLimit = bytes;
    }

    public void share(HostMemory memory) {
        host = new HostPages(memory, storage);
    }

    /** A kernel has used an atomic or volatile access, and so may be talking with the host. */
    public void polled(long address) {
        if (address < SHARED && !hostIsPolled) {
            hostIsPolled = true;
        }
    }

    /** Workers are about to use raw addresses, until {@link #kernelPauses}. */
    public void kernelStarts() {
        storage.kernelStarts();
    }

    /** The host gets a kernel's writes when it stands still, and in between only if it may be waiting for them. */
    public void kernelPauses(boolean standsStill) {
        storage.kernelPauses();
        if (host != null && (standsStill || hostIsPolled || host.isFull())) {
            hostIsPolled = false;
            host.flush();
        }
    }

    public void keepHostReads() {
        if (host != null) {
            host.keepFound();
        }
    }

    /** The host's memory that was read since {@link #keepHostReads}, by address; null if that cannot be saved. */
    public @Nullable Map<Long, byte[]> takeHostReads() {
        return host == null ? Map.of() : host.takeFound();
    }

    @Override
    public void close() {
        closing.clean();
    }
}
