package org.offscope.trace;

import java.util.Arrays;

/**
 * A trace's events in the order its sources told them, stored by column. Any thread may read the first {@link #size()}
 * events while more arrive. Every read is O(1) and allocates nothing. An unfinished operation gains values, such as
 * its duration, after it is first published.
 */
public final class Events {
    /** The value of a column that the source did not fill. */
    public static final long ABSENT = Long.MIN_VALUE;

    /** In place of an event's index or of an id, where there is none. */
    public static final int NONE = -1;

    /** So many of the newest events may still gain a grid or a duration without {@link Trace#amendments()} rising. */
    public static final int UNSETTLED = 1 << 13;

    /** The {@link Column#REFERENCES} of a mapping that is never removed, such as a global's. */
    public static final long INFINITE_REFERENCES = -1;

    private volatile Chunk[] chunks = new Chunk[16];
    private volatile int published;
    private OpenChunk newest = new OpenChunk();
    private int newestStart;

    Events() {
        chunks[0] = newest;
    }

    /** How many events can be read. */
    public int size() {
        return published;
    }

    /** One value, or {@link #ABSENT}. */
    public long get(Column column, int event) {
        Chunk chunk = chunks[event >>> Chunk.ROW_BITS];
        int row = event & (Chunk.ROWS - 1);
        return column == Column.KIND ? chunk.kinds()[row] : chunk.get(column.ordinal(), row);
    }

    /** The value of a column of ids or event indexes, or {@link #NONE}. */
    public int id(Column column, int event) {
        long value = get(column, event);
        return value == ABSENT ? NONE : (int) value;
    }

    /** What happened. */
    public EventKind kind(int event) {
        return EventKind.of(chunks[event >>> Chunk.ROW_BITS].kinds()[event & (Chunk.ROWS - 1)]);
    }

    /**
     * The first event from {@code from} on and before {@code to} whose kind is wanted, or else {@code to}. It passes
     * over an event in about a nanosecond.
     *
     * @param wanted from {@link EventKind#mask}
     */
    public int find(long wanted, int from, int to) {
        for (int event = from; event < to; ) {
            byte[] kinds = chunks[event >>> Chunk.ROW_BITS].kinds();
            int first = event & -Chunk.ROWS;
            int rows = Math.min(to - first, Chunk.ROWS);
            for (int row = event - first; row < rows; row++) {
                if ((wanted >>> kinds[row] & 1) != 0) {
                    return first + row;
                }
            }
            event = first + rows;
        }
        return to;
    }

    /** An index past {@code event} up to which every event has its lane. O(1), and so not always the furthest. */
    public int sameLaneUntil(int event) {
        boolean uniform = chunkOf(event) instanceof PackedChunk packed && packed.hasOneLane();
        return (uniform ? event | (Chunk.ROWS - 1) : event) + 1;
    }

    Chunk chunkOf(int event) {
        return chunks[event >>> Chunk.ROW_BITS];
    }

    int added() {
        return newestStart + newest.rows;
    }

    int add(EventKind kind, int lane) {
        if (newest.rows == Chunk.ROWS) {
            open(Math.addExact(newestStart, Chunk.ROWS) >>> Chunk.ROW_BITS);
        }
        return newestStart + newest.add(kind.ordinal(), lane);
    }

    int repeat(int earlier, int lane, int parent, long position) {
        return earlier < newestStart || newest.rows == Chunk.ROWS
                ? NONE
                : newestStart + newest.repeat(earlier - newestStart, lane, parent == NONE ? ABSENT : parent, position);
    }

    private void open(int index) {
        Chunk[] all = index < chunks.length ? chunks : Arrays.copyOf(chunks, index * 2);
        // The last full chunk stays open too, since most operations end within a few events of their start.
        if (index >= 2 && all[index - 2] instanceof OpenChunk full) {
            all[index - 2] = full.pack();
            newest = new OpenChunk(full);
        } else {
            newest = new OpenChunk();
        }
        newestStart = index << Chunk.ROW_BITS;
        all[index] = newest;
        chunks = all;
    }

    void set(Column column, int event, long value) {
        if (column == Column.KIND) {
            chunks[event >>> Chunk.ROW_BITS].kinds()[event & (Chunk.ROWS - 1)] = (byte) value;
        } else if (event >= newestStart) {
            newest.set(column.ordinal(), event - newestStart, value);
        } else {
            setOlder(column.ordinal(), event >>> Chunk.ROW_BITS, event & (Chunk.ROWS - 1), value);
        }
    }

    private void setOlder(int column, int index, int row, long value) {
        Chunk[] all = chunks;
        if (all[index] instanceof OpenChunk open) {
            open.set(column, row, value);
        } else if (all[index] instanceof PackedChunk packed && packed.get(column, row) != value) {
            all[index] = packed.with(column, row, value);
        }
    }

    void publish() {
        published = added();
    }
}
