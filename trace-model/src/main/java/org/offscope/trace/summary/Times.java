package org.offscope.trace.summary;

import java.util.Map;
import java.util.OptionalLong;

/**
 * Where a trace's time went, beyond the kernel totals of its {@link Summary}. Sums are over what has a known time.
 *
 * @param kernels by {@link Summary.Kernel#id()}
 */
public record Times(OptionalLong nanosToDevice, OptionalLong nanosFromDevice, Map<Integer, Kernel> kernels) {
    /**
     * One kernel's launches.
     *
     * @param hostWaitNanos for the launches that have no time of their own, that of their constructs, copies included
     */
    public record Kernel(OptionalLong minNanos, OptionalLong maxNanos, OptionalLong hostWaitNanos) {}
}
