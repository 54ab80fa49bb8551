package org.offscope.trace.timeline;

import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;

/** The growing store behind a {@link Row}: slices sorted by start. */
final class Slices {
    /** The number of slices from one mark to the next. */
    private static final int STRIDE = 16;

    static final int LOOK_BITS = Category.BITS + 3;

    final Series starts = new Series();

    /** The start of every {@link #STRIDE}th slice. Unlike all starts, those of a frame fit in the processor's cache. */
    private final Series marks = new Series();

    /** Each event's index above its look, which is its hue above its {@link Category}. */
    final Series tags = new Series();

    /** Only for constructs in event order, which last until the next one. The newest has none yet. */
    final Series ends = new Series();

    /** How many of the first slices have the look of the very first. For the appending thread only. */
    int alike;

    void add(long start, int event, Events events) {
        Category category = Category.of(events, event);
        int hue = events.kind(event) == EventKind.LAUNCH ? Math.max(0, events.id(Column.KERNEL, event)) % Row.HUES : 0;
        int look = hue << Category.BITS | category.ordinal();
        if (alike == tags.size() && (alike == 0 || (tags.get(0) & ((1 << LOOK_BITS) - 1)) == look)) {
            alike++;
        }
        if (starts.size() % STRIDE == 0) {
            marks.add(start);
        }
        starts.add(start);
        tags.add((long) event << LOOK_BITS | look);
    }

    /**
     * Of the first {@code size} slices, one that stands in for the first at or after a position, if they crowd on both
     * sides of it; or else {@link Events#NONE}. The slices in between all start less than {@code reach} away.
     */
    int nearlyFirstFrom(long position, long reach, int size, long guess) {
        int count = Math.ceilDiv(size, STRIDE);
        int mark = marks.firstAtLeast(position, 0, count, guess / STRIDE + 1);
        if (mark == 0 || mark == count) {
            return Events.NONE;
        }
        long before = marks.get(mark - 1);
        long gap = marks.get(mark) - before;
        return gap < reach ? mark * STRIDE - (int) ((STRIDE - 1.0) * (before + gap - position) / gap) : Events.NONE;
    }

    int event(int index) {
        return (int) (tags.get(index) >>> LOOK_BITS);
    }

    long lastStart() {
        return starts.get(starts.size() - 1);
    }

    long lastEndInTime(Events events) {
        return lastStart() + Math.max(0, events.get(Column.DURATION_NANOS, event(tags.size() - 1)));
    }
}
