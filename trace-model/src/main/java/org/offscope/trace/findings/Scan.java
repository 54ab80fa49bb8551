package org.offscope.trace.findings;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.MappingReplay;
import org.offscope.trace.memory.Step;

/** Walks a trace once, keeps the {@link Facts} up to date and tells each {@link Detector} what happened. */
final class Scan {
    /** The runtime copies and allocates this for itself before each reduction. */
    private static final String LAUNCH_ENVIRONMENT = "KernelLaunchEnv";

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

    private static final Comparator<Finding> GRAVEST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::rule)
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.bytes().orElse(0));

    private final Facts facts;
    private final Trace trace;
    private final Events events;
    private final Detector[] detectors;
    private final TransferHistory history;
    private final Reach reach;
    private final MappingReplay replay;
    private final @Nullable ClauseReplay clauses;
    private boolean hasItems;
    private boolean hasCreations;
    private int position;

    Scan(Facts facts, List<Detector> detectors) {
        this.facts = facts;
        this.trace = facts.trace;
        this.events = facts.events;
        this.detectors = detectors.toArray(Detector[]::new);
        history = new TransferHistory(facts.samples);
        reach = new Reach(facts);
        replay = new MappingReplay(trace, this::step);
        boolean mergesVariables = facts.recorded && trace.tells(Aspect.COPIES) && !trace.tells(Aspect.MAPPINGS);
        clauses = mergesVariables ? new ClauseReplay(facts, this::step, this::asked, this::used) : null;
    }

    /** Takes in the events that are published, but for the last {@code lag}. */
    void advance(int lag, Progress progress) {
        // A recording's samples were taken in at the start, so its later events are left for another scan.
        facts.size = facts.recorded ? facts.size : events.size();
        while (position < facts.size - lag) {
            progress.report(position, facts.size);
            takeIn(position + Math.min(STRIDE, facts.size - lag - position));
        }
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
        advance(0, progress);
        catchUp(facts.size);
        replay.settle();
        return Arrays.stream(detectors)
                .flatMap(Detector::findings)
                .sorted(GRAVEST_FIRST)
                .toList();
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
        hasItems = true;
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
        for (Detector detector : detectors) {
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
        for (Detector detector : detectors) {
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
        for (Detector detector : detectors) {
            detector.told(event, kind, rank);
        }
    }

    private void step(Step step) {
        if (step.kind() == Step.Kind.COUNT_CHANGED
                || LAUNCH_ENVIRONMENT.equals(step.buffer().name())) {
            return;
        }
        Rank rank = facts.rank(step.buffer().rank());
        Mapping mapping = step.mapping();
        Stay stay = mapping == null ? null : rank.stays.get(mapping.origin());
        if (step.kind().beginsMapping() && mapping != null) {
            begin(step, mapping, rank);
        } else if (step.kind().isCopy()) {
            copy(step, stay, rank);
        } else if (step.kind().isSkip()) {
            for (Detector detector : detectors) {
                detector.skipped(step, stay, rank);
            }
        } else if (stay != null) {
            end(step, stay, rank);
        }
    }

    private void begin(Step step, Mapping mapping, Rank rank) {
        boolean created = step.kind() == Step.Kind.CREATED;
        hasCreations |= created && mapping.buffer().hostAddress() != Events.ABSENT;
        Stay stay = new Stay(mapping, rank, created, facts.isIn(Construct.TARGET, step.event()));
        stay.endless = step.count().after() == Events.INFINITE_REFERENCES;
        // Memory with no name, and no host address or clause, was allocated by hand or by the runtime for itself.
        boolean unasked = facts.recorded && stay.ofKernel && step.item() == Events.NONE;
        stay.exposed =
                mapping.buffer().name() == null && (unasked || mapping.buffer().hostAddress() == Events.ABSENT);
        rank.stays.put(mapping.origin(), stay);
        reach.add(stay, step.item());
        facts.kernels.allocatedAt(mapping.deviceAddress());
        for (Detector detector : detectors) {
            if (created && !stay.exposed) {
                detector.mapped(stay);
            }
        }
    }

    private void end(Step step, Stay stay, Rank rank) {
        rank.stays.remove(stay.origin());
        rank.releasedAny = true;
        reach.remove(stay);
        for (Detector detector : detectors) {
            detector.released(stay, step.event());
        }
    }

    private void copy(Step step, @Nullable Stay stay, Rank rank) {
        int event = step.event();
        boolean toDevice = step.kind() == Step.Kind.COPIED_TO_DEVICE;
        rank.receivedAny |= !toDevice;
        long host = events.get(Column.HOST_ADDRESS, event);
        boolean elsewhere = stay != null
                && host != Events.ABSENT
                && stay.buffer().hostAddress() != Events.ABSENT
                && !stay.buffer().holds(host);
        if (step.item() == Events.NONE) {
            rank.lastStrayCopy = event;
            rank.argumentsTellAll = false;
        }
        boolean outside = facts.recorded && events.id(Column.PARENT, event) == Events.NONE;
        if (step.kind() == Step.Kind.COPIED_ON_DEVICE || elsewhere || outside) {
            // An attached pointer, or a copy by hand. Only the latter moves data.
            if (stay != null && (outside || !toDevice || events.get(Column.BYTES, event) != Long.BYTES)) {
                stay.exposed = true;
            } else if (stay != null) {
                stay.holdsPointers = true;
            }
            return;
        }
        String name = trace.nameOf(event);
        Buffer range = new Buffer(
                name != null ? name : step.buffer().name(), rank.number, host, events.get(Column.BYTES, event));
        // A firstprivate array or a copy by hand has no item, and logs give it the name of some other variable.
        boolean unmapped = hasCreations && stay == null && !facts.recorded && facts.isIn(Construct.TARGET, event);
        boolean unasked = unmapped || (hasItems && step.item() == Events.NONE);
        boolean isRuntimes =
                range.name() == null ? host == Events.ABSENT || unasked : unasked && (stay == null || stay.exposed);
        if (!isRuntimes && range.bytes() > 0) {
            Transfer transfer =
                    history.add(step, range, trace.laneOf(event).device(), rank, stay, isDeliberate(step, stay));
            for (Detector detector : detectors) {
                detector.copied(transfer);
            }
        }
        if (stay != null && toDevice) {
            stay.lastSent = event;
        } else if (stay != null) {
            stay.lastReceived = event;
        }
    }

    private boolean isDeliberate(Step step, @Nullable Stay stay) {
        if (facts.isIn(Construct.UPDATE, step.event())) {
            return true;
        } else if (stay == null) {
            return trace.tells(Aspect.MAPPINGS) && facts.recorded;
        }
        return !stay.seenWhole
                || stay.lastSent != Events.NONE
                || stay.lastReceived != Events.NONE
                || stay.usesAtStart != stay.rank.uses;
    }
}
