package org.offscope.trace.findings;

import java.util.function.Function;
import java.util.stream.Stream;

/** Copies that repeat an earlier one where no contents were compared, so the host may have changed the data between. */
final class UnprovenRepeats {
    private final Drafts likely;
    private final Drafts possible;

    UnprovenRepeats(Facts facts, Rule rule) {
        likely = facts.drafts(rule);
        possible = facts.drafts(rule);
    }

    /** Where a transfer is to be counted. */
    Drafts draftsFor(Transfer transfer) {
        return transfer.isWeakSign() ? possible : likely;
    }

    /** {@code happened} words the start of a message, up to how often. */
    Stream<Finding> findings(Function<Draft, String> happened, String fix) {
        return Stream.concat(
                likely.stream().map(draft -> word(draft, Waste.ifRepeated(draft), happened, fix)),
                possible.stream()
                        .filter(draft -> draft.count() > 1)
                        .map(draft -> word(draft, Severity.NOTE, happened, fix)));
    }

    private static Finding word(Draft draft, Severity severity, Function<Draft, String> happened, String fix) {
        return draft.finish(
                severity,
                Confidence.SUSPECTED,
                happened.apply(draft) + ", " + Words.times(draft.count())
                        + ". That is waste unless the host changed it in between.",
                fix + draft.saving() + Words.PROVE);
    }
}
