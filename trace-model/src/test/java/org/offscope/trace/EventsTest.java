package org.offscope.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class EventsTest {
    @Property(seed = "1", tries = 80)
    void valuesOfAnyWidthSurvivePackingAndLateChanges(@ForAll long seed, @ForAll @IntRange(max = 63) int shift) {
        SplittableRandom random = new SplittableRandom(seed);
        long base = random.nextLong();
        long[] expected = new long[3 * Chunk.ROWS + 17];
        TraceBuilder builder = new TraceBuilder();
        for (int i = 0; i < expected.length; i++) {
            expected[i] = random.nextInt(5) == 0 ? Events.ABSENT : base + (random.nextLong() >> shift);
            builder.set(Column.BYTES, builder.add(EventKind.ALLOCATE, 0), expected[i]);
        }
        for (int i = 0; i < 5; i++) {
            int event = random.nextInt(expected.length);
            expected[event] = random.nextLong();
            builder.set(Column.BYTES, event, expected[event]);
        }
        builder.publish();

        Events events = builder.trace().events();
        assertThat(IntStream.range(0, events.size())
                        .mapToLong(event -> events.get(Column.BYTES, event))
                        .toArray())
                .isEqualTo(expected);
        assertThat(events.kind(0)).isEqualTo(EventKind.ALLOCATE);
        assertThat(events.get(Column.BLOCKS, 0)).isEqualTo(Events.ABSENT);
    }

    @Property(seed = "2", tries = 20)
    void changingARepeatedEventLeavesItsTwinsAlone(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] expected = new long[3 * Chunk.ROWS + 17];
        TraceBuilder builder = new TraceBuilder();
        for (int i = 0; i < expected.length; i++) {
            int earlier = i - 1 - random.nextInt(20);
            if (earlier >= 0 && random.nextInt(4) > 0 && builder.repeat(earlier, 0, Events.NONE, i) != Events.NONE) {
                expected[i] = expected[earlier];
            } else {
                expected[i] = random.nextInt();
                builder.set(Column.BYTES, builder.add(EventKind.ALLOCATE, 0), expected[i]);
            }
            if (random.nextInt(50) == 0) {
                int changed = random.nextBoolean() ? i : random.nextInt(i + 1);
                expected[changed] = random.nextLong();
                builder.set(Column.BYTES, changed, expected[changed]);
            }
        }

        assertThat(IntStream.range(0, builder.size())
                        .mapToLong(event -> builder.get(Column.BYTES, event))
                        .toArray())
                .isEqualTo(expected);
    }

    @Test
    void repeatsShareACachedValueUntilOneOfThemChanges() {
        TraceBuilder builder = new TraceBuilder();
        builder.add(EventKind.ALLOCATE, 0);
        int twin = builder.repeat(0, 0, Events.NONE, 1);
        IntStream.range(0, 3 * Chunk.ROWS).forEach(_ -> builder.add(EventKind.ALLOCATE, 0));
        RepeatCache<String> cache = new RepeatCache<>(builder.trace().events());

        cache.put(0, "first");
        assertThat(cache.get(twin)).isEqualTo("first");
        assertThat(cache.get(twin + 1)).isNull();

        builder.set(Column.BYTES, twin, 8);
        assertThat(cache.get(twin)).isNull();
    }

    @Test
    void findCrossesChunksAndStopsAtItsLimit() {
        TraceBuilder builder = new TraceBuilder();
        int launch = 2 * Chunk.ROWS + 5;
        IntStream.rangeClosed(0, launch).forEach(i -> builder.add(i == launch ? EventKind.LAUNCH : EventKind.CALL, 0));
        builder.publish();
        long wanted = EventKind.mask(EventKind.ERROR, EventKind.LAUNCH);

        assertThat(builder.trace().events().find(wanted, 7, launch + 1)).isEqualTo(launch);
        assertThat(builder.trace().events().find(wanted, 7, launch - 1)).isEqualTo(launch - 1);
    }

    @Test
    void aReaderOnAnotherThreadSeesEveryValueWhileChunksArePacked() {
        TraceBuilder builder = new TraceBuilder();
        Events events = builder.trace().events();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 500 * Chunk.ROWS; i++) {
                builder.set(Column.BYTES, builder.add(EventKind.ALLOCATE, 0), i);
                builder.publish();
            }
        });

        long wrong = 0;
        while (!writer.isDone()) {
            int size = events.size();
            for (int event = Math.max(0, size - 2 * Chunk.ROWS); event < size; event++) {
                wrong += events.get(Column.BYTES, event) == event ? 0 : 1;
            }
        }
        writer.join();
        assertThat(wrong).isZero();
    }

    @Test
    void readersSeeOnlyPublishedEvents() {
        TraceBuilder builder = new TraceBuilder();
        builder.add(EventKind.LAUNCH, 0);
        builder.publish();
        builder.add(EventKind.LAUNCH, 0);

        assertThat(builder.trace().events().size()).isEqualTo(1);
    }
}
