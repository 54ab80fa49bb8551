package org.offscope.trace.timeline;

import org.offscope.trace.Column;
import org.offscope.trace.Events;

/** Slices of one track that do not overlap, sorted by start. Immutable, but for durations that arrive late. */
public final class Row {
    /** How many kernels are told apart. */
    public static final int HUES = 6;

    /** From so many slices in a column, its edge is found from the marks. */
    private static final int CROWD = 16;

    private final Events events;
    private final Axis axis;
    private final TrackKind kind;
    final Slices slices;
    private final int size;
    private final int ended;
    private final int alike;
    private final long horizon;

    /** Hears what to draw. */
    @FunctionalInterface
    public interface Painter {
        /** The columns {@code [left, right)} show {@code count} slices, of which the last is at {@code index}. */
        void paint(int left, int right, int index, int count);
    }

    /** {@code horizon} is where a slice with no known end stops, if no other follows it. */
    Row(Events events, Axis axis, TrackKind kind, Slices slices, long horizon) {
        this.events = events;
        this.axis = axis;
        this.kind = kind;
        this.slices = slices;
        this.size = slices.starts.size();
        this.ended = slices.ends.size();
        this.alike = slices.alike;
        this.horizon = horizon;
    }

    /** How many slices there are. */
    public int size() {
        return size;
    }

    /** The event that a slice stands for. */
    public int event(int index) {
        return slices.event(index);
    }

    /** What decides its colour. */
    public Category category(int index) {
        // Most rows have one colour, and the first tag stays in the cache.
        return Category.ofBits(slices.tags.get(index < alike ? 0 : index));
    }

    /** For a launch, its kernel's id modulo {@link #HUES}. */
    public int hue(int index) {
        return (int) (slices.tags.get(index < alike ? 0 : index) & ((1 << Slices.LOOK_BITS) - 1)) >>> Category.BITS;
    }

    /** Where it starts. */
    public long start(int index) {
        return slices.starts.get(index);
    }

    /** Where it ends, and at the latest where the next starts. */
    public long end(int index) {
        if (axis == Axis.ORDER) {
            if (kind != TrackKind.REGIONS) {
                return start(index) + 1;
            }
            return index < ended ? slices.ends.get(index) : horizon;
        }
        long duration = events.get(Column.DURATION_NANOS, event(index));
        boolean isLast = index + 1 == size;
        if (duration == Events.ABSENT) {
            return isUnfinished(index) ? horizon : start(index);
        }
        long end = start(index) + Math.max(0, duration);
        return isLast ? end : Math.min(end, start(index + 1));
    }

    /** Whether the operation had begun but not ended when the trace stops. */
    public boolean isUnfinished(int index) {
        return axis == Axis.TIME
                && index + 1 == size
                && mayLast()
                && events.get(Column.DURATION_NANOS, event(index)) == Events.ABSENT
                && events.get(Column.ENDED, event(index)) == Events.ABSENT;
    }

    private boolean mayLast() {
        return switch (kind) {
            case REGIONS, KERNELS, TO_DEVICE, FROM_DEVICE, ON_DEVICE -> true;
            default -> false;
        };
    }

    /** The first slice that starts at or after a position, or {@link #size()}. O(log n). */
    public int firstFrom(long position) {
        return slices.starts.firstAtLeast(position, 0, size);
    }

    /** The first slice that ends after a position or starts at it, or {@link #size()}. O(log n). */
    public int firstReaching(long position) {
        int index = firstFrom(position);
        return index > 0 && end(index - 1) > position ? index - 1 : index;
    }

    /** The slice under a position, or else the nearest within {@code tolerance}; {@link Events#NONE} if none. */
    public int nearest(double position, double tolerance) {
        int next = firstFrom((long) Math.floor(position) + 1);
        double before = next > 0 ? Math.max(0, position - end(next - 1)) : Double.POSITIVE_INFINITY;
        double after = next < size ? start(next) - position : Double.POSITIVE_INFINITY;
        if (Math.min(before, after) > tolerance) {
            return Events.NONE;
        }
        return before <= after ? next - 1 : next;
    }

    /**
     * Tells the painter of every column that holds anything, left to right, and of each slice once. Between two crowded
     * columns, a few slices may be counted to the wrong one. O(pixels log n).
     */
    public void paint(Viewport view, Painter painter) {
        long stop = view.firstIn(view.pixels());
        long width = (long) (view.span() / view.pixels());
        int index = firstReaching((long) Math.floor(view.from()));
        int lastCount = 0;
        for (int left = columnOf(index, view, stop); left < view.pixels(); ) {
            long edge = view.firstIn(left + 1);
            long guess = (long) index + lastCount;
            int next =
                    lastCount >= CROWD && edge < stop ? slices.nearlyFirstFrom(edge, width, size, guess) : Events.NONE;
            int nextColumn = left + 1;
            if (next <= index) {
                next = slices.starts.firstAtLeast(edge, index + 1, size, guess);
                nextColumn = Math.max(left + 1, columnOf(next, view, stop));
            }
            int last = next - 1;
            // Only the last slice of a column can reach beyond it, and not if the next column is taken.
            int right = nextColumn == left + 1 ? left + 1 : Math.max(left + 1, view.column(end(last)));
            if (last > index && right > left + 1) {
                painter.paint(left, left + 1, last - 1, last - index);
                painter.paint(left + 1, right, last, 1);
            } else {
                painter.paint(left, right, last, next - index);
            }
            lastCount = next - index;
            index = next;
            left = nextColumn;
        }
    }

    /** The column that a slice starts in, or the one past the last. */
    private int columnOf(int index, Viewport view, long stop) {
        return index < size && start(index) < stop
                ? Math.min(view.column(start(index)), view.pixels() - 1)
                : view.pixels();
    }
}
