package org.offscope.virtual.check;

import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Wave;

/** An observer that hears only of the user's memory, and of one allocation at a time. */
interface Checker extends Observer {
    /** As {@link #accessed}, for those {@code lanes} whose access fits that memory. */
    default void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {}
}
