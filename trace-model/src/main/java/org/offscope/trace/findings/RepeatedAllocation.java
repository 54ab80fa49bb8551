package org.offscope.trace.findings;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** One buffer was given device memory, released and given it again, in a loop. */
final class RepeatedAllocation implements Detector.OfMappings, Detector.OfReleases {
    private final Facts facts;
    private final Drafts drafts;
    private final Map<Key, Integer> lastRelease = new RecentMap<>();

    /** A freed address is soon handed out again, so a buffer without a name is the same one only at the same place. */
    private record Key(Buffer buffer, int device, @Nullable SourceLocation place) {}

    RepeatedAllocation(Facts facts) {
        this.facts = facts;
        this.drafts = facts.drafts(Rule.REPEATED_ALLOCATION);
    }

    private Key keyOf(Stay stay) {
        SourceLocation place = stay.buffer().name() == null ? Step.placeOf(facts.trace, stay.origin()) : null;
        return new Key(stay.buffer(), stay.mapping.device(), place);
    }

    @Override
    public void mapped(Stay stay) {
        Integer release = lastRelease.remove(keyOf(stay));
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
