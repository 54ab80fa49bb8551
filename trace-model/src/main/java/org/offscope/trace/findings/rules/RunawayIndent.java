package org.offscope.trace.findings.rules;

import java.util.List;
import java.util.stream.Stream;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Fact;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;

/** The depth counter of the function tracing in LLVM 14 to 16 wraps, and the device prints blanks without end. */
public final class RunawayIndent implements Detector.OfReports {
    private static final String CAUSE =
            "the device runtimes of LLVM 14 to 16 let their depth counter wrap in __kmpc_target_init, and then print 4,294,967,295 indents before the next call.";

    private final RuleContext context;
    private final Draft seen = new Draft(Rule.RUNAWAY_INDENT, null, null);

    RunawayIndent(RuleContext context) {
        this.context = context;
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        if (context.trace.factOf(event) == Fact.Remark.RUNAWAY_INDENT) {
            seen.repeat(context.events.get(Column.BYTES, event)).cite("The blanks", event);
            rank.lastAssertion = event; // It too explains the failure that follows.
        }
    }

    @Override
    public Stream<Finding> findings() {
        if (seen.count() > 0) {
            return Stream.of(seen.finish(
                    Severity.ERROR,
                    Confidence.PROVEN,
                    "The function trace runs away: " + CAUSE,
                    "Rebuild the device runtime without that reset, or turn function tracing off."));
        }
        List<DeviceImage> prone = context.images.stream()
                .filter(image -> TracingUnavailable.verdict(image).reason() == DebugVerdict.Reason.RUNS_AWAY)
                .toList();
        if (prone.isEmpty() || context.trace.tells(Aspect.CALLS)) {
            return Stream.empty();
        }
        Draft draft = new Draft(Rule.RUNAWAY_INDENT, null, null).times(prone.size());
        prone.forEach(image -> draft.cite("Has the reset", image, null));
        return Stream.of(draft.finish(
                Severity.NOTE,
                Confidence.SUSPECTED,
                "With function tracing on, this build would run away on a GPU: " + CAUSE,
                TracingUnavailable.verdict(prone.getFirst()).remedy()));
    }
}
