package org.offscope.trace.findings;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Sample;
import org.offscope.trace.findings.Transfer.Contents;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;

/** Remembers the last copy of each range of host memory. */
final class TransferHistory {
    private final Samples samples;
    private final Map<Key, Last> latest = new RecentMap<>();

    private record Key(
            int rank,
            int device,
            long host,
            long bytes,
            @Nullable String nameIfNoAddress) {}

    private record Last(
            int event,
            int item,
            @Nullable String name,
            boolean cameBack,
            @Nullable Sample sample) {}

    TransferHistory(Samples samples) {
        this.samples = samples;
    }

    Transfer add(Step step, Buffer range, int device, Rank rank, @Nullable Stay stay, boolean deliberate) {
        boolean toDevice = step.kind() == Step.Kind.COPIED_TO_DEVICE;
        String keyName = range.hostAddress() == Events.ABSENT ? range.name() : null;
        Key key = new Key(rank.number, device, range.hostAddress(), range.bytes(), keyName);
        Last last = latest.get(key);
        Sample sample = samples.ofCopy(step.item(), toDevice, range);
        // Freed memory is reused, so without contents only an equal name makes it the same variable.
        if (last != null && (sample == null || sample.value() == 0) && !Objects.equals(last.name(), range.name())) {
            last = null;
        }
        Contents contents = compare(sample, last);
        boolean cameBack = last != null && last.cameBack();
        boolean nowCameBack = !toDevice && (contents != Contents.SAME || cameBack);
        latest.put(key, new Last(step.event(), step.item(), range.name(), nowCameBack, sample));
        int previous = last == null ? Events.NONE : last.event();
        return new Transfer(
                step.event(), step.item(), range, rank, stay, toDevice, previous, cameBack, deliberate, contents);
    }

    private Contents compare(@Nullable Sample sample, @Nullable Last last) {
        if (sample == null) {
            return Contents.UNKNOWN;
        }
        return switch (sample.kind()) {
            case SENT_UNCHANGED, RECEIVED_UNCHANGED -> Contents.SAME;
            case SENT -> last != null && deviceEndedWith(sample, last) ? Contents.SAME : Contents.OTHER;
            case SENT_CHANGED -> last != null && sentBefore(sample, last) ? Contents.RESTORED : Contents.OTHER;
            default -> Contents.OTHER;
        };
    }

    private static boolean sentBefore(Sample sample, Last last) {
        return !last.cameBack() && last.sample() != null && last.sample().value() == sample.value();
    }

    /** A buffer that the device overwrites has to be sent afresh, even with the bytes of last time. */
    private boolean deviceEndedWith(Sample sample, Last last) {
        return last.sample() != null
                && last.sample().value() == sample.value()
                && !samples.lostSince(sample, last.item());
    }
}
