package org.offscope.trace;

import org.jspecify.annotations.Nullable;

/** A full chunk. Changing a value makes a copy, which only operations that outlast their chunk need. */
final class PackedChunk implements Chunk {
    private final byte[] kinds;
    private final PackedColumn[] columns;

    /** Null if each row has the slot of its own number. */
    private final short @Nullable [] slotOfRow;

    PackedChunk(byte[] kinds, PackedColumn[] columns, short @Nullable [] slotOfRow) {
        this.kinds = kinds;
        this.columns = columns;
        this.slotOfRow = slotOfRow;
    }

    @Override
    public byte[] kinds() {
        return kinds;
    }

    @Override
    public long get(int column, int row) {
        return columns[column].get(slotOfRow == null || Chunk.isByRow(column) ? row : slotOfRow[row]);
    }

    boolean hasOneLane() {
        return columns[LANE].isConstant();
    }

    short @Nullable [] slotOfRow() {
        return slotOfRow;
    }

    PackedChunk with(int column, int row, long value) {
        PackedColumn[] changed = columns.clone();
        boolean unshare = slotOfRow != null && !Chunk.isByRow(column);
        for (int other = 0; unshare && other < COLUMNS; other++) {
            changed[other] = PackedColumn.of(flippedRows(other), ROWS);
        }
        long[] values = flippedRows(column);
        values[row] = value ^ Events.ABSENT;
        changed[column] = PackedColumn.of(values, ROWS);
        return new PackedChunk(kinds, changed, unshare ? null : slotOfRow);
    }

    private long[] flippedRows(int column) {
        long[] values = new long[ROWS];
        for (int row = 0; row < ROWS; row++) {
            values[row] = get(column, row) ^ Events.ABSENT;
        }
        return values;
    }
}
