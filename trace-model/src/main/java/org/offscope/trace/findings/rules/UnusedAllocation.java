package org.offscope.trace.findings.rules;

import java.util.stream.Stream;
import org.offscope.trace.Aspect;
import org.offscope.trace.Events;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;

/** Device memory came and went, and no kernel can have used it. */
public final class UnusedAllocation implements Detector.OfReleases {
    private final RuleContext context;
    private final Drafts idle;
    private final Drafts unreached;

    UnusedAllocation(RuleContext context) {
        this.context = context;
        idle = context.drafts(Rule.UNUSED_ALLOCATION);
        unreached = context.drafts(Rule.UNUSED_ALLOCATION);
    }

    @Override
    public void released(MappingLifetime lifetime, int event) {
        // What is copied back may have been computed by a library, whose kernels OpenMP does not see.
        if (lifetime.lastReceived == Events.NONE && (lifetime.isUntouched() || lifetime.isOutOfReach())) {
            (lifetime.isUntouched() ? idle : unreached)
                    .of(lifetime.buffer(), lifetime.origin())
                    .repeat(lifetime.buffer().bytes())
                    .addTimeOf(context.trace, lifetime.origin())
                    .addTimeOf(context.trace, event)
                    .cite("Allocated", lifetime.origin())
                    .cite("Released", event);
        }
    }

    @Override
    public Stream<Finding> findings() {
        if (!context.trace.tells(Aspect.LAUNCHES) || !context.linesKeepOrder()) {
            return Stream.empty();
        }
        return Stream.concat(
                Waste.of(idle).map(draft -> word(draft, Confidence.PROVEN, "no kernel ran in between")),
                Waste.of(unreached)
                        .map(draft -> word(draft, Confidence.SUSPECTED, "no kernel had it among its arguments")));
    }

    private static Finding word(Draft draft, Confidence confidence, String why) {
        return draft.finish(
                Waste.severity(draft),
                confidence,
                "Device memory for " + draft.name() + " was allocated and released, " + Wording.times(draft.count())
                        + ", and " + why + ".",
                "Drop it from the map clause." + draft.saving());
    }
}
