package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Buffer;

/** A trace's {@link Sample}s, by what they were taken for. */
public final class SampleIndex {
    private final Map<Integer, List<Sample>> byItem = new HashMap<>();
    private final Map<Address, NavigableSet<Integer>> losses = new HashMap<>();

    private record Address(int rank, long host) {}

    SampleIndex(Trace trace) {
        for (int i = 0, size = trace.samples().size(); i < size; i++) {
            Sample sample = trace.samples().get(i);
            byItem.computeIfAbsent(sample.item(), _ -> new ArrayList<>(2)).add(sample);
            if (sample.kind() == Sample.Kind.LOST) {
                losses.computeIfAbsent(new Address(sample.rank(), sample.hostAddress()), _ -> new TreeSet<>())
                        .add(sample.item());
            }
        }
    }

    public boolean isEmpty() {
        return byItem.isEmpty();
    }

    /** Those of a map item or, for {@link Events#NONE}, those taken as the program ended. */
    public List<Sample> of(int item, Sample.Kind kind) {
        List<Sample> all = isEmpty() ? null : byItem.get(item);
        return all == null
                ? List.of()
                : all.stream().filter(sample -> sample.kind() == kind).toList();
    }

    /** The sample of exactly the bytes that a copy moved. */
    @Nullable
    Sample ofCopy(int item, boolean toDevice, Buffer range) {
        if (isEmpty()) {
            return null;
        }
        for (Sample sample : byItem.getOrDefault(item, List.of())) {
            boolean fits = switch (sample.kind()) {
                case SENT, SENT_CHANGED, SENT_UNCHANGED -> toDevice;
                case RECEIVED, RECEIVED_UNCHANGED -> !toDevice;
                case STALE, LOST, OVERRUN -> false;
            };
            if (fits && sample.hostAddress() == range.hostAddress() && sample.bytes() == range.bytes()) {
                return sample;
            }
        }
        return null;
    }

    /** Whether device changes to a sample's memory were dropped between an earlier item and the sample's own. */
    boolean lostSince(Sample sample, int earlierItem) {
        NavigableSet<Integer> items = losses.get(new Address(sample.rank(), sample.hostAddress()));
        Integer next = items == null ? null : items.ceiling(earlierItem);
        return next != null && next < sample.item();
    }
}
