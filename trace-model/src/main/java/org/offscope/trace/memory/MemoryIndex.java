package org.offscope.trace.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.memory.MappingReplay.Checkpoint;

/**
 * Answers what was mapped at any event of a trace that may still grow. It stores no history: it saves the table every
 * few thousand events and replays from there. Any thread may call it, but a call waits for a running one.
 */
public final class MemoryIndex {
    private static final int DEFAULT_SPACING = 16_384;

    /** Checkpoints of large tables lie further apart, so that they cost a few bytes an event at most. */
    private static final int EVENTS_PER_SAVED_ENTRY = 16;

    private static final int MATCH_LIMIT = 50;

    private final Trace trace;
    private final int spacing;
    private final int eventsPerSavedEntry;
    private final MappingReplay replay;
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    private final Map<Buffer, BufferCounter> counters = new HashMap<>();
    private final Map<VariableKey, Members> variables = new LinkedHashMap<>();

    /** The events at which a range of memory was told: each mapping's origin, and each copy outside a mapping. */
    private int[] mentions = new int[64];

    private int mentionCount;

    private final Map<Integer, Long> bytesByRank = new HashMap<>();
    private long peakBytes;
    private int peakEvent = Events.NONE;

    /**
     * What an index knew after one update. Reading it never waits.
     *
     * @param eventCount how many events the index covers
     * @param variables every expression that was mapped or copied, in order of appearance
     * @param gaps what the source leaves out
     * @param peakEvent after which one rank first had the most bytes mapped, or {@link Events#NONE}
     */
    public record Overview(MemoryIndex index, int eventCount, List<Variable> variables, List<Gap> gaps, int peakEvent) {
        public static final Overview EMPTY = new MemoryIndex(new TraceBuilder().trace()).update(Progress.NONE);

        public Overview {
            variables = List.copyOf(variables);
        }
    }

    private record VariableKey(@Nullable String name, int rank) {}

    private static final class Members {
        final List<Buffer> listed = new ArrayList<>();
        int count;
    }

    /** An index of no events yet; see {@link #update}. */
    public MemoryIndex(Trace trace) {
        this(trace, DEFAULT_SPACING, EVENTS_PER_SAVED_ENTRY);
    }

    MemoryIndex(Trace trace, int spacing, int eventsPerSavedEntry) {
        this.eventsPerSavedEntry = eventsPerSavedEntry;
        this.trace = trace;
        this.spacing = spacing;
        this.replay = new MappingReplay(trace, this::count);
        checkpoints.add(replay.checkpoint());
    }

    /** Takes in the events published since the last call. If cancelled, it keeps what it has done. */
    public synchronized Overview update(Progress progress) {
        int end = trace.events().size();
        while (replay.position() < end) {
            progress.report(replay.position(), end);
            replay.advanceTo((int) Math.min(end, (long) replay.position() + spacing));
            int since = replay.position() - checkpoints.getLast().position();
            if (since >= Math.max(spacing, (long) replay.weight() * eventsPerSavedEntry)) {
                checkpoints.add(replay.checkpoint());
            }
        }
        return overview();
    }

    private Overview overview() {
        List<Variable> all = new ArrayList<>();
        variables.forEach(
                (key, members) -> all.add(new Variable(key.name(), key.rank(), members.listed, members.count)));
        return new Overview(this, size(), all, Gap.in(replay.coverage()), peakEvent);
    }

    private int size() {
        return replay.position();
    }

    /** The mappings of every rank and device after the last event. */
    public synchronized List<TableEntry> finalTable() {
        MappingReplay end = new MappingReplay(trace, replay.checkpoint(), _ -> {});
        end.settle();
        return end.table();
    }

    /** The mappings on every device of the event's rank, just after the event. The cost does not grow with the trace. */
    public synchronized List<TableEntry> tableAt(int event) {
        int rank = trace.laneOf(event).rank();
        int end = Math.min(event + 1, size());
        // A printed table is one statement, and so is true only as a whole.
        EventKind kind = trace.events().kind(event);
        boolean printed = kind == EventKind.TABLE || kind == EventKind.TABLE_ROW;
        while (printed && end < size() && trace.events().kind(end) == EventKind.TABLE_ROW) {
            end++;
        }
        MappingReplay then = new MappingReplay(trace, checkpoints.get(segmentOf(event)), _ -> {});
        then.advanceTo(end);
        if (printed || end == size()) {
            then.settle(event);
        } else {
            then.finishEntering();
        }
        return then.table().stream()
                .filter(entry -> entry.mapping().buffer().rank() == rank)
                .toList();
    }

