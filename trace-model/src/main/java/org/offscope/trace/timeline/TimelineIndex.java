package org.offscope.trace.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.MappingReplay;
import org.offscope.trace.memory.Step;

/** Lays a growing trace out on an axis, at about eight bytes an operation. Readers use the {@link Timeline}s it gives. */
public final class TimelineIndex {
    private static final int BATCH = 1 << 16;
    private static final int KINDS = TrackKind.values().length;
    private static final Comparator<Lane> LANE_ORDER =
            Comparator.comparingInt(Lane::rank).thenComparingInt(Lane::device).thenComparingInt(Lane::thread);

    private final Trace trace;
    private final Events events;
    private final Axis axis;
    private final MappingReplay replay;
    private final List<@Nullable TrackBuilder> byLaneAndKind = new ArrayList<>();
    private final List<TrackBuilder> tracks = new ArrayList<>();
    private final Map<Lane, MemoryCurve.Builder> curves = new TreeMap<>(LANE_ORDER);
    private final Map<Integer, RankOrder> ranks = new HashMap<>();
    private long zeroNanos = Events.ABSENT;
    private long start;
    private long end;
    private int untimed;

    /** How far one rank has come in event order. */
    private static final class RankOrder {
        long next;

        @Nullable
        Slices openRegion;
    }

    private record Timed(long start, int event, TrackBuilder track) {}

    /** An index of no events yet; see {@link #update}. */
    public TimelineIndex(Trace trace, Axis axis) {
        this.trace = trace;
        this.events = trace.events();
        this.axis = axis;
        this.replay = MappingReplay.withoutCounts(trace, this::changeMemory);
    }

    /** Takes in all events published since the last call. If cancelled, it keeps what it has done. */
    public Timeline update(Progress progress) {
        return update(Integer.MAX_VALUE, progress);
    }

    /** Takes in at most {@code limit} more events, so that a long trace can be shown while it is laid out. */
    public synchronized Timeline update(int limit, Progress progress) {
        int stop = (int) Math.min(events.size(), (long) replay.position() + limit);
        while (replay.position() < stop) {
            progress.report(replay.position(), stop);
            int batchEnd = (int) Math.min(stop, (long) replay.position() + BATCH);
            if (axis == Axis.TIME) {
                addInTime(replay.position(), batchEnd);
            } else {
                addInOrder(replay.position(), batchEnd);
            }
            replay.advanceTo(batchEnd);
        }
        return snapshot();
    }

    private void addInOrder(int from, int to) {
        for (int event = from; event < to; event++) {
            TrackBuilder track = trackOf(event);
            if (track == null) {
                continue;
            }
            // The replay keeps pace, so that a change of memory finds its rank at the right position.
            replay.advanceTo(event);
            RankOrder rank = orderOf(track.lane.rank());
            Slices row = track.onlyRow();
            if (track.kind == TrackKind.REGIONS) {
                if (rank.openRegion != null) {
                    rank.openRegion.ends.add(rank.next);
                }
                rank.openRegion = row;
            }
            row.add(rank.next++, event, events);
            end = Math.max(end, rank.next);
        }
    }

    private void addInTime(int from, int to) {
        List<Timed> batch = new ArrayList<>();
        for (int event = from; event < to; event++) {
            long nanos = events.get(Column.START_NANOS, event);
            if (nanos == Events.ABSENT) {
                untimed += TrackKind.of(events.kind(event)) == null ? 0 : 1;
                continue;
            }
            TrackBuilder track = trackOf(event);
            if (track != null) {
                zeroNanos = zeroNanos == Events.ABSENT ? nanos : zeroNanos;
                batch.add(new Timed(nanos - zeroNanos, event, track));
            }
        }
        // Some sources tell of an operation when it ends.
        batch.sort(Comparator.comparingLong(Timed::start));
        for (Timed timed : batch) {
            timed.track().rowAt(timed.start()).add(timed.start(), timed.event(), events);
            start = Math.min(start, timed.start());
            end = Math.max(end, timed.start() + Math.max(0, events.get(Column.DURATION_NANOS, timed.event())));
        }
    }

    private void changeMemory(Step step) {
        Mapping mapping = step.mapping();
        boolean begins = step.kind().beginsMapping();
        if (mapping == null || mapping.buffer().bytes() <= 0 || !(begins || step.kind() == Step.Kind.RELEASED)) {
            return;
        }
        int rank = mapping.buffer().rank();
        long position;
        if (axis == Axis.ORDER) {
            position = Math.max(0, orderOf(rank).next - 1);
        } else {
            long nanos = events.get(Column.START_NANOS, step.event());
            if (nanos == Events.ABSENT || zeroNanos == Events.ABSENT) {
                return;
            }
            position = nanos - zeroNanos;
        }
        long bytes = mapping.buffer().bytes();
        curves.computeIfAbsent(
                        new Lane(rank, mapping.device(), Lane.UNKNOWN),
                        lane -> new MemoryCurve.Builder(lane.rank(), lane.device()))
                .change(position, begins ? bytes : -bytes);
    }

    private RankOrder orderOf(int rank) {
        return ranks.computeIfAbsent(rank, _ -> new RankOrder());
    }

    private @Nullable TrackBuilder trackOf(int event) {
        TrackKind kind = TrackKind.of(events.kind(event));
        if (kind == null) {
            return null;
        }
        int slot = events.id(Column.LANE, event) * KINDS + kind.ordinal();
        while (byLaneAndKind.size() <= slot) {
            byLaneAndKind.add(null);
        }
        TrackBuilder track = byLaneAndKind.get(slot);
        if (track == null) {
            track = new TrackBuilder(events, trace.laneOf(event), kind);
            byLaneAndKind.set(slot, track);
            tracks.add(track);
        }
        return track;
    }

    private Timeline snapshot() {
        tracks.sort(Comparator.comparing((TrackBuilder track) -> track.lane, LANE_ORDER)
                .thenComparing(track -> track.kind));
        if (axis == Axis.TIME) {
            // The newest operations may have ended since they were added.
            tracks.forEach(track -> end = Math.max(end, track.endInTime()));
        }
        List<Track> laidOut = tracks.stream()
                .map(track -> track.snapshot(axis, axis == Axis.TIME ? end : orderOf(track.lane.rank()).next))
                .toList();
        List<MemoryCurve> memory =
                curves.values().stream().map(MemoryCurve.Builder::snapshot).toList();
        return new Timeline(trace, axis, zeroNanos, start, end, laidOut, memory, replay.position(), untimed);
    }
}
