package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A log with a {@link LineWrapping} undone. */
final class RejoinedLines extends InputStream {
    /** Longer lines pass through in parts, so that memory stays bounded. */
    private static final int LONGEST_LINE = 1 << 16;

    private static final int LONGEST_JOINED = 1 << 12;

    private final InputStream log;
    private final LineWrapping wrapping;
    private InputStream ready = InputStream.nullInputStream();

    /** The line that was read to see whether it goes on with the last, and does not. */
    private String ahead = "";

    RejoinedLines(InputStream log, LineWrapping wrapping) {
        this.log = new BufferedInputStream(log);
        this.wrapping = wrapping;
    }

    @Override
    public int read() throws IOException {
        return ready().read();
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
        return ready().read(into, start, length);
    }

    private InputStream ready() throws IOException {
        if (ready.available() == 0) {
            StringBuilder lines = new StringBuilder();
            while (lines.length() < LONGEST_LINE && addWholeLine(lines)) {
                if (log.available() == 0) {
                    break;
                }
            }
            ready = new ByteArrayInputStream(lines.toString().getBytes(ISO_8859_1));
        }
        return ready;
    }

    /** Returns false at the end of the log. */
    private boolean addWholeLine(StringBuilder lines) throws IOException {
        String row = ahead.isEmpty() ? readLine() : ahead;
        String piece = LineWrapping.withoutLineEnd(row);
        StringBuilder before = new StringBuilder();
        ahead = readLine();
        while (before.length() < LONGEST_JOINED
                && wrapping.continues(before + piece, piece, LineWrapping.withoutLineEnd(ahead))) {
            before.append(piece).append(wrapping.gapAfter(piece));
            row = ahead;
            piece = LineWrapping.withoutLineEnd(row);
            ahead = readLine();
        }
        lines.append(before).append(row);
        return !row.isEmpty();
    }

    /** With its line end; empty at the end of the log. */
    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = 0; next != '\n' && line.length() < LONGEST_LINE && (next = log.read()) >= 0; ) {
            line.append((char) next);
        }
        return line.toString();
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
