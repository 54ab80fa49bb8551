package org.offscope.trace.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.TextPosition;
import org.offscope.trace.log.token.ByteSearch;
import org.offscope.trace.log.token.Cursor;

/**
 * Reads a profile's spans for as long as they are laid out byte for byte as LLVM writes them, which is several times
 * faster than a JSON parser. At the first that is not, such as the totals at the end, it hands the rest to one.
 */
final class CompactSpans {
    private static final String OPENING = "{\"traceEvents\":[";
    private static final int BUFFER_BYTES = 1 << 17;
    private static final int MAX_SPAN_BYTES = 1 << 12;
    private static final long NANOS_PER_MICRO = 1_000;

    private final InputStream input;
    private final int text;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private long bufferOffset;
    private int position;
    private int limit;
    private boolean opened;

    /** {@code input} stands at {@code offset} in the text of that number. */
    CompactSpans(InputStream input, int text, long offset) {
        this.input = input;
        this.text = text;
        bufferOffset = offset;
    }

    /** Steps into the list of spans, if the input starts with it. */
    boolean open() throws IOException {
        fill();
        opened = new Cursor(buffer, 0, limit).at(OPENING);
        position = opened ? OPENING.length() : 0;
        return opened;
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        bufferOffset += position;
        limit -= position;
        position = 0;
        limit += input.readNBytes(buffer, limit, BUFFER_BYTES - limit);
    }

    /** Null if what comes next is anything but a plain span and its comma. */
    ProfileParser.@Nullable Span next() throws IOException {
        if (limit - position < MAX_SPAN_BYTES) {
            fill();
        }
        Cursor span = new Cursor(buffer, position, limit);
        span.expect("{\"pid\":").count();
        long thread = span.expect(",\"tid\":").count();
        // Releases differ in whether the phase comes before the start or after it.
        span.skip(",\"ph\":\"X\"");
        long start = span.expect(",\"ts\":").count() * NANOS_PER_MICRO;
        span.skip(",\"ph\":\"X\"");
        long nanos = span.expect(",\"dur\":").count() * NANOS_PER_MICRO;
        String title = string(span.expect(",\"name\":\""));
        boolean hasDetail = span.skip(",\"args\":{\"detail\":\"");
        String detail = hasDetail ? string(span) : "";
        if (span.expect(hasDetail ? "}}," : "},").failed() || title == null || detail == null) {
            return null;
        }
        long at = TextPosition.pack(text, bufferOffset + position);
        position = span.position();
        return new ProfileParser.Span(title, detail, thread, start, nanos, Events.ABSENT, at);
    }

    /** The text up to the closing quote; null if it has escapes. */
    private @Nullable String string(Cursor span) {
        int start = span.position();
        int quote = ByteSearch.indexOf(buffer, start, limit, (byte) '"');
        if (quote == Cursor.NOT_FOUND || ByteSearch.indexOf(buffer, start, quote, (byte) '\\') != Cursor.NOT_FOUND) {
            return null;
        }
        span.moveTo(quote + 1);
        return new String(buffer, start, quote - start, UTF_8);
    }

    /** The document without the spans that were read. */
    InputStream rest() {
        InputStream unread =
                new SequenceInputStream(new ByteArrayInputStream(buffer, position, limit - position), input);
        return opened ? new SequenceInputStream(new ByteArrayInputStream(OPENING.getBytes(UTF_8)), unread) : unread;
    }

    /** What to add to an offset in {@link #rest()} to get the one in the text. */
    long restOffset() {
        return bufferOffset + position - (opened ? OPENING.length() : 0);
    }
}
