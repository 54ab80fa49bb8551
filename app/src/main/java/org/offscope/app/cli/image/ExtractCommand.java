package org.offscope.app.cli.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.UserText;
import org.offscope.image.DebugKind;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageCopy;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageFormat;
import org.offscope.trace.InputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope extract}. */
@Command(name = "extract", description = "Write a binary's device images to files, and print their names.")
public final class ExtractCommand implements Callable<Integer> {
    private static final int LONGEST_ARCH = 40;

    private final Streams streams;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "The folder to write to; it is made if need be.")
    Path folder = Path.of("");

    @Option(
            names = "--debug-kind",
            paramLabel = "KINDS",
            description = "Set DebugKind in the copies: a number, or names such as assertions,function-tracing.")
    @Nullable
    String debugKind;

    @Parameters(paramLabel = "FILE", description = "The binary; - is standard input.")
    Path file = Path.of("-");

    public ExtractCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        DebugKind kind = debugKind == null ? null : parse(debugKind);
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new InputException(folder + ": this is a file; give -o a folder.");
        }
        ImageFile input = ImageInput.read(file, streams);
        if (input.images().isEmpty()) {
            throw new InputException(file + ": no device image to extract. " + TextReport.WHY_NO_IMAGE);
        }
        int written = 0;
        for (int i = 0; i < input.images().size(); i++) {
            DeviceImage image = input.images().get(i);
            String obstacle = kind == null ? null : ImageCopy.obstacleToDebugKind(image);
            if (obstacle != null) {
                streams.complain(file + ": image " + (i + 1) + " (" + image.label() + ") was not written: " + obstacle
                        + "; run with LIBOMPTARGET_DEVICE_RTL_DEBUG instead.");
                continue;
            }
            ImageCopy copy = kind == null ? ImageCopy.of(image) : ImageCopy.withDebugKind(image, kind);
            write(copy, input.name() + "." + (i + 1) + "." + fileNamePart(image.arch()), image.format());
            written++;
        }
        if (kind != null && written > 0) {
            streams.complain("warning: libomptarget overwrites DebugKind when it loads an image, so the change counts"
                    + " only under another loader; otherwise set LIBOMPTARGET_DEVICE_RTL_DEBUG="
                    + Integer.toUnsignedString(kind.bits()) + ".");
        }
        return written == input.images().size() ? 0 : Cli.BAD_INPUT;
    }

    private void write(ImageCopy copy, String stem, ImageFormat format) throws IOException {
        Files.createDirectories(folder);
        for (int i = 0; i < copy.files().size(); i++) {
            String module = copy.files().size() == 1 ? "" : ".module" + (i + 1);
            Path target = folder.resolve(stem + module + "." + format.extension());
            try (FileChannel out = FileChannel.open(
                    target,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING)) {
                ByteBuffer bytes = copy.files().get(i).asByteBuffer();
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
            }
            streams.out().println(UserText.printable(target.toString()));
        }
    }

    /** The architecture comes from the file, so it must not be able to name another folder. */
    private static String fileNamePart(String arch) {
        return arch.substring(0, Math.min(arch.length(), LONGEST_ARCH)).replaceAll("[^\\w-]", "_");
    }

    private static DebugKind parse(String text) throws InputException {
        try {
            return DebugKind.parse(text);
        } catch (IllegalArgumentException e) {
            throw new InputException("--debug-kind: " + e.getMessage() + ".");
        }
    }
}
