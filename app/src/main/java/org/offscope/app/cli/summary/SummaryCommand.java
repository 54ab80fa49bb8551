package org.offscope.app.cli.summary;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.offscope.app.cli.JsonOption;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.app.shared.JsonWriter;
import org.offscope.trace.Trace;
import org.offscope.trace.summary.Summarizer;
import org.offscope.trace.summary.Summary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code offscope summary}. It succeeds for any log that can be read, whatever became of the program. */
@Command(name = "summary", description = "Total the launches, copies, calls and errors of logs and recordings.")
public final class SummaryCommand implements Callable<Integer> {
    private final Streams streams;

    @Mixin
    JsonOption json = new JsonOption();

    @Mixin
    TraceFiles files = new TraceFiles();

    public SummaryCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        Trace trace = TraceFiles.load(files.paths(), streams);
        Summarizer summarizer = new Summarizer(trace);
        Summary summary = summarizer.refresh();
        if (json.isSet()) {
            JsonWriter.print(streams.out(), out -> new SummaryJson(trace, summarizer.times(), out).write(summary));
        } else if (!summary.isEmpty()) {
            new SummaryPage(trace, summary, summarizer.times(), streams.out()).write();
        }
        if (summary.isEmpty()) {
            summary.notices().forEach(streams::complain);
            if (summary.notices().isEmpty()) {
                streams.complain("the recorded program never called an offload runtime; check that it was built with"
                        + " offload targets.");
            }
        }
        return 0;
    }
}
