package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;

/** Reports each cause once, with what follows from it among its evidence, and puts the findings in order. */
final class Causes {
    private static final int MOST_EVIDENCE = 8;
    private static final long GUESSED_NANOS_PER_OPERATION = 10_000;
    private static final long GUESSED_BYTES_PER_NANO = 10;

    private static final Set<Rule> WASTE = EnumSet.range(Rule.DUPLICATE_TRANSFER, Rule.UNUSED_ALLOCATION);

    /** After one of these the program's values mean little, and so does a guess at which of them matter. */
    private static final Set<Rule> WRONG_VALUES = EnumSet.range(Rule.SECTION_OVERRUN, Rule.STALE_READ);

    private static final Set<Rule> MAY_CRASH = EnumSet.of(Rule.SECTION_OVERRUN, Rule.MISSING_WAIT);

    private static final Comparator<Finding> GRAVEST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(finding -> WASTE.contains(finding.rule()) ? Rule.DUPLICATE_TRANSFER : finding.rule())
            .thenComparingLong(finding -> WASTE.contains(finding.rule())
                    ? -finding.nanos()
                            .orElse(guessNanos(finding.count(), finding.bytes().orElse(0)))
                    : 0)
            .thenComparing(Finding::rule)
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.bytes().orElse(0))
            .thenComparingLong(finding -> -finding.count());

    private Causes() {}

    static long guessNanos(long operations, long bytes) {
        return operations * GUESSED_NANOS_PER_OPERATION + bytes / GUESSED_BYTES_PER_NANO;
    }

    static List<Finding> of(List<Finding> all, Trace trace) {
        List<Finding> kept = new ArrayList<>();
        Map<String, Integer> errors = new HashMap<>();
        Map<List<Object>, Integer> transfers = new HashMap<>();
        int fatal = -1;
        boolean hasWrongValues = all.stream()
                .anyMatch(finding -> isCause(finding)
                        || (finding.rule() == Rule.DEVICE_FAULT
                                && finding.severity() == Severity.ERROR
                                && trace.tells(Aspect.ACCESSES)));
        for (Finding finding : all.stream()
                .sorted(Comparator.comparing((Finding each) -> !isCause(each)).thenComparing(Finding::rule))
                .toList()) {
            String variable =
                    finding.variable() == null ? null : finding.variable().replaceFirst("\\[.*", "");
            Integer cause = variable == null ? null : errors.get(variable);
            List<Object> site =
                    List.of(Objects.toString(finding.variable(), ""), Optional.ofNullable(finding.location()));
            Integer copy = transfers.get(site);
            if (cause != null && follows(finding, kept.get(cause))) {
                kept.set(cause, with(kept.get(cause), finding));
            } else if (fatal >= 0
                    && (finding.rule() == Rule.UNFINISHED_OPERATION
                            || (finding.rule() == Rule.MAPPING_EXTENSION
                                    && Objects.equals(
                                            finding.location(), kept.get(fatal).location())))) {
                kept.set(fatal, with(kept.get(fatal), finding));
            } else if (finding.rule() == Rule.REPEATED_ALLOCATION && finding.variable() != null && copy != null) {
                kept.set(copy, with(kept.get(copy), finding));
            } else if (!hasWrongValues || !isGuess(finding)) {
                if (isCause(finding) && variable != null) {
                    errors.putIfAbsent(variable, kept.size());
                } else if (finding.rule() == Rule.DUPLICATE_TRANSFER || finding.rule() == Rule.ROUND_TRIP) {
                    transfers.putIfAbsent(site, kept.size());
                }
                fatal = fatal < 0 && isCause(finding) && MAY_CRASH.contains(finding.rule()) ? kept.size() : fatal;
                kept.add(finding);
            }
        }
        return kept.stream().sorted(GRAVEST_FIRST).toList();
    }

    private static boolean isCause(Finding finding) {
        return WRONG_VALUES.contains(finding.rule()) && finding.severity() == Severity.ERROR;
    }

    private static boolean isGuess(Finding finding) {
        return finding.rule() == Rule.LOST_RESULT
                ? finding.severity() != Severity.ERROR
                : WASTE.contains(finding.rule()) && finding.severity() == Severity.NOTE;
    }

    /** Both are about one variable. */
    private static boolean follows(Finding finding, Finding cause) {
        return switch (finding.rule()) {
            case SKIPPED_COPY ->
                cause.rule() == Rule.STALE_READ
                        || cause.rule() == Rule.UNINITIALIZED_READ
                        || cause.rule() == Rule.MISSING_WAIT;
            case LOST_RESULT, STALE_READ, NEVER_RELEASED -> cause.rule() == Rule.MISSING_WAIT;
            case NOT_PRESENT -> MAY_CRASH.contains(cause.rule());
            case MAPPING_EXTENSION -> cause.rule() == Rule.SECTION_OVERRUN;
            case RUNTIME_DEFECT -> cause.rule() == Rule.DATA_RACE;
            case UNINITIALIZED_READ ->
                cause.rule() == Rule.MISSING_WAIT
                        || (cause.rule() == Rule.DATA_RACE && Objects.equals(cause.kernel(), finding.kernel()));
            default -> WASTE.contains(finding.rule());
        };
    }

    /** A repeated allocation goes away with the copy that it serves. */
    private static Finding with(Finding cause, Finding effect) {
        boolean isWaste = WASTE.contains(cause.rule());
        return new Finding(
                cause.rule(),
                isWaste
                                && cause.confidence() == Confidence.PROVEN
                                && effect.severity().reaches(cause.severity())
                        ? effect.severity()
                        : cause.severity(),
                cause.confidence(),
                cause.variable(),
                cause.location(),
                cause.kernel(),
                cause.count(),
                cause.bytes(),
                cause.nanos(),
                cause.message() + (isWaste ? " Its device memory was allocated again each time." : ""),
                cause.fix(),
                Stream.concat(
                                cause.evidence().stream().limit(MOST_EVIDENCE - 1),
                                effect.evidence().stream().limit(1))
                        .distinct()
                        .toList(),
                cause.ranges());
    }
}
