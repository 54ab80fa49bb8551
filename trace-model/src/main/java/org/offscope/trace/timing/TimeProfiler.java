package org.offscope.trace.timing;

import java.util.stream.IntStream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;

/** Keeps the {@link TimeProfile} of a growing trace. It is for one thread at a time. */
public final class TimeProfiler {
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
        for (; counted < size - Events.UNSETTLED; counted++) {
            progress.reportSometimes(counted, size);
            settled.add(counted);
        }
        TimeTally all = settled.copy();
        IntStream.range(counted, size).forEach(all::add);
        return all.result();
    }
}
