package org.offscope.trace.findings.scan;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.MapType;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.memory.Step;

/**
 * A failure that a runtime reported, with the rule that explains it.
 *
 * @param rule null if it only follows from an assertion or a fault that was reported before it
 *
 * @param region the construct that failed, or {@link Events#NONE}
 * @param live the rank's mappings at that moment
 */
public record ReportedFailure(
        @Nullable Rule rule, int event, RankState rank, Failure report, int region, List<MappingLifetime> live) {
    static ReportedFailure of(RuleContext context, int event, RankState rank, Failure report) {
        int parent = context.events.id(Column.PARENT, event);
        int region = parent != Events.NONE && context.events.kind(parent) == EventKind.REGION ? parent : Events.NONE;
        List<MappingLifetime> live = rank.lifetimes.values().stream()
                .sorted(Comparator.comparingInt(MappingLifetime::origin))
                .toList();
        boolean follows = rank.lastAssertion != Events.NONE
                || (rank.failed && context.recorded)
                || (rank.sanitizerReported && report.runtime() != Failure.Reporter.COMPUTE_SANITIZER);
        Rule rule = follows && report.kind().mayBeAftermath() ? null : ruleOf(report);
        return new ReportedFailure(
                rule, event, rank, report, rank.openRegions.isEmpty() ? region : rank.openRegions.getLast(), live);
    }

    private static Rule ruleOf(Failure report) {
        return switch (report.kind()) {
            case UNSUPPORTED -> Rule.UNSUPPORTED;
            case MAPPING_EXTENSION -> Rule.MAPPING_EXTENSION;
            case NOT_PRESENT -> Rule.NOT_PRESENT;
            case OUT_OF_MEMORY, MAPPING_FAILED -> Rule.OUT_OF_MEMORY;
            case WRONG_ARCHITECTURE -> Rule.WRONG_ARCHITECTURE;
            case NO_DEVICE -> Rule.HOST_FALLBACK;
            case ASSERTION -> report.kernelSymbol() != null ? Rule.DEVICE_FAULT : Rule.DEVICE_ASSERTION;
            case OTHER -> report.kernelSymbol() != null ? Rule.DEVICE_FAULT : Rule.UNFINISHED_OPERATION;
            default -> Rule.DEVICE_FAULT;
        };
    }

    /** The reporter's own words, quoted, as the end of a sentence. */
    public String quote() {
        return Wording.quote(report.report());
    }

    /** The advice to run again with this runtime's logging, without a full stop. */
    public String logMore(Trace trace) {
        return Wording.logMore(report.runtime().isRuntime() ? report.runtime() : Wording.runtimeOf(trace));
    }

    /** The rows of the table that NVIDIA's runtime prints with a failure, before or within its lines. */
    public List<Integer> presentTable(RuleContext context) {
        return report.runtime() != Failure.Reporter.NVIDIA || rank.lastTable == Events.NONE
                ? List.of()
                : IntStream.range(rank.lastTable + 1, context.size)
                        .filter(row -> context.events.kind(row) == EventKind.TABLE_ROW
                                && context.events.id(Column.PARENT, row) == rank.lastTable)
                        .boxed()
                        .toList();
    }

    /** Where it happened: the place that the runtime names, or else the failed construct's. */
    @Nullable
    SourceLocation place(Trace trace) {
        SourceLocation own = trace.locationOf(event);
        return own != null || region == Events.NONE ? own : trace.locationOf(region);
    }

    /** The failed construct's item for the memory in the report, or {@link Events#NONE} unless exactly one fits. */
    public int item(RuleContext context) {
        long address = context.events.get(Column.HOST_ADDRESS, event);
        long bytes = context.events.get(Column.BYTES, event);
        List<Integer> fitting = context.itemsOf(region).stream()
                .filter(item -> context.events.get(Column.BYTES, item) == bytes)
                .filter(item -> !context.typeOf(item).has(MapType.NOT_MAPPED))
                .filter(item -> List.of(address, Events.ABSENT).contains(context.events.get(Column.HOST_ADDRESS, item)))
                .toList();
        if (fitting.size() > 1) {
            // A log gives no addresses here, but the items that found their mappings are not the one.
            Set<@Nullable String> mapped = new HashSet<>();
            live.stream()
                    .map(MappingLifetime::buffer)
                    .filter(buffer -> buffer.name() != null && buffer.bytes() >= bytes)
                    .forEach(buffer -> mapped.add(buffer.name()));
            fitting = fitting.stream()
                    .filter(item -> !mapped.contains(context.trace.nameOf(item)))
                    .toList();
        }
        return fitting.size() == 1 ? fitting.getFirst() : Events.NONE;
    }

    /** A draft that cites this failure. */
    public Draft draft(RuleContext context, @Nullable String variable) {
        return new Draft(Objects.requireNonNull(rule), variable, place(context.trace)).cite("The report", event);
    }

    /** As the other, but at the place of the empty mapping that explains it, if the failure has none of its own. */
    public Draft draft(RuleContext context, @Nullable String variable, int cause) {
        boolean isPlaced =
                place(context.trace) != null || cause == Events.NONE || context.events.get(Column.BYTES, cause) != 0;
        return isPlaced
                ? draft(context, variable)
                : new Draft(Objects.requireNonNull(rule), variable, Step.placeOf(context.trace, cause))
                        .cite("The report", event);
    }

    /** One finding for the failures at each place, worded after the first: the ranks of a job often all fail alike. */
    public static Stream<Finding> findings(
            RuleContext context, Rule rule, BiFunction<ReportedFailure, Integer, Finding> word) {
        Map<List<Object>, List<ReportedFailure>> byPlace = context.failuresOf(rule)
                .collect(Collectors.groupingBy(
                        failure -> failure.likeness(context), LinkedHashMap::new, Collectors.toList()));
        return byPlace.values().stream().map(alike -> word.apply(alike.getFirst(), alike.size()));
    }

    private List<Object> likeness(RuleContext context) {
        return List.of(
                Optional.ofNullable(place(context.trace)),
                context.events.id(Column.KERNEL, event),
                Optional.ofNullable(report.variable()));
    }
}
