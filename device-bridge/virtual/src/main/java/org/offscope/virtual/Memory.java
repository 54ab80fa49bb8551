package org.offscope.virtual;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.check.Sanitizer;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** The device's one address space. Its bytes lie off the heap until it is closed or unreachable. */
public final class Memory implements AutoCloseable {
    /** The most that {@link #read} can copy at once. */
    public static final int LARGEST_BYTES = Integer.MAX_VALUE - 15;

    final AddressSpace space = new AddressSpace();
    private volatile long stackLimit = 1024;
    private boolean holdsCapture;

    /** Its own addresses then lie above all that a GPU, or another virtual device standing in for one, has given out. */
    void holdCapture() {
        holdsCapture = true;
        space.skipTo(AddressSpace.RAISED / 2);
    }

    /** Internal: whether a buffer at an address is the device's, and not a piece of the host's memory. */
    public boolean isOnDevice(long address) {
        return holdsCapture || isDeviceAddress(address);
    }

    /** Internal: notes a buffer that is gone, so that a dangling pointer can be told. */
    public void markReleased(long address, long bytes) {
        space.markReleased(new Region(Region.Kind.BUFFER, "", address, bytes, true));
    }

    /** Allocates zeros for the host. Returns 0 if there is no room. */
    public long allocate(long bytes) {
        Allocation made = space.allocate(Region.Kind.BUFFER, "", bytes);
        return made == null ? 0 : made.address;
    }

    /** Allocates zeros at a given address, and tells whether there was room there. */
    public boolean allocateAt(long address, long bytes) {
        return space.place(Region.Kind.BUFFER, "", address, bytes) != null;
    }

    /** Releases what was allocated, and tells whether the address was that. */
    public boolean release(long address) {
        return space.release(Region.Kind.BUFFER, address);
    }

    /** Sets the bytes that kernels may take with {@code malloc}. */
    public void setHeapLimit(long bytes) {
        space.setHeapLimit(bytes);
    }

    /** Sets the stack that each thread is promised. A kernel that recurses past it runs on, with a {@linkplain KernelRun#hazards hazard}. */
    public void setStackLimit(long bytes) {
        stackLimit = bytes;
    }

    long stackLimit() {
        return stackLimit;
    }

    /** Internal: what keeps track of its bytes for launches that are checked. */
    public Sanitizer newSanitizer() {
        return new Sanitizer(space);
    }

    /** Lets kernels use some of the host's memory. */
    public void share(HostMemory host) {
        space.share(host);
    }

    /** The region, live or released, that an address was most likely derived from. */
    public @Nullable Region regionNear(long address) {
        return space.regionNear(address);
    }

    /** Whether an address is one that this device gives out, and so not the host's. */
    public static boolean isDeviceAddress(long address) {
        return address >= AddressSpace.SHARED;
    }

    /** Internal: whether a word has the upper bits of the first million addresses that it gives out, as hardly any real number has. */
    public static boolean looksLikeAddress(long word) {
        return (word & ~AddressSpace.RAISED) >>> 52 == AddressSpace.SHARED >>> 52;
    }

    /** Whether all these bytes lie in one live region. */
    public boolean holds(long address, long bytes) {
        return space.holding(address, bytes) != null;
    }

    /** Copies out bytes for which {@link #holds} is true. */
    public byte[] read(long address, int bytes) {
        return view(address, bytes, false).toArray(ValueLayout.JAVA_BYTE);
    }

    /** Copies in bytes for which {@link #holds} is true. */
    public void write(long address, byte[] bytes) {
        view(address, bytes.length, true).copyFrom(MemorySegment.ofArray(bytes));
    }

    /** Bytes for which {@link #holds} is true, themselves, to use before anything is released or saved. */
    public MemorySegment view(long address, long bytes, boolean toWrite) {
        Allocation in = space.holding(address, bytes);
        if (in == null) {
            throw new IndexOutOfBoundsException("the device has no %d bytes at 0x%x".formatted(bytes, address));
        } else if (toWrite) {
            in.willChange(address, bytes);
        }
        return in.contents().asSlice(address - in.address, bytes);
    }

    @Override
    public void close() {
        space.close();
    }
}
