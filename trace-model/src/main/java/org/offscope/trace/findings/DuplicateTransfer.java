package org.offscope.trace.findings;

import java.util.function.Function;
import java.util.stream.Stream;

/** Bytes were copied to a side that had them already. */
final class DuplicateTransfer implements Detector.OfCopies {
    private static final String FIX =
            "Map it once, in a 'target data' region around the loop, and use 'target update' only when it changes.";

    private final Facts facts;
    private final Drafts sent;
    private final Drafts fetched;
    private final Drafts likely;
    private final Drafts possible;

    DuplicateTransfer(Facts facts) {
        this.facts = facts;
        sent = facts.drafts(Rule.DUPLICATE_TRANSFER);
        fetched = facts.drafts(Rule.DUPLICATE_TRANSFER);
        likely = facts.drafts(Rule.DUPLICATE_TRANSFER);
        possible = facts.drafts(Rule.DUPLICATE_TRANSFER);
    }

    @Override
    public void copied(Transfer transfer) {
        // Bytes that turn round are a round trip.
        if (transfer.toDevice() == transfer.cameBack()) {
            return;
        } else if (transfer.contents() == Transfer.Contents.SAME) {
            count(transfer.toDevice() ? sent : fetched, transfer);
        } else if (transfer.mayRepeat()) {
            count(transfer.isWeakSign() ? possible : likely, transfer);
        }
    }

    private void count(Drafts drafts, Transfer transfer) {
        drafts.of(transfer.range(), transfer.event())
                .repeat(transfer.range().bytes())
                .addTimeOf(facts.trace, transfer.event())
                .cite("Copied again", transfer.event())
                .cite("The copy before", transfer.previous());
    }

    @Override
    public Stream<Finding> findings() {
        return Stream.of(
                        sent.stream()
                                .map(draft -> draft.finish(
                                        Waste.severity(draft),
                                        Confidence.PROVEN,
                                        "The device was sent " + draft.name() + " again with the same contents, "
                                                + Words.times(draft.count()) + ".",
                                        FIX + draft.saving())),
                        // One is usual: the end of a data region repeats the last update.
                        fetched.stream()
                                .map(draft -> draft.finish(
                                        Waste.ifRepeated(draft),
                                        Confidence.PROVEN,
                                        "The host fetched " + draft.name() + " again with the same contents, "
                                                + Words.times(draft.count()) + ".",
                                        "Copy it back only after a kernel has changed it." + draft.saving())),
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
                "The device was sent " + draft.name() + " again, " + Words.times(draft.count())
                        + ". That is waste unless the host changed it in between.",
                FIX + draft.saving() + Words.PROVE);
    }
}
