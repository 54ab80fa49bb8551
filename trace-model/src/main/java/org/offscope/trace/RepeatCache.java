package org.offscope.trace;

import org.jspecify.annotations.Nullable;

/**
 * Shares what was made of one event with the nearby events that repeat it, for a walk through a trace in order. A value
 * must not depend on an event's kind, lane, parent, times, end or text position, in which repeats differ. For one thread.
 */
public final class RepeatCache<T> {
    private final Events events;
    private @Nullable Object[] bySlot = {};
    private @Nullable Chunk chunk;

    /** Null while the chunk can still change, or has no repeats. */
    private short @Nullable [] slotOfRow;

    public RepeatCache(Events events) {
        this.events = events;
    }

    /** What was put for this event or one like it; null if nothing was, or it has been forgotten. */
    @SuppressWarnings("unchecked") // Only put fills the array.
    public @Nullable T get(int event) {
        int slot = slotOf(event);
        return slot < 0 ? null : (T) bySlot[slot];
    }

    public void put(int event, T value) {
        int slot = slotOf(event);
        if (slot >= 0) {
            bySlot[slot] = value;
        }
    }

    private int slotOf(int event) {
        Chunk holder = events.chunkOf(event);
        if (!holder.equals(chunk)) {
            chunk = holder;
            slotOfRow = holder instanceof PackedChunk packed ? packed.slotOfRow() : null;
            bySlot = new Object[slotOfRow == null ? 0 : Chunk.ROWS];
        }
        return slotOfRow == null ? -1 : slotOfRow[event & (Chunk.ROWS - 1)];
    }
}
