package org.offscope.trace.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.TraceBuilder;

class TimelineIndexTest {
    private static final long EPOCH = 1_790_000_000_000_000_000L;

    private static int add(TraceBuilder builder, EventKind kind, int rank, long start, long duration) {
        int event = builder.add(kind, builder.lane(new Lane(rank, 0, Lane.UNKNOWN)));
        builder.set(Column.START_NANOS, event, start == Events.ABSENT ? start : EPOCH + start);
        builder.set(Column.DURATION_NANOS, event, duration);
        builder.publish();
        return event;
    }

    private static Timeline layOut(TraceBuilder builder, Axis axis) {
        return new TimelineIndex(builder.trace(), axis).update(Progress.NONE);
    }

    @Property(tries = 60, seed = "1")
    void everyOperationIsFoundOnceHoweverItOverlapsOrArrives(@ForAll long seed) {
        Random random = new Random(seed);
        TraceBuilder builder = new TraceBuilder();
        TimelineIndex index = new TimelineIndex(builder.trace(), Axis.TIME);
        int count = 1 + random.nextInt(1500);
        for (int i = 0; i < count; i++) {
            long start = i * 100L + random.nextInt(3000) + (i > 1200 ? 1L << 33 : 0);
            add(builder, EventKind.LAUNCH, random.nextInt(2), start, random.nextInt(4000));
            if (random.nextInt(100) == 0) {
                index.update(Progress.NONE);
            }
        }
        Timeline timeline = index.update(Progress.NONE);

        List<Integer> events = new ArrayList<>();
        for (Row row :
                timeline.tracks().stream().flatMap(t -> t.rows().stream()).toList()) {
            for (int i = 0; i < row.size(); i++) {
                events.add(row.event(i));
                assertThat(row.end(i)).isBetween(row.start(i), i + 1 < row.size() ? row.start(i + 1) : timeline.end());
                assertThat(row.start(i) + timeline.zeroNanos())
                        .isEqualTo(builder.get(Column.START_NANOS, row.event(i)));
                assertThat(timeline.locate(row.event(i)).index()).isEqualTo(i);
            }
        }
        assertThat(events.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    @Property(tries = 100, seed = "2")
    void paintingCountsEachVisibleSliceAndLeavesGapsEmpty(@ForAll long seed) {
        Random random = new Random(seed);
        TraceBuilder builder = new TraceBuilder();
        long now = 0;
        for (int i = 0; i < 2000; i++) {
            long duration = random.nextInt(50) == 0 ? random.nextInt(9000) : random.nextInt(20);
            add(builder, EventKind.LAUNCH, 0, now, duration);
            now += duration + 1 + (random.nextInt(50) == 0 ? random.nextInt(9000) : 0);
        }
        Row row = layOut(builder, Axis.TIME).tracks().getFirst().rows().getFirst();
        long from = random.nextLong(now / 2);
        Viewport view = new Viewport((double) from, from + 256.0 * (1 + random.nextInt(900)), 256);
        BitSet expected = new BitSet();
        int visible = 0;
        for (int i = 0; i < row.size(); i++) {
            if (row.start(i) < view.to() && (row.end(i) > from || row.start(i) >= from)) {
                visible++;
                int left = view.column(row.start(i));
                expected.set(left, Math.max(left + 1, view.column(row.end(i))));
            }
        }

        BitSet painted = new BitSet();
        List<Integer> counts = new ArrayList<>();
        row.paint(view, (left, right, _, count) -> {
            painted.set(left, right);
            counts.add(count);
        });

        assertThat(painted).isEqualTo(expected);
        assertThat(counts.stream().mapToInt(Integer::intValue).sum()).isEqualTo(visible);
        assertThat(counts.size()).isLessThanOrEqualTo(view.pixels());
    }

    @Property(tries = 60, seed = "4")
    void aCrowdedColumnGetsOnlySlicesFromItOrItsNeighbours(@ForAll long seed) {
        Random random = new Random(seed);
        TraceBuilder builder = new TraceBuilder();
        for (long i = 0, now = 0; i < 20_000; i++, now += 1 + random.nextInt(random.nextInt(300) == 0 ? 4000 : 9)) {
            add(builder, EventKind.LAUNCH, 0, now, 0);
        }
        Row row = layOut(builder, Axis.TIME).tracks().getFirst().rows().getFirst();
        Viewport view =
                new Viewport(0, 1.0 + row.start(row.size() - 1) + random.nextInt(999), 20 + random.nextInt(999));
        BitSet expected = new BitSet();
        IntStream.range(0, row.size()).forEach(i -> expected.set(view.column(row.start(i))));

        BitSet painted = new BitSet();
        List<Integer> columns = new ArrayList<>();
        row.paint(view, (left, right, index, count) -> {
            painted.set(left, right);
            columns.addAll(Collections.nCopies(count, left));
            assertThat(columns.size()).isEqualTo(index + 1);
        });

        assertThat(painted).isEqualTo(expected);
        assertThat(columns.size()).isEqualTo(row.size());
        assertThat(IntStream.range(0, row.size()).filter(i -> Math.abs(columns.get(i) - view.column(row.start(i))) > 1))
                .isEmpty();
    }

    @Property(tries = 40, seed = "3")
    void memoryCurveKeepsThePeakOfAnyRange(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryCurve.Builder builder = new MemoryCurve.Builder(0, 0);
        long[] inUse = random.longs(1 + random.nextInt(3000), 0, 1L << 40).toArray();
        for (int i = 0; i < inUse.length; i++) {
            builder.change(i, inUse[i] - (i == 0 ? 0 : inUse[i - 1]));
        }
        MemoryCurve curve = builder.snapshot();
        int perPixel = 1 + random.nextInt(200);
        long[] peaks = new long[inUse.length / perPixel];

        curve.sample(new Viewport(0, (double) peaks.length * perPixel, peaks.length), peaks);

        for (int pixel = 0; pixel < peaks.length; pixel++) {
            int from = pixel * perPixel;
            long expected = Arrays.stream(inUse, from, from + perPixel).max().orElseThrow();
            assertThat(peaks[pixel]).isEqualTo(expected).isEqualTo(curve.peakIn(from, from + perPixel));
        }
    }

    @Test
    void ranksLieSideBySideInEventOrder() {
        TraceBuilder builder = new TraceBuilder();
        for (int rank = 0; rank < 2; rank++) {
            add(builder, EventKind.REGION, rank, Events.ABSENT, Events.ABSENT);
            add(builder, EventKind.MAP_ITEM, rank, Events.ABSENT, Events.ABSENT);
            add(builder, EventKind.LAUNCH, rank, Events.ABSENT, Events.ABSENT);
        }

        Timeline timeline = layOut(builder, Axis.ORDER);

        assertThat(timeline.end()).isEqualTo(2);
        assertThat(timeline.locate(5).start())
                .isEqualTo(timeline.locate(2).start())
                .isEqualTo(1);
        assertThat(timeline.locate(4).event()).isEqualTo(3);
        assertThat(timeline.locate(3).end()).isEqualTo(2);
        assertThat(layOut(builder, Axis.TIME).untimed()).isEqualTo(4);
    }

    @Test
    void anUnfinishedKernelLastsUntilItsDurationArrives() {
        TraceBuilder builder = new TraceBuilder();
        int launch = add(builder, EventKind.LAUNCH, 0, 0, Events.ABSENT);
        add(builder, EventKind.COPY_TO_DEVICE, 0, 50, 50);
        TimelineIndex index = new TimelineIndex(builder.trace(), Axis.TIME);
        Timeline.Slice running = index.update(Progress.NONE).locate(launch);
        assertThat(running.row().isUnfinished(0)).isTrue();
        assertThat(running.end()).isEqualTo(100);

        builder.set(Column.DURATION_NANOS, launch, 700);
        Timeline later = index.update(Progress.NONE);

        assertThat(later.locate(launch).row().isUnfinished(0)).isFalse();
        assertThat(later.end()).isEqualTo(700);
    }

    @Test
    void statisticsCountWhatOverlapsTheRangeAndLeaveOutWhatIsNotTold() {
        TraceBuilder builder = new TraceBuilder();
        for (int i = 0; i < 10; i++) {
            add(builder, EventKind.LAUNCH, 0, i * 100L, 60);
        }

        RangeStatistics statistics = RangeStatistics.of(layOut(builder, Axis.TIME), 150, 400, Progress.NONE);

        RangeStatistics.Sum launches = statistics.byKind().get(EventKind.LAUNCH);
        assertThat(launches.count()).isEqualTo(3);
        assertThat(launches.nanos()).hasValue(180);
        assertThat(launches.bytes()).isEmpty();
        assertThat(statistics.peakBytes()).isEmpty();
    }
}
