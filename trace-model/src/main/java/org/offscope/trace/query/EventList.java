package org.offscope.trace.query;

import java.util.Arrays;
import java.util.Objects;

/** Event indexes in rising order. One thread appends while any others read. */
public final class EventList {
    private volatile int[] events = new int[16];
    private volatile int size;

    /** Appends an event that is later than all in the list. */
    public void add(int event) {
        int count = size;
        if (count == events.length) {
            events = Arrays.copyOf(events, count + count / 2);
        }
        events[count] = event;
        size = count + 1;
    }

    /** The number of events. */
    public int size() {
        return size;
    }

    /** The event at a place in the list. */
    public int get(int index) {
        Objects.checkIndex(index, size);
        return events[index];
    }

    /** The place of the first event that is {@code event} or later, or the size. O(log n). */
    int indexAtOrAfter(int event) {
        int count = size;
        int found = Arrays.binarySearch(events, 0, count, event);
        return found >= 0 ? found : -found - 1;
    }
}
