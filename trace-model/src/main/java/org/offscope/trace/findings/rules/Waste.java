package org.offscope.trace.findings.rules;

import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Wording;

/** How much waste it takes to warn, and how it is worded. */
final class Waste {
    private static final long WARNING_BYTES = 64 * 1024;

    /** A scalar, such as a reduction's, has to travel with every launch however long the program runs. */
    private static final long SCALAR_BYTES = 16;

    private Waste() {}

    /** Proven waste: {@code happened} is the start of a sentence that ends with how often, and the fix gains what it would save. */
    static Finding proven(Draft draft, Severity severity, String happened, String fix) {
        return draft.finish(
                severity,
                Confidence.PROVEN,
                happened + ", " + Wording.times(draft.count()) + ".",
                fix + draft.saving());
    }

    static Severity severity(Draft draft) {
        return draft.bytes() >= WARNING_BYTES && draft.largest() > SCALAR_BYTES ? Severity.WARNING : Severity.NOTE;
    }

    /**
     * Unproven waste warns only if it looks like a loop. Between two phases the host may well change the data, and
     * without a name or a place, the repeats may be different variables at a reused address.
     */
    static Severity ifRepeated(Draft draft) {
        return draft.count() > 1 && draft.isIdentified() ? severity(draft) : Severity.NOTE;
    }
}
