package org.offscope.trace.findings.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.offscope.trace.memory.Buffer;

class RecentRangesTest {
    private static long keyAt(long index) {
        return RecentRanges.keyOf(new Buffer(null, 0, 0x7f0000000000L + 4096 * index, 4096), 0, null);
    }

    @Property(seed = "1", tries = 20)
    void itAgreesWithAMapWhileItHasRoom(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        RecentRanges recent = new RecentRanges();
        Map<Buffer, Long> expected = new HashMap<>();
        for (long value = 0; value < 5000; value++) {
            Buffer range = new Buffer(
                    random.nextBoolean() ? "a" : null,
                    random.nextInt(3),
                    16L * random.nextInt(99),
                    8L << random.nextInt(3));
            long key = RecentRanges.keyOf(range, 0, range.name());

            assertThat(recent.get(key)).isEqualTo(expected.getOrDefault(range, RecentRanges.UNKNOWN));
            recent.put(key, value);
            expected.put(range, value);
        }
    }

    @Test
    void theOldestAreForgottenAndTheNewestKept() {
        RecentRanges recent = new RecentRanges();
        long count = 2L * RecentRanges.REMEMBERED + 1;
        LongStream.range(0, count).forEach(index -> recent.put(keyAt(index), index));

        assertThat(recent.get(keyAt(0))).isEqualTo(RecentRanges.UNKNOWN);
        assertThat(LongStream.range(count - RecentRanges.REMEMBERED, count)
                        .filter(index -> recent.get(keyAt(index)) != index))
                .isEmpty();
    }
}
