package org.offscope.trace.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;

/** Reads a runtime's line at an event. */
public final class RawText {
    private static final int LONGEST_LINE = 400;

    private RawText() {}

    /** The start of an event's line; empty if it has none. */
    public static String line(Trace trace, int event) {
        TextPosition position = trace.positionOf(event);
        if (position == null) {
            return "";
        }
        MemorySegment text = trace.texts().get(position.text()).bytes();
        long start = Math.min(position.offset(), text.byteSize());
        MemorySegment part = text.asSlice(start, Math.min(LONGEST_LINE, text.byteSize() - start));
        return new String(part.toArray(ValueLayout.JAVA_BYTE), UTF_8)
                .lines()
                .findFirst()
                .orElse("");
    }
}
