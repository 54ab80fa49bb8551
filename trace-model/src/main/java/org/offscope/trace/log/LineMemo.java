package org.offscope.trace.log;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.log.dialect.LineTokenizer;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;

/**
 * Tokenizes each distinct line once. A large log is the output of a loop, so most lines were seen before, and after
 * the same few lines. One comparison with the line that came then finds a line's end and its meaning together.
 */
final class LineMemo {
    private static final int SLOT_BITS = 13;
    private static final int SLOTS = 1 << SLOT_BITS;
    private static final int MAX_KEPT_BYTES = 1024;

    /** How much of each line's hash stays in the context, which so reaches back four lines. */
    private static final int CONTEXT_BITS = 16;

    private final @Nullable Entry[] byContent = new Entry[SLOTS];
    private final @Nullable Entry[] byContext = new Entry[SLOTS];

    /** The second guess, from one line alone. It is poorer, but learns sooner when a program's addresses change. */
    private final @Nullable Entry[] byPrevious = new Entry[SLOTS];

    /** The hashes of {@link #byContent}, which spare a visit to entries that have long left the processor's cache. */
    private final int[] hashes = new int[SLOTS];

    private final int[] seenOnce = new int[SLOTS];

    /** {@code bytes} include the line end. */
    private static final class Entry {
        final byte[] bytes;
        final int hash;
        final Line line;

        Entry(byte[] bytes, int hash, Line line) {
            this.bytes = bytes;
            this.hash = hash;
            this.line = line;
        }

        boolean isAt(byte[] text, int start, int limit) {
            int stop = start + bytes.length;
            return stop <= limit && text[stop - 1] == '\n' && Arrays.equals(bytes, 0, bytes.length, text, start, stop);
        }
    }

    /**
     * Adds the whole lines from {@code first} on and before {@code limit} to a batch, and returns where they end.
     *
     * <p>What changes with each line is kept in local variables. The garbage collector puts long-lived objects side by
     * side, so that writing to a field would keep taking a cache line away from another core.
     */
    int read(byte[] text, int first, int limit, TokenBatch batch) {
        LinePrefixes prefixes = new LinePrefixes(text, limit);
        long context = 0;
        int position = first;
        while (position < limit) {
            int start = prefixes.strip(position);
            int contextSlot = slot(ByteSearch.mix(context));
            Entry entry = byContext[contextSlot];
            if (entry == null || !entry.isAt(text, start, limit)) {
                int previousSlot = (int) context & (SLOTS - 1);
                entry = byPrevious[previousSlot];
                if (entry == null || !entry.isAt(text, start, limit)) {
                    long scan = ByteSearch.scanLine(text, start, limit);
                    int newline = (int) scan;
                    if (newline == Cursor.NOT_FOUND) {
                        break;
                    }
                    entry = lookUp(text, start, newline + 1, (int) (scan >>> Integer.SIZE));
                    if (entry == null) {
                        batch.add(LineTokenizer.read(text, start, newline), position, prefixes.label());
                        position = newline + 1;
                        continue;
                    }
                    byPrevious[previousSlot] = entry;
                }
                byContext[contextSlot] = entry;
            }
            batch.add(entry.line, position, prefixes.label());
            context = context << CONTEXT_BITS | (char) entry.hash;
            position = start + entry.bytes.length;
        }
        return position;
    }

    private static int slot(int hash) {
        return hash >>> -SLOT_BITS;
    }

    /** Null for a line seen for the first time: those that never come again would crowd out the others. */
    private @Nullable Entry lookUp(byte[] text, int start, int end, int hash) {
        int slot = slot(hash);
        Entry entry = byContent[slot];
        if (hashes[slot] == hash && entry != null && entry.isAt(text, start, end)) {
            return entry;
        }
        if (seenOnce[slot] != hash || end - start > MAX_KEPT_BYTES) {
            seenOnce[slot] = hash;
            return null;
        }
        Line line = LineTokenizer.read(text, start, end - 1).shared();
        entry = new Entry(Arrays.copyOfRange(text, start, end), hash, line);
        byContent[slot] = entry;
        hashes[slot] = hash;
        return entry;
    }
}