    /** The buffer that an event concerns, or null if none. */
    public synchronized @Nullable Buffer bufferOf(int event) {
        if (event >= size() || !MemoryEvents.concernsMemory(trace.events(), event)) {
            return null;
        }
        List<Buffer> found = new ArrayList<>();
        int segment = segmentOf(event);
        // A map item's steps may be told only after the next checkpoint.
        for (int i = segment; i < Math.min(segment + 2, checkpoints.size()) && found.isEmpty(); i++) {
            replaySegment(i, step -> {
                if (step.event() == event || step.item() == event) {
                    found.add(step.buffer());
                }
            });
        }
        if (!found.isEmpty()) {
            return found.getLast();
        }
        return tableAt(event).stream()
                .map(entry -> entry.mapping().buffer())
                .filter(buffer -> buffer.touchedBy(trace, event))
                .findFirst()
                .orElse(null);
    }

    /** A buffer's steps: at most {@code reach} before the event {@code around}, and as many from it on. */
    public synchronized Life life(Buffer buffer, int around, int reach, Progress progress) {
        BufferCounter counter = counters.getOrDefault(buffer, new BufferCounter());
        List<Step> pending = new ArrayList<>();
        new MappingReplay(trace, replay.checkpoint(), stepsOf(buffer, pending)).settle();
        int first = segmentOf(counter.firstEvent);
        int last = pending.isEmpty() ? segmentOf(counter.lastEvent) : checkpoints.size() - 1;
        int middle = Math.clamp(segmentOf(around), first, Math.max(first, last));

        List<Step> steps = new ArrayList<>();
        int after = 0;
        for (int i = middle; i <= last && after <= reach; i++) {
            progress.report(i - middle, last - first + 1);
            replaySegment(i, stepsOf(buffer, steps));
            after = (int) steps.stream().filter(step -> step.event() >= around).count();
        }
        for (int i = middle - 1; i >= first && steps.size() - after <= reach; i--) {
            progress.report(last - i, last - first + 1);
            replaySegment(i, stepsOf(buffer, steps));
        }
        steps.sort(Comparator.comparingInt(Step::event));
        int split = (int) steps.stream().filter(step -> step.event() < around).count();
        int from = Math.max(0, split - reach);
        int to = (int) Math.min(steps.size(), (long) split + reach);
        int moreSkips =
                (int) pending.stream().filter(step -> step.kind().isSkip()).count();
        return new Life(buffer, counter.totals(moreSkips), steps.subList(from, to), from > 0, to < steps.size());
    }

    /**
     * The buffers whose host or device range ever held an address or, if none did, the nearest within 64 KiB. Those
     * mapped at the event {@code at} come first, then the latest before it. O(mappings ever made).
     *
     * @param at {@link Events#NONE} for the end of the trace
     */
    public synchronized List<AddressMatch> find(long address, int at) {
        Set<Integer> live = (at == Events.NONE ? finalTable() : tableAt(at))
                .stream().map(entry -> entry.mapping().origin()).collect(Collectors.toSet());
        AddressSearch search = new AddressSearch(trace, address, at == Events.NONE ? size() : at, live);
        for (int i = 0; i < mentionCount; i++) {
            search.consider(mentions[i]);
        }
        return search.best(MATCH_LIMIT);
    }

    private static Consumer<Step> stepsOf(Buffer buffer, List<Step> into) {
        return step -> {
            if (step.buffer().equals(buffer)) {
                into.add(step);
            }
        };
    }

    private void replaySegment(int segment, Consumer<Step> listener) {
        MappingReplay again = new MappingReplay(trace, checkpoints.get(segment), listener);
        if (segment + 1 < checkpoints.size()) {
            again.advanceTo(checkpoints.get(segment + 1).position());
        } else {
            again.advanceTo(size());
            again.settle();
        }
    }

    /** The last checkpoint at or before an event. */
    private int segmentOf(int event) {
        int found = Collections.binarySearch(
                checkpoints, new Checkpoint(event, Map.of()), Comparator.comparingInt(Checkpoint::position));
        return found >= 0 ? found : Math.max(0, -found - 2);
    }

    private void count(Step step) {
        boolean copy = step.kind().isCopy();
        long bytes = copy ? Math.max(0, trace.events().get(Column.BYTES, step.event())) : 0;
        counters.computeIfAbsent(step.buffer(), this::addBuffer).add(step.kind(), bytes, replay.position());
        if (step.kind().beginsMapping() || (copy && step.mapping() == null)) {
            if (mentionCount == mentions.length) {
                mentions = Arrays.copyOf(mentions, mentionCount * 2);
            }
            mentions[mentionCount++] = step.event();
        }
        if (step.kind().beginsMapping() || step.kind() == Step.Kind.RELEASED) {
            followPeak(step);
        }
    }

    private void followPeak(Step step) {
        long bytes = Math.max(0, step.buffer().bytes());
        long inUse = bytesByRank.merge(step.buffer().rank(), step.kind().beginsMapping() ? bytes : -bytes, Long::sum);
        if (inUse > peakBytes) {
            peakBytes = inUse;
            peakEvent = step.event();
        }
    }

    private BufferCounter addBuffer(Buffer buffer) {
        Members members = variables.computeIfAbsent(new VariableKey(buffer.name(), buffer.rank()), _ -> new Members());
        if (members.count++ < Variable.LISTED) {
            members.listed.add(buffer);
        }
        return new BufferCounter();
    }
}
