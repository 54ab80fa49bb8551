package org.offscope.trace.diff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeProfile.Row;

/**
 * The total time of a kernel, of the copies in one direction, or of all of them, in two runs.
 *
 * @param spread by how much the total may differ by chance: the wider of the runs' spreads of one operation, times their number
 * @param isMinor whether it is too small a part of B to fail a run for
 */
public record TimeChange(String label, long a, long b, long spread, boolean isMinor) {
    private static final double LEAST_SHARE = 0.01;

    /** The whole comes first. It is empty unless both runs have times. */
    public static List<TimeChange> of(Trace a, Trace b, Progress progress) {
        TimeProfile inA = TimeProfile.of(a, progress);
        TimeProfile inB = TimeProfile.of(b, progress);
        if (inA.isEmpty() || inB.isEmpty()) {
            return List.of();
        }
        RunItems itemsA = new RunItems(a);
        RunItems itemsB = new RunItems(b);
        Map<Integer, Row> kernelsA = byKernel(a, inA);
        Map<Integer, Row> kernelsB = byKernel(b, inB);
        boolean byFile = itemsA.lacksKernelNames() || itemsB.lacksKernelNames();
        List<TimeChange> parts = new ArrayList<>();
        if (a.tells(Aspect.LAUNCHES) && b.tells(Aspect.LAUNCHES)) {
            for (Pair pair : Matching.of(itemsA.kernels(byFile), itemsB.kernels(byFile))) {
                add(parts, pair.label(), rowsOf(pair.a(), itemsA, kernelsA), rowsOf(pair.b(), itemsB, kernelsB));
            }
        }
        if (a.tells(Aspect.COPIES) && b.tells(Aspect.COPIES)) {
            add(
                    parts,
                    "Copies to the device",
                    copies(a, inA, EventKind.COPY_TO_DEVICE),
                    copies(b, inB, EventKind.COPY_TO_DEVICE));
            add(
                    parts,
                    "Copies from the device",
                    copies(a, inA, EventKind.COPY_FROM_DEVICE),
                    copies(b, inB, EventKind.COPY_FROM_DEVICE));
        }
        TimeChange whole = new TimeChange(
                "All kernels and copies",
                parts.stream().mapToLong(TimeChange::a).sum(),
                parts.stream().mapToLong(TimeChange::b).sum(),
                parts.stream().mapToLong(TimeChange::spread).sum(),
                false);
        return parts.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of(whole),
                                parts.stream()
                                        .map(part -> new TimeChange(
                                                part.label,
                                                part.a,
                                                part.b,
                                                part.spread,
                                                part.b < LEAST_SHARE * whole.b))
                                        .sorted(Comparator.comparingLong(part -> -Math.abs(part.b - part.a))))
                        .toList();
    }

    private static Map<Integer, Row> byKernel(Trace trace, TimeProfile profile) {
        return profile.kernels().stream()
                .collect(Collectors.toMap(row -> trace.events().id(Column.KERNEL, row.event()), row -> row));
    }

    private static List<Row> rowsOf(@Nullable Item kernel, RunItems items, Map<Integer, Row> byKernel) {
        return Optional.ofNullable(kernel).map(items::idOf).map(byKernel::get).stream()
                .toList();
    }

    private static List<Row> copies(Trace trace, TimeProfile profile, EventKind kind) {
        return profile.variables().stream()
                .filter(row -> trace.events().kind(row.event()) == kind)
                .toList();
    }

    /** What one side ran without a time cannot be compared. */
    private static void add(List<TimeChange> parts, String label, List<Row> a, List<Row> b) {
        List<Row> both = Stream.concat(a.stream(), b.stream()).toList();
        if (!both.isEmpty()
                && both.stream().allMatch(row -> row.timing().nanos().isPresent())) {
            parts.add(new TimeChange(
                    label,
                    a.stream().mapToLong(Row::nanos).sum(),
                    b.stream().mapToLong(Row::nanos).sum(),
                    a.isEmpty() || b.isEmpty() ? 0 : Math.max(spreadOf(a), spreadOf(b)),
                    false));
        }
    }

    private static long spreadOf(List<Row> rows) {
        return Math.round(rows.stream()
                .mapToDouble(row -> row.timing().spread() * row.timing().count())
                .sum());
    }

    public boolean isWithinSpread() {
        return Math.abs(b - a) <= spread;
    }

    /** Whether B is slower by more than its spread and so many percent. What only B has counts in the whole. */
    public boolean isRegression(double percent) {
        return a > 0 && !isMinor && !isWithinSpread() && b > a * (1 + percent / 100);
    }

    /** Such as {@code +12.5%, within the spread}. */
    public String describe() {
        return a == 0 || b == 0
                ? (a == 0 ? "only in B" : "only in A")
                : String.format(Locale.ROOT, "%+.1f%%", 100.0 * (b - a) / a)
                        + (isWithinSpread() ? ", within the spread" : "");
    }
}
