package org.offscope.virtual.exec;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.memory.NativeMemory;

/** A debugger's way to the memory that a block sees. It asks for no alignment, and no observer hears of it. */
public final class Probe {
    private Probe() {}

    /** Whether all these bytes exist. */
    public static boolean reaches(Block block, long address, int size) {
        Wave owner = localOwner(block, address);
        if (owner == null) {
            return Accesses.find(block, address) != null && Accesses.find(block, address + size - 1) != null;
        }
        long offset = localOffset(address);
        return offset >= 0 && offset <= owner.local.bytes() - size;
    }

    /** Loads up to 8 bytes that it {@link #reaches}. The bits above them are undefined. */
    public static long load(Block block, long address, int size) {
        if ((address & (size - 1)) != 0) {
            int half = size / 2;
            return (load(block, address, half) & -1L >>> -(half * Byte.SIZE))
                    | load(block, address + half, half) << (half * Byte.SIZE);
        }
        Wave owner = localOwner(block, address);
        return owner != null
                ? owner.local.load((int) Accesses.ownerOf(address) % owner.lanes, (int) localOffset(address), size)
                : NativeMemory.load(address + Objects.requireNonNull(Accesses.find(block, address)).toNative, size);
    }

    public static void store(Block block, long address, int size, long value) {
        for (int i = 0; i < size; i++) {
            long at = address + i;
            Wave owner = localOwner(block, at);
            if (owner != null) {
                owner.local.store(
                        (int) Accesses.ownerOf(at) % owner.lanes, (int) localOffset(at), 1, value >>> (i * Byte.SIZE));
            } else {
                Allocation in = Objects.requireNonNull(Accesses.find(block, at));
                in.willChange(at);
                NativeMemory.store(at + in.toNative, 1, value >>> (i * Byte.SIZE));
            }
        }
    }

    private static @Nullable Wave localOwner(Block block, long address) {
        long thread = Accesses.ownerOf(address);
        return thread < 0 || thread >= block.grid.threads().count()
                ? null
                : block.waves[(int) thread / block.grid.lanes()];
    }

    private static long localOffset(long address) {
        return address - AddressSpace.LOCAL - Accesses.ownerOf(address) * AddressSpace.SPACING;
    }
}
