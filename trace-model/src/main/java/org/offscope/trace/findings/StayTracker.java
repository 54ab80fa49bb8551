package org.offscope.trace.findings;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Mapping;
import org.offscope.trace.memory.Step;

/** Turns the {@link Step}s of a replay into {@link Stay}s and {@link Transfer}s, and tells the rules of them. */
final class StayTracker {
    /** NVIDIA's runtime sends one of these with each Fortran array. */
    private static final String ARRAY_DESCRIPTOR = "descriptor";

    private final Facts facts;
    private final Trace trace;
    private final Events events;
    private final Reach reach;
    private final TransferHistory history;
    private final Detector.OfMappings[] ofMappings;
    private final Detector.OfCopies[] ofCopies;
    private final Detector.OfSkips[] ofSkips;
    private final Detector.OfReleases[] ofReleases;
    private boolean hasItems;
    private boolean hasCreations;

    StayTracker(Facts facts, Reach reach, List<Detector> detectors) {
        this.facts = facts;
        this.trace = facts.trace;
        this.events = facts.events;
        this.reach = reach;
        history = new TransferHistory(facts.samples);
        ofMappings = Detector.among(detectors, Detector.OfMappings.class, Detector.OfMappings[]::new);
        ofCopies = Detector.among(detectors, Detector.OfCopies.class, Detector.OfCopies[]::new);
        ofSkips = Detector.among(detectors, Detector.OfSkips.class, Detector.OfSkips[]::new);
        ofReleases = Detector.among(detectors, Detector.OfReleases.class, Detector.OfReleases[]::new);
    }

    /** The source tells map clauses, so a copy that serves none is not the user's. */
    void sawItem() {
        hasItems = true;
    }

    void step(Step step) {
        if (step.kind() == Step.Kind.COUNT_CHANGED || isRuntimesOwn(step.buffer())) {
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
            skip(step, stay, rank);
        } else if (stay != null) {
            end(step, stay, rank);
        }
    }

    private static boolean isRuntimesOwn(Buffer buffer) {
        return Buffer.LAUNCH_ENVIRONMENT.equals(buffer.name())
                || (buffer.hostAddress() == Events.ABSENT && ARRAY_DESCRIPTOR.equals(buffer.name()));
    }

    private void skip(Step step, @Nullable Stay stay, Rank rank) {
        if (stay != null && step.kind() == Step.Kind.SKIPPED_FROM_DEVICE) {
            stay.filledOnDevice |=
                    facts.isOneWay(step.item(), MapType.FROM) && facts.isIn(Construct.TARGET, step.item());
        } else if (stay != null && stay.filledOnDevice) {
            stay.passedOn |= facts.isOneWay(step.item(), MapType.TO);
        }
        for (Detector.OfSkips detector : ofSkips) {
            detector.skipped(step, stay, rank);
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
        for (Detector.OfMappings detector : ofMappings) {
            if (created && !stay.exposed) {
                detector.mapped(stay);
            }
        }
    }

    private void end(Step step, Stay stay, Rank rank) {
        rank.stays.remove(stay.origin());
        rank.releasedAny = true;
        reach.remove(stay);
        for (Detector.OfReleases detector : ofReleases) {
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
            for (Detector.OfCopies detector : ofCopies) {
                detector.copied(transfer);
            }
            if (stay != null && toDevice) {
                stay.restored = transfer.contents() == Transfer.Contents.RESTORED;
            }
        }
        if (stay != null) {
            stay.copied(event, toDevice);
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
