package org.offscope.virtual.check;

import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;

/**
 * Something wrong that a kernel did.
 *
 * @param other the earlier access of a race; where a bad value was used; where a NaN was made; another thread at a barrier; or null
 * @param address 0 if it concerns no memory
 * @param named null unless the memory is a local or shared variable's
 * @param isUpdate for a race, whether both threads read the element and then write it; for a bad value, whether the element is also written
 */
public record Issue(
        Kind kind,
        Access access,
        @Nullable Access other,
        long address,
        int bytes,
        @Nullable Named named,
        boolean isUpdate) {
    /** Recordings hold these names. */
    public enum Kind {
        RACE,
        /** Both threads wrote one value. */
        SAME_VALUE,
        /** Both threads held a lock, which the runtime had given to both. */
        BROKEN_LOCK,
        UNINITIALIZED,
        STALE,
        NAN,
        OUTSIDE_VARIABLE,
        PARTIAL_BARRIER
    }

    /** Recordings hold these names. */
    public enum Action {
        READ,
        WRITE,
        ATOMIC_READ,
        ATOMIC_WRITE,
        BRANCH,
        ADDRESS,
        RESULT,
        COMPUTE,
        WAIT,
        PASS
    }

    public record Access(ThreadId thread, Place place, Action action) {}

    /** {@code type} is null where it is not described. */
    public record Named(String name, @Nullable DataType type, long address, long bytes) {}
}
