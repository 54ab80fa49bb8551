package org.offscope.trace.findings.rules;

import java.util.stream.Stream;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;

/** The virtual device could not do what the program asked. That is Offscope's limit, so it is never an error. */
public record Unsupported(RuleContext context) implements Detector {
    @Override
    public Stream<Finding> findings() {
        return ReportedFailure.findings(
                context,
                Rule.UNSUPPORTED,
                (failure, count) -> failure.draft(context, null)
                        .times(count)
                        .in(context.trace.kernelOf(failure.event()))
                        .finish(
                                Severity.WARNING,
                                Confidence.SUSPECTED,
                                failure.report().report()
                                        + " This is a limit of Offscope and says nothing against the program.",
                                "Run the program on a GPU or on LLVM's host plugin; the rest of this run was not checked."));
    }
}
