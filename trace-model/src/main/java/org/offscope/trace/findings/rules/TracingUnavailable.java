package org.offscope.trace.findings.rules;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RuleContext;

/** Function tracing was asked for, at run time or in the build, and the image cannot print a trace. */
public record TracingUnavailable(RuleContext context) implements Detector {
    @Override
    public Stream<Finding> findings() {
        boolean asked = isAsked(context.trace);
        if (context.trace.tells(Aspect.CALLS)) {
            return Stream.empty();
        }
        Map<DebugVerdict.Reason, List<DeviceImage>> byReason = context.images.stream()
                .filter(image -> verdict(image).answer() == DebugVerdict.Answer.NO)
                .filter(image ->
                        asked || image.debugVerdict(DebugBit.ASSERTIONS).reason() == DebugVerdict.Reason.COMPILED_IN)
                .collect(Collectors.groupingBy(image -> verdict(image).reason(), TreeMap::new, Collectors.toList()));
        return byReason.values().stream().map(images -> {
            Draft draft = new Draft(Rule.TRACING_UNAVAILABLE, null, null).times(images.size());
            DebugVerdict verdict = verdict(images.getFirst());
            images.forEach(
                    image -> draft.cite("Function tracing: " + verdict.reason().title(), image, null));
            String opening = asked
                    ? "Function tracing was switched on, but cannot print. "
                    : "This is a debug build, but function tracing would print nothing. ";
            return draft.finish(
                    asked ? Severity.WARNING : Severity.NOTE,
                    Confidence.PROVEN,
                    opening + verdict.evidence(),
                    verdict.remedy());
        });
    }

    static boolean isAsked(Trace trace) {
        return trace.runs().stream()
                .anyMatch(run ->
                        run.debugKindAsked() != null && run.debugKindAsked().has(DebugBit.FUNCTION_TRACING));
    }

    static DebugVerdict verdict(DeviceImage image) {
        return image.debugVerdict(DebugBit.FUNCTION_TRACING);
    }
}
