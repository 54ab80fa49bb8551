package org.offscope.app.cli.summary;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.offscope.app.cli.JsonOption;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.app.shared.JsonWriter;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Aspect;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.input.Input;
import org.offscope.trace.query.EmbeddedImages;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.report.Subject;
import org.offscope.trace.summary.Summarizer;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeProfiler;
import org.offscope.trace.timing.TimeTables;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code offscope summary}. It succeeds for any log that can be read, whatever became of the program. */
@Command(
        name = "summary",
        description = "Total the launches, copies, times and errors of logs, recordings and profiles.")
public final class SummaryCommand implements Callable<Integer> {
    private static final long CATCH_UP_MILLIS = 100;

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
        List<Input> inputs = Input.ofAll(files.paths(), streams.in());
        TraceBuilder builder = new TraceBuilder();
        Trace trace = builder.trace();
        Summarizer summarizer = new Summarizer(trace);
        TimeProfiler profiler = new TimeProfiler(trace);
        // A recording or a profile is read on one core, so another adds it up meanwhile.
        try (ScheduledExecutorService adder = Executors.newSingleThreadScheduledExecutor()) {
            var _ = adder.scheduleWithFixedDelay(
                    () -> {
                        if (trace.tells(Aspect.TIMES)) {
                            summarizer.refresh();
                            profiler.update(Progress.NONE);
                        }
                    },
                    CATCH_UP_MILLIS,
                    CATCH_UP_MILLIS,
                    TimeUnit.MILLISECONDS);
            TraceFiles.load(inputs, builder);
        }
        TimeProfile profile = profiler.update(Progress.NONE);
        Summary summary = summarizer.refresh();
        if (json.isSet()) {
            JsonWriter.print(
                    streams.out(), out -> new SummaryJson(trace, summarizer.times(), out).write(summary, profile));
        } else if (!summary.isEmpty()) {
            new SummaryPage(trace, summary, summarizer.times(), streams.out())
                    .write(new TimeTables(
                            profile, trace, new KernelJoin(profile.isEmpty() ? List.of() : imagesOf(inputs, trace))));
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

    private static List<DeviceImage> imagesOf(List<Input> inputs, Trace trace) throws IOException {
        List<Input> binaries = inputs.stream()
                .filter(input -> input.kind() == Input.Kind.BINARY)
                .toList();
        return binaries.isEmpty()
                ? new EmbeddedImages(trace)
                        .update(Progress.NONE).stream()
                                .flatMap(file -> file.images().stream())
                                .toList()
                : Subject.load(binaries, Progress.NONE).images();
    }
}
