package org.offscope.trace.timeline;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.TracedKernel;

/**
 * Totals of the operations that overlap a range of a timeline. Each counts whole, with all its bytes and time.
 *
 * @param byKind the kinds that occur
 * @param kernels those launched, the longest first, or the most frequent where there are no times
 * @param peakBytes the most memory in use on any one device
 */
public record RangeStatistics(Map<EventKind, Sum> byKind, List<KernelSum> kernels, OptionalLong peakBytes) {

    /** A total is empty if no operation told its part. */
    public record Sum(long count, OptionalLong bytes, OptionalLong nanos) {}

    /** One kernel's launches. */
    public record KernelSum(TracedKernel kernel, Sum sum) {}

    private static final class Adder {
        long count;
        long bytes = Events.ABSENT;
        long nanos = Events.ABSENT;

        void add(Events events, int event) {
            count++;
            bytes = plus(bytes, events.get(Column.BYTES, event));
            nanos = plus(nanos, events.get(Column.DURATION_NANOS, event));
        }

        Sum sum() {
            return new Sum(count, optional(bytes), optional(nanos));
        }

        private static long plus(long total, long value) {
            return value == Events.ABSENT ? total : Math.max(0, total) + value;
        }

        private static OptionalLong optional(long total) {
            return total == Events.ABSENT ? OptionalLong.empty() : OptionalLong.of(total);
        }
    }

    /** The totals of {@code [from, to)}. O(operations in it). */
    public static RangeStatistics of(Timeline timeline, long from, long to, Progress progress) {
        Events events = timeline.trace().events();
        Map<EventKind, Adder> byKind = new EnumMap<>(EventKind.class);
        Map<Integer, Adder> byKernel = new HashMap<>();
        timeline.forEachIn(from, to, progress, event -> {
            byKind.computeIfAbsent(events.kind(event), _ -> new Adder()).add(events, event);
            int kernel = TrackKind.of(events.kind(event)) == TrackKind.KERNELS
                    ? events.id(Column.KERNEL, event)
                    : Events.NONE;
            if (kernel != Events.NONE) {
                byKernel.computeIfAbsent(kernel, _ -> new Adder()).add(events, event);
            }
        });
        Map<EventKind, Sum> sums = new EnumMap<>(EventKind.class);
        byKind.forEach((kind, adder) -> sums.put(kind, adder.sum()));
        OptionalLong peak = timeline.memory().stream()
                .mapToLong(curve -> curve.peakIn(from, to))
                .max();
        return new RangeStatistics(sums, ranked(timeline, byKernel), peak);
    }

    private static List<KernelSum> ranked(Timeline timeline, Map<Integer, Adder> byKernel) {
        Comparator<Sum> bySize =
                Comparator.comparingLong((Sum sum) -> sum.nanos().orElse(0)).thenComparingLong(Sum::count);
        return byKernel.entrySet().stream()
                .map(entry -> new KernelSum(
                        timeline.trace().kernels().get(entry.getKey()),
                        entry.getValue().sum()))
                .sorted(Comparator.comparing(KernelSum::sum, bySize.reversed()))
                .toList();
    }
}
