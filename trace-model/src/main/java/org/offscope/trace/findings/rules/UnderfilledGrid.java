package org.offscope.trace.findings.rules;

import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.trace.Column;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.LaunchedKernels;
import org.offscope.trace.findings.scan.RuleContext;

/** Even a kernel's widest launch leaves most of a GPU idle. */
public record UnderfilledGrid(RuleContext context) implements Detector {
    /** A block runs on one compute unit, and data-centre GPUs have 60 or more. */
    private static final long FEW_BLOCKS = 16;

    /** With less data than this for each thread, the problem is simply small. */
    private static final long MUCH_DATA_PER_THREAD = 1024;

    @Override
    public Stream<Finding> findings() {
        return context.kernels.regions().stream().flatMap(region -> check(region).stream());
    }

    private Optional<Finding> check(LaunchedKernels.Region region) {
        if (region.launched() == null) {
            return Optional.empty();
        }
        int launch = region.launched().widest;
        long blocks = context.events.get(Column.BLOCKS, launch);
        long threads = context.events.get(Column.THREADS, launch);
        boolean generic = context.events.get(Column.DETAIL, launch) == 1;
        if (blocks <= 0 || blocks >= FEW_BLOCKS || threads <= 0 || (generic && threads == 1)) {
            return Optional.empty();
        }
        long bytes = context.itemsOf(context.events.id(Column.PARENT, launch)).stream()
                .mapToLong(item -> context.events.get(Column.BYTES, item))
                .max()
                .orElse(0);
        boolean muchData = bytes / blocks / threads >= MUCH_DATA_PER_THREAD && !generic;
        // Where the runtime was left to size the teams by the loop, a small grid only means a small loop.
        if (!muchData && context.events.get(Column.REQUESTED_BLOCKS, launch) == 0) {
            return Optional.empty();
        }
        return Optional.of(
                region.draft(Rule.UNDERFILLED_GRID)
                        .cite("The widest launch", launch)
                        .finish(
                                muchData ? Severity.WARNING : Severity.NOTE,
                                Draft.provenIf(context.kernels.surelyOnGpu()),
                                "The widest launch of " + region.kernel().label() + " has "
                                        + Units.count(blocks, "block", "blocks") + " of "
                                        + Units.count(threads, "thread", "threads")
                                        + (muchData ? ", for " + Units.bytes(bytes) + " of data" : "")
                                        + ". A block runs on one compute unit, so most of the GPU is idle.",
                                "Unless the problem is that small, add 'teams distribute', collapse nested loops, or raise num_teams."));
    }
}
