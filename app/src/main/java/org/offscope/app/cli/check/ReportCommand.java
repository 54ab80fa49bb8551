package org.offscope.app.cli.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.app.shared.Release;
import org.offscope.trace.Progress;
import org.offscope.trace.export.Export;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Report;
import org.offscope.trace.report.Subject;
import org.offscope.trace.source.SourceFinder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code offscope report}. */
@Command(
        name = "report",
        description = "Write one file with the findings, their source and the times, for a bug report.")
public final class ReportCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description =
                    "The file to write: HTML, or Markdown if its name ends in .md; - is Markdown on standard output.")
    Path output = Path.of("-");

    @Option(names = "--no-source", description = "Quote no source lines.")
    boolean noSource;

    @Mixin
    TraceFiles files = new TraceFiles();

    public ReportCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        boolean isPrinted = output.toString().equals("-");
        List<Path> inputs = files.paths().stream()
                .map(file -> file.toString().equals("-") ? Path.of("/dev/stdin") : file)
                .toList();
        if (!isPrinted) {
            Export.checkTarget(output, inputs);
        }
        Subject.Checked checked = Subject.check(Input.ofAll(files.paths(), streams.in()));
        List<Path> folders =
                noSource ? List.of() : SourceFinder.foldersOf(checked.subject().trace(), files.paths());
        String page = Report.of(
                checked,
                "Offscope " + Release.number(),
                folders,
                isPrinted || Report.isMarkdown(output),
                Progress.NONE);
        if (isPrinted) {
            streams.out().print(page);
        } else {
            Export.toFile(page, output, inputs);
        }
        return 0;
    }
}
