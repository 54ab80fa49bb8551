package org.offscope.trace.findings.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.LaunchedKernels;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.query.ImageKernel;

/** A kernel in which one thread of each team runs the serial code while the others wait. */
public record GenericMode(RuleContext context) implements Detector {
    @Override
    public Stream<Finding> findings() {
        return context.kernels.regions().stream().flatMap(region -> check(region).stream());
    }

    private Optional<Finding> check(LaunchedKernels.Region region) {
        Draft draft = region.draft(Rule.GENERIC_MODE);
        List<ImageKernel> generic = region.compiled().stream()
                .filter(found -> found.kernel().execMode() == ExecMode.Known.GENERIC)
                .toList();
        int launch = region.launched() == null ? Events.NONE : region.launched().widest;
        long flags = launch == Events.NONE ? Events.ABSENT : context.events.get(Column.DETAIL, launch);
        boolean launchedSo = flags != Events.ABSENT
                && ExecMode.fromFlags((int) flags) == ExecMode.Known.GENERIC
                && context.events.get(Column.THREADS, launch) > 1;
        if (!launchedSo && (generic.isEmpty() || flags != Events.ABSENT)) {
            return Optional.empty();
        }
        draft.cite("Launched", region.launched() == null ? Events.NONE : region.launched().first);
        generic.forEach(found -> draft.cite("Compiled in generic mode", found.image(), found.kernel()));
        // A region without teams is serial on purpose, more often than not.
        boolean oneTeam = launch != Events.NONE && context.events.get(Column.BLOCKS, launch) == 1;
        boolean unused = launch == Events.NONE && context.kernels.anyLaunched() && context.kernels.surelyOnGpu();
        return Optional.of(
                draft.finish(
                        oneTeam || unused ? Severity.NOTE : Severity.WARNING,
                        Draft.provenIf(!generic.isEmpty() || context.kernels.surelyOnGpu()),
                        "The kernel " + region.kernel().label()
                                + " runs in generic mode: one thread of each team runs the serial code and wakes the others for each parallel region, which costs time and registers.",
                        "Unless it is meant to be serial, use one combined 'target teams distribute parallel for' with no code between the directives. Building with -O2 -Rpass-analysis=openmp-opt says what keeps it from SPMD mode."));
    }
}
