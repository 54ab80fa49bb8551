package org.offscope.app.cli.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.JsonWriter;
import org.offscope.image.ImageFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope inspect}. */
@Command(name = "inspect", description = "Show a binary's device images, kernels, environments and argument layouts.")
public final class InspectCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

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
        if (json) {
            JsonWriter.print(streams.out(), writer -> new JsonReport(writer).write(images));
        } else {
            TextReport.write(images, streams.out());
        }
        return 0;
    }
}
