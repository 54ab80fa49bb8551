package org.offscope.trace.summary;

import org.offscope.trace.Events;
import org.offscope.trace.Trace;

/** Keeps the {@link Summary} of a growing trace. It is for one thread at a time, which need not be the loading one. */
public final class Summarizer {
    private final Trace trace;
    private RunningTotals settled;
    private long amendments;

    public Summarizer(Trace trace) {
        this.trace = trace;
        settled = new RunningTotals(trace);
    }

    /** The totals now. Its cost grows with the events since the last call, not with the trace. */
    public Summary refresh() {
        return totals().result();
    }

    /** What {@link #refresh} leaves out about times, at the same cost. */
    public Times times() {
        return totals().times();
    }

    private RunningTotals totals() {
        if (amendments != trace.amendments()) {
            amendments = trace.amendments();
            settled = new RunningTotals(trace);
        }
        int size = trace.events().size();
        settled.countUpTo(size - Events.UNSETTLED);
        RunningTotals all = settled.copy();
        all.countUpTo(size);
        return all;
    }
}
