package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;

/** Tells how long GCC's {@code nowait} constructs were unfinished at least. Its entry points return at once, whether or not they have launched the kernel. */
final class GccTasks {
    private final Trace trace;
    private final Events events;

    /** Events by a released device address, and by the name of a kernel that ran. They are filled at the first question. */
    private final Map<Optional<?>, NavigableSet<Integer>> index = new HashMap<>();

    GccTasks(Trace trace) {
        this.trace = trace;
        events = trace.events();
    }

    /** A task ends by releasing its table of arguments. Of one that has yet to make that, only a launch of its kernel tells. */
    int endOf(int region) {
        long span = events.get(Column.ENDED, region);
        if (span == Events.ABSENT || events.get(Column.DETAIL, region) != Construct.TARGET.ordinal()) {
            return region;
        }
        if (index.isEmpty()) {
            fill();
        }
        int table = IntStream.range(region, region + (int) span)
                .filter(event -> events.kind(event) == EventKind.ALLOCATE && events.id(Column.PARENT, event) == region)
                .max()
                .orElse(Events.NONE);
        NavigableSet<Integer> later = index.get(keyOf(table == Events.NONE ? region : table));
        return Objects.requireNonNullElse(later == null ? null : later.ceiling(Math.max(region, table)), region);
    }

    private void fill() {
        long wanted = EventKind.mask(EventKind.RELEASE, EventKind.LAUNCH, EventKind.FALLBACK);
        int size = events.size();
        for (int event = events.find(wanted, 0, size); event < size; event = events.find(wanted, event + 1, size)) {
            index.computeIfAbsent(keyOf(event), _ -> new TreeSet<>()).add(event);
        }
    }

    private Optional<?> keyOf(int event) {
        return events.kind(event) == EventKind.RELEASE || events.kind(event) == EventKind.ALLOCATE
                ? Optional.of(events.get(Column.DEVICE_ADDRESS, event))
                : Optional.ofNullable(trace.kernelOf(event)).map(TracedKernel::name);
    }
}
