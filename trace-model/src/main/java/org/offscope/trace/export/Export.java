package org.offscope.trace.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.function.IOConsumer;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import tools.jackson.core.exc.JacksonIOException;

/** Writes the events that a trace holds when the call begins. Output is streamed; see {@code docs/export.md}. */
public final class Export {
    private Export() {}

    /**
     * Writes a file. An existing one is replaced only by a whole export: after a failure or a cancellation through
     * {@code progress} it is as it was.
     *
     * @param inputs the files that the trace was read from, none of which may be the target
     */
    public static void toFile(Trace trace, ExportFormat format, Path target, Collection<Path> inputs, Progress progress)
            throws IOException {
        toFile(target, inputs, out -> toStream(trace, format, out, progress));
    }

    /** Writes text, with the same care for an existing file. */
    public static void toFile(String text, Path target, Collection<Path> inputs) throws IOException {
        toFile(target, inputs, out -> out.write(text.getBytes(UTF_8)));
    }

    private static void toFile(Path target, Collection<Path> inputs, IOConsumer<OutputStream> content)
            throws IOException {
        checkTarget(target, inputs);
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            // A pipe or a device has no content to lose, and must not be replaced by a file.
            try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.WRITE)) {
                content.accept(out);
            }
            return;
        }
        Path real = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
        Path partial = real.resolveSibling(
                ".offscope-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
        partial.toFile().deleteOnExit(); // For an interrupt, which skips the finally block.
        try {
            try (OutputStream out = Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW)) {
                keepPermissions(real, partial);
                content.accept(out);
            }
            Files.move(partial, real, StandardCopyOption.ATOMIC_MOVE);
        } catch (AccessDeniedException | NoSuchFileException failure) {
            throw new InputException(target + ": cannot write in this folder; choose another.", failure);
        } catch (IOException failure) {
            throw new InputException(
                    target + ": not written (" + failure.getMessage() + "); try another place.", failure);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Refuses a target that cannot or must not be written, so that a caller can ask before it reads its input. */
    public static void checkTarget(Path target, Collection<Path> inputs) throws IOException {
        if (Files.isDirectory(target)) {
            throw new InputException(target + ": this is a folder; name a file to write.");
        } else if (!Files.exists(target)) {
            Path folder = target.toAbsolutePath().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                throw new InputException(target + ": its folder does not exist; create it or choose another.");
            }
            return;
        }
        for (Path input : inputs) {
            if (Files.isRegularFile(input) && Files.isSameFile(input, target)) {
                throw new InputException(target + ": this is one of the inputs; choose another name for the export.");
            }
        }
        if (!Files.isWritable(target)) {
            throw new InputException(target + ": the file is read-only; choose another name for the export.");
        }
    }

    /** Writes to a stream, which is flushed and left open. */
    public static void toStream(Trace trace, ExportFormat format, OutputStream out, Progress progress)
            throws IOException {
        try {
            switch (format) {
                case PERFETTO -> PerfettoWriter.write(trace, out, progress);
                case CSV -> CsvWriter.write(trace, out, progress);
                case JSONL -> JsonLinesWriter.write(trace, out, progress);
            }
        } catch (JacksonIOException failure) {
            throw new IOException(failure.getOriginalMessage(), failure);
        }
        out.flush();
    }

    private static void keepPermissions(Path from, Path to) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (view != null && Files.exists(from)) {
            view.setPermissions(Files.getPosixFilePermissions(from));
        }
    }
}
