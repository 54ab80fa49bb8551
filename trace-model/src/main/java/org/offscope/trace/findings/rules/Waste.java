package org.offscope.trace.findings.rules;

import java.util.stream.Stream;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.Wording;

/** How much waste it takes to warn, and how it is worded. */
final class Waste {
    private static final long WARNING_NANOS = 1_000_000;

    private static final long WARNING_BYTES = 64 * 1024;

    /** Where the time is only guessed, the run is mostly a small trial of a larger one. */
    private static final long WARNING_GUESS_NANOS = 100_000;

    /** A reduction's scalar or a struct of parameters travels with every launch, at no cost beside the launch's own. */
    private static final long SMALLEST_BYTES = 64;

    private Waste() {}

    /** The drafts that are worth a finding. */
    static Stream<Draft> of(Drafts drafts) {
        return drafts.stream().filter(draft -> draft.largest() >= SMALLEST_BYTES);
    }

    /** Proven waste: {@code happened} is the start of a sentence that ends with how often, and the fix gains what it would save. */
    static Finding proven(Draft draft, Severity severity, String happened, String fix) {
        return draft.finish(
                severity,
                Confidence.PROVEN,
                happened + ", " + Wording.times(draft.count()) + ".",
                fix + draft.saving());
    }

    static Severity severity(Draft draft) {
        boolean matters = draft.bytes() >= WARNING_BYTES
                && draft.likelyNanos() >= (draft.isTimed() ? WARNING_NANOS : WARNING_GUESS_NANOS);
        return matters ? Severity.WARNING : Severity.NOTE;
    }

    /**
     * Unproven waste warns only if it looks like a loop. Between two phases the host may well change the data, and
     * without a name or a place, the repeats may be different variables at a reused address.
     */
    static Severity ifRepeated(Draft draft) {
        return draft.count() > 1 && draft.isIdentified() ? severity(draft) : Severity.NOTE;
    }
}
