package org.offscope.trace.timing;

import static org.offscope.trace.Events.ABSENT;

import java.util.OptionalLong;
import org.offscope.trace.Column;
import org.offscope.trace.Fact;
import org.offscope.trace.Trace;

/**
 * Adds up launches or copies. A profiler's totals may stand beside the same operations one by one, as its statistics do beside its trace or a log, so whichever tells more is taken.
 */
public final class Timing {
    private static final double NANOS_PER_SECOND = 1e9;

    private static final class Part {
        long count;
        long timed;
        long nanos;
        long least = Long.MAX_VALUE;
        long most = ABSENT;
        double squares;
        boolean hasSpread = true;
        long bytes = ABSENT;

        void add(Part other) {
            count += other.count;
            timed += other.timed;
            nanos += other.nanos;
            least = Math.min(least, other.least);
            most = Math.max(most, other.most);
            squares += other.squares;
            hasSpread &= other.hasSpread;
            addBytes(other.bytes);
        }

        void addBytes(long more) {
            bytes = more < 0 ? bytes : Math.max(0, bytes) + more;
        }

        void addTime(long operations, long sum, long shortest, long longest, double deviation) {
            timed += operations;
            nanos += sum;
            least = shortest == ABSENT ? least : Math.min(least, shortest);
            most = Math.max(most, longest);
            squares += operations * deviation * deviation + (double) sum * sum / operations;
        }
    }

    private final Part listed = new Part();
    private final Part totals = new Part();

    public void add(Trace trace, int event) {
        long nanos = trace.events().get(Column.DURATION_NANOS, event);
        Part part = listed;
        if (trace.factOf(event) instanceof Fact.Total total) {
            part = totals;
            part.count += Math.max(0, total.count());
            if (nanos != ABSENT && total.count() > 0) {
                part.addTime(
                        total.count(), nanos, total.least(), total.most(), (double) Math.max(0, total.deviation()));
                part.hasSpread &= total.deviation() != ABSENT;
            }
        } else {
            part.count++;
            if (nanos != ABSENT) {
                part.addTime(1, nanos, nanos, nanos, 0);
            }
        }
        part.addBytes(trace.events().get(Column.BYTES, event));
    }

    /** Adds what another has of the same kernel, or of copies in the same direction. */
    public Timing add(Timing other) {
        listed.add(other.listed);
        totals.add(other.totals);
        return this;
    }

    private Part timed() {
        return totals.timed > listed.timed ? totals : listed;
    }

    public long count() {
        return Math.max(listed.count, totals.count);
    }

    /** How many have no time of their own. */
    public long untimed() {
        return count() - timed().timed;
    }

    public OptionalLong nanos() {
        return ifTimed(timed().nanos);
    }

    public OptionalLong mean() {
        return ifTimed(Math.round((double) timed().nanos / timed().timed));
    }

    public OptionalLong least() {
        return timed().least == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(timed().least);
    }

    public OptionalLong most() {
        return timed().most == ABSENT ? OptionalLong.empty() : OptionalLong.of(timed().most);
    }

    public OptionalLong bytes() {
        long bytes = listed.bytes != ABSENT ? listed.bytes : totals.bytes;
        return bytes == ABSENT ? OptionalLong.empty() : OptionalLong.of(bytes);
    }

    /** Empty unless all have a time. */
    public OptionalLong bytesPerSecond() {
        return bytes().isEmpty() || untimed() > 0 || timed().nanos == 0
                ? OptionalLong.empty()
                : OptionalLong.of(Math.round((double) bytes().getAsLong() * NANOS_PER_SECOND / (double) timed().nanos));
    }

    /** The standard deviation of one's time or, where totals lack it, half their range; 0 if neither is known. */
    public double spread() {
        Part part = timed();
        double mean = (double) part.nanos / part.timed;
        return part.timed < 2
                ? 0
                : part.hasSpread
                        ? Math.sqrt(Math.max(0, part.squares / part.timed - mean * mean))
                        : Math.max(0, most().orElse(0) - least().orElse(0)) / 2.0;
    }

    private OptionalLong ifTimed(long value) {
        return timed().timed == 0 ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
