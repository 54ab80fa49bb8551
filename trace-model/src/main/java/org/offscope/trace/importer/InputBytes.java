package org.offscope.trace.importer;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.offscope.image.Origin;
import org.offscope.trace.InputException;
import org.offscope.trace.Text;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.LogBytes;

/** The bytes of an open file, which may still be growing: the user's own, or one that a {@link Spool} fills. */
public final class InputBytes implements LogBytes, Text {
    private static final long POLL_MILLIS = 5;

    private final String name;
    private final FileChannel file;

    /** Interrupting a thread closes the channel that it is using, and the text must outlive a cancelled load. */
    private final FileChannel forMapping;

    private final Instant modified;
    private final Path path;

    /** Null for the user's own file. */
    private final @Nullable Spool spool;

    /** What the spool is filled from, if that is another input. */
    private @Nullable InputBytes source;

    private MemorySegment mapped = MemorySegment.ofArray(new byte[0]);

    private InputBytes(String name, Path path, @Nullable Spool spool) throws IOException {
        this.name = name;
        this.spool = spool;
        this.path = path;
        modified = Files.getLastModifiedTime(path).toInstant();
        file = FileChannel.open(path);
        forMapping = FileChannel.open(path);
    }

    public static InputBytes of(String name, Path file) throws IOException {
        return new InputBytes(name, file, null);
    }

    public static InputBytes spooled(String name, InputStream stream) throws IOException {
        Spool spool = Spool.create(name);
        try {
            return new InputBytes(name, spool.path(), spool);
        } finally {
            spool.unlinkAndFill(stream);
        }
    }

    /** These bytes as a filter, such as a decompressor, changes them. The result no longer follows a file that grows. */
    InputBytes through(IOFunction<InputStream, InputStream> filter) throws IOException {
        InputBytes filtered = spooled(name, filter.apply(stream(() -> {})));
        filtered.source = this;
        return filtered;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Origin origin() {
        return Origin.LOG;
    }

    @Override
    public MemorySegment bytes() {
        return Uncheck.get(this::mapped);
    }

    /** The user's own file, if these are its bytes. */
    Optional<Path> file() {
        return Optional.of(path).filter(_ -> spool == null);
    }

    Instant modified() {
        return modified;
    }

    /** Whether it ends without anybody's doing. A pipe's writer, or that of a file that is followed, may go on for ever. */
    public boolean willEnd(boolean follow) {
        return !follow || (source != null && (source.mayGrow() || source.willEnd(true)));
    }

    /** A compressed input that was cut short is still worth its first part. */
    void noteDamage(TraceBuilder builder) throws InputException {
        if (failure() instanceof InputException refusal) {
            throw refusal;
        } else if (failure() != null) {
            builder.notice(name + " is damaged or cut short; only its first part was read.");
        }
    }

    public long size() throws IOException {
        return spool == null ? file.size() : spool.size();
    }

    /** Whether a pipe or a decompressor has more to give. */
    public boolean isFilling() {
        return spool != null && spool.isRunning();
    }

    /** Whether it is the user's own file, to which a program may add at any time. */
    boolean mayGrow() {
        return spool == null;
    }

    /** Why a pipe or a decompressor stopped early, if it did. */
    @Nullable
    public IOException failure() {
        IOException own = spool == null ? null : spool.failure();
        return own != null || source == null ? own : source.failure();
    }

    /** Waits until there are {@code wanted} bytes or no more will come, and returns the size. */
    public long await(long wanted, Runnable meanwhile) throws IOException {
        while (isFilling() && size() < wanted) {
            meanwhile.run();
            Pause.millis(POLL_MILLIS);
        }
        return size();
    }

    /** Up to {@code limit} of the first bytes, without waiting. */
    public byte[] head(int limit) throws IOException {
        byte[] head = new byte[(int) Math.min(limit, size())];
        read(0, head, 0, head.length);
        return head;
    }

    @Override
    public void read(long offset, byte[] into, int start, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, start, length);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, offset + buffer.position() - start) < 0) {
                throw shrank();
            }
        }
    }

    InputException shrank() {
        return new InputException(name + " became shorter while it was read; open it again.");
    }

    /** Everything so far. If the file can no longer be asked, that is what was mapped last. */
    public synchronized MemorySegment mapped() throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            long size = spool == null ? forMapping.size() : spool.size();
            if (size != mapped.byteSize()) {
                mapped = forMapping.map(FileChannel.MapMode.READ_ONLY, 0, size, Arena.ofAuto());
            }
            return mapped;
        } catch (ClosedChannelException _) {
            return mapped;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** From the first byte to the last that will come. {@code meanwhile} runs while it waits for more. */
    InputStream stream(Runnable meanwhile) {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int start, int length) throws IOException {
                if (length == 0) {
                    return 0;
                }
                await(position + 1, meanwhile);
                int count = file.read(ByteBuffer.wrap(into, start, length), position);
                position += Math.max(0, count);
                return count;
            }

            // The gzip reader asks this to learn whether another member follows.
            @Override
            public int available() throws IOException {
                return await(position + 1, meanwhile) > position ? 1 : 0;
            }
        };
    }

    /** Stops filling. What is there stays readable. */
    public void stop() {
        if (spool != null) {
            spool.stop();
        }
        if (source != null) {
            source.stop();
        }
    }
}
