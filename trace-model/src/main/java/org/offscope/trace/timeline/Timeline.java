package org.offscope.trace.timeline;

import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;

/**
 * A trace laid out, as far as it had been read at one moment. Any thread may use it.
 *
 * @param zeroNanos the clock reading at position 0 of a time axis
 * @param start the first position; below 0 if events were told out of order
 * @param tracks by rank, device, thread and kind
 * @param memory by rank and device
 * @param eventCount how many of the trace's events it covers
 * @param untimed how many operations a time axis leaves out
 */
public record Timeline(
        Trace trace,
        Axis axis,
        long zeroNanos,
        long start,
        long end,
        List<Track> tracks,
        List<MemoryCurve> memory,
        int eventCount,
        int untimed) {
    public Timeline {
        tracks = List.copyOf(tracks);
        memory = List.copyOf(memory);
    }

    /** One slice. */
    public record Slice(Track track, Row row, int index) {
        public int event() {
            return row.event(index);
        }

        public long start() {
            return row.start(index);
        }

        public long end() {
            return row.end(index);
        }
    }

    /** The slice of an event or, if it has none, of the last operation of its rank before it. */
    public @Nullable Slice locate(int event) {
        if (event >= eventCount) {
            return null;
        }
        return axis == Axis.ORDER ? lastUpTo(event) : locateInTime(event);
    }

    /** Tells the event of each operation that overlaps {@code [from, to)}. O(operations in it). */
    public void forEachIn(long from, long to, Progress progress, IntConsumer action) {
        for (Track track : tracks) {
            for (Row row : track.rows()) {
                int after = row.firstFrom(to);
                for (int i = row.firstReaching(from); i < after; i++) {
                    progress.reportSometimes(i, 0);
                    action.accept(row.event(i));
                }
            }
        }
    }

    private @Nullable Slice lastUpTo(int event) {
        int rank = trace.laneOf(event).rank();
        Slice best = null;
        for (Track track : tracks) {
            if (track.lane().rank() == rank) {
                Row row = track.rows().getFirst();
                int index = row.slices.tags.firstAtLeast((event + 1L) << Slices.LOOK_BITS, 0, row.size()) - 1;
                if (index >= 0 && (best == null || row.event(index) > best.event())) {
                    best = new Slice(track, row, index);
                }
            }
        }
        return best;
    }

    /** An event that is not drawn, such as a map item, stands in for the one it happened in. */
    private @Nullable Slice locateInTime(int event) {
        for (int at = event; at != Events.NONE; at = trace.events().id(Column.PARENT, at)) {
            long nanos = trace.events().get(Column.START_NANOS, at);
            TrackKind kind = TrackKind.of(trace.events().kind(at));
            if (nanos != Events.ABSENT && kind != null) {
                return find(trace.laneOf(at), kind, nanos - zeroNanos, at);
            }
        }
        return null;
    }

    private @Nullable Slice find(Lane lane, TrackKind kind, long position, int event) {
        for (Track track : tracks) {
            if (track.kind() == kind && track.lane().equals(lane)) {
                for (Row row : track.rows()) {
                    for (int i = row.firstFrom(position); i < row.size() && row.start(i) == position; i++) {
                        if (row.event(i) == event) {
                            return new Slice(track, row, i);
                        }
                    }
                }
            }
        }
        return null;
    }
}
