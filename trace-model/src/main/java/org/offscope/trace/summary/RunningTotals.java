package org.offscope.trace.summary;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.log.parser.LogNotes;
import org.offscope.trace.timing.Timing;

/** The running totals of a trace's first events. */
final class RunningTotals {
    private static final int EXAMPLES = 10;
    private static final String KERNEL_ENTRY = "__kmpc_target_init";
    private static final long COUNTED_KINDS = EventKind.mask(
            EventKind.LAUNCH,
            EventKind.FALLBACK,
            EventKind.COPY_TO_DEVICE,
            EventKind.COPY_FROM_DEVICE,
            EventKind.CALL,
            EventKind.ASSERTION,
            EventKind.ERROR,
            EventKind.NOT_UNDERSTOOD);

    private final Trace trace;
    private final Events events;
    private final long[] counts = new long[EventKind.values().length];
    private final Map<Integer, KernelTally> kernels = new HashMap<>();
    private final List<Integer> firstErrors = new ArrayList<>();
    private final List<Integer> firstNotUnderstood = new ArrayList<>();
    private final BitSet checkedNames = new BitSet();
    private final BitSet entryNames = new BitSet();
    private final Timing toDevice = new Timing();
    private final Timing fromDevice = new Timing();
    private @Nullable KernelTally latest;
    private int counted;

    private long maxDepth;
    private long kernelEntries;

    RunningTotals(Trace trace) {
        this.trace = trace;
        events = trace.events();
    }

    RunningTotals copy() {
        RunningTotals copy = new RunningTotals(trace);
        System.arraycopy(counts, 0, copy.counts, 0, counts.length);
        kernels.forEach((id, tally) -> copy.kernels.put(id, tally.copy()));
        copy.firstErrors.addAll(firstErrors);
        copy.firstNotUnderstood.addAll(firstNotUnderstood);
        copy.toDevice.add(toDevice);
        copy.fromDevice.add(fromDevice);
        copy.counted = counted;

        copy.maxDepth = maxDepth;
        copy.kernelEntries = kernelEntries;
        return copy;
    }

    void countUpTo(int end) {
        while (counted < end && (counted = events.find(COUNTED_KINDS, counted, end)) < end) {
            add(counted++);
        }
    }

    private void add(int event) {
        EventKind kind = events.kind(event);
        counts[kind.ordinal()]++;
        switch (kind) {
            case LAUNCH -> tallyOf(event).add(trace, event);
            case COPY_TO_DEVICE -> toDevice.add(trace, event);
            case COPY_FROM_DEVICE -> fromDevice.add(trace, event);
            case CALL -> call(event);
            case ERROR -> keepExample(firstErrors, event);
            case NOT_UNDERSTOOD -> keepExample(firstNotUnderstood, event);
            default -> {}
        }
    }

    private KernelTally tallyOf(int launch) {
        int id = events.id(Column.KERNEL, launch);
        if (latest == null || latest.id != id) {
            latest = kernels.computeIfAbsent(id, _ -> new KernelTally(id, launch));
        }
        return latest;
    }

    private void call(int event) {
        maxDepth = Math.max(maxDepth, Math.max(0, events.get(Column.DETAIL, event)) + 1);
        int name = events.id(Column.NAME, event);
        if (!checkedNames.get(name)) {
            checkedNames.set(name);
            String signature = trace.strings().get(name);
            entryNames.set(name, signature.contains(KERNEL_ENTRY + "(") || signature.endsWith(KERNEL_ENTRY));
        }
        kernelEntries += entryNames.get(name) ? 1 : 0;
    }

    private static void keepExample(List<Integer> examples, int event) {
        if (examples.size() < EXAMPLES) {
            examples.add(event);
        }
    }

    Summary result() {
        Summary.Copies copies = new Summary.Copies(
                toDevice.count(),
                toDevice.bytes().orElse(0),
                fromDevice.count(),
                fromDevice.bytes().orElse(0));
        Summary.Calls calls = new Summary.Calls(count(EventKind.CALL), maxDepth, kernelEntries);
        return new Summary(
                counted,
                ifTold(
                        Aspect.LAUNCHES,
                        kernels.values().stream()
                                        .mapToLong(KernelTally::launches)
                                        .sum()
                                + trace.omittedLaunches()),
                kernels.values().stream()
                        .map(tally -> tally.result(trace))
                        .sorted(Comparator.comparingLong(Summary.Kernel::launches)
                                .reversed()
                                .thenComparingInt(Summary.Kernel::firstLaunch))
                        .toList(),
                trace.tells(Aspect.COPIES) ? Optional.of(copies) : Optional.empty(),
                trace.tells(Aspect.CALLS) ? Optional.of(calls) : Optional.empty(),
                ifTold(Aspect.FALLBACKS, count(EventKind.FALLBACK)),
                count(EventKind.ASSERTION),
                count(EventKind.ERROR),
                List.copyOf(firstErrors),
                count(EventKind.NOT_UNDERSTOOD),
                List.copyOf(firstNotUnderstood),
                notices());
    }

    Times times() {
        Map<Integer, Times.Kernel> byKernel = new HashMap<>();
        kernels.forEach((id, tally) -> byKernel.put(id, tally.times()));
        return new Times(copyNanos(toDevice), copyNanos(fromDevice), Map.copyOf(byKernel));
    }

    private OptionalLong copyNanos(Timing copies) {
        boolean noneToTime = copies.count() == 0 && trace.tells(Aspect.COPIES) && trace.tells(Aspect.TIMES);
        return noneToTime ? OptionalLong.of(0) : copies.nanos();
    }

    /** A log that is being followed has no notice of its own yet, since its first runtime line may still come. */
    private List<String> notices() {
        boolean silent =
                counted == 0 && !trace.tells(Aspect.LAUNCHES) && trace.notices().isEmpty();
        if (silent && !trace.texts().isEmpty()) {
            return List.of(LogNotes.noOffloadOutput(trace.texts().getFirst().name()));
        }
        return List.copyOf(trace.notices());
    }

    private long count(EventKind kind) {
        return counts[kind.ordinal()];
    }

    private OptionalLong ifTold(Aspect aspect, long value) {
        return trace.tells(aspect) ? OptionalLong.of(value) : OptionalLong.empty();
    }
}
