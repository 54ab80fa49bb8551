package org.offscope.trace.log.token;

import org.offscope.trace.Events;
import org.offscope.trace.TraceBuilder;

/** A token's text. It remembers its id in the trace, so a line that repeats costs the parser no look-up. */
public final class CachedName {
    private final String text;
    private int id = Events.NONE;

    public CachedName(String text) {
        this.text = text;
    }

    /** What is left of the line. */
    public static CachedName of(Cursor rest) {
        return new CachedName(rest.text());
    }

    public String text() {
        return text;
    }

    public int id(TraceBuilder builder) {
        if (id == Events.NONE) {
            id = builder.string(text);
        }
        return id;
    }
}
