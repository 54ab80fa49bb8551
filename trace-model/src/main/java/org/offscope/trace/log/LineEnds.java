package org.offscope.trace.log;

import java.io.IOException;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;

/** Tracks where the whole lines of a growing text end. No byte is searched twice, however long its line gets. */
final class LineEnds {
    private static final int STEP = 1 << 14;

    private final byte[] buffer = new byte[STEP];
    private long searched;
    private long lastEnd;

    /** The offset just behind the last line end within the first {@code size} bytes, or 0. */
    long last(LogBytes log, long size) throws IOException {
        for (long end = size; end > searched; end -= STEP) {
            long start = Math.max(searched, end - STEP);
            int length = (int) (end - start);
            log.read(start, buffer, 0, length);
            if (ByteSearch.indexOf(buffer, 0, length, (byte) '\n') != Cursor.NOT_FOUND) {
                lastEnd = start + new Cursor(buffer, 0, length).findLast("\n") + 1;
                break;
            }
        }
        searched = Math.max(searched, size);
        return lastEnd;
    }
}
