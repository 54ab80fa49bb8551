package org.offscope.trace.findings.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.image.Resource;
import org.offscope.image.Resources;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.LaunchedKernels;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.query.ImageKernel;

/** A kernel needs more registers than it gets. Only AMD's images and logs state spills. */
public record RegisterSpill(RuleContext context) implements Detector {

    @Override
    public Stream<Finding> findings() {
        return context.kernels.regions().stream().flatMap(region -> check(region).stream());
    }

    private Optional<Finding> check(LaunchedKernels.Region region) {
        Draft draft = region.draft(Rule.REGISTER_SPILL);
        long scalar = 0;
        long vector = 0;
        int note = region.launched() == null ? Events.NONE : region.launched().resources;
        if (note != Events.NONE && context.trace.factOf(note) instanceof Fact.Resources used) {
            scalar = used.sgprSpills();
            vector = used.vgprSpills();
            draft.cite("The launch's registers", note);
        }
        for (ImageKernel found : note == Events.NONE ? region.compiled() : List.<ImageKernel>of()) {
            Resources resources = found.kernel().resources();
            if (resources.spills().orElse(0) > 0) {
                scalar = Math.max(scalar, resources.get(Resource.SGPR_SPILLS).orElse(0));
                vector = Math.max(vector, resources.get(Resource.VGPR_SPILLS).orElse(0));
                draft.cite(
                        Units.count(resources.spills().getAsLong(), "spill", "spills"), found.image(), found.kernel());
            }
        }
        if (scalar + vector == 0) {
            return Optional.empty();
        }
        return Optional.of(
                draft.finish(
                        vector > 0 ? Severity.WARNING : Severity.NOTE,
                        Confidence.PROVEN,
                        "The kernel " + region.kernel().label() + " spills " + vector + " vector and " + scalar
                                + " scalar registers. "
                                + (vector > 0
                                        ? "Vector spills go through memory."
                                        : "Scalar spills go to vector registers, and cost little."),
                        "Build with -O2 or higher, lower thread_limit so that each thread gets more registers, or split the kernel."));
    }
}
