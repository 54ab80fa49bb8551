package org.offscope.trace.log;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Line;

/** Tokenizes any block of a log with no knowledge of the others, so that each core can take its own. */
final class BlockTokenizer {
    /** Small enough to stay in a core's cache between being read and being tokenized. */
    static final int BLOCK_BYTES = Line.KEPT_BYTES;

    private final LineMemo memo = new LineMemo();
    private final LineFetcher fetcher;
    private byte[] block = new byte[0];
    private int expectedLines;

    BlockTokenizer(BooleanSupplier cancelled) {
        fetcher = new LineFetcher(cancelled);
    }

    /** The lines that start from {@code from} on and before {@code to}. The last may run on as far as {@code limit}. */
    TokenBatch tokenize(LogBytes log, long from, long to, long limit) throws IOException {
        // The byte before the block tells whether a line starts with it.
        long origin = Math.max(0, from - 1);
        int length = (int) (to - origin);
        if (block.length < length) {
            block = new byte[length];
        }
        log.read(origin, block, 0, length);
        TokenBatch batch = new TokenBatch(origin, expectedLines);
        int first = from == 0 ? 0 : afterFirstNewline(length);
        int unfinished = memo.read(block, first, length, batch);
        if (unfinished < length) {
            fetcher.fetch(log, origin + unfinished, limit);
            batch.add(fetcher.tokenize(), unfinished, fetcher.label());
        }
        expectedLines = batch.size();
        return batch;
    }

    private int afterFirstNewline(int length) {
        int newline = ByteSearch.indexOf(block, 0, length, (byte) '\n');
        return newline == Cursor.NOT_FOUND ? length : newline + 1;
    }
}
