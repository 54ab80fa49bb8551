package org.offscope.trace.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ImageReader;
import org.offscope.trace.InputException;
import org.offscope.trace.Text;
import org.offscope.trace.log.Wrapping;
import org.offscope.trace.recording.RecordingFormat;

/**
 * One opened source, already decompressed. Opening waits for a pipe's first bytes, so keep it off the window's thread.
 * The file is released when neither this nor a trace refers to it any more.
 */
public final class Input {
    /** What a source holds. */
    public enum Kind {
        /** A program, library, object or device image: give {@link #bytes()} to {@code ImageReader}. */
        BINARY,
        RECORDING,
        /** Any text, whether or not a runtime's lines turn up in it. */
        LOG
    }

    /** How the name {@code -} is shown. */
    public static final String STANDARD_INPUT = "standard input";

    private static final int MAGIC_BYTES = 32;
    private static final int HEAD_BYTES = 1 << 13;
    private static final int ZSTD_MAX_WINDOW_BITS = 31;

    private final String name;
    private final @Nullable Path path;
    private final Content content;
    private final Kind kind;

    private Input(String name, @Nullable Path path, Content stored) throws IOException {
        this.name = name;
        this.path = path;
        content = decompressed(name, stored);
        try {
            kind = recognise();
        } catch (IOException refusal) {
            content.stop();
            throw refusal;
        }
    }

    /**
     * Opens a file, a named pipe or {@code /dev/fd/N}; {@code -} is this process's standard input.
     *
     * @throws InputException if it is none of the {@link Kind}s
     */
    public static Input of(Path path) throws IOException {
        return of(path, System.in);
    }

    /** As {@link #of(Path)}, with the stream that {@code -} stands for. */
    public static Input of(Path path, InputStream standardInput) throws IOException {
        String name = path.toString();
        if (name.equals("-")) {
            return ofStream(STANDARD_INPUT, standardInput);
        }
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (attributes.isDirectory()) {
            throw new InputException(name + " is a folder; name the files in it, as in " + path.resolve("*") + ".");
        }
        if (!attributes.isRegularFile()) {
            return ofStream(name, new FileInputStream(path.toFile()));
        }
        return new Input(name, path, Content.of(name, path));
    }

    /** Opens each of several paths as {@link #of(Path, InputStream)} does. */
    public static List<Input> ofAll(List<Path> paths, InputStream standardInput) throws IOException {
        List<Input> inputs = new ArrayList<>();
        for (Path path : paths) {
            inputs.add(of(path, standardInput));
        }
        return inputs;
    }

    /** Reads a stream in the background, and closes it at its end. */
    public static Input ofStream(String name, InputStream stream) throws IOException {
        return new Input(name, null, Content.spooled(name, stream));
    }

    /** Text from the clipboard. */
    public static Input ofText(String name, String text) throws IOException {
        Input pasted = ofStream(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
        pasted.content.await(Long.MAX_VALUE, () -> {});
        return pasted;
    }

    private static Content decompressed(String name, Content stored) throws IOException {
        stored.await(MAGIC_BYTES, () -> {});
        byte[] head = stored.head(MAGIC_BYTES);
        InputStream stream;
        try {
            if (Signatures.isGzip(head)) {
                stream = new GZIPInputStream(stored.stream(() -> {}), HEAD_BYTES);
            } else if (Signatures.isZstd(head)) {
                stream = new ZstdInputStreamNoFinalizer(stored.stream(() -> {})).setLongMax(ZSTD_MAX_WINDOW_BITS);
            } else {
                return stored;
            }
        } catch (IOException cause) {
            throw damaged(name, cause);
        }
        Content plain = Content.spooled(name, stream);
        plain.await(HEAD_BYTES, () -> {});
        return plain;
    }

    private static InputException damaged(String name, IOException cause) {
        return cause instanceof InputException known
                ? known
                : new InputException(name + " is damaged or cut short; copy or compress it again.", cause);
    }

    private Kind recognise() throws IOException {
        byte[] head = content.head(HEAD_BYTES);
        if (head.length == 0) {
            IOException failure = content.failure();
            throw failure != null
                    ? damaged(name, failure)
                    : new InputException(name + " is empty; runtimes log to standard error, so capture it with 2>&1.");
        }
        MemorySegment start = content.isFilling() ? MemorySegment.ofArray(head) : content.mapped();
        if (RecordingFormat.recognises(start)) {
            return Kind.RECORDING;
        } else if (ImageReader.recognises(start)) {
            return Kind.BINARY;
        }
        String complaint = Signatures.complaint(head);
        if (complaint != null) {
            throw new InputException(name + " " + complaint);
        }
        return Kind.LOG;
    }

    /** The path as it was given, or the name of a stream. */
    public String name() {
        return name;
    }

    /** The file, unless this came from a pipe or the clipboard. It may be compressed. */
    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    /** What the content turned out to be; the name plays no part. */
    public Kind kind() {
        return kind;
    }

    /** All of the content, mapped. It waits for the end of a pipe or of decompression. */
    public MemorySegment bytes() throws IOException {
        content.await(Long.MAX_VALUE, () -> {});
        IOException failure = content.failure();
        if (failure != null) {
            throw damaged(name, failure);
        }
        return content.mapped();
    }

    /** This log with the lines whole that were broken at some width. It no longer follows a file that grows. */
    Input rejoined(Wrapping wrapping) throws IOException {
        return new Input(name, path, Content.spooled(name, wrapping.rejoin(content.stream(() -> {}))));
    }

    Content content() {
        return content;
    }

    Text text() {
        return new Text() {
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
                try {
                    return content.mapped();
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        };
    }
}
