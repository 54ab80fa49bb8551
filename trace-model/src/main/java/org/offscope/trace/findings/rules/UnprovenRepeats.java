package org.offscope.trace.findings.rules;

import java.util.function.Function;
import java.util.stream.Stream;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;

/** Copies that repeat an earlier one where no contents were compared, so the host may have changed the data between. */
final class UnprovenRepeats {
    private final RuleContext context;
    private final Drafts likely;
    private final Drafts possible;

    UnprovenRepeats(RuleContext context, Rule rule) {
        this.context = context;
        likely = context.drafts(rule);
        possible = context.drafts(rule);
    }

    /** Where a transfer is to be counted. */
    Drafts draftsFor(Transfer transfer) {
        return transfer.isWeakSign() ? possible : likely;
    }

    /** {@code happened} words the start of a sentence that ends with how often. */
    Stream<Finding> findings(Function<Draft, String> happened, Function<Draft, String> fix) {
        return Stream.concat(
                Waste.of(likely).map(draft -> word(draft, Waste.ifRepeated(draft), happened, fix)),
                Waste.of(possible)
                        .filter(draft -> draft.count() > 1)
                        .map(draft -> word(draft, Severity.NOTE, happened, fix)));
    }

    private Finding word(
            Draft draft, Severity severity, Function<Draft, String> happened, Function<Draft, String> fix) {
        return draft.finish(
                severity,
                Confidence.SUSPECTED,
                happened.apply(draft) + ", " + Wording.times(draft.count())
                        + ". That is waste unless the host changed it in between.",
                fix.apply(draft) + draft.saving() + context.howToProve());
    }
}
