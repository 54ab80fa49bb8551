package org.offscope.virtual;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.source.SourceLine;

/** Hears what a running kernel does, on the thread that runs it. */
public interface KernelListener {
    /** The result of one device {@code printf}. */
    void printed(byte[] text);

    /** The thread given to {@link KernelRun#traceCalls} entered a function; the kernel itself has depth 0. */
    default void called(int depth, String symbol, @Nullable SourceLine callSite) {}

    /** A wave has sent a packet through the hostcall buffer. {@code payload} is that of the first of its lanes. */
    default void calledHost(long block, int wave, int service, long lanes, long[] payload) {}

    /** The device runtime tried to reset its function trace's depth in the middle of a call, which was prevented. */
    default void repairedTraceDepth() {}
}
