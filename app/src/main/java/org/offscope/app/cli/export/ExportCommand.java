package org.offscope.app.cli.export;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.export.Export;
import org.offscope.trace.export.ExportFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code offscope export}. */
@Command(
        name = "export",
        description = "Write the events of logs and recordings for Perfetto, spreadsheets or scripts.")
public final class ExportCommand implements Callable<Integer> {
    private static final Path STANDARD_STREAM = Path.of("-");

    private final Streams streams;

    @Option(names = "--format", required = true, paramLabel = "FORMAT", description = "perfetto, csv or jsonl.")
    ExportFormat format = ExportFormat.PERFETTO;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "The file to write; - is standard output.")
    Path output = STANDARD_STREAM;

    @Mixin
    TraceFiles files = new TraceFiles();

    public ExportCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        // By name too, since a file that the shell appends to must not be replaced.
        if (output.equals(STANDARD_STREAM) || output.equals(Path.of("/dev/stdout"))) {
            Export.toStream(load(), format, streams.out(), (_, _) -> checkOutput());
            checkOutput();
        } else {
            List<Path> inputs = files.paths().stream()
                    .map(file -> file.equals(STANDARD_STREAM) ? Path.of("/dev/stdin") : file)
                    .toList();
            Export.checkTarget(output, inputs);
            Export.toFile(load(), format, output, inputs, Progress.NONE);
        }
        return 0;
    }

    private Trace load() throws IOException {
        Trace trace = TraceFiles.load(files.paths(), streams);
        if (trace.events().size() == 0) {
            // Most likely the wrong file, and an empty export could replace a good one.
            String cause = trace.notices().isEmpty()
                    ? files.paths().getFirst() + " holds no events."
                    : trace.notices().getFirst();
            throw new InputException(cause + " Nothing was exported.");
        }
        trace.notices().forEach(streams::complain);
        return trace;
    }

    /** A print stream keeps its failures to itself, and would go on long after its reader has left. */
    private void checkOutput() {
        if (streams.out().checkError()) {
            throw new UncheckedIOException(
                    new IOException("standard output is closed or full; the export is not whole."));
        }
    }
}
