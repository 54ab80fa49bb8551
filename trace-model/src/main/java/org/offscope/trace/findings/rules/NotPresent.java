package org.offscope.trace.findings.rules;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Step;

/** A construct needed data that was not mapped: fatally with {@code present}, silently in an update or an exit. */
public final class NotPresent implements Detector.OfSkips {

    private final RuleContext context;
    private final Drafts silent;

    NotPresent(RuleContext context) {
        this.context = context;
        this.silent = context.drafts(Rule.NOT_PRESENT);
    }

    @Override
    public void skipped(Step step, @Nullable MappingLifetime lifetime, RankState rank) {
        int item = step.item();
        if (step.mapping() != null || step.count().after() == Events.INFINITE_REFERENCES) {
            return;
        }
        // The end of a data region looks like "exit data", and may name a declare target variable.
        boolean wantsData = context.isIn(Construct.UPDATE, item)
                || (context.isIn(Construct.DATA_END, item)
                        && context.isOneWay(item, MapType.FROM)
                        && !context.recorded);
        if (wantsData && rank.lastStrayCopy < item && (context.recorded || context.trace.tells(Aspect.MAPPINGS))) {
            silent.of(step.buffer(), item).repeat(step.buffer().bytes()).cite("Copied nothing", item);
        }
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> skips = silent.stream()
                .filter(_ -> context.linesKeepOrder())
                .map(
                        draft -> draft.finish(
                                Severity.WARNING,
                                Confidence.SUSPECTED,
                                "This construct copied nothing for " + draft.name() + ", "
                                        + Wording.times(draft.count())
                                        + ": it was not mapped, and OpenMP then skips the copy without a word.",
                                "Map it before this line, or move this line inside its data region. The present modifier turns the silence into an error."));
        return Stream.concat(ReportedFailure.findings(context, Rule.NOT_PRESENT, this::word), skips);
    }

    private Finding word(ReportedFailure failure, int count) {
        long address = context.events.get(Column.HOST_ADDRESS, failure.event());
        long bytes = context.events.get(Column.BYTES, failure.event());
        int item = failure.item(context);
        String name = item == Events.NONE || context.trace.nameOf(item) == null
                ? failure.report().variable()
                : context.trace.nameOf(item);
        int release = lastRelease(failure, address);
        String range =
                address == Events.ABSENT ? "" : " (" + Units.count(bytes) + " bytes at " + Units.address(address) + ")";
        String message = "This construct requires " + (name == null ? "a variable" : name) + range
                + " to be on the device already, and it is not" + failure.rank().on() + "."
                + (release == Events.NONE
                        ? ""
                        : " It was mapped earlier, and released" + Wording.at(context.trace, release) + ".");
        String fix = release == Events.NONE
                ? "Map it first, with 'target enter data' or an enclosing 'target data', or drop the present modifier."
                : "Release it only after this construct.";
        return failure.draft(context, name)
                .times(count)
                .addBytes(bytes)
                .cite("The request", item)
                .cite("Released", release)
                .finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        message,
                        fix
                                + (name == null
                                        ? " For its name, build with -g. " + failure.logMore(context.trace) + "."
                                        : ""));
    }

    private int lastRelease(ReportedFailure failure, long address) {
        for (int event = failure.event() - 1; event >= 0 && address != Events.ABSENT; event--) {
            if (context.events.get(Column.HOST_ADDRESS, event) == address
                    && context.events.kind(event) == EventKind.RELEASE
                    && context.trace.laneOf(event).rank() == failure.rank().number) {
                return event;
            }
        }
        return Events.NONE;
    }
}
