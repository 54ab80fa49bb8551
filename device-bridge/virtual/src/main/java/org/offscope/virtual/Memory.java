package org.offscope.virtual;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's one address space. Each region starts in the middle of a 4 GiB window of its own, so that an access
 * before or past a region still tells which one was meant. No host pointer has the bits of these addresses.
 */
public final class Memory {
    /** The most that one allocation can hold. */
    public static final int LARGEST_BYTES = Integer.MAX_VALUE - 15;

    /** Windows are numbered: shared memory, then each thread's local memory, then all else. */
    static final int SHARED = 0;

    static final int FIRST_LOCAL = 1;
    static final int FIRST_FREE = FIRST_LOCAL + Launch.MAX_THREADS;
    static final int WINDOWS = 1 << 20;

    private static final long FIRST_WINDOW = 0xd00000;
    /** How many released regions stay unused, so that a stale pointer into them is noticed. */
    private static final int QUARANTINE = 4096;

    private static final byte[] NOTHING = {};

    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final NavigableMap<Integer, Region> live = new TreeMap<>();
    private final Map<Integer, Region> released = new HashMap<>();
    private final Deque<Integer> releaseOrder = new ArrayDeque<>();
    private byte[][] windows = {};
    private int unused = FIRST_FREE;
    private long heapLimit = 8 << 20;
    private long heapUsed;

    /** Allocates zeros for the host. Returns 0 if there is no room. */
    public long allocate(long bytes) {
        return allocate(Region.Kind.BUFFER, bytes);
    }

    /** Releases what {@link #allocate(long)} returned, and tells whether the address was that. */
    public boolean release(long address) {
        return release(Region.Kind.BUFFER, address);
    }

    long heapLimit() {
        return heapLimit;
    }

    /** Sets the bytes that kernels may take with {@code malloc}. */
    public void setHeapLimit(long bytes) {
        heapLimit = bytes;
    }

    /** The region, live or released, in whose window an address lies. */
    public @Nullable Region regionNear(long address) {
        int window = windowOf(address);
        if (window >= 0 && window < FIRST_FREE && window < windows.length) {
            Region.Kind kind = window == SHARED ? Region.Kind.SHARED : Region.Kind.LOCAL;
            return new Region(kind, "", addressOf(window), windows[window].length, false);
        }
        return live.getOrDefault(window, released.get(window));
    }

    /** Whether all these bytes lie in one live region. */
    public boolean holds(long address, long bytes) {
        Region region = regionNear(address);
        return region != null && !region.released() && region.holds(address, bytes);
    }

    /** Copies out bytes for which {@link #holds} is true. */
    public byte[] read(long address, int bytes) {
        return Arrays.copyOfRange(contents(windowOf(address)), offsetOf(address), offsetOf(address) + bytes);
    }

    /** Copies in bytes for which {@link #holds} is true. */
    public void write(long address, byte[] bytes) {
        System.arraycopy(bytes, 0, contents(windowOf(address)), offsetOf(address), bytes.length);
    }

    long allocate(Region.Kind kind, long bytes) {
        boolean heap = kind == Region.Kind.HEAP;
        boolean reuse = releaseOrder.size() > QUARANTINE;
        if (bytes < 0
                || bytes > (heap ? Math.min(heapLimit - heapUsed, LARGEST_BYTES) : LARGEST_BYTES)
                || (!reuse && unused == WINDOWS)) {
            return 0;
        }
        byte[] zeros;
        try {
            zeros = new byte[(int) bytes];
        } catch (OutOfMemoryError _) {
            return 0;
        }
        return define(reuse ? releaseOrder.remove() : unused, kind, "", zeros);
    }

    boolean release(Region.Kind kind, long address) {
        int window = windowOf(address);
        Region region = live.get(window);
        if (region == null || region.kind() != kind || region.address() != address) {
            return false;
        }
        heapUsed -= kind == Region.Kind.HEAP ? region.bytes() : 0;
        live.remove(window);
        released.put(window, new Region(kind, region.name(), address, region.bytes(), true));
        releaseOrder.add(window);
        windows[window] = NOTHING;
        return true;
    }

    /** The first of the windows that were never used. */
    int firstUnused() {
        return unused;
    }

    long define(int window, Region.Kind kind, String name, byte[] contents) {
        setContents(window, contents);
        released.remove(window);
        live.put(window, new Region(kind, name, addressOf(window), contents.length, false));
        heapUsed += kind == Region.Kind.HEAP ? contents.length : 0;
        unused = Math.max(unused, window + 1);
        return addressOf(window);
    }

    /** In the order of their addresses, without shared and local memory. */
    Collection<Region> liveRegions() {
        return live.values();
    }

    byte[] contents(int window) {
        return window < windows.length ? windows[window] : NOTHING;
    }

    void setContents(int window, byte[] contents) {
        if (window >= windows.length) {
            int before = windows.length;
            windows = Arrays.copyOf(windows, 2 * window + 2);
            Arrays.fill(windows, before, windows.length, NOTHING);
        }
        windows[window] = contents;
    }

    static long addressOf(int window) {
        return (FIRST_WINDOW + window) << 32 | 1L << 31;
    }

    static int windowOf(long address) {
        return (int) ((address >>> 32) - FIRST_WINDOW);
    }

    private static int offsetOf(long address) {
        return (int) address ^ Integer.MIN_VALUE;
    }

    /** Makes sure that a kernel may access these bytes; {@code size} is a power of two. */
    byte[] check(long address, int size) {
        int window = windowOf(address);
        int offset = offsetOf(address);
        if (window >= 0 && window < windows.length) {
            byte[] bytes = windows[window];
            if (offset >= 0 && offset <= bytes.length - size && (offset & (size - 1)) == 0) {
                return bytes;
            }
        }
        throw Trap.access(this, address, size);
    }

    /** Signed. Inlined with a constant size, the switch folds away. */
    long load(long address, int size) {
        byte[] bytes = check(address, size);
        int offset = offsetOf(address);
        return switch (size) {
            case 1 -> bytes[offset];
            case 2 -> (short) SHORTS.get(bytes, offset);
            case 4 -> (int) INTS.get(bytes, offset);
            default -> (long) LONGS.get(bytes, offset);
        };
    }

    /**
     * Compilers make an atomic update of one or two bytes from a load and a swap of the aligned word around them, which
     * may hang over the end of a region. This tells how much of a word is there, and fails if none of it is.
     */
    private int bytesOfWord(long address, int size) {
        check(address, address % size == 0 && holds(address, 1) ? 1 : size);
        return Math.min(size, contents(windowOf(address)).length - offsetOf(address));
    }

    /** A word of four or eight bytes that may hang over the end of its region, where it reads as zeros. */
    long loadWord(long address, int size) {
        try {
            return load(address, size);
        } catch (Trap _) {
            return (long) LONGS.get(Arrays.copyOf(read(address, bytesOfWord(address, size)), Long.BYTES), 0);
        }
    }

    /** Stores what fits of such a word. */
    void storeWord(long address, int size, long value) {
        for (int i = bytesOfWord(address, size) - 1; i >= 0; i--) {
            store(address + i, 1, value >> (i * Byte.SIZE));
        }
    }

    void store(long address, int size, long value) {
        byte[] bytes = check(address, size);
        int offset = offsetOf(address);
        switch (size) {
            case 1 -> bytes[offset] = (byte) value;
            case 2 -> SHORTS.set(bytes, offset, (short) value);
            case 4 -> INTS.set(bytes, offset, (int) value);
            default -> LONGS.set(bytes, offset, value);
        }
    }
}
