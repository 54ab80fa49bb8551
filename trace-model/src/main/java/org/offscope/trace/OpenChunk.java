package org.offscope.trace;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A chunk in plain arrays, which one thread writes while others read its earlier rows. Once packed, it passes its arrays
 * on to the next chunk, so that they stay in the processor's cache and make no garbage.
 */
final class OpenChunk implements Chunk {
    private static final long[] UNUSED = {};
    private static final long[] CLEARED = new long[ROWS];

    /** Each value has its top bit flipped, so that a cleared array is all {@link Events#ABSENT}. */
    private final long[][] columns;

    private final byte[] kinds = new byte[ROWS];
    private final short[] slotOfRow = new short[ROWS];
    private final short[] rowsInSlot;
    private int slots;

    /** The count is here, as in {@link Events} each change would take a cache line away from its readers. */
    int rows;

    private volatile @Nullable PackedChunk packed;

    OpenChunk() {
        columns = new long[COLUMNS][];
        Arrays.fill(columns, UNUSED);
        columns[LANE] = new long[ROWS];
        columns[PARENT] = new long[ROWS];
        columns[TEXT_POSITION] = new long[ROWS];
        rowsInSlot = new short[ROWS];
    }

    /** Takes over the arrays of a chunk that was packed. Three columns are written for every row, so need no clearing. */
    OpenChunk(OpenChunk retired) {
        columns = retired.columns;
        rowsInSlot = retired.rowsInSlot;
        for (int column = 0; column < COLUMNS; column++) {
            if (column != LANE && column != PARENT && column != TEXT_POSITION) {
                System.arraycopy(CLEARED, 0, columns[column], 0, retired.used(column));
            }
        }
    }

    private int used(int column) {
        return Math.min(columns[column].length, Chunk.isByRow(column) ? ROWS : slots);
    }

    @Override
    public byte[] kinds() {
        return kinds;
    }

    @Override
    public long get(int column, int row) {
        int index = Chunk.isByRow(column) ? row : slotOfRow[row];
        VarHandle.acquireFence();
        long[] values = columns[column];
        long value = index < values.length ? values[index] ^ Events.ABSENT : Events.ABSENT;
        // The arrays are only reused after packing, so the value is good if that has still not happened.
        VarHandle.acquireFence();
        PackedChunk successor = packed;
        return successor == null ? value : successor.get(column, row);
    }

    int add(int kind, int lane) {
        int row = rows++;
        kinds[row] = (byte) kind;
        columns[LANE][row] = lane ^ Events.ABSENT;
        columns[PARENT][row] = 0;
        columns[TEXT_POSITION][row] = 0;
        giveNewSlot(row);
        return row;
    }

    private void giveNewSlot(int row) {
        rowsInSlot[slots] = 1;
        slotOfRow[row] = (short) slots++;
    }

    int repeat(int earlier, int lane, long parent, long position) {
        int row = rows++;
        short slot = slotOfRow[earlier];
        rowsInSlot[slot]++;
        slotOfRow[row] = slot;
        kinds[row] = kinds[earlier];
        columns[LANE][row] = lane ^ Events.ABSENT;
        columns[PARENT][row] = parent ^ Events.ABSENT;
        columns[TEXT_POSITION][row] = position ^ Events.ABSENT;
        return row;
    }

    void set(int column, int row, long value) {
        long flipped = value ^ Events.ABSENT;
        int slot = slotOfRow[row];
        if (Chunk.isByRow(column)) {
            store(column, row, flipped);
        } else if (rowsInSlot[slot] == 1) {
            store(column, slot, flipped);
        } else if (flipped != (slot < columns[column].length ? columns[column][slot] : 0)) {
            store(column, leave(slot, row), flipped);
        }
    }

    private void store(int column, int index, long flipped) {
        if (columns[column].length == 0) {
            long[] values = new long[ROWS];
            // A reader of earlier rows must never find the array before it is cleared.
            VarHandle.releaseFence();
            columns[column] = values;
        }
        columns[column][index] = flipped;
    }

    private int leave(int shared, int row) {
        for (int column = 0; column < COLUMNS; column++) {
            if (!Chunk.isByRow(column) && shared < columns[column].length) {
                store(column, slots, columns[column][shared]);
            }
        }
        rowsInSlot[shared]--;
        VarHandle.releaseFence();
        giveNewSlot(row);
        return slotOfRow[row];
    }

    PackedChunk pack() {
        PackedColumn[] values = new PackedColumn[COLUMNS];
        for (int column = 0; column < COLUMNS; column++) {
            values[column] =
                    used(column) == 0 ? PackedColumn.ALL_ABSENT : PackedColumn.of(columns[column], used(column));
        }
        PackedChunk result = new PackedChunk(kinds, values, slots == ROWS && isInOrder() ? null : slotOfRow);
        packed = result;
        VarHandle.fullFence();
        return result;
    }

    private boolean isInOrder() {
        for (int row = 0; row < ROWS; row++) {
            if (slotOfRow[row] != row) {
                return false;
            }
        }
        return true;
    }
}
