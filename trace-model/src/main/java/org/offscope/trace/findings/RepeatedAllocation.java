package org.offscope.trace.findings;

import java.util.Map;
import java.util.stream.Stream;
import org.offscope.trace.memory.Buffer;

/** One buffer was given device memory, released and given it again, in a loop. */
final class RepeatedAllocation implements Detector.OfMappings, Detector.OfReleases {
    private final Facts facts;
    private final Drafts drafts;
    private final Map<Key, Integer> lastRelease = new RecentMap<>();

    private record Key(Buffer buffer, int device) {}

    RepeatedAllocation(Facts facts) {
        this.facts = facts;
        this.drafts = facts.drafts(Rule.REPEATED_ALLOCATION);
    }

    @Override
    public void mapped(Stay stay) {
        Integer release = lastRelease.remove(new Key(stay.buffer(), stay.mapping.device()));
        if (release != null) {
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
        lastRelease.put(new Key(stay.buffer(), stay.mapping.device()), event);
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
