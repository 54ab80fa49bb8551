package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;

/** The changes that a release threw away, for {@link LostResult}. That is legal, so it is an error only where a clause asked for them. What behaves like a solver's residual, or like one half of a pair of swapped buffers, gets only a note. */
final class DroppedChanges {
    /** What is no larger may be a norm or a few counters, which a program fetches whether or not it loses its result. */
    private static final long DIAGNOSTIC_BYTES = 256;

    private final RuleContext context;
    private final Drafts drafts;

    /** The gravest that any repeat of each draft has been found to be. */
    private final Map<Draft, Severity> verdicts = new HashMap<>();

    /** For each rank, the drafts that are one step less grave than this if an array still comes back. */
    private final Map<RankState, Map<Draft, Severity>> undecided = new HashMap<>();

    private final Map<RankState, Integer> lastArrayBack = new HashMap<>();

    DroppedChanges(RuleContext context) {
        this.context = context;
        drafts = context.drafts(Rule.LOST_RESULT);
    }

    static String describe(Sample lost) {
        return "The device changed " + Units.count(lost.value(), "byte", "bytes") + ", the first at offset "
                + Units.count(lost.offset());
    }

    /** {@code lifetime} is null if the item's own construct mapped the buffer. */
    void add(int item, Sample lost, @Nullable MappingLifetime lifetime) {
        Draft draft = drafts.of(context.trace.nameOf(item), lost.bytes(), item)
                .repeat(lost.bytes())
                .cite(describe(lost), item)
                .cite("Mapped", lifetime == null ? Events.NONE : lifetime.origin());
        boolean wasAsked = lifetime != null
                && lifetime.askedBack
                && !lifetime.passedOn
                && lifetime.lastReceived < lastUse(lifetime);
        Severity verdict = wasAsked ? Severity.ERROR : Severity.WARNING;
        if (lifetime == null || (wasAsked ? lifetime.askedAsOutput : !mayBeWorkingSpace(lifetime))) {
            settle(draft, verdict);
        } else if (lastArrayBack.getOrDefault(lifetime.rank, Events.NONE) < lastUse(lifetime)) {
            undecided
                    .computeIfAbsent(lifetime.rank, _ -> new HashMap<>())
                    .merge(draft, verdict, DroppedChanges::graver);
        } else {
            settle(draft, milder(verdict));
        }
    }

    private void settle(Draft draft, Severity verdict) {
        verdicts.merge(draft, verdict, DroppedChanges::graver);
    }

    private static Severity graver(Severity one, Severity other) {
        return one.reaches(other) ? one : other;
    }

    private static Severity milder(Severity verdict) {
        return verdict == Severity.ERROR ? Severity.WARNING : Severity.NOTE;
    }

    /** Several kernels had it, so one may have read what another wrote, and the program never reached for its end state. */
    private static boolean mayBeWorkingSpace(MappingLifetime lifetime) {
        // Behind an attached pointer, any kernel may have had it.
        long kernels = lifetime.kernels > 0 ? lifetime.kernels : lifetime.rank.uses - lifetime.usesAtStart;
        return kernels > 1 && (!lifetime.askedBack || lifetime.passedOn) && lifetime.lastReceived < lastUse(lifetime);
    }

    private static int lastUse(MappingLifetime lifetime) {
        return lifetime.kernels > 0 ? lifetime.lastKernel : lifetime.rank.lastLaunch;
    }

    void cameBack(Transfer transfer) {
        if (transfer.range().bytes() > DIAGNOSTIC_BYTES && transfer.contents() != Transfer.Contents.SAME) {
            lastArrayBack.put(transfer.rank(), transfer.event());
            Objects.requireNonNullElse(undecided.remove(transfer.rank()), Map.<Draft, Severity>of())
                    .forEach((draft, verdict) -> settle(draft, milder(verdict)));
        }
    }

    Stream<Finding> findings() {
        undecided.values().forEach(left -> left.forEach(this::settle));
        Map<Severity, List<Draft>> sorted =
                drafts.stream().collect(Collectors.groupingBy(draft -> verdicts.getOrDefault(draft, Severity.NOTE)));
        Map<Optional<SourceLocation>, List<Draft>> scratch = sorted.getOrDefault(Severity.NOTE, List.of()).stream()
                .collect(Collectors.groupingBy(
                        draft -> Optional.ofNullable(draft.location()), LinkedHashMap::new, Collectors.toList()));
        return Stream.of(
                        sorted.getOrDefault(Severity.ERROR, List.of()).stream().map(DroppedChanges::lost),
                        sorted.getOrDefault(Severity.WARNING, List.of()).stream()
                                .map(DroppedChanges::perhapsLost),
                        scratch.values().stream().map(DroppedChanges::workingSpace))
                .flatMap(each -> each);
    }

    private static Finding lost(Draft draft) {
        return draft.finish(
                Severity.ERROR,
                Confidence.PROVEN,
                dropped(draft)
                        + " An earlier clause asked for it back, and copied nothing because it stayed mapped. The host keeps its old values.",
                "Make the outermost mapping tofrom or from, or copy it back with 'target update from' before it is released.");
    }

    private static Finding perhapsLost(Draft draft) {
        return draft.finish(
                Severity.WARNING,
                Confidence.SUSPECTED,
                dropped(draft) + " The host keeps its old values, which is fine if it does not need the new ones.",
                "If the host reads it afterwards, map it tofrom or from, or copy all of it back with 'target update from' before it is released. If it is only working space, map it alloc and send its first values with 'target update to'.");
    }

    /** One note covers all that a construct releases. */
    private static Finding workingSpace(List<Draft> all) {
        Draft draft = all.getFirst();
        String others = all.stream().skip(1).map(Draft::name).collect(Collectors.joining(", "));
        return draft.finish(
                Severity.NOTE,
                Confidence.PROVEN,
                dropped(draft)
                        + " It looks like working space: several kernels used it, and another array came back after them."
                        + (others.isEmpty() ? "" : " The same goes for " + others + "."),
                "If the host reads it afterwards, map it tofrom; with swapped buffers, check which one holds the last step. If not, nothing is wrong, and mapping it alloc, with 'target update to' for its first values, says so.");
    }

    private static String dropped(Draft draft) {
        return "The device changed " + draft.name() + ", and this construct threw the change away, "
                + Wording.times(draft.count()) + ".";
    }
}
