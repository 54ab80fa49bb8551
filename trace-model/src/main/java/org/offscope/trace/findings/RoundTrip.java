package org.offscope.trace.findings;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.offscope.trace.Events;

/** Bytes went one way and then the other without changing. */
final class RoundTrip implements Detector.OfCopies {
    private static final String FIX =
            "Keep it on the device, in a 'target data' region around the loop, and copy it back only when the host reads it.";

    private final Facts facts;
    private final Drafts resent;
    private final Drafts returned;
    private final Drafts likely;
    private final Drafts possible;

    /** The copies back that did bring something new, at each place. */
    private final Map<Draft, Long> useful = new HashMap<>();

    RoundTrip(Facts facts) {
        this.facts = facts;
        resent = facts.drafts(Rule.ROUND_TRIP);
        returned = facts.drafts(Rule.ROUND_TRIP);
        likely = facts.drafts(Rule.ROUND_TRIP);
        possible = facts.drafts(Rule.ROUND_TRIP);
    }

    @Override
    public void copied(Transfer transfer) {
        boolean same = transfer.contents() == Transfer.Contents.SAME;
        if (transfer.toDevice()) {
            if (transfer.cameBack() && same) {
                countBoth(resent, transfer);
            } else if (transfer.cameBack() && transfer.mayRepeat()) {
                countBoth(transfer.isWeakSign() ? possible : likely, transfer);
            }
        } else if (same
                && !transfer.cameBack()
                && (transfer.stay() == null || transfer.stay().lastReceived == Events.NONE)) {
            count(returned, transfer, "Came back unchanged", "Sent");
        } else if (transfer.contents() == Transfer.Contents.OTHER) {
            useful.merge(returned.of(transfer.range(), transfer.event()), 1L, Long::sum);
        }
    }

    private void countBoth(Drafts drafts, Transfer transfer) {
        count(drafts, transfer, "Sent again", "Copied back")
                .addBytes(transfer.range().bytes())
                .addTimeOf(facts.trace, transfer.previous());
    }

    private Draft count(Drafts drafts, Transfer transfer, String role, String roleBefore) {
        return drafts.of(transfer.range(), transfer.event())
                .repeat(transfer.range().bytes())
                .addTimeOf(facts.trace, transfer.event())
                .cite(role, transfer.event())
                .cite(roleBefore, transfer.previous());
    }

    @Override
    public Stream<Finding> findings() {
        return Stream.of(
                        resent.stream()
                                .map(draft -> draft.finish(
                                        Waste.severity(draft),
                                        Confidence.PROVEN,
                                        "The host fetched " + draft.name() + " and sent it back unchanged, "
                                                + Words.times(draft.count()) + ".",
                                        FIX + draft.saving())),
                        returned.stream()
                                .filter(draft -> !useful.containsKey(draft))
                                .map(draft -> draft.finish(
                                        Waste.severity(draft),
                                        Confidence.PROVEN,
                                        "The device returned " + draft.name() + " exactly as it got it, "
                                                + Words.times(draft.count()) + ".",
                                        "If kernels only read it, map it to rather than tofrom." + draft.saving())),
                        likely.stream().map(draft -> suspected(draft, Waste.ifRepeated(draft))),
                        possible.stream()
                                .filter(draft -> draft.count() > 1)
                                .map(draft -> suspected(draft, Severity.NOTE)))
                .flatMap(Function.identity());
    }

    private static Finding suspected(Draft draft, Severity severity) {
        return draft.finish(
                severity,
                Confidence.SUSPECTED,
                "The host fetched " + draft.name() + " and sent it back, " + Words.times(draft.count())
                        + ". That is waste unless the host changed it in between.",
                FIX + draft.saving() + Words.PROVE);
    }
}
