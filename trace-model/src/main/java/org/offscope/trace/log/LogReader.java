package org.offscope.trace.log;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import org.offscope.trace.InputException;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** Reads one log of lines, at once or as it grows, and publishes after every block. */
public final class LogReader {
    /** Also how far the reader looks ahead for launch lines before it takes regions for launches. */
    private static final int BLOCKS_IN_FLIGHT = 16;

    /** Given this much at once, or the whole log, the reader's result does not depend on how the bytes arrived. */
    public static final long LOOK_AHEAD_BYTES = (long) BLOCKS_IN_FLIGHT * BlockTokenizer.BLOCK_BYTES;

    private final String name;
    private final int text;
    private final LogBytes log;
    private final LogParser parser;
    private final TokenizerPool pool;
    private final TraceBuilder builder;
    private final LineEnds lineEnds = new LineEnds();
    private long position;
    private long settledAt = -1;
    private long runawayAt = -1;

    public LogReader(String name, int text, LogBytes log, LogParser parser, TokenizerPool pool, TraceBuilder builder) {
        this.name = name;
        this.text = text;
        this.log = log;
        this.parser = parser;
        this.pool = pool;
        this.builder = builder;
    }

    /** Reads the whole lines within the log's first {@code size} bytes that were not read before. */
    public void read(long size, LongConsumer listener) throws IOException {
        long limit = lineEnds.last(log, size);
        Deque<Future<TokenBatch>> inFlight = new ArrayDeque<>();
        Runnable report = () -> listener.accept(position);
        boolean lookedAhead = false;
        for (long next = position; position < limit; ) {
            for (; next < limit && inFlight.size() < BLOCKS_IN_FLIGHT; next = blockEnd(next, limit)) {
                inFlight.add(pool.submit(log, next, blockEnd(next, limit), limit));
            }
            if (!lookedAhead) {
                lookedAhead = true;
                lookAhead(inFlight, report);
            }
            parser.parse(pool.await(inFlight.removeFirst(), report), text, log, limit);
            position = blockEnd(position, limit);
            builder.publish();
            report.run();
        }
    }

    private static long blockEnd(long start, long limit) {
        return Math.min(limit, start + BlockTokenizer.BLOCK_BYTES);
    }

    private void lookAhead(Iterable<Future<TokenBatch>> blocks, Runnable report) throws IOException {
        for (Future<TokenBatch> block : blocks) {
            if (!parser.hasLaunchLines()) {
                parser.preview(pool.await(block, report));
            }
        }
    }

    /**
     * Call this after {@link #read} when the log has stopped growing for a while. It adds what was waiting for further
     * lines, and a last line without a line end if that is plainly whole.
     */
    public void settle(long size, LongConsumer listener) throws IOException {
        if (settledAt != size) {
            settledAt = size;
            readLastLine(size, false, listener);
            parser.settle();
            builder.publish();
        }
    }

    /** Reads the rest of a log that will not grow any more. */
    public void finish(long size, LongConsumer listener) throws IOException {
        read(size, listener);
        readLastLine(size, true, listener);
        parser.settle();
        builder.publish();
    }

    /** Whether a runtime has said anything in this log, or in another of the same rank. */
    public boolean hasOffloadOutput() {
        return parser.hasOffloadOutput();
    }

    private void readLastLine(long size, boolean ended, LongConsumer listener) throws IOException {
        // After a line that was read without its end, the rest of it is no line of its own.
        if (position >= size || position != lineEnds.last(log, size)) {
            return;
        }
        LineFetcher last = new LineFetcher(() -> {
            listener.accept(position);
            return false;
        });
        last.fetch(log, position, size);
        if (position == 0 && ended && last.text().stripTrailing().contains("\r")) {
            throw new InputException(
                    name + " has only carriage returns for line ends; convert it with tr '\\r' '\\n'.");
        }
        Line line = last.tokenize();
        Line.Irregularity irregularity = line.irregularity();
        if (line.token() == Plain.NOT_UNDERSTOOD) {
            builder.notice(name + " ends in the middle of a line: it was cut short, or is still being written.");
        }
        if (ended || isWhole(line.token())) {
            parser.parseCut(line, last.label(), text, position, log, size);
            position = size;
        } else if (irregularity != null && irregularity.blanks() > 0 && runawayAt != position) {
            runawayAt = position;
            parser.nameBlanks(irregularity.blanks(), text, position);
        }
    }

    private static boolean isWhole(Token token) {
        if (token instanceof Token.Call call) {
            return call.signature().text().endsWith(")")
                    || call.signature().text().endsWith(">");
        }
        return !(token instanceof Plain);
    }
}
