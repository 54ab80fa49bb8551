package org.offscope.trace.timing;

import org.offscope.trace.Aspect;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;

/** Keeps the {@link TimeProfile} of a growing trace. It is for one thread at a time. */
public final class TimeProfiler {
    private static final int REPORT_EVERY = 1 << 16;

    private final Trace trace;
    private TimeTally settled;
    private int counted;
    private long amendments;

    public TimeProfiler(Trace trace) {
        this.trace = trace;
        settled = new TimeTally(trace);
    }

    /** Its cost grows with the events since the last call. */
    public TimeProfile update(Progress progress) {
        int size = trace.events().size();
        if (!trace.tells(Aspect.TIMES) && !trace.tells(Aspect.PROFILE)) {
            return TimeProfile.NONE;
        }
        if (amendments != trace.amendments()) {
            amendments = trace.amendments();
            settled = new TimeTally(trace);
            counted = 0;
        }
        for (int end = size - Events.UNSETTLED; counted < end; ) {
            progress.report(counted, size);
            int next = Math.min(end, counted + REPORT_EVERY);
            settled.add(counted, next);
            counted = next;
        }
        TimeTally all = settled.copy();
        all.add(counted, size);
        return all.result();
    }
}
