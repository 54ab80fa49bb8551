package org.offscope.trace.findings.rules;

import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.image.HostcallGuess;
import org.offscope.image.Kernarg;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.LaunchedKernels;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.query.ImageKernel;

/** A runtime that finds the hostcall slot by counting arguments would miss a kernel's real one. */
public record HostcallOffset(RuleContext context) implements Detector {
    @Override
    public Stream<Finding> findings() {
        // The virtual device's runtime is known: it reads the metadata.
        return context.trace.isSimulated()
                ? Stream.empty()
                : context.kernels.regions().stream().flatMap(region -> check(region).stream());
    }

    private static Optional<Finding> check(LaunchedKernels.Region region) {
        Draft draft = region.draft(Rule.HOSTCALL_OFFSET);
        String message = null;
        for (ImageKernel found : region.compiled()) {
            Kernarg kernarg = found.kernel().kernarg();
            HostcallGuess guess = kernarg == null ? null : kernarg.hostcallGuess();
            if (kernarg != null
                    && guess != null
                    && kernarg.hostcallOffset().isPresent()
                    && guess.outcome() != HostcallGuess.Outcome.RIGHT) {
                draft.cite(
                        "Slot at " + kernarg.hostcallOffset().getAsInt() + ", guess " + guess.offset(),
                        found.image(),
                        found.kernel());
                message = message != null ? message : kernarg.describeHostcall() + " " + guess.describe();
            }
        }
        return Optional.ofNullable(message)
                .map(
                        text -> draft.finish(
                                Severity.NOTE,
                                Confidence.PROVEN,
                                text,
                                "Nothing, if the runtime reads the offset from the metadata, as current ones do. With an older AMD plugin, update the runtime."));
    }
}
