package org.offscope.trace.findings;

import java.util.List;
import java.util.StringJoiner;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;

/** Applies every rule. */
public final class Findings {
    private Findings() {}

    /**
     * The findings of a trace and of images, either of which may be empty, the gravest first. It reads every event once.
     *
     * @param running whether the program is still running, so that nothing is reported as left undone
     */
    public static List<Finding> of(Trace trace, List<DeviceImage> images, boolean running, Progress progress) {
        return scan(trace, images, running).finish(progress);
    }

    static Scan scan(Trace trace, List<DeviceImage> images, boolean running) {
        Facts facts = new Facts(trace, images, running);
        List<Detector> detectors = List.of(
                new DeviceFault(facts),
                new DeviceAssertion(facts),
                new MappingExtension(facts),
                new NotPresent(facts),
                new OutOfMemory(facts),
                new WrongArchitecture(facts),
                new HostFallback(facts),
                new UnfinishedOperation(facts),
                new LostResult(facts),
                new OverwrittenResult(facts),
                new SkippedCopy(facts),
                new NeverReleased(facts),
                new DuplicateTransfer(facts),
                new RoundTrip(facts),
                new RepeatedAllocation(facts),
                new UnusedTransfer(facts),
                new UnusedAllocation(facts),
                new GenericMode(facts),
                new RegisterSpill(facts),
                new UnderfilledGrid(facts),
                new TracingUnavailable(facts),
                new RunawayIndent(facts),
                new HostcallOffset(facts));
        return new Scan(facts, detectors);
    }

    /** How many there are of each severity, such as {@code 1 error, 2 notes}. */
    public static String tally(List<Finding> findings) {
        StringJoiner parts = new StringJoiner(", ").setEmptyValue("No findings");
        for (Severity severity : Severity.values()) {
            long count = findings.stream()
                    .filter(finding -> finding.severity() == severity)
                    .count();
            if (count > 0) {
                parts.add(Units.count(count, severity.id(), severity.id() + "s"));
            }
        }
        return parts.toString();
    }

    /** Sentences on what a trace's sources cannot show, so that no finding is not taken for no fault. */
    public static List<String> blindSpots(Trace trace) {
        if (trace.events().size() == 0) {
            return List.of();
        } else if (!trace.tells(Aspect.COPIES)) {
            String advice = trace.runs().isEmpty() ? " " + Words.LOG_MORE + "." : "";
            return List.of("The input does not show copies, so most checks on data were left out." + advice);
        } else if (trace.samples().isEmpty()) {
            return List.of(
                    "Buffers were not compared, so lost results and stale copies can go unseen; 'offscope record --contents' compares them.");
        }
        return List.of();
    }
}
