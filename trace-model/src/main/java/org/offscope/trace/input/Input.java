package org.offscope.trace.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ImageReader;
import org.offscope.trace.InputException;
import org.offscope.trace.importer.Decoding;
import org.offscope.trace.importer.Importer;
import org.offscope.trace.importer.InputBytes;
import org.offscope.trace.profile.ProfileDatabase;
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
        /** Any text, whether or not a runtime's lines turn up in it, or a profiler's database. */
        LOG
    }

    /** How the name {@code -} is shown. */
    public static final String STANDARD_INPUT = "standard input";

    /** Logs hold a stray control byte now and then; in random data about one byte in ten is one. */
    private static final int MAX_CONTROL_PERCENT = 5;

    private static final String NSIGHT_REPORT = "NVIDIA Tegra Profiler Report";

    private final String name;
    private final @Nullable Path path;
    private final InputBytes content;
    private final Kind kind;

    private Input(String name, @Nullable Path path, InputBytes stored) throws IOException {
        this.name = name;
        this.path = path;
        try {
            content = Decoding.plain(stored);
        } catch (IOException cause) {
            stored.stop();
            throw damaged(name, cause);
        }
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
        return new Input(name, path, InputBytes.of(name, path));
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
        return new Input(name, null, InputBytes.spooled(name, stream));
    }

    /** Text from the clipboard. */
    public static Input ofText(String name, String text) throws IOException {
        Input pasted = ofStream(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
        pasted.content.await(Long.MAX_VALUE, () -> {});
        return pasted;
    }

    private static InputException damaged(String name, IOException cause) {
        return cause instanceof InputException known
                ? known
                : new InputException(name + " is damaged or cut short; copy or compress it again.", cause);
    }

    private Kind recognise() throws IOException {
        byte[] head = content.head(Importer.HEAD_BYTES);
        if (head.length == 0) {
            IOException failure = content.failure();
            throw failure != null
                    ? damaged(name, failure)
                    : new InputException(name + " is empty; if it is a log, capture standard error too, with 2>&1.");
        }
        MemorySegment start = content.isFilling() ? MemorySegment.ofArray(head) : content.mapped();
        if (RecordingFormat.recognises(start)) {
            return Kind.RECORDING;
        } else if (ImageReader.recognises(start)) {
            return Kind.BINARY;
        }
        if (new String(head, ISO_8859_1).startsWith(NSIGHT_REPORT) || name.matches(".*\\.(nsys-rep|qdrep)")) {
            throw new InputException(
                    name + " is in Nsight Systems' own format; convert it with 'nsys export --type sqlite " + name
                            + "' and open the result.");
        } else if (!isText(head) && !ProfileDatabase.recognises(head)) {
            throw new InputException(name + " " + whyNotText(head));
        }
        return Kind.LOG;
    }

    private static boolean isText(byte[] head) {
        String text = new String(head, ISO_8859_1);
        long controls = text.chars()
                .filter(c -> c < ' ' && "\b\t\n\f\r\u001B".indexOf(c) < 0)
                .count();
        return controls * 100 <= (long) head.length * MAX_CONTROL_PERCENT
                || (text.contains("omptarget ") && archiveFormat(head) == null);
    }

    private static String whyNotText(byte[] head) {
        String archive = archiveFormat(head);
        return archive != null
                ? "is a " + archive + " archive; unpack it and open the files in it."
                : "is neither a binary with device code, a recording nor text (UTF-8, or UTF-16 with a byte order mark); give a program or device image, a runtime log or a recording.";
    }

    private static @Nullable String archiveFormat(byte[] head) {
        try {
            return ArchiveStreamFactory.detect(new ByteArrayInputStream(head));
        } catch (ArchiveException none) {
            return null;
        }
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

    InputBytes content() {
        return content;
    }
}
