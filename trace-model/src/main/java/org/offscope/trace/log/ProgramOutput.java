package org.offscope.trace.log;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import org.offscope.trace.EventKind;
import org.offscope.trace.Text;
import org.offscope.trace.TextPosition;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.FailureChains;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.Token;

/**
 * Reads one stream of a recorded program as it grows. It adds calls, assertions and errors, and an output event for
 * every other line; never launches or copies, which the recording has itself. It does not publish.
 */
public final class ProgramOutput {
    private final EventWriter writer;
    private final FailureChains failures;
    private final BlockTokenizer tokenizer = new BlockTokenizer(() -> false);
    private final LineEnds lineEnds = new LineEnds();
    private final Text text;
    private final int number;
    private final int lane;

    private long position;

    /** A reader of the text that {@link TraceBuilder#addText} gave {@code number}; its events go to {@code lane}. */
    public ProgramOutput(TraceBuilder builder, Text text, int number, int lane) {
        writer = new EventWriter(builder);
        failures = new FailureChains(writer, new Kernels(builder));
        this.text = text;
        this.number = number;
        this.lane = lane;
    }

    /**
     * Reads the whole lines that the text has gained.
     *
     * @param launch the PARENT of their events: the launch that printed them, or {@code Events.NONE}
     */
    public void readMore(int launch) {
        read(launch, false);
    }

    /** Reads the rest, also a last line without a line end. */
    public void finish(int launch) {
        read(launch, true);
    }

    private void read(int launch, boolean ended) {
        MemorySegment bytes = text.bytes();
        LogBytes log = LogBytes.of(bytes);
        long size = bytes.byteSize();
        try {
            long limit = ended ? size : lineEnds.last(log, size);
            while (position < limit) {
                long end = Math.min(limit, position + BlockTokenizer.BLOCK_BYTES);
                TokenBatch batch = tokenizer.tokenize(log, position, end, limit);
                for (int i = 0; i < batch.size(); i++) {
                    writer.moveTo(TextPosition.pack(number, batch.offset(i)));
                    accept(batch.line(i), launch);
                }
                position = end;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void accept(Line line, int launch) {
        if (line.irregularity() != null) {
            writer.blanks(lane, line.irregularity().blanks());
        }
        switch (line.token()) {
            case Token.Call call -> writer.call(call, lane, launch);
            case Token.Assertion assertion -> writer.assertion(lane, launch, assertion);
            case Token.FailureLine failure -> failures.add(failure, line.prefixes() > 0, lane, launch);
            default -> writer.add(EventKind.OUTPUT, lane, launch);
        }
        if (line.token() instanceof Token.Launch) {
            failures.programWentOn();
        }
    }

    /** Makes the runtime's report of a failure that the virtual device recorded a part of that error. */
    public void deviceFailed(int error) {
        failures.deviceFailed(error);
    }
}
