package org.offscope.trace.memory;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.memory.ActiveConstruct.Item;

/** Follows which construct each thread of one process is in, and where each of its phases ends. */
final class RegionTracker {
    private final Events events;
    private final SourceCoverage coverage;
    private final ClauseRules rules;
    private final Map<Integer, ActiveConstruct> byThread = new HashMap<>();

    /** The construct of {@link #latestThread}, which spares most look-ups; null if they have to be made. */
    private @Nullable ActiveConstruct latest;

    private int latestThread;

    RegionTracker(Events events, SourceCoverage coverage, ClauseRules rules) {
        this.events = events;
        this.coverage = coverage;
        this.rules = rules;
    }

    Map<Integer, ActiveConstruct> save() {
        Map<Integer, ActiveConstruct> copy = new HashMap<>();
        byThread.forEach((thread, region) -> copy.put(thread, region.copy()));
        return copy;
    }

    void restore(Map<Integer, ActiveConstruct> saved) {
        saved.forEach((thread, region) -> byThread.put(thread, region.copy()));
    }

    /** The construct that a thread is in. */
    @Nullable
    ActiveConstruct of(Lane lane) {
        if (latest == null || latestThread != lane.thread()) {
            latestThread = lane.thread();
            latest = byThread.get(latestThread);
        }
        return latest;
    }

    void open(int event, Lane lane) {
        ActiveConstruct previous = of(lane);
        coverage.beginRegion(previous != null && lane.thread() == Lane.UNKNOWN && previous.awaitsKernel());
        close(lane);
        if (coverage.source != null && !byThread.isEmpty()) {
            closeEndedBy(event);
        }
        long construct = events.get(Column.DETAIL, event);
        // GCC's constructs without a device run on the host.
        boolean onHost = coverage.source != null && coverage.source.mergesVariables() && lane.device() == Lane.UNKNOWN;
        if (construct != Events.ABSENT && !onHost) {
            byThread.put(lane.thread(), new ActiveConstruct(event, lane.device(), Construct.of(construct)));
        }
    }

    void addItem(int event, ReportedState reported, Lane lane) {
        ActiveConstruct region = of(lane);
        if (region == null
                || coverage.threadsInterleave()
                || !MemoryEvents.isMapped(reported.type())
                || region.event != events.id(Column.PARENT, event)) {
            return;
        }
        Item item = new Item(event, reported.buffer(), reported.type());
        if (item.hasAddress()) {
            item.mapping = rules.lookUp(region, item);
        }
        region.add(item);
    }

    /** The kernel started, or something happened that only happens after it. */
    void leave(Lane lane) {
        ActiveConstruct region = of(lane);
        if (region != null && region.awaitsKernel()) {
            rules.endPhase(region);
            region.startLeaving();
        }
    }

    /** As {@link #leave}, at an event that the construct's unmapping is to be placed at. */
    void leaveAt(Lane lane, int event) {
        leave(lane);
        ActiveConstruct region = of(lane);
        if (region != null) {
            region.exitEvent = event;
        }
    }

    void close(Lane lane) {
        ActiveConstruct region = take(lane);
        if (region != null) {
            close(region);
        }
    }

    /** The construct failed or ran on the host, so nothing follows from its items. */
    void abandon(Lane lane) {
        ActiveConstruct region = take(lane);
        if (region != null) {
            region.items.forEach(rules::emitHeld);
        }
    }

    /** Ends what can be ended when no more events are known. A kernel that never returned unmaps nothing. */
    void settle() {
        closeEndedBy(Integer.MAX_VALUE);
        for (ActiveConstruct region : byThread.values()) {
            if (coverage.source != null) {
                region.items.forEach(rules::emitHeld);
            } else if (region.construct == Construct.TARGET) {
                region.items.forEach(item -> rules.skipIfHeld(region, item));
            } else {
                rules.endPhase(region);
            }
        }
        byThread.clear();
        latest = null;
    }

    /** Counts the references of constructs that are still mapping their items. Nothing may be applied afterwards. */
    void finishEntering() {
        byThread.values().stream().filter(region -> !region.leaving).forEach(rules::endPhase);
    }

    private @Nullable ActiveConstruct take(Lane lane) {
        latest = null;
        return byThread.remove(lane.thread());
    }

    /** Closes the recorded constructs that had returned before an event was added. */
    void closeEndedBy(int event) {
        latest = null;
        byThread.values().removeIf(region -> {
            long span = events.get(Column.ENDED, region.event);
            boolean ended = span != Events.ABSENT && region.event + span <= event;
            if (ended) {
                close(region);
            }
            return ended;
        });
    }

    private void close(ActiveConstruct region) {
        if (region.awaitsKernel()) {
            rules.endPhase(region);
            region.startLeaving();
        }
        rules.endPhase(region);
    }
}
