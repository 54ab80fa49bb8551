package org.offscope.trace.report;

import java.util.List;
import org.offscope.trace.Progress;
import org.offscope.trace.findings.Finding;

/** A {@link Report} in Markdown that quotes no source. */
public final class MarkdownReport {
    private MarkdownReport() {}

    /** {@code version} is Offscope's own. */
    public static String of(Subject subject, List<Finding> findings, String version) {
        return Report.of(new Subject.Checked(subject, findings), version, List.of(), true, Progress.NONE);
    }
}
