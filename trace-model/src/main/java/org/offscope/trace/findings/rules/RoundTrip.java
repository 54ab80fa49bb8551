package org.offscope.trace.findings.rules;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;

/** Bytes went one way and then the other without changing. */
public final class RoundTrip implements Detector.OfCopies {

    private final RuleContext context;
    private final Drafts resent;
    private final Drafts returned;
    private final UnprovenRepeats unproven;

    /** The places where a copy back did bring something new. */
    private final Set<Draft> useful = new HashSet<>();

    RoundTrip(RuleContext context) {
        this.context = context;
        resent = context.drafts(Rule.ROUND_TRIP);
        returned = context.drafts(Rule.ROUND_TRIP);
        unproven = new UnprovenRepeats(context, Rule.ROUND_TRIP);
    }

    @Override
    public void copied(Transfer transfer) {
        boolean same = transfer.contents() == Transfer.Contents.SAME;
        if (transfer.toDevice()) {
            if (transfer.cameBack() && same) {
                countBoth(resent, transfer);
            } else if (transfer.cameBack() && transfer.mayRepeat()) {
                countBoth(unproven.draftsFor(transfer), transfer);
            }
        } else if (same && !transfer.cameBack() && isFirstBack(transfer.lifetime())) {
            returned.count(transfer, "Came back unchanged", "Sent");
        } else if (transfer.contents() == Transfer.Contents.OTHER) {
            useful.add(returned.of(transfer.range(), transfer.event()));
        }
    }

    private void countBoth(Drafts drafts, Transfer transfer) {
        drafts.count(transfer, "Sent again", "Copied back")
                .addBytes(transfer.range().bytes())
                .addTimeOf(context.trace, transfer.previous());
    }

    /** A buffer that was reset comes back unchanged too, but {@link OverwrittenResult} has more to say of it. */
    private static boolean isFirstBack(@Nullable MappingLifetime lifetime) {
        return lifetime == null || (lifetime.lastReceived == Events.NONE && !lifetime.restored);
    }

    @Override
    public Stream<Finding> findings() {
        return Stream.of(
                        Waste.of(resent).map(RoundTrip::sentBack),
                        Waste.of(returned)
                                .filter(draft -> !useful.contains(draft))
                                .map(RoundTrip::cameBack),
                        unproven.findings(
                                draft -> "The host fetched " + draft.name() + " and sent it back", RoundTrip::fix))
                .flatMap(Function.identity());
    }

    private static Finding sentBack(Draft draft) {
        return Waste.proven(
                draft,
                Waste.severity(draft),
                "The host fetched " + draft.name() + " and sent it back unchanged",
                fix(draft));
    }

    private static String fix(Draft draft) {
        return draft.fix(
                "Keep it on the device, in a 'target data' region around the loop, and copy it back only when the host reads it.",
                "Drop this update: the device has those values.");
    }

    private static Finding cameBack(Draft draft) {
        return Waste.proven(
                draft,
                Waste.severity(draft),
                "The device returned " + draft.name() + " exactly as it got it",
                draft.fix(
                        "If kernels write it, look for a 'target update to' that overwrites their result. If they only read it, map it to rather than tofrom.",
                        "Drop this update, or move it after the kernel that writes the data."));
    }
}
