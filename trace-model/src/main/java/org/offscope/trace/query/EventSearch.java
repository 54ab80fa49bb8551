package org.offscope.trace.query;

import java.util.function.IntPredicate;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.TextPosition;
import org.offscope.trace.Trace;

/** Finds single events. Each method gives {@link Events#NONE} if there is no such event. */
public final class EventSearch {
    /** How far a launch is looked for after its region's start; other threads' events lie between them. */
    private static final int REGION_REACH = 20_000;

    private EventSearch() {}

    /** The nearest match after or before {@code from}, which may be NONE, going round the end. O(events). */
    public static int next(Trace trace, IntPredicate test, int from, boolean forward, Progress progress) {
        int size = trace.events().size();
        long start = from == Events.NONE && !forward ? size : from;
        for (int step = 1; step <= size; step++) {
            progress.reportSometimes(step, size);
            int event = Math.floorMod(forward ? start + step : start - step, size);
            if (test.test(event)) {
                return event;
            }
        }
        return Events.NONE;
    }

    /** The launch that an event is, happened in, or shares a target region with. */
    public static int launchOf(Trace trace, int event) {
        Events events = trace.events();
        for (int at = event; at != Events.NONE; at = events.id(Column.PARENT, at)) {
            if (events.kind(at) == EventKind.LAUNCH) {
                return at;
            }
            if (events.kind(at) == EventKind.REGION) {
                boolean target = events.get(Column.DETAIL, at) == Construct.TARGET.ordinal();
                return target ? launchIn(events, at) : Events.NONE;
            }
        }
        return Events.NONE;
    }

    private static int launchIn(Events events, int region) {
        int end = (int) Math.min(events.size(), (long) region + REGION_REACH);
        for (int event = region + 1; event < end; event++) {
            if (events.kind(event) == EventKind.LAUNCH && events.id(Column.PARENT, event) == region) {
                return event;
            }
        }
        return Events.NONE;
    }

    /** The first event told by the bytes from {@code start} to just before {@code end}. O(events) at worst. */
    public static int inText(Trace trace, TextPosition start, long end) {
        Events events = trace.events();
        long first = TextPosition.pack(start.text(), start.offset());
        int found = Events.NONE;
        int low = 0;
        int high = events.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int probe = middle;
            while (probe < high && !isIn(events, probe, start.text())) {
                probe++;
            }
            if (probe < high && events.get(Column.TEXT_POSITION, probe) < first) {
                low = probe + 1;
            } else {
                found = probe < high ? probe : found;
                high = middle;
            }
        }
        boolean inside = found != Events.NONE && events.get(Column.TEXT_POSITION, found) - first < end - start.offset();
        return inside ? found : Events.NONE;
    }

    private static boolean isIn(Events events, int event, int text) {
        long position = events.get(Column.TEXT_POSITION, event);
        return position != Events.ABSENT && TextPosition.unpack(position).text() == text;
    }

    /** Which launch of its kernel an event is in its process, from 1, as breakpoints count. O(events before it). */
    public static long launchNumber(Trace trace, int launch) {
        Events events = trace.events();
        long launches = EventKind.mask(EventKind.LAUNCH);
        long number = 1;
        for (int event = events.find(launches, 0, launch);
                event < launch;
                event = events.find(launches, event + 1, launch)) {
            boolean same = events.id(Column.KERNEL, event) == events.id(Column.KERNEL, launch)
                    && trace.addressSpaceOf(event) == trace.addressSpaceOf(launch);
            number += same ? 1 : 0;
        }
        return number;
    }
}
