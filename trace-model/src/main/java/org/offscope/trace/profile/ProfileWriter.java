package org.offscope.trace.profile;

import static org.offscope.trace.Events.ABSENT;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Lane;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;

/** Makes events of what a profiler says of one process: rows with times, in any order, and totals. */
public final class ProfileWriter {
    /** So many rows are put in the order of time at once. */
    private static final int BATCH = 1 << 19;

    private static final Pattern DESCRIPTOR = Pattern.compile("(?: \\[clone \\.kd]|\\.kd)$");
    private static final Pattern TO_DEVICE =
            Pattern.compile("(?i)host[-_ ]?to[-_ ]?device|HtoD|\\([MHS]2D\\)|WriteBuffer");
    private static final Pattern FROM_DEVICE =
            Pattern.compile("(?i)device[-_ ]?to[-_ ]?host|DtoH|\\(D2[MHS]\\)|ReadBuffer");
    private static final Pattern ON_DEVICE =
            Pattern.compile("(?i)device[-_ ]?to[-_ ]?device|peer-to-peer|DtoD|PtoP|\\(D2D\\)");
    private static final Pattern MEMORY_OPERATION = Pattern.compile(
            "\\[CUDA .*|MEMORY_COPY_.*|Copy(?:Host|Device)To\\w+|FillBuffer|Data(?:Read|Write) .*|zeCommandList.*|clEnqueue.*");

    /** What a name stands for; {@code kind} is null for what is neither a launch nor a copy. */
    private record Work(@Nullable EventKind kind, int kernel) {}

    private record Row(Work work, int lane, long start, long nanos, long bytes, long blocks, long threads) {}

    private final TraceBuilder builder;
    private final EventWriter writer;
    private final Kernels kernels;
    private final int rank;
    private final Map<String, Work> works = new HashMap<>();
    private final Map<String, Integer> lanes = new HashMap<>();
    private final List<Row> rows = new ArrayList<>();
    private boolean isEmpty = true;

    public ProfileWriter(TraceBuilder builder, Kernels kernels, int rank) {
        this.builder = builder;
        this.writer = new EventWriter(builder);
        this.kernels = kernels;
        this.rank = rank;
    }

    /** Whether it was told of no launch and no copy. */
    public boolean isEmpty() {
        return isEmpty;
    }

    void notice(String sentence) {
        builder.notice(sentence);
    }

    static boolean isMemoryOperation(String name) {
        return MEMORY_OPERATION.matcher(name).matches();
    }

    /** One launch or copy. What is not told is {@code ABSENT}, or for the device, empty. */
    void add(String name, String device, long start, long nanos, long bytes, long blocks, long threads) {
        Work work = works.computeIfAbsent(name, this::workOf);
        if (work.kind() != null) {
            rows.add(new Row(work, lanes.computeIfAbsent(device, this::laneOf), start, nanos, bytes, blocks, threads));
            if (rows.size() == BATCH) {
                flush();
            }
        }
    }

    void addTotal(String name, String device, long nanos, long bytes, Fact.Total total) {
        Work work = works.computeIfAbsent(name, this::workOf);
        if (work.kind() != null) {
            builder.set(
                    Column.FACT,
                    write(new Row(
                            work, lanes.computeIfAbsent(device, this::laneOf), ABSENT, nanos, bytes, ABSENT, ABSENT)),
                    builder.fact(total));
        }
    }

    /** Publishes all that it was told. */
    public void flush() {
        rows.sort(Comparator.comparingLong(Row::start));
        rows.forEach(this::write);
        rows.clear();
        builder.publish();
    }

    private int write(Row row) {
        EventKind kind = Objects.requireNonNull(row.work().kind());
        int event = builder.add(kind, row.lane());
        writer.link(Column.KERNEL, event, row.work().kernel());
        writer.put(Column.START_NANOS, event, row.nanos() == ABSENT ? ABSENT : row.start());
        writer.put(Column.DURATION_NANOS, event, row.nanos());
        if (kind == EventKind.LAUNCH) {
            writer.put(Column.BLOCKS, event, row.blocks());
            writer.put(Column.THREADS, event, row.threads());
        } else {
            writer.put(Column.BYTES, event, row.bytes());
        }
        if (row.start() != ABSENT) {
            writer.tell(Aspect.TIMES);
        }
        return event;
    }

    private Work workOf(String name) {
        EventKind kind = !isMemoryOperation(name)
                ? EventKind.LAUNCH
                : TO_DEVICE.matcher(name).find()
                        ? EventKind.COPY_TO_DEVICE
                        : FROM_DEVICE.matcher(name).find()
                                ? EventKind.COPY_FROM_DEVICE
                                : ON_DEVICE.matcher(name).find() ? EventKind.COPY_ON_DEVICE : null;
        if (kind != null) {
            isEmpty = false;
            writer.tell(Aspect.PROFILE);
            writer.tell(kind == EventKind.LAUNCH ? Aspect.LAUNCHES : Aspect.COPIES);
        }
        return new Work(
                kind,
                kind == EventKind.LAUNCH
                        ? kernels.named(DESCRIPTOR.matcher(name).replaceFirst(""), null)
                        : Events.NONE);
    }

    /** A device is a number, or text that ends in one, as in {@code Agent 2} and {@code NVIDIA A100 (0)}. */
    private int laneOf(String device) {
        Matcher number = Pattern.compile("(?:^|[ (]|GPU)(\\d{1,4})\\)?$").matcher(device);
        return builder.lane(
                new Lane(rank, number.find() ? Integer.parseInt(number.group(1)) : Lane.UNKNOWN, Lane.UNKNOWN));
    }
}
