package org.offscope.trace.findings.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;

/** The virtual device went on from something that would have stopped a GPU, or misled it. */
public final class DeviceHazard implements Detector.OfReports {
    private final RuleContext context;
    private final Map<List<Object>, Integer> firstByPlace = new LinkedHashMap<>();

    DeviceHazard(RuleContext context) {
        this.context = context;
    }

    @Override
    public void reported(int event, EventKind kind, RankState rank) {
        if (kind == EventKind.NOTE && context.trace.factOf(event) instanceof Failure hazard) {
            firstByPlace.putIfAbsent(List.of(hazard.kind(), Optional.ofNullable(hazard.place())), event);
        }
    }

    @Override
    public Stream<Finding> findings() {
        return firstByPlace.values().stream().map(this::finding);
    }

    private Finding finding(int event) {
        Failure hazard = (Failure) Objects.requireNonNull(context.trace.factOf(event));
        return new Draft(Rule.DEVICE_FAULT, hazard.variable(), hazard.place())
                .in(context.trace.kernelOf(event))
                .cite("The report", event)
                .cite("The launch", context.events.id(Column.PARENT, event))
                .finish(
                        Severity.WARNING,
                        Confidence.SUSPECTED,
                        hazard.report(),
                        hazard.kind() == Failure.Kind.STACK_OVERFLOW
                                ? "Raise the limit with LIBOMPTARGET_STACK_SIZE, or turn the recursion into a loop."
                                : "Keep what several threads use in mapped memory, or in a variable of the team; do not build with -fopenmp-cuda-mode.");
    }
}
