package org.offscope.trace.recording;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/**
 * A recorded launch with its map items.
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

    /** Reads a launch from the events of a recording. */
    public static OpenLaunch of(Trace trace, int launch) {
        Events events = trace.events();
        int region = events.id(Column.PARENT, launch);
        boolean deferred =
                region == Events.NONE || events.id(Column.KERNEL, region) != events.id(Column.KERNEL, launch);
        List<Item> items = new ArrayList<>();
        for (int item = region + 1; !deferred && events.kind(item) == EventKind.MAP_ITEM; item++) {
            long offset = events.get(Column.BASE_OFFSET, item);
            items.add(new Item(
                    trace.nameOf(item),
                    new MapType(events.get(Column.DETAIL, item)),
                    events.get(Column.HOST_ADDRESS, item),
                    events.get(Column.BYTES, item),
                    offset == Events.ABSENT ? 0 : offset));
        }
        Convention convention = deferred ? Convention.TABLE : Convention.values()[events.id(Column.CONVENTION, region)];
        return new OpenLaunch(
                launch,
                Objects.requireNonNull(trace.kernelOf(launch)),
                trace.laneOf(launch).device(),
                convention,
                items);
    }
}
