package org.offscope.trace.findings;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Step;

/** A construct needed data that was not mapped: fatally with {@code present}, silently in an update or an exit. */
final class NotPresent implements Detector.OfSkips {
    /** How Cray's and NVIDIA's runtimes name the variable. */
    private static final Pattern NAMED = Pattern.compile("failed for '([^']+)'|name=(\\S+)");

    private final Facts facts;
    private final Drafts silent;

    NotPresent(Facts facts) {
        this.facts = facts;
        this.silent = facts.drafts(Rule.NOT_PRESENT);
    }

    @Override
    public void skipped(Step step, @Nullable Stay stay, Rank rank) {
        int item = step.item();
        if (step.mapping() != null || step.count().after() == Events.INFINITE_REFERENCES) {
            return;
        }
        // The end of a data region looks like "exit data", and may name a declare target variable.
        boolean wantsData = facts.isIn(Construct.UPDATE, item)
                || (facts.isIn(Construct.DATA_END, item) && facts.isOneWay(item, MapType.FROM) && !facts.recorded);
        if (wantsData && rank.lastStrayCopy < item && (facts.recorded || facts.trace.tells(Aspect.MAPPINGS))) {
            silent.of(step.buffer(), item).repeat(step.buffer().bytes()).cite("Copied nothing", item);
        }
    }

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> skips = silent.stream()
                .filter(_ -> facts.linesKeepOrder())
                .map(
                        draft -> draft.finish(
                                Severity.WARNING,
                                Confidence.SUSPECTED,
                                "This construct copied nothing for " + draft.name() + ", " + Words.times(draft.count())
                                        + ": it was not mapped, and OpenMP then skips the copy without a word.",
                                "Map it before this line, or move this line inside its data region. The present modifier turns the silence into an error."));
        return Stream.concat(Failure.findings(facts, Rule.NOT_PRESENT, this::word), skips);
    }

    private Finding word(Failure failure, int count) {
        long address = facts.events.get(Column.HOST_ADDRESS, failure.event());
        long bytes = facts.events.get(Column.BYTES, failure.event());
        int item = failure.item(facts, address, bytes);
        String name = item == Events.NONE ? null : facts.trace.nameOf(item);
        Matcher named = NAMED.matcher(failure.text());
        if (name == null && named.find()) {
            name = Objects.requireNonNullElse(named.group(1), named.group(2));
        }
        int release = lastRelease(failure, address);
        String range =
                address == Events.ABSENT ? "" : " (" + Units.count(bytes) + " bytes at " + Units.address(address) + ")";
        String message = "This construct requires " + (name == null ? "a variable" : name) + range
                + " to be on the device already, and it is not" + failure.rank().on() + "."
                + (release == Events.NONE
                        ? ""
                        : " It was mapped earlier, and released" + Words.at(facts.trace, release) + ".");
        String fix = release == Events.NONE
                ? "Map it first, with 'target enter data' or an enclosing 'target data', or drop the present modifier."
                : "Release it only after this construct.";
        return failure.draft(facts, Rule.NOT_PRESENT, name)
                .times(count)
                .addBytes(bytes)
                .cite("The request", item)
                .cite("Released", release)
                .finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        message,
                        fix + (name == null ? " For its name, build with -g and run with LIBOMPTARGET_INFO=-1." : ""));
    }

    private int lastRelease(Failure failure, long address) {
        for (int event = failure.event() - 1; event >= 0 && address != Events.ABSENT; event--) {
            if (facts.events.get(Column.HOST_ADDRESS, event) == address
                    && facts.events.kind(event) == EventKind.RELEASE
                    && facts.trace.laneOf(event).rank() == failure.rank().number) {
                return event;
            }
        }
        return Events.NONE;
    }
}
