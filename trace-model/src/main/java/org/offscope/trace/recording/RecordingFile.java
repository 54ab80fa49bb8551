package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingFormat.ALLOCATED_AT;
import static org.offscope.trace.recording.RecordingFormat.END_AT;
import static org.offscope.trace.recording.RecordingFormat.HEADER_SIZE;
import static org.offscope.trace.recording.RecordingFormat.HEADER_SIZE_AT;
import static org.offscope.trace.recording.RecordingFormat.INTERRUPTION_AT;
import static org.offscope.trace.recording.RecordingFormat.MAGIC;
import static org.offscope.trace.recording.RecordingFormat.STOP_ERRNO_AT;
import static org.offscope.trace.recording.RecordingFormat.U32;
import static org.offscope.trace.recording.RecordingFormat.U64;
import static org.offscope.trace.recording.RecordingFormat.VERSION;
import static org.offscope.trace.recording.RecordingFormat.VERSION_AT;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** An open recording that other processes append to. It stays readable when its name changes or is removed. */
public final class RecordingFile implements Closeable {
    private static final int COPY_BYTES = 1 << 20;

    // Not a bare channel, which closes for good when a thread is interrupted in it, as a cancelled save would be.
    private final RandomAccessFile file;
    private final MemorySegment header;

    private RecordingFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        header = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, HEADER_SIZE, Arena.ofAuto());
    }

    /** Makes an empty file a recording without records, and opens it. */
    public static RecordingFile begin(Path emptyFile) throws IOException {
        byte[] bytes = new byte[HEADER_SIZE];
        MemorySegment header = MemorySegment.ofArray(bytes).copyFrom(MAGIC);
        header.set(U32, VERSION_AT, VERSION);
        header.set(U32, HEADER_SIZE_AT, HEADER_SIZE);
        setEnd(header, HEADER_SIZE);
        Files.write(emptyFile, bytes, StandardOpenOption.WRITE);
        return new RecordingFile(emptyFile);
    }

    /** Opens a recording that a process is writing. */
    public static RecordingFile open(Path path) throws IOException {
        return new RecordingFile(path);
    }

    private static void setEnd(MemorySegment header, long end) {
        header.set(U64, END_AT, end);
        header.set(U64, ALLOCATED_AT, end);
    }

    /** The offset after the last record that any writer has begun. */
    public long end() {
        return header.get(U64, END_AT);
    }

    /** Whether the writers have given up, as on a full disk. */
    public boolean hasStopped() {
        return header.get(U32, STOP_ERRNO_AT) != 0;
    }

    /** Notes that the recording will not end as its program would have. */
    public void mark(Interruption why) {
        header.set(U32, INTERRUPTION_AT, why.code());
    }

    /** Maps the first {@code size} bytes. */
    public MemorySegment map(long size, Arena arena) throws IOException {
        return file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
    }

    /** Writes the records so far as a recording of their own. An existing file is replaced only by a whole copy. */
    public synchronized void saveTo(Path target, boolean programEnded) throws IOException {
        Path part = target.resolveSibling(".offscope-" + UUID.randomUUID() + ".part");
        try {
            try (OutputStream out = Files.newOutputStream(part, StandardOpenOption.CREATE_NEW)) {
                copy(out, end(), programEnded);
            }
            Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private void copy(OutputStream out, long end, boolean programEnded) throws IOException {
        byte[] buffer = new byte[COPY_BYTES];
        file.seek(0);
        for (long at = 0; at < end; at += COPY_BYTES) {
            int size = (int) Math.min(COPY_BYTES, end - at);
            file.readFully(buffer, 0, size);
            if (at == 0) {
                MemorySegment copied = MemorySegment.ofArray(buffer);
                setEnd(copied, end);
                if (!programEnded && copied.get(U32, INTERRUPTION_AT) == 0) {
                    copied.set(U32, INTERRUPTION_AT, Interruption.SAVED_EARLY.code());
                }
            }
            out.write(buffer, 0, size);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
