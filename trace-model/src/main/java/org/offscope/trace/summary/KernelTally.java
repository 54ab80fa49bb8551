package org.offscope.trace.summary;

import static org.offscope.trace.Events.ABSENT;

import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.timing.Timing;

/** Adds up the launches of one kernel. */
final class KernelTally {
    final int id;
    private final int firstLaunch;
    private final LongSummaryStatistics blocks = new LongSummaryStatistics();
    private final LongSummaryStatistics threads = new LongSummaryStatistics();
    private final Timing timing = new Timing();
    private final LongSummaryStatistics hostWaits = new LongSummaryStatistics();

    KernelTally(int id, int firstLaunch) {
        this.id = id;
        this.firstLaunch = firstLaunch;
    }

    KernelTally copy() {
        KernelTally copy = new KernelTally(id, firstLaunch);

        copy.blocks.combine(blocks);
        copy.threads.combine(threads);
        copy.timing.add(timing);
        copy.hostWaits.combine(hostWaits);
        return copy;
    }

    long launches() {
        return timing.count();
    }

    void add(Trace trace, int launch) {
        Events events = trace.events();
        timing.add(trace, launch);
        add(blocks, events.get(Column.BLOCKS, launch));
        add(threads, events.get(Column.THREADS, launch));
        if (events.get(Column.ENDED, launch) != ABSENT && events.get(Column.DURATION_NANOS, launch) == ABSENT) {
            int region = events.id(Column.PARENT, launch);
            add(hostWaits, region == Events.NONE ? ABSENT : events.get(Column.DURATION_NANOS, region));
        }
    }

    private static void add(LongSummaryStatistics statistics, long value) {
        if (value != ABSENT) {
            statistics.accept(value);
        }
    }

    Summary.Kernel result(Trace trace) {
        long mode = trace.events().get(Column.DETAIL, firstLaunch);
        return new Summary.Kernel(
                id,
                id == Events.NONE
                        ? new TracedKernel(null, null)
                        : trace.kernels().get(id),
                launches(),
                firstLaunch,
                mode == ABSENT ? Optional.empty() : Optional.of(ExecMode.fromFlags((int) mode)),
                range(blocks),
                range(threads),
                timing.nanos());
    }

    Times.Kernel times() {
        return new Times.Kernel(timing.least(), timing.most(), ifAny(hostWaits, hostWaits.getSum()));
    }

    private static OptionalLong ifAny(LongSummaryStatistics values, long result) {
        return values.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(result);
    }

    private static Optional<Summary.Range> range(LongSummaryStatistics values) {
        return values.getCount() == 0
                ? Optional.empty()
                : Optional.of(new Summary.Range(values.getMin(), values.getMax()));
    }
}
