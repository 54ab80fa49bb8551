package org.offscope.trace.importer;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.InputException;

/** Copies a stream, on a thread of its own, to a private temporary file that has no name and so is never left behind. */
final class Spool {
    static final long MAX_GIBIBYTES = 64;

    private static final int BUFFER_BYTES = 1 << 17;

    private final String name;
    private final Path folder;
    private final Path path;
    private volatile long size;
    private volatile boolean running = true;
    private volatile @Nullable IOException failure;

    private Spool(String name, Path folder, Path path) {
        this.name = name;
        this.folder = folder;
        this.path = path;
    }

    static Spool create(String name) throws InputException {
        Path folder = Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
        try {
            return new Spool(name, folder, Files.createTempFile(folder, "offscope-", ".spool"));
        } catch (IOException cause) {
            throw noRoom(name, folder, cause);
        }
    }

    /** For readers to open before {@link #unlinkAndFill}. */
    Path path() {
        return path;
    }

    void unlinkAndFill(InputStream source) throws IOException {
        OutputStream file = Files.newOutputStream(path);
        Files.delete(path);
        Thread.ofPlatform().name("input-spool").daemon().start(() -> copy(source, file));
    }

    private static InputException noRoom(String name, Path folder, IOException cause) {
        return new InputException(
                name + ": cannot write a temporary copy in " + folder + "; set TMPDIR to a folder with room.", cause);
    }

    private void copy(InputStream source, OutputStream file) {
        try (source;
                file) {
            byte[] buffer = new byte[BUFFER_BYTES];
            long total = 0;
            for (int count; running && (count = source.read(buffer)) >= 0; ) {
                total += count;
                if (total > MAX_GIBIBYTES << 30) {
                    throw new InputException(name + " is over the limit of " + MAX_GIBIBYTES
                            + " GiB for piped or compressed input; save it as a plain file and open that.");
                }
                write(file, buffer, count);
                size = total;
            }
        } catch (IOException cause) {
            failure = cause;
        } finally {
            running = false;
        }
    }

    private void write(OutputStream file, byte[] bytes, int count) throws InputException {
        try {
            file.write(bytes, 0, count);
        } catch (IOException cause) {
            throw noRoom(name, folder, cause);
        }
    }

    long size() {
        return size;
    }

    boolean isRunning() {
        return running;
    }

    @Nullable
    IOException failure() {
        return failure;
    }

    void stop() {
        running = false;
    }
}
