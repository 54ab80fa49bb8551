package org.offscope.trace.timing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.timing.TimeProfile.Part;
import org.offscope.trace.timing.TimeProfile.Row;
import org.offscope.trace.timing.TimeProfile.Share;

/** Adds up the times of some of a trace's events. */
final class TimeTally {
    private static final long WORK = EventKind.mask(
            EventKind.LAUNCH,
            EventKind.COPY_TO_DEVICE,
            EventKind.COPY_FROM_DEVICE,
            EventKind.COPY_ON_DEVICE,
            EventKind.ALLOCATE,
            EventKind.RELEASE);

    /** {@code subject} is a kernel's id or a name's. */
    private record Key(EventKind kind, int subject, int place, int rank) {}

    private record Sum(int event, Timing timing) {}

    private final Trace trace;
    private final Events events;
    private final Map<Key, Sum> sums = new LinkedHashMap<>();
    /** By rank, the starts and ends of its events. */
    private final Map<Integer, LongSummaryStatistics> moments = new HashMap<>();

    // Of the latest event, whose lane the next most often shares.
    private int lane = Events.NONE;
    private int rank;
    private @Nullable Key latestKey;
    private Timing latest = new Timing();
    private LongSummaryStatistics seen = new LongSummaryStatistics();

    TimeTally(Trace trace) {
        this.trace = trace;
        events = trace.events();
    }

    TimeTally copy() {
        TimeTally copy = new TimeTally(trace);
        sums.forEach((key, sum) -> copy.sums.put(key, new Sum(sum.event(), new Timing().add(sum.timing()))));
        moments.forEach((number, times) -> copy.momentsOf(number).combine(times));
        return copy;
    }

    private LongSummaryStatistics momentsOf(int number) {
        return moments.computeIfAbsent(number, _ -> new LongSummaryStatistics());
    }

    void add(int from, int to) {
        long wanted = WORK | EventKind.mask(EventKind.REGION);
        for (int event = events.find(wanted, from, to); event < to; event = events.find(wanted, event + 1, to)) {
            add(event);
        }
    }

    void add(int event) {
        EventKind kind = events.kind(event);
        if (!kind.isIn(WORK) && kind != EventKind.REGION) {
            return;
        }
        if (events.id(Column.LANE, event) != lane) {
            lane = events.id(Column.LANE, event);
            rank = trace.lanes().get(lane).rank();
            seen = momentsOf(rank);
        }
        long start = events.get(Column.START_NANOS, event);
        if (start != Events.ABSENT) {
            seen.accept(start);
            seen.accept(start + Math.max(0, events.get(Column.DURATION_NANOS, event)));
        }
        if (kind != EventKind.REGION) {
            int subject = kind == EventKind.LAUNCH
                    ? events.id(Column.KERNEL, event)
                    : kind.isCopy() ? events.id(Column.NAME, event) : Events.NONE;
            Key key = new Key(kind, subject, placeOf(event), rank);
            if (!key.equals(latestKey)) {
                latestKey = key;
                latest = sums.computeIfAbsent(key, _ -> new Sum(event, new Timing()))
                        .timing();
            }
            latest.add(trace, event);
        }
    }

    private int placeOf(int event) {
        int own = events.id(Column.LOCATION, event);
        int parent = own == Events.NONE ? events.id(Column.PARENT, event) : Events.NONE;
        return parent == Events.NONE ? own : events.id(Column.LOCATION, parent);
    }

    TimeProfile result() {
        List<Row> kernels = rows(
                key -> key.kind() == EventKind.LAUNCH,
                Key::subject,
                key -> key.subject() == Events.NONE
                        ? "unnamed kernel"
                        : trace.kernels().get(key.subject()).label());
        List<Row> variables =
                rows(key -> key.kind().isCopy(), key -> List.of(key.kind(), key.subject()), this::variableOf);
        List<Share> split = new ArrayList<>(List.of(
                new Share(Part.KERNELS, nanosOf(kernels)),
                new Share(Part.COPIES, nanosOf(variables)),
                new Share(
                        Part.ALLOCATION,
                        nanosOf(rows(
                                key -> key.kind() != EventKind.LAUNCH
                                        && !key.kind().isCopy(),
                                Key::kind,
                                _ -> "")))));
        split.removeIf(share -> share.nanos() == 0);
        long work = split.stream().mapToLong(Share::nanos).sum();
        long span = moments.values().stream()
                .filter(times -> times.getCount() > 0)
                .mapToLong(times -> times.getMax() - times.getMin())
                .sum();
        if (work <= 0) {
            return TimeProfile.NONE;
        } else if (span > work) {
            split.add(new Share(Part.REST, span - work));
        }
        List<Row> ranks = rows(_ -> true, Key::rank, key -> "rank " + key.rank());
        return new TimeProfile(
                Math.max(span, work),
                List.copyOf(split),
                kernels,
                variables,
                rows(
                        key -> key.place() != Events.NONE,
                        key -> List.of(
                                trace.locations().get(key.place()).file(),
                                trace.locations().get(key.place()).line()),
                        key -> trace.locations().get(key.place()).label()),
                ranks.size() > 1 ? ranks : List.of(),
                Stream.concat(kernels.stream(), variables.stream())
                        .mapToLong(row -> row.timing().untimed())
                        .sum());
    }

    private String variableOf(Key key) {
        return (key.subject() == Events.NONE ? "unnamed" : trace.strings().get(key.subject()))
                + switch (key.kind()) {
                    case COPY_TO_DEVICE -> ", to device";
                    case COPY_FROM_DEVICE -> ", from device";
                    default -> ", on device";
                };
    }

    private static long nanosOf(List<Row> rows) {
        return rows.stream().mapToLong(Row::nanos).sum();
    }

    private List<Row> rows(Predicate<Key> wanted, Function<Key, Object> group, Function<Key, String> label) {
        return sums.entrySet().stream()
                .filter(entry -> wanted.test(entry.getKey()))
                .collect(Collectors.groupingBy(
                        entry -> group.apply(entry.getKey()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> {
                    Timing timing = new Timing();
                    alike.forEach(entry -> timing.add(entry.getValue().timing()));
                    boolean copies = alike.stream()
                            .allMatch(entry -> entry.getKey().kind().isCopy());
                    return new Row(
                            label.apply(alike.getFirst().getKey()),
                            alike.getFirst().getValue().event(),
                            timing,
                            copies ? timing.bytesPerSecond() : OptionalLong.empty());
                })
                .sorted(Comparator.comparingLong(Row::nanos).reversed())
                .toList();
    }
}
