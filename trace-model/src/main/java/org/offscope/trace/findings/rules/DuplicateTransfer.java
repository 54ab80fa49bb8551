package org.offscope.trace.findings.rules;

import java.util.function.Function;
import java.util.stream.Stream;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;

/** Bytes were copied to a side that had them already. */
public final class DuplicateTransfer implements Detector.OfCopies {

    private final Drafts sent;
    private final Drafts fetched;
    private final UnprovenRepeats unproven;

    DuplicateTransfer(RuleContext context) {
        sent = context.drafts(Rule.DUPLICATE_TRANSFER);
        fetched = context.drafts(Rule.DUPLICATE_TRANSFER);
        unproven = new UnprovenRepeats(context, Rule.DUPLICATE_TRANSFER);
    }

    @Override
    public void copied(Transfer transfer) {
        // Bytes that turn round are a round trip.
        if (transfer.toDevice() == transfer.cameBack()) {
            return;
        } else if (transfer.contents() == Transfer.Contents.SAME) {
            count(transfer.toDevice() ? sent : fetched, transfer);
        } else if (transfer.mayRepeat()) {
            count(unproven.draftsFor(transfer), transfer);
        }
    }

    private static void count(Drafts drafts, Transfer transfer) {
        drafts.count(transfer, "Copied again", "The copy before");
    }

    @Override
    public Stream<Finding> findings() {
        return Stream.of(
                        Waste.of(sent).map(DuplicateTransfer::sentAgain),
                        Waste.of(fetched)
                                .filter(draft -> draft.count() > 1 || Waste.severity(draft) != Severity.NOTE)
                                .map(DuplicateTransfer::fetchedAgain),
                        unproven.findings(
                                draft -> "The device was sent " + draft.name() + " again", DuplicateTransfer::fix))
                .flatMap(Function.identity());
    }

    private static Finding sentAgain(Draft draft) {
        return Waste.proven(
                draft,
                Waste.severity(draft),
                "The device was sent " + draft.name() + " again with the same contents",
                fix(draft));
    }

    private static String fix(Draft draft) {
        return draft.fix(
                "Map it once, in a 'target data' region around the loop, and use 'target update' only when it changes.",
                "Skip this update unless the host has changed the data.");
    }

    /** One is usual: the end of a data region repeats the last update. */
    private static Finding fetchedAgain(Draft draft) {
        return Waste.proven(
                draft,
                Waste.ifRepeated(draft),
                "The host fetched " + draft.name() + " again with the same contents",
                "Copy it back only after a kernel has changed it.");
    }
}
