package org.offscope.trace.log;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.offscope.trace.log.dialect.LineTokenizer;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;

/** Reads one line of any length in bounded memory. It keeps the head and the tail, and drops what lies between. */
public final class LineFetcher {

    private static final int FIRST_STEP = 512;
    private static final int TAIL_BYTES = 1 << 14;

    private final BooleanSupplier cancelled;
    private byte[] bytes = new byte[FIRST_STEP];
    private int start;
    private int label = LinePrefixes.NO_LABEL;
    private int length;
    private long dropped;

    LineFetcher(BooleanSupplier cancelled) {
        this.cancelled = cancelled;
    }

    /** Reads the line at {@code offset}, which ends at a line end or at {@code limit}. */
    void fetch(LogBytes log, long offset, long limit) throws IOException {
        long end = findEnd(log, offset, limit);
        long total = end - offset;
        length = (int) Math.min(total, Line.KEPT_BYTES + TAIL_BYTES);
        dropped = total - length;
        reserve(length);
        int tail = dropped > 0 ? TAIL_BYTES : 0;
        log.read(offset, bytes, 0, length - tail);
        log.read(end - tail, bytes, length - tail, tail);
        LinePrefixes prefixes = new LinePrefixes(bytes, length);
        start = prefixes.strip(0);
        label = prefixes.label();
    }

    private long findEnd(LogBytes log, long offset, long limit) throws IOException {
        long position = offset;
        for (int step = FIRST_STEP; position < limit; step = Math.min(step * 4, Line.KEPT_BYTES)) {
            if (step == Line.KEPT_BYTES && cancelled.getAsBoolean()) {
                throw new InterruptedIOException("reading was cancelled");
            }
            int count = (int) Math.min(step, limit - position);
            reserve(count);
            log.read(position, bytes, 0, count);
            int newline = ByteSearch.indexOf(bytes, 0, count, (byte) '\n');
            if (newline != Cursor.NOT_FOUND) {
                return position + newline;
            }
            position += count;
        }
        return limit;
    }

    private void reserve(int capacity) {
        if (bytes.length < capacity) {
            bytes = Arrays.copyOf(bytes, capacity);
        }
    }

    int label() {
        return label;
    }

    /** The line without its wrappers. */
    String text() {
        return new Cursor(bytes, start, length).text();
    }

    String wrappedText() {
        return new Cursor(bytes, 0, length).text();
    }

    Line tokenize() {
        Line line = LineTokenizer.read(bytes, start, length);
        Line.Irregularity irregularity = line.irregularity();
        boolean blanksWereDropped = irregularity != null && start + irregularity.blanks() > Line.KEPT_BYTES;
        return irregularity != null && blanksWereDropped ? line.withBlanks(irregularity.blanks() + dropped) : line;
    }
}
