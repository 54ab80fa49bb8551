package org.offscope.trace.findings.rules;

import java.util.stream.Stream;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RecentRanges;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.memory.Step;

/** One buffer was given device memory, released and given it again, in a loop. */
public final class RepeatedAllocation implements Detector.OfMappings, Detector.OfReleases {
    private final RuleContext context;
    private final Drafts drafts;
    private final RecentRanges lastRelease = new RecentRanges();

    RepeatedAllocation(RuleContext context) {
        this.context = context;
        this.drafts = context.drafts(Rule.REPEATED_ALLOCATION);
    }

    /** A freed address is soon handed out again, so a buffer without a name is the same one only at the same place. */
    private long keyOf(MappingLifetime lifetime) {
        String name = lifetime.buffer().name();
        Object mark = name != null ? name : Step.placeOf(context.trace, lifetime.origin());
        return RecentRanges.keyOf(lifetime.buffer(), lifetime.mapping.device(), mark);
    }

    @Override
    public void mapped(MappingLifetime lifetime) {
        int release = (int) lastRelease.get(keyOf(lifetime));
        if (release != RecentRanges.UNKNOWN) {
            drafts.of(lifetime.buffer(), lifetime.origin())
                    .repeat(lifetime.buffer().bytes())
                    .addTimeOf(context.trace, lifetime.origin())
                    .addTimeOf(context.trace, release)
                    .cite("Allocated again", lifetime.origin())
                    .cite("Released", release);
        }
    }

    @Override
    public void released(MappingLifetime lifetime, int event) {
        lastRelease.put(keyOf(lifetime), event);
    }

    @Override
    public Stream<Finding> findings() {
        return Waste.of(drafts)
                .filter(draft -> draft.count() > context.ranks.size())
                .map(
                        draft -> Waste.proven(
                                draft,
                                Waste.ifRepeated(draft),
                                "Device memory for " + draft.name() + " was released and allocated again",
                                "Allocate it once, with map(alloc: ...) around the loop, and move its values with 'target update'."));
    }
}
