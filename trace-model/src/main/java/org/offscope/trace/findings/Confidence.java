package org.offscope.trace.findings;

import java.util.Locale;

/** Whether the source shows a finding outright, or only fits it. */
public enum Confidence {
    PROVEN,
    SUSPECTED;

    /** The name in JSON. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
