package org.offscope.virtual.exec;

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

    /** Each active lane is about to access {@code bytes} at its entry of {@code addresses} plus {@code offset}. */
    default void accessed(Wave wave, Access access, long[] addresses, long offset, int bytes) {}

    /** One lane of a store or an atomic is about to write, and its access is known to be valid. */
    default void storing(Wave wave, int lane, long address, int bytes, long value) {}

    /** The active lanes order their accesses, for their block alone or for the whole device. */
    default void fenced(Wave wave, boolean wholeDevice) {}

    /** These lanes of a wave have met at an instruction that orders their accesses. */
    default void synchronised(Wave wave, long lanes) {}

    /** These waves of a block have all reached a barrier. */
    default void passedBarrier(Block block, int barrier, long waves) {}

    default void exited(Wave wave, long lanes) {}

    /** One that tells this, and then the other. */
    default Observer andThen(Observer other) {
        return new BothObservers(this, other);
    }
}
