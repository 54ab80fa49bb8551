package org.offscope.trace.findings.scan;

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

/** Turns the {@link Step}s of a replay into {@link MappingLifetime}s and {@link Transfer}s, and tells the rules of them. */
final class LifetimeTracker {
    /** NVIDIA's runtime sends one of these with each Fortran array. */
    private static final String ARRAY_DESCRIPTOR = "descriptor";

    private final RuleContext context;
    private final Trace trace;
    private final Events events;

    private final TransferHistory history;
    private final Detector.OfMappings[] ofMappings;
    private final Detector.OfCopies[] ofCopies;
    private final Detector.OfSkips[] ofSkips;
    private final Detector.OfReleases[] ofReleases;
    private boolean hasItems;
    private boolean hasCreations;

    LifetimeTracker(RuleContext context, List<Detector> detectors) {
        this.context = context;
        this.trace = context.trace;
        this.events = context.events;

        history = new TransferHistory(context.samples);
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
        RankState rank = context.rank(step.buffer().rank());
        Mapping mapping = step.mapping();
        MappingLifetime lifetime = mapping == null ? null : rank.lifetimes.get(mapping.origin());
        if (step.kind().beginsMapping() && mapping != null) {
            begin(step, mapping, rank);
        } else if (step.kind().isCopy()) {
            copy(step, lifetime, rank);
        } else if (step.kind().isSkip()) {
            skip(step, lifetime, rank);
        } else if (lifetime != null) {
            end(step, lifetime, rank);
        }
    }

    private static boolean isRuntimesOwn(Buffer buffer) {
        return Buffer.LAUNCH_ENVIRONMENT.equals(buffer.name())
                || (buffer.hostAddress() == Events.ABSENT && ARRAY_DESCRIPTOR.equals(buffer.name()));
    }

    private void skip(Step step, @Nullable MappingLifetime lifetime, RankState rank) {
        if (lifetime != null && step.kind() == Step.Kind.SKIPPED_FROM_DEVICE) {
            lifetime.filledOnDevice |=
                    context.isOneWay(step.item(), MapType.FROM) && context.isIn(Construct.TARGET, step.item());
        } else if (lifetime != null && lifetime.filledOnDevice) {
            lifetime.passedOn |= context.isOneWay(step.item(), MapType.TO);
        }
        for (Detector.OfSkips detector : ofSkips) {
            detector.skipped(step, lifetime, rank);
        }
    }

    private void begin(Step step, Mapping mapping, RankState rank) {
        boolean created = step.kind() == Step.Kind.CREATED;
        hasCreations |= created && mapping.buffer().hostAddress() != Events.ABSENT;
        MappingLifetime lifetime =
                new MappingLifetime(mapping, rank, created, context.isIn(Construct.TARGET, step.event()));
        lifetime.item = step.item();
        lifetime.endless = step.count().after() == Events.INFINITE_REFERENCES;
        // Memory with no name, and no host address or clause, was allocated by hand or by the runtime for itself.
        boolean unasked = context.recorded && lifetime.ofKernel && step.item() == Events.NONE;
        lifetime.exposed =
                mapping.buffer().name() == null && (unasked || mapping.buffer().hostAddress() == Events.ABSENT);
        rank.lifetimes.put(mapping.origin(), lifetime);
        // A mapper's arrays have no item, and are reached through their struct.
        lifetime.passed = step.item() == Events.NONE;
        context.kernels.allocatedAt(mapping.deviceAddress());
        for (Detector.OfMappings detector : ofMappings) {
            if (created && !lifetime.exposed) {
                detector.mapped(lifetime);
            }
        }
    }

    private void end(Step step, MappingLifetime lifetime, RankState rank) {
        rank.lifetimes.remove(lifetime.origin());
        rank.releasedAny = true;

        for (Detector.OfReleases detector : ofReleases) {
            detector.released(lifetime, step.event());
        }
    }

    private void copy(Step step, @Nullable MappingLifetime lifetime, RankState rank) {
        int event = step.event();
        boolean toDevice = step.kind() == Step.Kind.COPIED_TO_DEVICE;
        rank.receivedAny |= !toDevice;
        long host = events.get(Column.HOST_ADDRESS, event);
        boolean elsewhere = lifetime != null
                && host != Events.ABSENT
                && lifetime.buffer().hostAddress() != Events.ABSENT
                && !lifetime.buffer().holds(host);
        if (step.item() == Events.NONE) {
            rank.lastStrayCopy = event;
            rank.kernelsReachOnlyArguments = false;
        }
        boolean outside = context.recorded && events.id(Column.PARENT, event) == Events.NONE;
        if (step.kind() == Step.Kind.COPIED_ON_DEVICE || elsewhere || outside) {
            // An attached pointer, or a copy by hand. Only the latter moves data.
            if (lifetime != null && (outside || !toDevice || events.get(Column.BYTES, event) != Long.BYTES)) {
                lifetime.exposed = true;
            } else if (lifetime != null) {
                lifetime.holdsPointers = true;
            }
            return;
        }
        String name = trace.nameOf(event);
        Buffer range = new Buffer(
                name != null ? name : step.buffer().name(), rank.number, host, events.get(Column.BYTES, event));
        // A firstprivate array or a copy by hand has no item, and logs give it the name of some other variable.
        boolean unmapped =
                hasCreations && lifetime == null && !context.recorded && context.isIn(Construct.TARGET, event);
        boolean unasked = unmapped || (hasItems && step.item() == Events.NONE);
        boolean isRuntimes = range.name() == null
                ? host == Events.ABSENT || unasked
                : unasked && (lifetime == null || lifetime.exposed);
        if (!isRuntimes && range.bytes() > 0) {
            Transfer transfer = history.add(
                    step, range, trace.laneOf(event).device(), rank, lifetime, isDeliberate(step, lifetime));
            for (Detector.OfCopies detector : ofCopies) {
                detector.copied(transfer);
            }
            if (lifetime != null && toDevice) {
                lifetime.restored = transfer.contents() == Transfer.Contents.RESTORED;
            }
        }
        if (lifetime != null) {
            lifetime.copied(event, toDevice);
        }
    }

    private boolean isDeliberate(Step step, @Nullable MappingLifetime lifetime) {
        if (context.isIn(Construct.UPDATE, step.event())) {
            return true;
        } else if (lifetime == null) {
            return trace.tells(Aspect.MAPPINGS) && context.recorded;
        }
        return !lifetime.seenFromStart
                || lifetime.lastSent != Events.NONE
                || lifetime.lastReceived != Events.NONE
                || lifetime.usesAtStart != lifetime.rank.uses;
    }
}
