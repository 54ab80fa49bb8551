package org.offscope.live.virtual;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.LaneSource;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.OpenLaunch;

/**
 * What a recording knows of the process behind a kernel on the virtual device. Each question costs O(events).
 *
 * @param event the launch; for a kernel that the runtime runs by itself, its thread's latest event or {@link Events#NONE}
 */
record LaunchContext(Trace trace, int event) {
    /** For the launch that a thread of a live program is in. */
    static LaunchContext ofThread(Trace trace, long thread) {
        int event = trace.events().size() - 1;
        while (event >= 0 && !isThread(trace.sourceOf(event), thread)) {
            event--;
        }
        // What the device reports of a launch comes after it.
        int parent = event < 0 ? Events.NONE : trace.events().id(Column.PARENT, event);
        return new LaunchContext(
                trace, parent != Events.NONE && trace.events().kind(parent) == EventKind.LAUNCH ? parent : event);
    }

    private static boolean isThread(@Nullable LaneSource source, long thread) {
        return source != null && source.thread() == thread;
    }

    /** The launch, with the line of its directive, which GCC's symbols lack. */
    OpenLaunch launch(String symbol) {
        return event != Events.NONE && trace.events().kind(event) == EventKind.LAUNCH
                ? OpenLaunch.of(trace, event)
                : new OpenLaunch(
                        event,
                        new TracedKernel(KernelName.parse(symbol), null),
                        0,
                        OpenLaunch.Convention.DIRECT,
                        List.of());
    }

    /** The process's latest event with an address in its range of memory, or {@link Events#NONE}. */
    int latestHolding(Column side, long address) {
        Events events = trace.events();
        for (int earlier = event; earlier >= 0; earlier--) {
            long start = events.get(side, earlier);
            boolean names = side == Column.HOST_ADDRESS
                    ? trace.nameOf(earlier) != null
                    : events.kind(earlier) == EventKind.ALLOCATE;
            if (names
                    && start != Events.ABSENT
                    && Long.compareUnsigned(address - start, events.get(Column.BYTES, earlier)) < 0
                    && trace.addressSpaceOf(earlier) == trace.addressSpaceOf(event)) {
                return earlier;
            }
        }
        return Events.NONE;
    }

    /** The launching thread and its process, if the recording has them. */
    @Nullable
    LaneSource source() {
        return event == Events.NONE ? null : trace.sourceOf(event);
    }
}
