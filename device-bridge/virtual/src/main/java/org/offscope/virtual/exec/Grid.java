package org.offscope.virtual.exec;

import java.util.function.Consumer;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.memory.AddressSpace;

/**
 * What to run.
 *
 * @param lanes in a wave: 32 or 64
 * @param sharedBytes of a block, with the dynamic part
 * @param start fills the kernel's frame of a wave that begins
 * @param stackLimit the bytes that a thread is promised where no linker can work out its stack
 *
 */
public record Grid(
        Code kernel,
        Extent blocks,
        Extent threads,
        int lanes,
        int sharedBytes,
        int dynamicSharedBytes,
        Consumer<Wave> start,
        AddressSpace memory,
        long stackLimit,
        Pace pace) {
    /** What lanes do that diverge. */
    public enum Pace {
        /** Those at one instruction go on together, and rejoin the others when they can. */
        STRANDS,
        /** Each keeps its own pace, as in Offscope 0.1. */
        EACH_LANE,
        /** A wave has one program counter, and its code {@linkplain Wave#mask masks lanes off} itself. */
        LOCKSTEP
    }

    public static int size(Extent extent, int axis) {
        return axis == 0 ? extent.x() : axis == 1 ? extent.y() : extent.z();
    }

    /** Of the thread or block with that number, which counts along x first. */
    public static long coordinate(long number, Extent extent, int axis) {
        long rest = number;
        for (int lower = 0; lower < axis; lower++) {
            rest /= size(extent, lower);
        }
        return rest % size(extent, axis);
    }
}
