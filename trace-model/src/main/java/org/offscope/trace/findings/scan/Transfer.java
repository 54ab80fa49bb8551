package org.offscope.trace.findings.scan;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.memory.Buffer;

/**
 * A copy between host and device, compared with the one before it of the same memory.
 *
 * @param range what was copied, which may be part of the mapping's buffer
 * @param previous the earlier copy's event, or {@link Events#NONE}
 * @param cameBack whether the bytes were last seen to come from the device
 * @param deliberate whether it went into or out of a mapping that lives on, as with {@code target update}
 */
public record Transfer(
        int event,
        int item,
        Buffer range,
        RankState rank,
        @Nullable MappingLifetime lifetime,
        boolean toDevice,
        int previous,
        boolean cameBack,
        boolean deliberate,
        Contents contents) {
    /** Whether the destination had these very bytes already, now or in its last mapping. */
    public enum Contents {
        SAME,

        /** It had them from the copy before, and then changed them. */
        RESTORED,
        OTHER,
        UNKNOWN
    }

    /** Whether it repeats an earlier copy of a whole buffer, as far as can be told without contents. */
    public boolean mayRepeat() {
        boolean whole = lifetime == null || lifetime.buffer().bytes() == range.bytes();
        return contents == Contents.UNKNOWN && toDevice && previous != Events.NONE && whole;
    }

    /** Whether a repeat says little: the user asked for it, or it may be a runtime's own staging buffer. */
    public boolean isWeakSign() {
        return deliberate || (range.name() == null && lifetime == null);
    }
}
