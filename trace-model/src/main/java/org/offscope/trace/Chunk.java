package org.offscope.trace;

/**
 * {@link #ROWS} consecutive events. The newest chunks are open; a full one is replaced by a packed one.
 *
 * <p>Programs loop, so most events differ from an earlier one only in when and where they happened. Those columns are
 * stored for each row. All others are stored for each slot, and rows that repeat one another share a slot.
 */
sealed interface Chunk permits OpenChunk, PackedChunk {
    int ROW_BITS = 12;
    int ROWS = 1 << ROW_BITS;
    int COLUMNS = Column.values().length;

    int LANE = Column.LANE.ordinal();
    int PARENT = Column.PARENT.ordinal();
    int TEXT_POSITION = Column.TEXT_POSITION.ordinal();

    /** A bit for the ordinal of each column that is stored for each row. */
    int BY_ROW = 1 << LANE
            | 1 << PARENT
            | 1 << TEXT_POSITION
            | 1 << Column.START_NANOS.ordinal()
            | 1 << Column.DURATION_NANOS.ordinal()
            | 1 << Column.ENDED.ordinal();

    static boolean isByRow(int column) {
        return (BY_ROW >>> column & 1) != 0;
    }

    /** Each row's kind. Every query starts with it, so it is never packed, and can be changed in place. */
    byte[] kinds();

    /** {@code column} is the ordinal of any {@link Column} but the kind. */
    long get(int column, int row);
}
