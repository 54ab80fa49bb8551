package org.offscope.virtual.exec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.memory.Allocation;

/**
 * Hears what a kernel does to memory, and what orders that. A wave tells who and where: its active lanes, their frame, and
 * the instruction before its program counter. With an observer, blocks run on one thread.
 */
public interface Observer {
    enum Access {
        LOAD,
        STORE,
        ATOMIC
    }

    /** Whether it is to hear {@link #storing}, which makes stores slow. Then it hears every access as {@link #accessed}. */
    default boolean hearsEachWrite() {
        return false;
    }

    /** A block begins, before any of its waves. */
    default void started(Block block) {}

    /** The active lanes have a new frame, whose parameters are not yet in place. */
    default void entered(Wave wave) {}

    /**
     * Each active lane is about to access {@code bytes} at its entry of {@code addresses} plus {@code offset}, which may be invalid.
     *
     * @param in what the first lane reaches; null for local memory
     */
    default void accessed(
            Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {}

    /** The same for one place in each lane's own local memory, which lies {@code element} bytes into the instruction's vector. */
    default void accessedFrame(Wave wave, Access access, int offset, int element, int bytes) {}

    /** One lane of a store or an atomic is about to write, and its access is known to be valid. */
    default void storing(Wave wave, int lane, long address, int bytes, long value) {}

    /** The active lanes order their accesses, for their block alone or for the whole device. */
    default void fenced(Wave wave, boolean wholeDevice) {}

    /** These lanes of a wave have met at an instruction that orders their accesses. */
    default void synchronised(Wave wave, long lanes) {}

    /** The active lanes are about to wait at a barrier. */
    default void arriving(Wave wave, int barrier) {}

    /** These waves of a block have all reached a barrier. */
    default void passedBarrier(Block block, int barrier, long waves) {}

    default void exited(Wave wave, long lanes) {}

    /** One that stands for several; null for none. */
    static @Nullable Observer of(List<? extends Observer> all) {
        return all.isEmpty() ? null : all.size() == 1 ? all.getFirst() : new Observers(all);
    }
}
