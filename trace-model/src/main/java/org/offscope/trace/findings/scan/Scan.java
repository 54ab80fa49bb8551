package org.offscope.trace.findings.scan;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.MapType;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.memory.MappingReplay;

/** Walks a trace once, keeps the {@link RuleContext} up to date and tells each {@link Detector} what happened. */
public final class Scan {
    /** Past this many, further failures are those of further ranks and say nothing new. */
    private static final int MAX_FAILURES = 4096;

    /** Events between two reports of progress. */
    private static final int STRIDE = 1 << 14;

    /** What the scan reads itself. It hears of copies and mappings as steps of the replay. */
    private static final long READ_DIRECTLY = EventKind.mask(
            EventKind.REGION,
            EventKind.MAP_ITEM,
            EventKind.LAUNCH,
            EventKind.TABLE,
            EventKind.ERROR,
            EventKind.FALLBACK,
            EventKind.ASSERTION,
            EventKind.NOTE);

    private static final long RAN = EventKind.mask(EventKind.LAUNCH, EventKind.FALLBACK);

    private static final Set<Rule> ENDING_THE_RUN = EnumSet.range(Rule.DEVICE_FAULT, Rule.UNFINISHED_OPERATION);

    private final RuleContext context;
    private final Trace trace;
    private final Events events;
    private final List<Detector> detectors;
    private final Detector.OfLaunches[] ofLaunches;
    private final Detector.OfItems[] ofItems;
    private final Detector.OfReports[] ofReports;
    private final LifetimeTracker lifetimes;
    private final KernelReachability reach;
    private final MappingReplay replay;

    private int position;

    public Scan(RuleContext context, List<Detector> detectors) {
        this.context = context;
        this.trace = context.trace;
        this.events = context.events;
        this.detectors = detectors;
        ofLaunches = Detector.among(detectors, Detector.OfLaunches.class, Detector.OfLaunches[]::new);
        ofItems = Detector.among(detectors, Detector.OfItems.class, Detector.OfItems[]::new);
        ofReports = Detector.among(detectors, Detector.OfReports.class, Detector.OfReports[]::new);
        lifetimes = new LifetimeTracker(context, detectors);
        replay = MappingReplay.withoutCounts(trace, lifetimes::step);
        reach = new KernelReachability(context, replay);
    }

    /** Takes in some more of the events that are published, but for the last {@code lag}. False if there were none. */
    public boolean advance(int lag) {
        // A recording's samples were taken in at the start, so its later events are left for another scan.
        context.size = context.recorded ? context.size : events.size();
        int count = Math.min(STRIDE, context.size - lag - position);
        if (count > 0) {
            takeIn(position + count);
        }
        return count > 0;
    }

    private void takeIn(int end) {
        for (int event = events.find(READ_DIRECTLY, position, end);
                event < end;
                event = events.find(READ_DIRECTLY, event + 1, end)) {
            EventKind kind = events.kind(event);
            switch (kind) {
                case REGION -> region(event);
                case MAP_ITEM -> item(event);
                case LAUNCH -> launch(event);
                case TABLE -> rankOf(event).lastTable = event;
                case ERROR -> failure(event);
                case FALLBACK, ASSERTION, NOTE -> reported(event, kind);
                default -> {}
            }
        }
        replay.advanceTo(end);
        position = end;
    }

    /** Takes in the rest, and asks for the findings. Only once. */
    public List<Finding> finish(Progress progress) {
        do {
            progress.report(position, context.size);
        } while (advance(0));
        replay.advanceTo(context.size);
        replay.settle();
        return Causes.of(
                detectors.stream()
                        .flatMap(Detector::findings)
                        .filter(this::concernsTheUser)
                        .toList(),
                trace);
    }

    /** The compiler decides how a descriptor travels, and what the user can change is also found on its array. */
    private boolean concernsTheUser(Finding finding) {
        String variable = finding.variable();
        return variable == null || !trace.isDescriptor(variable) || ENDING_THE_RUN.contains(finding.rule());
    }

    private RankState rankOf(int event) {
        return context.rank(trace.laneOf(event).rank());
    }

    private boolean isOpen(int event) {
        return context.recorded
                && event != Events.NONE
                && events.get(Column.DURATION_NANOS, event) == Events.ABSENT
                && events.get(Column.ENDED, event) == Events.ABSENT
                && events.get(Column.TEXT_POSITION, event) == Events.ABSENT;
    }

    private void region(int event) {
        if (isOpen(event)) {
            rankOf(event).openRegions.add(event);
        }
        if (context.recorded && defersKernel(event)) {
            replay.advanceTo(event + 1);
            used(event);
        }
    }

    /** GCC may return from a target region and launch its kernel later. The construct then stands for that kernel. */
    private boolean defersKernel(int region) {
        long span = events.get(Column.ENDED, region);
        int end = (int) Math.min(region + span, context.size);
        return span != Events.ABSENT
                && events.get(Column.DETAIL, region) == Construct.TARGET.ordinal()
                && events.find(RAN, region, end) == end;
    }

    private void item(int event) {
        lifetimes.sawItem();
        if (context.typeOf(event).has(MapType.RETURN_ADDRESS) && context.isIn(Construct.DATA_BEGIN, event)) {
            replay.advanceTo(event);
            rankOf(event).uses++;
        }
        if (context.recorded) {
            replay.advanceTo(event);
            requested(event);
        }
    }

    private void requested(int item) {
        RankState rank = rankOf(item);
        MappingLifetime lifetime = reach.request(item, rank);
        int region = events.id(Column.PARENT, item);
        if (lifetime != null && lifetime.lastKernel != region && context.isIn(Construct.TARGET, item)) {
            lifetime.kernels++;
            lifetime.lastKernel = region;
        }
        for (Detector.OfItems detector : ofItems) {
            detector.requested(item, lifetime, rank);
        }
    }

    private void launch(int event) {
        replay.advanceTo(event + 1);
        RankState rank = rankOf(event);

        rank.lastLaunch = event;
        context.kernels.launched(event);
        if (isOpen(event) || isOpen(events.id(Column.PARENT, event))) {
            rank.openLaunches.add(event);
        }
        reach.launch(event, rank);
        used(event);
    }

    private void used(int event) {
        RankState rank = rankOf(event);
        rank.uses++;
        for (Detector.OfLaunches detector : ofLaunches) {
            detector.launched(event, rank);
        }
    }

    private void failure(int event) {
        replay.advanceTo(event + 1);
        replay.closeEndedConstructs();
        RankState rank = rankOf(event);
        if (context.failures.size() < MAX_FAILURES && trace.factOf(event) instanceof Failure failure) {
            context.failures.add(ReportedFailure.of(context, event, rank, failure));
            rank.sanitizerReported |= failure.runtime() == Failure.Reporter.COMPUTE_SANITIZER;
        }
        rank.failed = true;
    }

    private void reported(int event, EventKind kind) {
        RankState rank = rankOf(event);
        if (kind == EventKind.ASSERTION) {
            rank.lastAssertion = event;
        } else if (kind == EventKind.NOTE) {
            context.kernels.noted(event);
        }
        for (Detector.OfReports detector : ofReports) {
            detector.reported(event, kind, rank);
        }
    }
}
