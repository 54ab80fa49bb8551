package org.offscope.trace.findings;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.MappingReplay;

/** Walks a trace once, keeps the {@link Facts} up to date and tells each {@link Detector} what happened. */
final class Scan {
    /** Past this many, further failures are those of further ranks and say nothing new. */
    private static final int MAX_FAILURES = 4096;

    /** Events between two reports of progress. */
    private static final int STRIDE = 1 << 14;

    /** What the scan reads itself. It hears of copies and mappings as steps of the replay. */
    private static final long TOLD = EventKind.mask(
            EventKind.REGION,
            EventKind.MAP_ITEM,
            EventKind.LAUNCH,
            EventKind.TABLE,
            EventKind.ERROR,
            EventKind.FALLBACK,
            EventKind.ASSERTION,
            EventKind.NOTE);

    private static final Set<Rule> ENDING_THE_RUN = EnumSet.range(Rule.DEVICE_FAULT, Rule.UNFINISHED_OPERATION);
    private static final Comparator<Finding> GRAVEST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::rule)
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.bytes().orElse(0))
            .thenComparingLong(finding -> -finding.count());

    private final Facts facts;
    private final Trace trace;
    private final Events events;
    private final List<Detector> detectors;
    private final Detector.OfLaunches[] ofLaunches;
    private final Detector.OfItems[] ofItems;
    private final Detector.OfReports[] ofReports;
    private final StayTracker stays;
    private final Reach reach;
    private final MappingReplay replay;
    private final @Nullable ClauseReplay clauses;
    private int position;

    Scan(Facts facts, List<Detector> detectors) {
        this.facts = facts;
        this.trace = facts.trace;
        this.events = facts.events;
        this.detectors = detectors;
        ofLaunches = Detector.among(detectors, Detector.OfLaunches.class, Detector.OfLaunches[]::new);
        ofItems = Detector.among(detectors, Detector.OfItems.class, Detector.OfItems[]::new);
        ofReports = Detector.among(detectors, Detector.OfReports.class, Detector.OfReports[]::new);
        reach = new Reach(facts);
        stays = new StayTracker(facts, reach, detectors);
        replay = MappingReplay.withoutCounts(trace, stays::step);
        boolean mergesVariables = facts.recorded && trace.tells(Aspect.COPIES) && !trace.tells(Aspect.MAPPINGS);
        clauses = mergesVariables ? new ClauseReplay(facts, stays::step, this::asked, this::used) : null;
    }

    /** Takes in some more of the events that are published, but for the last {@code lag}. False if there were none. */
    boolean advance(int lag) {
        // A recording's samples were taken in at the start, so its later events are left for another scan.
        facts.size = facts.recorded ? facts.size : events.size();
        int count = Math.min(STRIDE, facts.size - lag - position);
        if (count > 0) {
            takeIn(position + count);
        }
        return count > 0;
    }

    private void takeIn(int end) {
        for (int event = events.find(TOLD, position, end); event < end; event = events.find(TOLD, event + 1, end)) {
            EventKind kind = events.kind(event);
            switch (kind) {
                case REGION -> region(event);
                case MAP_ITEM -> item(event);
                case LAUNCH -> launch(event);
                case TABLE -> rankOf(event).lastTable = event;
                case ERROR -> failure(event);
                case FALLBACK, ASSERTION, NOTE -> told(event, kind);
                default -> {}
            }
        }
        catchUp(end);
        position = end;
    }

    /** Takes in the rest, and asks for the findings. Only once. */
    List<Finding> finish(Progress progress) {
        do {
            progress.report(position, facts.size);
        } while (advance(0));
        catchUp(facts.size);
        replay.settle();
        return detectors.stream()
                .flatMap(Detector::findings)
                .filter(this::concernsTheUser)
                .sorted(GRAVEST_FIRST)
                .toList();
    }

    /** The compiler decides how a descriptor travels, and whatever can be mended is also found on its array. */
    private boolean concernsTheUser(Finding finding) {
        String variable = finding.variable();
        return variable == null || !trace.isDescriptor(variable) || ENDING_THE_RUN.contains(finding.rule());
    }

    private void catchUp(int end) {
        if (clauses == null) {
            replay.advanceTo(end);
        }
    }

    private Rank rankOf(int event) {
        return facts.rank(trace.laneOf(event).rank());
    }

    private boolean isOpen(int event) {
        return facts.recorded
                && event != Events.NONE
                && events.get(Column.DURATION_NANOS, event) == Events.ABSENT
                && events.get(Column.ENDED, event) == Events.ABSENT
                && events.get(Column.TEXT_POSITION, event) == Events.ABSENT;
    }

    private void region(int event) {
        if (isOpen(event)) {
            rankOf(event).openRegions.add(event);
        }
        if (clauses != null) {
            clauses.apply(event, !isOpen(event));
        }
    }

    private void item(int event) {
        stays.sawItem();
        if (facts.typeOf(event).has(MapType.RETURN_ADDRESS) && facts.isIn(Construct.DATA_BEGIN, event)) {
            catchUp(event);
            rankOf(event).uses++;
        }
        if (facts.recorded && clauses == null) {
            catchUp(event);
            asked(event);
        }
    }

    private void asked(int item) {
        Rank rank = rankOf(item);
        Stay stay = reach.ask(item, rank);
        int region = events.id(Column.PARENT, item);
        if (stay != null && stay.lastKernel != region && facts.isIn(Construct.TARGET, item)) {
            stay.kernels++;
            stay.lastKernel = region;
        }
        for (Detector.OfItems detector : ofItems) {
            detector.asked(item, stay, rank);
        }
    }

    private void launch(int event) {
        catchUp(event + 1);
        Rank rank = rankOf(event);
        rank.launches++;
        rank.lastLaunch = event;
        facts.kernels.launched(event);
        if (isOpen(event) || isOpen(events.id(Column.PARENT, event))) {
            rank.openLaunches.add(event);
        }
        if (clauses == null) {
            reach.launch(event, rank);
            used(event);
        }
    }

    private void used(int event) {
        Rank rank = rankOf(event);
        rank.uses++;
        for (Detector.OfLaunches detector : ofLaunches) {
            detector.launched(event, rank);
        }
    }

    private void failure(int event) {
        catchUp(event + 1);
        Rank rank = rankOf(event);
        if (facts.failures.size() < MAX_FAILURES) {
            facts.failures.add(Failure.read(facts, event, rank));
        }
        rank.failed = true;
    }

    private void told(int event, EventKind kind) {
        Rank rank = rankOf(event);
        if (kind == EventKind.ASSERTION) {
            rank.lastAssertion = event;
        } else if (kind == EventKind.NOTE) {
            facts.kernels.noted(event);
        }
        for (Detector.OfReports detector : ofReports) {
            detector.told(event, kind, rank);
        }
    }
}
