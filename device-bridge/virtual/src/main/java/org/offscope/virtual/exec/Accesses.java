package org.offscope.virtual.exec;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Observer.Access;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.memory.NativeMemory;

/**
 * A wave's loads, stores and atomics, each checked against its region. An address is a lane's entry of an array plus an
 * offset, and a size is 1, 2, 4 or 8 bytes.
 */
public final class Accesses {
    /** Linux maps nothing this low, so such an address is a null pointer plus an offset. */
    private static final long LOWEST_HOST_ADDRESS = 1 << 16;

    private static final long END_OF_HOST_ADDRESSES = 1L << 48;

    private static final long[] LOCAL_STEPS = LongStream.range(0, Long.SIZE)
            .map(lane -> lane * AddressSpace.SPACING)
            .toArray();

    private Accesses() {}

    /** Where a lane's local memory starts. */
    public static long localAddress(Wave wave, int lane) {
        return AddressSpace.LOCAL + wave.thread(lane) * AddressSpace.SPACING;
    }

    /** The number of the thread whose local memory an address lies in or near: -1 for shared memory, and less for any other. */
    public static long ownerOf(long address) {
        long owner = (address - AddressSpace.LOCAL + AddressSpace.SPACING / 2)
                >> Long.numberOfTrailingZeros(AddressSpace.SPACING);
        return owner < AddressSpace.MAX_THREADS ? owner : Long.MIN_VALUE;
    }

    /**
     * Loads values, extends them by their sign and keeps the bits of {@code kept}.
     *
     * @param mayHangOver whether a word may reach past the end of its region. Compilers make an atomic update of one or two
     *     bytes from a load and a swap of the word around them.
     */
    public static void load(
            Wave wave, long[] addresses, long offset, int size, long kept, boolean mayHangOver, long[] into) {
        long first = addresses[wave.firstLane()] + offset;
        Allocation in = find(wave.block, first);
        observe(wave, Access.LOAD, in, addresses, offset, size);
        if (in != null && fitsAlone(wave, in, first, size)) {
            into[wave.firstLane()] = NativeMemory.load(first + in.toNative, size) & kept;
        } else if (in != null && allFit(wave, in, addresses, offset, size)) {
            gather(wave, addresses, offset + in.toNative, size, kept, into);
        } else if (in == null && isOneLocalPlace(wave, addresses, first, size)) {
            wave.local.loadEach(wave, localOffset(wave, first), size, kept, into);
        } else {
            loadApart(wave, addresses, offset, size, kept, mayHangOver, into);
        }
    }

    /** Serial code has one lane, for which the loops are not worth setting up. */
    private static boolean fitsAlone(Wave wave, Allocation in, long address, int size) {
        return (wave.mask & (wave.mask - 1)) == 0 && bytesThere(in, address, size, false) != 0;
    }

    /** The usual case is that all lanes use one region, or one variable of their own. */
    private static boolean allFit(Wave wave, Allocation in, long[] addresses, long offset, int size) {
        long toOffset = offset - in.address;
        long highest = in.limit() - size;
        long misaligned = size - 1L;
        return Lanes.joinBits(
                        wave,
                        i -> (addresses[i] + toOffset)
                                | (highest - (addresses[i] + toOffset))
                                | -((addresses[i] + offset) & misaligned))
                >= 0;
    }

    private static boolean isOneLocalPlace(Wave wave, long[] addresses, long first, int size) {
        int lane = wave.firstLane();
        long ofLaneZero = addresses[lane] - LOCAL_STEPS[lane];
        return fitsLocal(wave, first - localAddress(wave, lane), size)
                && Lanes.joinBits(wave, i -> (addresses[i] - LOCAL_STEPS[i]) ^ ofLaneZero) == 0;
    }

    private static int localOffset(Wave wave, long first) {
        return (int) (first - localAddress(wave, wave.firstLane()));
    }

    private static void gather(Wave wave, long[] addresses, long toNative, int size, long kept, long[] into) {
        if (size == Long.BYTES) {
            Lanes.forEach(wave, i -> into[i] = NativeMemory.load(addresses[i] + toNative, Long.BYTES));
        } else {
            Lanes.forEach(wave, i -> into[i] = NativeMemory.load(addresses[i] + toNative, size) & kept);
        }
    }

