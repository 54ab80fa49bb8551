package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingFormat.U32;
import static org.offscope.trace.recording.RecordingFormat.U64;
import static org.offscope.trace.recording.RecordingProtocol.FORMAT_VERSION;
import static org.offscope.trace.recording.RecordingProtocol.HEAD_COMPLETE;
import static org.offscope.trace.recording.RecordingProtocol.HEAD_LENGTH_SHIFT;
import static org.offscope.trace.recording.RecordingProtocol.HEAD_LONG_LENGTH;
import static org.offscope.trace.recording.RecordingProtocol.HEAD_TYPE_MASK;
import static org.offscope.trace.recording.RecordingProtocol.WORD_BYTES;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.recording.Fields.DamagedRecord;
import org.offscope.trace.recording.RecordingProtocol.Header;

/**
 * Streams a recording into a trace, at once or as it grows. It finds the records; {@link RecordedState} reads them.
 * Like the builder, it is for one thread at a time.
 */
public final class RecordingReader {
    /** What it means that a runtime reported nothing below its entry points. */
    public static final String SILENT_LAYER = "the offload runtime did not report its copies and allocations (OMPT"
            + " is off, taken by another tool or began too late), so they are missing and each launch is inferred"
            + " from its target region.";

    private static final long PUBLISH_EVERY_BYTES = 1 << 20;

    private final TraceBuilder builder;
    private final String name;
    private final RecordedState state;
    private final Fields fields = new Fields();
    private long position;
    private long damaged;
    private long unknown;

    private RecordingReader(TraceBuilder builder, String name, int rankIfUnknown, boolean copyImages) {
        this.builder = builder;
        this.name = name;
        this.state = new RecordedState(builder, name, rankIfUnknown, copyImages);
    }

    /**
     * Reads a whole recording, up to its last whole record. The trace's images stay views of {@code file}.
     *
     * @param rankIfUnknown the rank for lanes if the recording has none: its position among several files, or {@code
     *     Lane.UNKNOWN} for a single one
     */
    public static void read(MemorySegment file, String name, int rankIfUnknown, TraceBuilder builder, Progress progress)
            throws InputException {
        new RecordingReader(builder, name, rankIfUnknown, false).finish(file, progress);
    }

    /** A reader for a recording that is still being written. It keeps no view of the segments it is given. */
    public static RecordingReader following(String name, int rankIfUnknown, TraceBuilder builder) {
        return new RecordingReader(builder, name, rankIfUnknown, true);
    }

    /** What the records so far say about the program's present state. */
    public RecordedState state() {
        return state;
    }

    /** The offset of the first record not yet read. */
    public long position() {
        return position;
    }

    /**
     * Reads on, and stops before a record that is still being written or does not lie wholly within {@code file}.
     *
     * @param abandonedBefore an unfinished record before this offset has lost its writer, and is skipped
     */
    public void readMore(MemorySegment file, long abandonedBefore) throws InputException {
        readRecords(file, abandonedBefore, Progress.NONE);
    }

    /** Reads the rest of a recording that nobody writes to any more, and notes what was wrong with it. */
    public void finish(MemorySegment file, Progress progress) throws InputException {
        readRecords(file, Long.MAX_VALUE, progress);
        state.finish();
        if (position < file.get(U64, Header.END.offset)) {
            builder.markInterrupted(name + " is cut short; it was read up to its last whole record.");
        }
        int stopErrno = file.get(U32, Header.STOP_ERRNO.offset);
        if (stopErrno != 0) {
            builder.markInterrupted(name + ": " + stopReason(stopErrno));
        }
        int interruption = file.get(U32, Header.INTERRUPTION.offset);
        if (interruption != 0) {
            builder.markInterrupted(name + ": " + Interruption.describe(interruption));
        }
        if (damaged > 0) {
            builder.notice(name + ": damaged records were skipped (" + damaged + "), so totals may be too low.");
        }
        if (unknown > 0) {
            builder.notice(name + ": records of a newer Offscope were skipped (" + unknown + ").");
        }
        builder.publish();
    }

    private static String stopReason(int errno) {
        String cause = switch (errno) {
            case 27 -> "the file reached its size limit";
            case 28 -> "the disk was full";
            case 122 -> "the disk quota was used up";
            default -> "of system error " + errno;
        };
        return "recording stopped early because " + cause + "; the program ran on, and its later events are missing.";
    }

    private void readRecords(MemorySegment file, long abandonedBefore, Progress progress) throws InputException {
        if (position == 0) {
            position = checkHeader(file);
        }
        long end = Math.min(file.get(U64, Header.END.offset), file.byteSize());
        long first = position;
        long published = position;
        while (position + WORD_BYTES <= end && readRecord(file, end, position < abandonedBefore)) {
            if (position - published >= PUBLISH_EVERY_BYTES) {
                published = position;
                builder.publish();
                progress.report(position, end);
            }
        }
        if (position != first) {
            state.pause();
            builder.publish();
        }
    }

    private long checkHeader(MemorySegment file) throws InputException {
        if (!RecordingFormat.recognises(file)) {
            throw new InputException(name + " is not an Offscope recording; make one with 'offscope record'.");
        }
        if (file.byteSize() < Header.BYTES || file.get(U32, Header.FIRST_RECORD.offset) < Header.BYTES) {
            throw new InputException(name + " is cut short or damaged within its header; copy or record it again.");
        }
        int version = file.get(U32, Header.VERSION.offset);
        if (version != FORMAT_VERSION) {
            throw new InputException("%s has recording format %s and this Offscope reads format %d; use a newer one."
                    .formatted(name, Integer.toUnsignedString(version), FORMAT_VERSION));
        }
        return file.get(U32, Header.FIRST_RECORD.offset);
    }

    /** Returns whether it got past the record at the position. */
    private boolean readRecord(MemorySegment file, long end, boolean skipUnfinished) {
        int word = file.get(U32, position);
        // The writer sets the complete bit last, so the payload must not be read before it.
        VarHandle.acquireFence();
        boolean complete = (word & HEAD_COMPLETE) != 0;
        if (!complete && !skipUnfinished) {
            return false;
        }
        long start = position + WORD_BYTES;
        long words = (Integer.toUnsignedLong(word) >>> HEAD_LENGTH_SHIFT) & HEAD_LONG_LENGTH;
        if (words == HEAD_LONG_LENGTH && start + WORD_BYTES <= end) {
            words = Integer.toUnsignedLong(file.get(U32, start));
            start += WORD_BYTES;
        }
        long next = start + words * WORD_BYTES;
        if (next > end) {
            return false;
        }
        if (complete) {
            fields.aim(file, start, next);
            try {
                unknown += state.read(word & HEAD_TYPE_MASK, fields) ? 0 : 1;
            } catch (DamagedRecord _) {
                damaged++;
            }
        }
        position = next;
        return true;
    }
}
