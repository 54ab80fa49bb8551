package org.offscope.trace.findings;

import java.util.stream.Stream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Events;

/** Device memory came and went, and no kernel can have used it. */
final class UnusedAllocation implements Detector.OfReleases {
    private final Facts facts;
    private final Drafts idle;
    private final Drafts unreached;

    UnusedAllocation(Facts facts) {
        this.facts = facts;
        idle = facts.drafts(Rule.UNUSED_ALLOCATION);
        unreached = facts.drafts(Rule.UNUSED_ALLOCATION);
    }

    @Override
    public void released(Stay stay, int event) {
        // What is copied back may have been computed by a library, whose kernels OpenMP does not see.
        if (stay.lastReceived == Events.NONE && (stay.isUntouched() || stay.isOutOfReach())) {
            (stay.isUntouched() ? idle : unreached)
                    .of(stay.buffer(), stay.origin())
                    .repeat(stay.buffer().bytes())
                    .addTimeOf(facts.trace, stay.origin())
                    .addTimeOf(facts.trace, event)
                    .cite("Allocated", stay.origin())
                    .cite("Released", event);
        }
    }

    @Override
    public Stream<Finding> findings() {
        if (!facts.trace.tells(Aspect.LAUNCHES) || !facts.linesKeepOrder()) {
            return Stream.empty();
        }
        return Stream.concat(
                idle.stream().map(draft -> word(draft, Confidence.PROVEN, "no kernel ran in between")),
                unreached.stream()
                        .map(draft -> word(draft, Confidence.SUSPECTED, "no kernel had it among its arguments")));
    }

    private static Finding word(Draft draft, Confidence confidence, String why) {
        return draft.finish(
                Waste.severity(draft),
                confidence,
                "Device memory for " + draft.name() + " was allocated and released, " + Words.times(draft.count())
                        + ", and " + why + ".",
                "Drop it from the map clause." + draft.saving());
    }
}