    private static void loadApart(
            Wave wave, long[] addresses, long offset, int size, long kept, boolean mayHangOver, long[] into) {
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            into[lane] = loadOne(wave, lane, addresses[lane] + offset, size, mayHangOver, "read") & kept;
        }
    }

    /** Where lanes store to one address, the last one's value stays. */
    public static void store(Wave wave, long[] addresses, long offset, int size, long[] values) {
        long first = addresses[wave.firstLane()] + offset;
        Allocation in = find(wave.block, first);
        observe(wave, Access.STORE, in, addresses, offset, size);
        if (wave.block.observer != null && wave.block.observer.hearsEachWrite()) {
            storeApart(wave, addresses, offset, size, values);
        } else if (in != null && fitsAlone(wave, in, first, size)) {
            in.willChange(first);
            NativeMemory.store(first + in.toNative, size, values[wave.firstLane()]);
        } else if (in != null && allFit(wave, in, addresses, offset, size)) {
            long toNative = offset + in.toNative;
            Lanes.forEach(wave, i -> {
                in.willChange(addresses[i] + offset);
                NativeMemory.store(addresses[i] + toNative, size, values[i]);
            });
        } else if (in == null && isOneLocalPlace(wave, addresses, first, size)) {
            wave.local.storeEach(wave, localOffset(wave, first), size, values);
        } else {
            storeApart(wave, addresses, offset, size, values);
        }
    }

    private static void storeApart(Wave wave, long[] addresses, long offset, int size, long[] values) {
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            storeOne(wave, lane, addresses[lane] + offset, size, false, values[lane]);
        }
    }

    /** What an atomic does for one lane. */
    @FunctionalInterface
    public interface Update {
        /** The new value. */
        long of(int lane, long address, long old);
    }

    /** Updates values lane after lane, and gives the old ones, extended by their sign. */
    public static void update(
            Wave wave, long[] addresses, long offset, int size, boolean mayHangOver, Update update, long[] olds) {
        order(wave, addresses, offset);
        observe(wave, Access.ATOMIC, find(wave.block, addresses[wave.firstLane()] + offset), addresses, offset, size);
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            long address = addresses[lane] + offset;
            long old = loadOne(wave, lane, address, size, mayHangOver, "write");
            storeOne(wave, lane, address, size, mayHangOver, update.of(lane, address, old));
            olds[lane] = old;
        }
    }

    /** Precedes an access through which threads may talk, and waits for earlier blocks if those could hear it. */
    public static void order(Wave wave, long[] addresses, long offset) {
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            long address = addresses[Long.numberOfTrailingZeros(rest)] + offset;
            if (ownerOf(address) < -1) {
                wave.block.awaitEarlierBlocks();
                wave.block.grid.memory().polled(address);
                return;
            }
        }
    }

    /** Fails unless each lane's vector of that many bytes, a power of two, is aligned as a whole. */
    public static void checkVector(Wave wave, long[] addresses, int bytes, boolean write) {
        for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            Allocation in = find(wave.block, addresses[lane]);
            if ((addresses[lane] & (bytes - 1)) != 0 || (in != null && !in.holds(addresses[lane], bytes))) {
                throw trap(wave, lane, addresses[lane], bytes, write ? "write" : "read");
            }
        }
    }

    /** One lane's load on behalf of the driver, as of an argument of {@code printf}. */
    public static long loadOne(Wave wave, int lane, long address, int size) {
        return loadOne(wave, lane, address, size, false, "read");
    }

    private static long loadOne(Wave wave, int lane, long address, int size, boolean mayHangOver, String verb) {
        Allocation in = find(wave.block, address);
        if (in == null) {
            Wave owner = localOwner(wave, lane, address, size, verb);
            int ownerLane = (int) ownerOf(address) % wave.lanes;
            return owner.local.load(ownerLane, (int) (address - localAddress(owner, ownerLane)), size);
        }
        int there = bytesThere(in, address, size, mayHangOver);
        if (there == 0) {
            throw trap(wave, lane, address, size, verb);
        }
        long value = NativeMemory.load(address + in.toNative, size);
        return there == size ? value : value & ((1L << (there * Byte.SIZE)) - 1);
    }

    private static void storeOne(Wave wave, int lane, long address, int size, boolean mayHangOver, long value) {
        Allocation in = find(wave.block, address);
        if (in == null) {
            Wave owner = localOwner(wave, lane, address, size, "write");
            int ownerLane = (int) ownerOf(address) % wave.lanes;
            observeStore(wave, lane, address, size, value);
            owner.local.store(ownerLane, (int) (address - localAddress(owner, ownerLane)), size, value);
        } else if (bytesThere(in, address, size, mayHangOver) == 0) {
            throw trap(wave, lane, address, size, "write");
        } else {
            observeStore(wave, lane, address, size, value);
            in.willChange(address);
            NativeMemory.store(
                    address + in.toNative, size, value); // What hangs over lands in padding, and reads as zeros.
        }
    }

    /** How much of an access lies in a region that has its first byte; 0 if it is not allowed. */
    private static int bytesThere(Allocation in, long address, int size, boolean mayHangOver) {
        if ((address & (size - 1)) != 0) {
            return 0;
        } else if (in.holds(address, size)) {
            return size;
        }
        return mayHangOver ? (int) (in.address + in.region().bytes() - address) : 0;
    }

    /** On a GPU a pointer to local memory leads each thread to its own. Here it leads to the owner's, which is noted. */
    private static Wave localOwner(Wave wave, int lane, long address, int size, String verb) {
        long thread = ownerOf(address);
        Wave owner = thread < 0 || thread >= wave.block.grid.threads().count()
                ? null
                : wave.block.waves[(int) thread / wave.lanes];
        if (owner == null || !fitsLocal(owner, address - localAddress(owner, (int) thread % wave.lanes), size)) {
            throw trap(wave, lane, address, size, verb);
        }
        if (thread != wave.thread(lane) && wave.block.isNewHazard(Fault.Kind.WILD_POINTER)) {
            wave.block.addHazard(
                    wave,
                    new Trap(
                            Fault.Kind.WILD_POINTER,
                            "a %s of %d bytes in the local memory of thread %d".formatted(verb, size, thread),
                            null,
                            lane));
        }
        return owner;
    }

    private static boolean fitsLocal(Wave wave, long offset, int size) {
        return offset >= 0 && offset <= wave.local.bytes() - size && (offset & (size - 1)) == 0;
    }

    /** The shared or global memory that has a byte. */
    public static @Nullable Allocation find(Block block, long address) {
        if (ownerOf(address) >= -1) {
            return block.shared.holds(address, 1) ? block.shared : null;
        }
        return block.grid.memory().find(address);
    }

    private static void observe(
            Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int size) {
        if (wave.block.observer != null) {
            wave.block.observer.accessed(wave, access, in, addresses, offset, size);
        }
    }

    private static void observeStore(Wave wave, int lane, long address, int size, long value) {
        if (wave.block.observer != null && wave.block.observer.hearsEachWrite()) {
            wave.block.observer.storing(wave, lane, address, size, value);
        }
    }

    private static Trap trap(Wave wave, int lane, long address, int bytes, String verb) {
        long owner = ownerOf(address);
        Region near = owner == -1
                ? wave.block.shared.region()
                : wave.block.grid.memory().regionNear(address);
        if (owner >= 0) {
            long size = owner < wave.block.grid.threads().count()
                    ? wave.block.waves[(int) owner / wave.lanes].local.bytes()
                    : 0;
            near = new Region(Region.Kind.LOCAL, "", AddressSpace.LOCAL + owner * AddressSpace.SPACING, size, false);
        }
        boolean exists = near == null && find(wave.block, address) != null;
        return new Trap(
                exists
                        ? ((address & (bytes - 1)) != 0 ? Fault.Kind.MISALIGNED : Fault.Kind.OUT_OF_BOUNDS)
                        : kindOf(near, address, bytes),
                verb,
                new Fault.Access(address, bytes, near),
                lane);
    }

    private static Fault.Kind kindOf(@Nullable Region near, long address, int bytes) {
        if (near != null && near.released()) {
            return Fault.Kind.RELEASED;
        } else if (near != null) {
            return near.holds(address, bytes) ? Fault.Kind.MISALIGNED : Fault.Kind.OUT_OF_BOUNDS;
        } else if (address > -LOWEST_HOST_ADDRESS && address < LOWEST_HOST_ADDRESS) {
            return Fault.Kind.NULL_POINTER;
        }
        return address > 0 && address < END_OF_HOST_ADDRESSES ? Fault.Kind.HOST_POINTER : Fault.Kind.WILD_POINTER;
    }
}
