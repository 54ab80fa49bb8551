package org.offscope.virtual.inspect;

import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;

/** Bytes whose writes a run is to tell of, or stop at. Only the thread that runs the kernel calls it. */
public interface Watch {
    long address();

    int bytes();

    /** Whether to stop before an access is made. It is asked once for each thread's, until it says yes. */
    default boolean stopsBefore(ThreadId thread, Place place, boolean isWrite) {
        return false;
    }

    /** Hears a write as it is made. Returns whether to be asked {@link #stopsAfter} it. */
    default boolean written(Write write) {
        return false;
    }

    /** Asked when the instruction is complete, with the writing thread's innermost call. */
    default boolean stopsAfter(Write write, StackFrame writer) {
        return true;
    }
}
