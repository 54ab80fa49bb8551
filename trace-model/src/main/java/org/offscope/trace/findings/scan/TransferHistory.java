package org.offscope.trace.findings.scan;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
import org.offscope.trace.findings.scan.Transfer.Contents;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** Remembers the last copy of each range of host memory. */
final class TransferHistory {
    private final SampleIndex samples;

    /** For each range, the hash of its name in the upper half, and below that the event and whether it came back. */
    private final RecentRanges latest = new RecentRanges();

    /** Under the same keys, what the last copy held. */
    private final Map<Long, Sample> latestSamples = new HashMap<>();

    TransferHistory(SampleIndex samples) {
        this.samples = samples;
    }

    Transfer add(
            Step step,
            Buffer range,
            int device,
            RankState rank,
            @Nullable MappingLifetime lifetime,
            boolean deliberate) {
        boolean toDevice = step.kind() == Step.Kind.COPIED_TO_DEVICE;
        long key = RecentRanges.keyOf(range, device, range.hostAddress() == Events.ABSENT ? range.name() : null);
        long name = Objects.hashCode(range.name()) & Integer.MAX_VALUE;
        long last = latest.get(key);
        Sample sample = samples.ofCopy(step.item(), toDevice, range);
        Sample before = samples.isEmpty() ? null : latestSamples.remove(key);
        // Freed memory is reused, so without contents only an equal name makes it the same variable.
        boolean follows = last != RecentRanges.UNKNOWN
                && (last >>> Integer.SIZE == name || (sample != null && sample.value() != 0));
        boolean cameBack = follows && (last & 1) != 0;
        Contents contents = compare(sample, follows ? before : null, cameBack);
        boolean nowCameBack = !toDevice && (contents != Contents.SAME || cameBack);
        latest.put(key, name << Integer.SIZE | (long) step.event() << 1 | (nowCameBack ? 1 : 0));
        if (sample != null) {
            latestSamples.put(key, sample);
        }
        int previous = follows ? (int) last >>> 1 : Events.NONE;
        return new Transfer(
                step.event(), step.item(), range, rank, lifetime, toDevice, previous, cameBack, deliberate, contents);
    }

    private Contents compare(@Nullable Sample sample, @Nullable Sample before, boolean cameBack) {
        if (sample == null) {
            return Contents.UNKNOWN;
        }
        return switch (sample.kind()) {
            case SENT_UNCHANGED, RECEIVED_UNCHANGED -> Contents.SAME;
            case SENT -> before != null && deviceEndedWith(sample, before) ? Contents.SAME : Contents.OTHER;
            case SENT_CHANGED ->
                before != null && !cameBack && before.value() == sample.value() ? Contents.RESTORED : Contents.OTHER;
            default -> Contents.OTHER;
        };
    }

    /** A buffer that the device overwrites has to be sent afresh, even with the bytes of last time. */
    private boolean deviceEndedWith(Sample sample, Sample before) {
        return before.value() == sample.value() && !samples.lostSince(sample, before.item());
    }
}
