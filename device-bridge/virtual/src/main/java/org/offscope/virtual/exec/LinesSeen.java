package org.offscope.virtual.exec;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.source.SourceLine;

/** The source line that each lane of a frame was on last, so that a debugger makes one stop for one arrival. */
public final class LinesSeen {
    private final Map<SourceLine, Long> others = new HashMap<>();
    private @Nullable SourceLine latest;
    private long onLatest;

    /** Puts lanes on a line, and returns those that were not on it. */
    public long arrive(SourceLine line, long lanes) {
        if (!line.equals(latest)) {
            if (latest != null && (onLatest & ~lanes) != 0) {
                others.put(latest, onLatest);
            }
            latest = line;
            onLatest = others.isEmpty() ? 0 : Objects.requireNonNullElse(others.remove(line), 0L);
        }
        long arrived = lanes & ~onLatest;
        onLatest |= lanes;
        if (arrived != 0 && !others.isEmpty()) {
            others.replaceAll((_, there) -> there & ~lanes);
            others.values().removeIf(there -> there == 0);
        }
        return arrived;
    }
}
