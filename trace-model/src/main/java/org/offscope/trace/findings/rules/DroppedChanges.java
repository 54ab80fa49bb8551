package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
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

/**
 * The changes that a release threw away, for {@link LostResult}. A solver's residual and one half of a pair of swapped
 * buffers end that way too, so a buffer that behaves like those gets only a note.
 */
final class DroppedChanges {
    /** What is no larger may be a norm or a few counters, which a program fetches whether or not it loses its result. */
    private static final long DIAGNOSTIC_BYTES = 256;

    private final RuleContext context;
    private final Drafts drafts;

    /** The drafts with a repeat that was plainly no working space. */
    private final Set<Draft> results = new HashSet<>();

    /** For each rank, the drafts that are working space if an array still comes back. */
    private final Map<RankState, Set<Draft>> undecided = new HashMap<>();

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
        if (lifetime == null || !mayBeWorkingSpace(lifetime)) {
            results.add(draft);
        } else if (lastArrayBack.getOrDefault(lifetime.rank, Events.NONE) < lastUse(lifetime)) {
            undecided.computeIfAbsent(lifetime.rank, _ -> new HashSet<>()).add(draft);
        }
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
            undecided.remove(transfer.rank());
        }
    }

    Stream<Finding> findings() {
        undecided.values().forEach(results::addAll);
        return drafts.stream().map(draft -> results.contains(draft) ? lost(draft) : workingSpace(draft));
    }

    private static Finding lost(Draft draft) {
        return draft.finish(
                Severity.ERROR,
                Confidence.PROVEN,
                dropped(draft) + " The host keeps its old values.",
                "Map it tofrom or from, or copy all of it back with 'target update from' before it is released. If it is only working space, map it alloc and send its first values with 'target update to'.");
    }

    private static Finding workingSpace(Draft draft) {
        return draft.finish(
                Severity.NOTE,
                Confidence.PROVEN,
                dropped(draft)
                        + " It looks like working space: several kernels used it, and another array came back after them.",
                "If the host reads it afterwards, map it tofrom; with swapped buffers, check which one holds the last step. If not, nothing is wrong, and mapping it alloc, with 'target update to' for its first values, says so.");
    }

    private static String dropped(Draft draft) {
        return "The device changed " + draft.name() + ", and this construct threw the change away, "
                + Wording.times(draft.count()) + ".";
    }
}
