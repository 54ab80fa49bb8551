package org.offscope.trace.findings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.KernelName;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.memory.Step;

/** A launch or a construct began and never ended, or the runtime gave up for a reason that no other rule knows. */
record UnfinishedOperation(Facts facts) implements Detector {
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL",
            11, "SIGSEGV", 15, "SIGTERM");

    @Override
    public Stream<Finding> findings() {
        Map<Optional<SourceLocation>, List<Rank>> byPlace = facts.ranks.values().stream()
                .filter(rank -> !facts.running && !rank.failed && openEvent(rank) != Events.NONE)
                .collect(Collectors.groupingBy(
                        rank -> Optional.ofNullable(Step.placeOf(facts.trace, openEvent(rank))),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return Stream.concat(
                Failure.findings(facts, Rule.UNFINISHED_OPERATION, this::gaveUp),
                byPlace.values().stream().map(this::leftOpen));
    }

    private int openEvent(Rank rank) {
        if (!rank.openLaunches.isEmpty()) {
            return rank.openLaunches.getLast();
        } else if (!rank.openRegions.isEmpty()) {
            return rank.openRegions.getLast();
        }
        return facts.logStopsInKernel(rank) ? rank.lastLaunch : Events.NONE;
    }

    private Finding gaveUp(Failure failure, int count) {
        return failure.draft(facts, Rule.UNFINISHED_OPERATION, null)
                .times(count)
                .cite("The construct", failure.region())
                .finish(
                        Severity.ERROR,
                        Confidence.PROVEN,
                        "The runtime gave up" + failure.rank().on() + ": " + Words.quote(failure.cause()),
                        "Read the lines just before the report. " + Words.LOG_MORE + ", to see what it was doing.");
    }

    private Finding leftOpen(List<Rank> ranks) {
        Rank rank = ranks.getFirst();
        int event = openEvent(rank);
        boolean isLaunch = facts.events.kind(event) == EventKind.LAUNCH;
        Draft draft = new Draft(Rule.UNFINISHED_OPERATION, null, Step.placeOf(facts.trace, event))
                .in(facts.trace.kernelOf(event))
                .times(ranks.size());
        ranks.forEach(each -> draft.cite("Never ended", openEvent(each)));
        String what = isLaunch
                ? "launch " + launchNumber(facts, event) + " of " + Words.kernel(facts.trace, event)
                : "this " + Construct.of(facts.events.get(Column.DETAIL, event)).title() + " construct";
        String hold = isLaunch ? holdAt(facts, event) : "";
        if (!facts.recorded) {
            return draft.finish(
                    Severity.WARNING,
                    Confidence.SUSPECTED,
                    "The log stops in " + what + rank.on()
                            + ", before its data is unmapped: the kernel crashed or hangs, or the log is cut short.",
                    "Run it under 'offscope record', which keeps the exit status and the arguments." + hold);
        }
        int signal = facts.signalOf(rank);
        String why = signal == 0 ? "the recording ends there" : "the program was killed by " + signal(signal);
        return draft.finish(
                Severity.ERROR,
                Confidence.PROVEN,
                "The run ends inside " + what + rank.on() + ", which began and never returned: " + why + ".",
                (isLaunch ? "" : "If the runtime gave up, its reason is on the program's standard error. ")
                        + "Look for a crash or an endless loop there, and check the lengths of its sections." + hold);
    }

    static String signal(int number) {
        return SIGNALS.getOrDefault(number, "signal " + number);
    }

    /** A sentence with the command that holds the program just before a launch; empty if the kernel has no name. */
    static String holdAt(Facts facts, int launch) {
        SourceLocation place = facts.trace.locationOf(launch);
        TracedKernel kernel = facts.trace.kernelOf(launch);
        KernelName name = kernel == null ? null : kernel.name();
        String where = place != null ? place.label() : name == null ? null : name.function();
        if (where == null || !where.matches("[\\w.:+-]+")) {
            return "";
        }
        return " To see its arguments: offscope debug --batch -x 'break " + where + " launch "
                + launchNumber(facts, launch) + "' -x continue -x args -- PROGRAM";
    }

    /** Counted from 1 for each kernel and rank, as breakpoints count. */
    private static long launchNumber(Facts facts, int launch) {
        Events events = facts.events;
        return IntStream.rangeClosed(0, launch)
                .filter(event -> events.kind(event) == EventKind.LAUNCH
                        && events.id(Column.KERNEL, event) == events.id(Column.KERNEL, launch))
                .filter(event -> facts.trace.laneOf(event).rank()
                        == facts.trace.laneOf(launch).rank())
                .count();
    }
}
