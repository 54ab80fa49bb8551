package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Transfer;
import org.offscope.trace.findings.scan.Wording;

/**
 * The {@code lost-result} of an update in the wrong direction: the host's old values went over what a kernel had computed.
 * Programs reset their buffers in just that way, so it counts only where no kernel went on to use the old values.
 */
public final class OverwrittenResult implements Detector.OfCopies, Detector.OfReleases {
    private final RuleContext context;
    private final Drafts drafts;
    private final Map<MappingLifetime, Overwrite> latest = new HashMap<>();

    /** The places whose copies a kernel has followed. */
    private final Set<Draft> resets = new HashSet<>();

    /** The places after which the program asked for the data, and got the old values. */
    private final Set<Draft> fetched = new HashSet<>();

    private record Overwrite(Draft draft, Transfer transfer, long uses, int launch) {}

    OverwrittenResult(RuleContext context) {
        this.context = context;
        drafts = context.drafts(Rule.LOST_RESULT);
    }

    @Override
    public void copied(Transfer transfer) {
        MappingLifetime lifetime = transfer.lifetime();
        if (lifetime == null || lifetime.exposed || context.samples.isEmpty()) {
            return;
        }
        Overwrite before = latest.remove(lifetime);
        boolean unused = before != null && before.uses() == lifetime.rank.uses;
        if (before != null && !unused) {
            resets.add(before.draft());
        } else if (before != null && !transfer.toDevice()) {
            fetched.add(count(before).cite("The old values came back", transfer.event()));
        }
        boolean onlyKernelsBetween =
                lifetime.lastSent == transfer.previous() && lifetime.lastReceived < lifetime.lastSent;
        if (transfer.contents() == Transfer.Contents.RESTORED && onlyKernelsBetween) {
            Draft draft = drafts.of(transfer.range(), transfer.event());
            latest.put(lifetime, new Overwrite(draft, transfer, lifetime.rank.uses, lifetime.rank.lastLaunch));
        }
    }

    @Override
    public void released(MappingLifetime lifetime, int event) {
        Overwrite last = latest.isEmpty() ? null : latest.remove(lifetime);
        if (last != null && last.uses() == lifetime.rank.uses && !resets.contains(last.draft())) {
            count(last).cite("Released", event);
        }
    }

    private static Draft count(Overwrite overwrite) {
        return overwrite
                .draft()
                .repeat(overwrite.transfer().range().bytes())
                .cite("Sent the old values again", overwrite.transfer().event())
                .cite("The kernel before", overwrite.launch());
    }

    @Override
    public Stream<Finding> findings() {
        return drafts.stream()
                .map(draft -> draft.finish(
                        fetched.contains(draft) ? Severity.ERROR : Severity.WARNING,
                        Draft.provenIf(fetched.contains(draft)),
                        "The device changed " + draft.name()
                                + ", and this construct overwrote the change with the host's old values, "
                                + Wording.times(draft.count()) + ".",
                        draft.fix(
                                "To get the result, fetch it with 'target update from' before this construct.",
                                "To get the result, change this update's 'to' into 'from'.")));
    }
}
