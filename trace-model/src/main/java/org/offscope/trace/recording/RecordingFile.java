package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingFormat.MAGIC;
import static org.offscope.trace.recording.RecordingFormat.U32;
import static org.offscope.trace.recording.RecordingFormat.U64;
import static org.offscope.trace.recording.RecordingProtocol.FORMAT_VERSION;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.offscope.trace.InputException;
import org.offscope.trace.recording.RecordingProtocol.Header;

/** An open recording that other processes append to. It stays readable when its name changes or is removed. */
public final class RecordingFile implements Closeable {
    private static final int COPY_BYTES = 1 << 20;

    // Not bare channels, which close for good when a thread is interrupted in them, as a cancelled save would be.
    private final RandomAccessFile file;

    // Read and not mapped, since the user may empty the file at any time.
    private final RandomAccessFile headerFile;

    private final long runToken;

    private RecordingFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
        headerFile = new RandomAccessFile(path.toFile(), "rw");
        runToken = header().get(U64, Header.RUN_TOKEN.offset);
    }

    /** Makes an empty file a recording without records, and opens it. */
    public static RecordingFile begin(Path emptyFile) throws IOException {
        byte[] bytes = new byte[Header.BYTES];
        MemorySegment header = MemorySegment.ofArray(bytes).copyFrom(MAGIC);
        header.set(U32, Header.VERSION.offset, FORMAT_VERSION);
        header.set(U32, Header.FIRST_RECORD.offset, Header.BYTES);
        header.set(U64, Header.RUN_TOKEN.offset, ThreadLocalRandom.current().nextLong() | 1);
        setEnd(header, Header.BYTES);
        Files.write(emptyFile, bytes, StandardOpenOption.WRITE);
        return new RecordingFile(emptyFile);
    }

    /** Opens a recording that a process is writing. */
    public static RecordingFile open(Path path) throws IOException {
        return new RecordingFile(path);
    }

    private static void setEnd(MemorySegment header, long end) {
        header.set(U64, Header.END.offset, end);
        header.set(U64, Header.ALLOCATED.offset, end);
    }

    /** All zeros where the file is too short or closed. */
    private MemorySegment header() {
        byte[] bytes = new byte[Header.BYTES];
        synchronized (headerFile) {
            try {
                headerFile.seek(0);
                headerFile.readFully(bytes);
            } catch (IOException _) {
                Arrays.fill(bytes, (byte) 0);
            }
        }
        return MemorySegment.ofArray(bytes);
    }

    /** The offset after the last record that any writer has begun. */
    public long end() {
        return header().get(U64, Header.END.offset);
    }

    /** Whether the writers have given up, as on a full disk. */
    public boolean hasStopped() {
        return header().get(U32, Header.STOP_ERRNO.offset) != 0;
    }

    /** Whether something else has emptied the file or written another over it. */
    public boolean isOverwritten() {
        return header().get(U64, Header.RUN_TOKEN.offset) != runToken;
    }

    /** Notes that the recording will not end as its program would have. */
    public void mark(Interruption why) {
        synchronized (headerFile) {
            try {
                if (!isOverwritten()) {
                    headerFile.seek(Header.INTERRUPTION.offset);
                    headerFile.write(why.code());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Maps the first {@code size} bytes. */
    public MemorySegment map(long size, Arena arena) throws IOException {
        return file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
    }

    /** Writes the records so far as a recording of their own. An existing file is replaced only by a whole copy. */
    public synchronized void saveTo(Path target, boolean programEnded) throws IOException {
        if (isOverwritten()) {
            throw new InputException(
                    "the recording was emptied or overwritten while the program ran, so nothing is left to save.");
        }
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
                if (!programEnded && copied.get(U32, Header.INTERRUPTION.offset) == 0) {
                    copied.set(U32, Header.INTERRUPTION.offset, Interruption.SAVED_EARLY.code());
                }
            }
            out.write(buffer, 0, size);
        }
    }

    @Override
    public void close() throws IOException {
        try (headerFile) {
            file.close();
        }
    }
}
