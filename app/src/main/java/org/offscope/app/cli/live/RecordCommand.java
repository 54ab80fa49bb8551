package org.offscope.app.cli.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.live.Cautions;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code offscope record}. */
@Command(
        name = "record",
        description = "Run a program to its end and record its offloading. Its output and exit status are passed on.",
        customSynopsis = "offscope record -o FILE [--debug-kind KINDS] [--device DEVICE] -- PROGRAM [ARGS...]")
public final class RecordCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "The recording. %%r stands for the MPI rank, %%p for the pid and %%%% for a percent sign.")
    Path output = Path.of("");

    @Mixin
    RunOptions run = new RunOptions();

    public RecordCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        LaunchRequest request = run.request().withRecording(output).withSharedStreams(streams.areTheProcesses());
        Cautions.withSilence(request).forEach(caution -> streams.complain("warning: " + caution));
        Recorder.Result result = streams.areTheProcesses() ? Recorder.runInForeground(request) : Recorder.run(request);
        return report(result, streams);
    }

    /** Returns the status to exit with. */
    static int report(Recorder.Result result, Streams streams) {
        result.notices().forEach(streams::complain);
        if (result.status().isEmpty()) {
            streams.complain("the program's exit status is not known, as its parent offscope-relay was killed.");
        }
        return result.status().orElse(Cli.BAD_INPUT);
    }
}
