package org.offscope.trace.recording;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.MapType;
import org.offscope.trace.TracedKernel;

/**
 * The latest launch of a thread that is still inside its target region.
 *
 * @param event the launch's index in the trace
 * @param items every item of the region's map clauses; none for a launch that GCC deferred
 */
public record OpenLaunch(int event, TracedKernel kernel, int device, Convention convention, List<Item> items) {
    /** How the items marked {@link MapType#KERNEL_PARAMETER} reach the kernel. */
    public enum Convention {
        /** One argument each. */
        DIRECT,
        /** One argument each, after a pointer to the launch environment that the runtime adds. */
        HIDDEN_FIRST,
        /** GCC: the only argument points to a table with one word each. */
        TABLE,
        /** One argument each, and then a pointer to the launch environment. */
        HIDDEN_LAST
    }

    /**
     * One item of a map clause.
     *
     * @param address the section's start on the host, or the value itself of a literal
     * @param baseOffset how far the section starts after the pointer that the kernel receives
     */
    public record Item(@Nullable String name, MapType type, long address, long bytes, long baseOffset) {}

    public OpenLaunch {
        items = List.copyOf(items);
    }
}
