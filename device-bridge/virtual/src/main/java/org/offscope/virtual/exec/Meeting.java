package org.offscope.virtual.exec;

/** The second half of an instruction that needs other threads. */
@FunctionalInterface
public interface Meeting {
    Meeting NOTHING = (_, _, _) -> {};

    /** {@code outcome} is, in a wave, the lanes that met; at a barrier, the threads in the upper half and their votes in the lower. */
    void complete(long[][] registers, long lanes, long outcome);
}
