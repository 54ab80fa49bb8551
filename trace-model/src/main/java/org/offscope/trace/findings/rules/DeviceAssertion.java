package org.offscope.trace.findings.rules;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;

/** An assertion failed in a kernel, the user's or the device runtime's. */
public final class DeviceAssertion implements Detector.OfReports {
    private record Assertion(String text, @Nullable SourceLocation place) {}

    private final RuleContext context;
    private final Map<Assertion, Draft> drafts = new LinkedHashMap<>();

    DeviceAssertion(RuleContext context) {
        this.context = context;
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        if (kind == EventKind.ASSERTION) {
            SourceLocation place = context.trace.locationOf(event);
            String text = Objects.requireNonNullElse(context.trace.nameOf(event), "");
            // CUDA puts the block and thread into each line, and every thread may print one.
            drafts.computeIfAbsent(
                            new Assertion(text.substring(Math.max(0, text.indexOf("Assertion"))), place),
                            _ -> new Draft(Rule.DEVICE_ASSERTION, null, place))
                    .times(1)
                    .cite("The assertion", event)
                    .cite("The launch before it", rank.lastLaunch);
        }
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> printed = drafts.entrySet().stream()
                .map(
                        entry -> entry.getValue()
                                .finish(
                                        Severity.ERROR,
                                        Confidence.PROVEN,
                                        "A kernel stopped at "
                                                + Wording.quote(entry.getKey().text())
                                                + " The launch failure that follows comes from this.",
                                        "Check the data that reaches this line; a missing copy is a common cause. If the line is in the OpenMP device runtime, report it to the compiler's makers."));
        Stream<Finding> reported = ReportedFailure.findings(
                context,
                Rule.DEVICE_ASSERTION,
                (failure, count) -> failure.draft(context, null)
                        .times(count)
                        .finish(
                                Severity.ERROR,
                                Confidence.PROVEN,
                                "The driver reports " + failure.quote()
                                        + " The assertion's own line is not in the input.",
                                "Keep the program's standard output too: that is where the device prints."));
        return Stream.concat(printed, reported);
    }
}
