package org.offscope.trace.timeline;

import org.offscope.trace.Column;
import org.offscope.trace.Events;

/** The growing store behind a {@link Row}: slices sorted by start. */
final class Slices {
    final Series starts = new Series();

    /** Each event's index above its {@link Category}. */
    final Series tags = new Series();

    /** Only for constructs in event order, which last until the next one. The newest has none yet. */
    final Series ends = new Series();

    /** How many of the first slices have the category of the very first. For the appending thread only. */
    int alike;

    void add(long start, int event, Category category) {
        if (alike == tags.size() && (alike == 0 || Category.ofBits(tags.get(0)) == category)) {
            alike++;
        }
        starts.add(start);
        tags.add((long) event << Category.BITS | category.ordinal());
    }

    int event(int index) {
        return (int) (tags.get(index) >>> Category.BITS);
    }

    long lastStart() {
        return starts.get(starts.size() - 1);
    }

    long lastEndInTime(Events events) {
        return lastStart() + Math.max(0, events.get(Column.DURATION_NANOS, event(tags.size() - 1)));
    }
}
