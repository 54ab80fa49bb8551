package org.offscope.trace.findings;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.findings.rules.Rules;
import org.offscope.trace.findings.scan.Wording;

/** Applies every rule. */
public final class Findings {
    private Findings() {}

    /**
     * The findings of a trace and of images, either of which may be empty, the gravest first. It reads every event once.
     *
     * @param running whether the program is still running, so that nothing is reported as left undone
     */
    public static List<Finding> of(Trace trace, List<DeviceImage> images, boolean running, Progress progress) {
        return Rules.scan(trace, images, running).finish(progress);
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

    /** Checks that this input cannot support, so that an empty report is not mistaken for a clean run. */
    public static List<String> blindSpots(Trace trace) {
        int size = trace.events().size();
        int first =
                trace.runs().isEmpty() ? trace.events().find(EventKind.mask(EventKind.NOT_UNDERSTOOD), 0, size) : size;
        Stream<String> unread = first == size
                ? Stream.empty()
                : Stream.of(
                        "Not every line of a runtime or a tool was understood, so a failure may have gone unseen; 'offscope summary' lists those lines.");
        return Stream.concat(unread, unchecked(trace).stream()).toList();
    }

    private static List<String> unchecked(Trace trace) {
        if (trace.events().size() == 0) {
            return List.of();
        } else if (trace.tells(Aspect.ACCESSES) && !trace.tells(Aspect.COPIES)) {
            return List.of(
                    "A replay has no host memory, so stale reads and the mistakes of map clauses go unseen; 'offscope sanitize' runs the program.");
        } else if (trace.tells(Aspect.PROFILE) && !trace.tells(Aspect.MAPPINGS)) {
            return List.of("A profile names no variables and shows no failures, so the checks on data were left out. "
                    + Wording.logMore(Wording.runtimeOf(trace)) + ".");
        } else if (!trace.tells(Aspect.COPIES)) {
            String advice = trace.runs().isEmpty() ? " " + Wording.logMore(Wording.runtimeOf(trace)) + "." : "";
            return List.of("The input does not show copies, so most checks on data were left out." + advice);
        } else if (!trace.tells(Aspect.CONTENTS)
                && Set.of(Failure.Reporter.CRAY, Failure.Reporter.NVIDIA).contains(Wording.runtimeOf(trace))) {
            return List.of("A log shows no values, so lost results and stale copies can go unseen.");
        } else if (!trace.tells(Aspect.CONTENTS)) {
            return List.of(
                    "Buffers were not compared, so lost results and stale copies can go unseen; 'offscope record --contents' compares them.");
        }
        return List.of();
    }
}
