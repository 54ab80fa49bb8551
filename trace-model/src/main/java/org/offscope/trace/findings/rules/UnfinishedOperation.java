package org.offscope.trace.findings.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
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
import org.offscope.trace.memory.Step;

/** A launch or a construct began and never ended, or the runtime gave up for a reason that no other rule knows. */
public record UnfinishedOperation(RuleContext context) implements Detector {

    @Override
    public Stream<Finding> findings() {
        Map<Optional<SourceLocation>, List<RankState>> byPlace = context.ranks.values().stream()
                .filter(rank -> !context.running
                        && !rank.failed
                        && !context.mayHaveCrashedInKernel(rank)
                        && openEvent(rank) != Events.NONE)
                .collect(Collectors.groupingBy(
                        rank -> Optional.ofNullable(Step.placeOf(context.trace, openEvent(rank))),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return Stream.concat(
                ReportedFailure.findings(context, Rule.UNFINISHED_OPERATION, this::gaveUp),
                byPlace.values().stream().map(this::leftOpen));
    }

    private int openEvent(RankState rank) {
        if (rank.crash != null && rank.crash.event() != Events.NONE) {
            return rank.crash.event();
        } else if (!rank.openLaunches.isEmpty()) {
            return rank.openLaunches.getLast();
        } else if (!rank.openRegions.isEmpty()) {
            return rank.openRegions.getLast();
        }
        return context.logStopsInKernel(rank) ? rank.lastLaunch : Events.NONE;
    }

    private Finding gaveUp(ReportedFailure failure, int count) {
        return failure.draft(context, null)
                .times(count)
                .cite("The construct", failure.region())
                .finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The runtime gave up" + failure.rank().on() + ": " + failure.quote(),
                        "Read the lines just before the report. " + failure.logMore(context.trace)
                                + ", to see what it was doing.");
    }

    private Finding leftOpen(List<RankState> ranks) {
        RankState rank = ranks.getFirst();
        int event = openEvent(rank);
        EventKind kind = context.events.kind(event);
        boolean isLaunch = kind == EventKind.LAUNCH;
        String variable = context.trace.nameOf(event);
        Draft draft = new Draft(Rule.UNFINISHED_OPERATION, variable, Step.placeOf(context.trace, event))
                .in(context.trace.kernelOf(event))
                .times(ranks.size());
        ranks.forEach(each -> draft.cite("Never ended", openEvent(each)));
        String what = switch (kind) {
            case LAUNCH -> Wording.launch(context.trace, event);
            case REGION ->
                "this " + Construct.of(context.events.get(Column.DETAIL, event)).title() + " construct";
            default ->
                "a runtime operation (" + kind.title().toLowerCase(Locale.ROOT) + ") on "
                        + Wording.variable(variable, context.events.get(Column.BYTES, event));
        };
        String hold = !isLaunch
                ? ""
                : context.lastLaunchWasCaptured() ? Wording.REPLAY : Wording.holdAt(context.trace, event);
        if (!context.recorded) {
            return draft.finish(
                    Severity.WARNING,
                    Confidence.SUSPECTED,
                    "The log stops in " + what + rank.on()
                            + ", before its data is unmapped: the kernel crashed or hangs, or the log is cut short.",
                    "Run it under 'offscope record', which keeps the exit status and the arguments." + hold);
        }
        int signal = context.signalOf(rank);
        if (rank.crash != null && rank.crash.code() == Fact.Crash.Code.HOST && rank.crash.event() == Events.NONE) {
            return draft.finish(
                    Severity.NOTE,
                    Confidence.PROVEN,
                    "A host thread was killed by " + Wording.signal(signal) + rank.on()
                            + " outside any target construct. That cut short " + what + ", which was not the cause.",
                    "Look for the crash in the host's code, with gdb or AddressSanitizer.");
        }
        String why = signal == 0 ? "the recording ends there" : "the program was killed by " + Wording.signal(signal);
        return draft.finish(
                Severity.ERROR,
                Confidence.PROVEN,
                "The run ends inside " + what + rank.on() + ", which began and never returned: " + why + ".",
                (isLaunch ? "" : "If the runtime gave up, its reason is on the program's standard error. ")
                        + "Look for a crash or an endless loop there, and check the lengths of its sections." + hold);
    }
}
