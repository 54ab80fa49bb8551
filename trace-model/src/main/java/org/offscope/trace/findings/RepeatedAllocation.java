package org.offscope.trace.findings;

import java.util.stream.Stream;
import org.offscope.trace.memory.Step;

/** One buffer was given device memory, released and given it again, in a loop. */
final class RepeatedAllocation implements Detector.OfMappings, Detector.OfReleases {
    private final Facts facts;
    private final Drafts drafts;
    private final RecentRanges lastRelease = new RecentRanges();

    RepeatedAllocation(Facts facts) {
        this.facts = facts;
        this.drafts = facts.drafts(Rule.REPEATED_ALLOCATION);
    }

    /** A freed address is soon handed out again, so a buffer without a name is the same one only at the same place. */
    private long keyOf(Stay stay) {
        String name = stay.buffer().name();
        Object mark = name != null ? name : Step.placeOf(facts.trace, stay.origin());
        return RecentRanges.keyOf(stay.buffer(), stay.mapping.device(), mark);
    }

    @Override
    public void mapped(Stay stay) {
        int release = (int) lastRelease.get(keyOf(stay));
        if (release != RecentRanges.UNKNOWN) {
            drafts.of(stay.buffer(), stay.origin())
                    .repeat(stay.buffer().bytes())
                    .addTimeOf(facts.trace, stay.origin())
                    .addTimeOf(facts.trace, release)
                    .cite("Allocated again", stay.origin())
                    .cite("Released", release);
        }
    }

    @Override
    public void released(Stay stay, int event) {
        lastRelease.put(keyOf(stay), event);
    }

    @Override
    public Stream<Finding> findings() {
        return drafts.stream()
                .filter(draft -> draft.count() > facts.ranks.size())
                .map(
                        draft -> Waste.proven(
                                draft,
                                Waste.ifRepeated(draft),
                                "Device memory for " + draft.name() + " was released and allocated again",
                                "Allocate it once, with map(alloc: ...) around the loop, and move its values with 'target update'."));
    }
}
