package org.offscope.trace.findings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.offscope.trace.EventKind;
import org.offscope.trace.SourceLocation;

/** An assertion failed in a kernel, the user's or the device runtime's. */
final class DeviceAssertion implements Detector.OfReports {
    private final Facts facts;
    private final Map<String, Draft> byText = new LinkedHashMap<>();

    DeviceAssertion(Facts facts) {
        this.facts = facts;
    }

    @Override
    public void told(int event, EventKind kind, Rank rank) {
        if (kind == EventKind.ASSERTION) {
            SourceLocation place = facts.trace.locationOf(event);
            String text = Objects.requireNonNullElse(facts.trace.nameOf(event), "");
            // CUDA puts the block and thread into each line, and every thread may print one.
            byText.computeIfAbsent(
                            text.substring(Math.max(0, text.indexOf("Assertion"))),
                            _ -> new Draft(Rule.DEVICE_ASSERTION, null, place))
                    .times(1)
                    .cite("The assertion", event)
                    .cite("The launch before it", rank.lastLaunch);
        }
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> printed = byText.entrySet().stream()
                .map(
                        entry -> entry.getValue()
                                .finish(
                                        Severity.ERROR,
                                        Confidence.PROVEN,
                                        "A kernel stopped at " + Words.quote(entry.getKey())
                                                + " The launch failure that follows comes from this.",
                                        "Check the data that reaches this line; a missing copy is a common cause. If the line is in the OpenMP device runtime, report it to the compiler's makers."));
        Stream<Finding> reported = Failure.findings(
                facts,
                Rule.DEVICE_ASSERTION,
                (failure, count) -> failure.draft(facts, Rule.DEVICE_ASSERTION, null)
                        .times(count)
                        .finish(
                                Severity.ERROR,
                                Confidence.PROVEN,
                                "The driver reports " + Words.quote(failure.cause())
                                        + " The assertion's own line is not in the input.",
                                "Keep the program's standard output too: that is where the device prints."));
        return Stream.concat(printed, reported);
    }
}
