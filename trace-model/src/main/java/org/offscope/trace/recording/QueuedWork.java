package org.offscope.trace.recording;

import java.util.ArrayDeque;
import java.util.Deque;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.TraceBuilder;

/**
 * One thread's launches and copies whose calls only queued them on a GPU. The length of such a call says nothing about
 * the work, so each gets the time that the device's clock gave it, or none.
 */
final class QueuedWork {
    private static final String UNTIMED = "Some kernels and copies were only queued on a GPU whose clock could not be"
            + " read, so they have no time of their own. Only the host's wait for their whole construct is known.";

    private final TraceBuilder builder;
    private final Deque<Integer> awaitingTime = new ArrayDeque<>();

    /** These count as ended only with their region, so that a crash in its wait is attributed to the kernel. */
    private final Deque<Integer> inOpenRegions = new ArrayDeque<>();

    private int lastTimed = Events.NONE;

    QueuedWork(TraceBuilder builder) {
        this.builder = builder;
    }

    void add(int event, boolean timeFollows) {
        if (timeFollows) {
            awaitingTime.addLast(event);
        } else {
            builder.notice(UNTIMED);
        }
        if (builder.get(Column.PARENT, event) == Events.ABSENT) {
            builder.set(Column.ENDED, event, 1);
        } else {
            inOpenRegions.addLast(event);
        }
    }

    void regionEnded(int region) {
        while (!inOpenRegions.isEmpty() && inOpenRegions.getLast() > region) {
            builder.set(Column.ENDED, inOpenRegions.removeLast(), 1);
        }
    }

    /** Gives the oldest work that awaits it its duration, which is negative if the clock could not be read. */
    void timeNext(long nanos) {
        Integer event = awaitingTime.pollFirst();
        if (event == null) {
            throw new Fields.DamagedRecord();
        }
        if (nanos < 0) {
            builder.notice(UNTIMED);
            return;
        }
        // A region's work runs in order, so none of it starts before the previous piece is done.
        long region = builder.get(Column.PARENT, event);
        if (lastTimed != Events.NONE && region != Events.ABSENT && region == builder.get(Column.PARENT, lastTimed)) {
            long free = builder.get(Column.START_NANOS, lastTimed) + builder.get(Column.DURATION_NANOS, lastTimed);
            builder.set(Column.START_NANOS, event, Math.max(free, builder.get(Column.START_NANOS, event)));
        }
        builder.amendIfSettled(Column.DURATION_NANOS, event, nanos);
        lastTimed = event;
    }
}
