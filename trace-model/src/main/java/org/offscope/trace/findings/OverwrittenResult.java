package org.offscope.trace.findings;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The {@code lost-result} of an update in the wrong direction: the host's old values went over what a kernel had computed.
 * Programs reset their buffers in just that way, so it counts only where no kernel went on to use the old values.
 */
final class OverwrittenResult implements Detector.OfCopies, Detector.OfReleases {
    private final Facts facts;
    private final Drafts drafts;
    private final Map<Stay, Overwrite> latest = new HashMap<>();

    /** The places whose copies a kernel has followed. */
    private final Set<Draft> resets = new HashSet<>();

    private record Overwrite(Draft draft, Transfer transfer, long uses, int launch) {}

    OverwrittenResult(Facts facts) {
        this.facts = facts;
        drafts = facts.drafts(Rule.LOST_RESULT);
    }

    @Override
    public void copied(Transfer transfer) {
        Stay stay = transfer.stay();
        if (stay == null || stay.exposed || facts.samples.isEmpty()) {
            return;
        }
        Overwrite before = latest.remove(stay);
        boolean unused = before != null && before.uses() == stay.rank.uses;
        if (before != null && !unused) {
            resets.add(before.draft());
        } else if (before != null && !transfer.toDevice()) {
            count(before).cite("The old values came back", transfer.event());
        }
        boolean onlyKernelsBetween = stay.lastSent == transfer.previous() && stay.lastReceived < stay.lastSent;
        if (transfer.contents() == Transfer.Contents.RESTORED && onlyKernelsBetween) {
            Draft draft = drafts.of(transfer.range(), transfer.event());
            latest.put(stay, new Overwrite(draft, transfer, stay.rank.uses, stay.rank.lastLaunch));
        }
    }

    @Override
    public void released(Stay stay, int event) {
        Overwrite last = latest.isEmpty() ? null : latest.remove(stay);
        if (last != null && last.uses() == stay.rank.uses && !resets.contains(last.draft())) {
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
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The device changed " + draft.name()
                                + ", and this construct overwrote the change with the host's old values, "
                                + Words.times(draft.count()) + ".",
                        "To get the result, write 'target update from' rather than 'to'."));
    }
}
