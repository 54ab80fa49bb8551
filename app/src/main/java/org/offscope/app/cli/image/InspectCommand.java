package org.offscope.app.cli.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Page;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.JsonWriter;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernel;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.trace.InputException;
import org.offscope.trace.source.Disassembly;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope inspect}. */
@Command(name = "inspect", description = "Show a binary's device images, kernels, environments and argument layouts.")
public final class InspectCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Option(names = "--disassemble", description = "Print the instructions of AMD kernels under their source lines.")
    boolean disassemble;

    @Option(
            names = "--kernel",
            paramLabel = "TEXT",
            description = "With --disassemble: only the kernels whose name or symbol has this text.")
    String kernel = "";

    @Parameters(
            paramLabel = "FILE",
            description =
                    "An executable, library, object, archive, bundle, fatbin, image or recording; - is standard input.")
    Path file = Path.of("-");

    public InspectCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        ImageFile images = ImageInput.read(file, streams);
        if (disassemble) {
            disassemble(images);
        } else if (json) {
            JsonWriter.print(streams.out(), writer -> new JsonReport(writer).write(images));
        } else {
            TextReport.write(images, streams.out());
        }
        return 0;
    }

    private void disassemble(ImageFile images) throws InputException {
        List<Path> folders =
                List.of(file.toAbsolutePath().resolveSibling(""), Path.of("").toAbsolutePath());
        Page page = new Page(streams.out());
        boolean any = false;
        for (DeviceImage image : images.images().stream()
                .filter(each -> each.format() == ImageFormat.AMDGPU_ELF)
                .toList()) {
            try {
                Disassembly code = new Disassembly(image, folders);
                for (KernelName name : image.kernels().stream()
                        .map(Kernel::name)
                        .filter(each ->
                                each.label().contains(kernel) || each.symbol().contains(kernel))
                        .toList()) {
                    any = true;
                    page.line("Kernel " + name.label() + " on " + image.target().id());
                    code.of(name.symbol())
                            .forEach(row -> page.line(" ".repeat(2 * row.kind().ordinal()) + row.text()));
                    page.line("");
                }
            } catch (MalformedImageException other) {
                streams.complain(file + ": " + other.getMessage() + ".");
            }
        }
        if (!any) {
            throw new InputException(file + " has no " + (kernel.isEmpty() ? "" : "such ")
                    + "kernel in AMD machine code of gfx8 or gfx9; 'offscope inspect' lists its images and kernels.");
        }
    }
}
