package org.offscope.trace.findings;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
import org.offscope.trace.Units;

/**
 * The changes that a release threw away, for {@link LostResult}. A solver's residual and one half of a pair of swapped
 * buffers end that way too, so a buffer that behaves like those gets only a note.
 */
final class DroppedChanges {
    /** What is no larger may be a norm or a few counters, which a program fetches whether or not it loses its result. */
    private static final long DIAGNOSTIC_BYTES = 256;

    private final Facts facts;
    private final Drafts drafts;

    /** The drafts with a repeat that was plainly no working space. */
    private final Set<Draft> results = new HashSet<>();

    /** For each rank, the drafts that are working space if an array still comes back. */
    private final Map<Rank, Set<Draft>> undecided = new HashMap<>();

    private final Map<Rank, Integer> lastArrayBack = new HashMap<>();

    DroppedChanges(Facts facts) {
        this.facts = facts;
        drafts = facts.drafts(Rule.LOST_RESULT);
    }

    static String describe(Sample lost) {
        return "The device changed " + Units.count(lost.value(), "byte", "bytes") + ", the first at offset "
                + Units.count(lost.offset());
    }

    /** {@code stay} is null if the item's own construct mapped the buffer. */
    void add(int item, Sample lost, @Nullable Stay stay) {
        Draft draft = drafts.of(facts.trace.nameOf(item), lost.bytes(), item)
                .repeat(lost.bytes())
                .cite(describe(lost), item)
                .cite("Mapped", stay == null ? Events.NONE : stay.origin());
        if (stay == null || !mayBeWorkingSpace(stay)) {
            results.add(draft);
        } else if (lastArrayBack.getOrDefault(stay.rank, Events.NONE) < lastUse(stay)) {
            undecided.computeIfAbsent(stay.rank, _ -> new HashSet<>()).add(draft);
        }
    }

    /** Several kernels had it, so one may have read what another wrote, and the program never reached for its end state. */
    private static boolean mayBeWorkingSpace(Stay stay) {
        // Behind an attached pointer, any kernel may have had it.
        long kernels = stay.kernels > 0 ? stay.kernels : stay.rank.uses - stay.usesAtStart;
        return kernels > 1 && (!stay.askedBack || stay.passedOn) && stay.lastReceived < lastUse(stay);
    }

    private static int lastUse(Stay stay) {
        return stay.kernels > 0 ? stay.lastKernel : stay.rank.lastLaunch;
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
                + Words.times(draft.count()) + ".";
    }
}
