package org.offscope.trace.calls;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;

/** The traced launches in order, and how often each function was entered in all of them, most often first. */
public record CallTraces(List<CallTrace> all, List<FunctionCount> counts) {
    /** Of a trace without calls. */
    public static final CallTraces NONE = new CallTraces(List.of(), List.of());

    /** The trace of a launch event. O(traces). */
    public @Nullable CallTrace ofLaunch(int launch) {
        for (CallTrace candidate : all) {
            if (launch != Events.NONE && candidate.launch() == launch) {
                return candidate;
            }
        }
        return null;
    }

    /** The trace that a call or an assertion of {@code rank} belongs to. O(traces). */
    public @Nullable CallTrace holding(int event, int rank) {
        for (CallTrace candidate : all) {
            if (candidate.rank() == rank && candidate.firstEvent() <= event && event <= candidate.lastEvent()) {
                return candidate;
            }
        }
        return null;
    }
}
