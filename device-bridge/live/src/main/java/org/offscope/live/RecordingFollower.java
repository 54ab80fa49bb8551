package org.offscope.live;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.recording.RecordedState;
import org.offscope.trace.recording.RecordingFile;
import org.offscope.trace.recording.RecordingReader;

/** Keeps a trace up with a growing recording. One thread advances it; any may ask about it. */
final class RecordingFollower {
    /** Writing a record takes microseconds, so the writer of one that stays unfinished this long was killed. */
    private static final long ABANDONED_NANOS = Duration.ofSeconds(5).toNanos();

    private final RecordingFile file;
    private final TraceBuilder builder = new TraceBuilder();
    private final RecordingReader reader;
    private volatile @Nullable DebugKind debugKindWritten;
    private volatile boolean lost;
    private long advancedAt = System.nanoTime();

    RecordingFollower(RecordingFile file, String name) {
        this.file = file;
        this.reader = RecordingReader.following(name, Lane.UNKNOWN, builder);
    }

    Trace trace() {
        return builder.trace();
    }

    /** Reads what has arrived, and returns the offset reached. */
    synchronized long advance() {
        long before = reader.position();
        long end = file.end();
        if (before != end) {
            boolean abandoned = System.nanoTime() - advancedAt > ABANDONED_NANOS;
            read(end, bytes -> reader.readMore(bytes, abandoned ? before + 1 : 0));
        }
        if (before >= end || reader.position() > before) {
            advancedAt = System.nanoTime();
        }
        return reader.position();
    }

    /** The trace with all that has arrived. */
    Trace current() {
        advance();
        return trace();
    }

    synchronized void finish() {
        read(file.end(), bytes -> reader.finish(bytes, Progress.NONE));
    }

    private interface Reading {
        void from(MemorySegment file) throws IOException;
    }

    private void read(long end, Reading reading) {
        if (lost || file.isOverwritten() || end < reader.position()) {
            lose("its file was emptied or overwritten");
            return;
        }
        // Unmapping after each step keeps the pages already read out of this process's memory.
        try (Arena arena = Arena.ofConfined()) {
            reading.from(file.map(end, arena));
        } catch (IOException | InternalError failure) {
            // The JVM turns the SIGBUS of a mapped file that has shrunk into an InternalError.
            lose("its file can no longer be read (" + failure.getMessage() + ")");
        }
        debugKindWritten = reader.state().debugKindWritten();
    }

    private void lose(String reason) {
        if (!lost) {
            lost = true;
            builder.markInterrupted("the recording ends early, as " + reason + "; the program ran on.");
            builder.publish();
        }
    }

    /** Whether the trace can no longer grow. */
    boolean isLost() {
        return lost;
    }

    /** Never waits for the reading thread. */
    @Nullable
    DebugKind debugKindWritten() {
        return debugKindWritten;
    }

    synchronized void notice(String sentence) {
        builder.notice(sentence);
        builder.publish();
    }

    synchronized <T extends @Nullable Object> T ask(Function<RecordedState, T> question) {
        return question.apply(reader.state());
    }
}
