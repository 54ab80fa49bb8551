package org.offscope.app.cli.live;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Streams;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code offscope run}. */
@Command(
        name = "run",
        description =
                "Run any command, such as ctest, with the virtual device as its GPU. It records nothing, and passes the exit status on.",
        customSynopsis = "offscope run -- COMMAND [ARGS...]")
public final class RunCommand implements Callable<Integer> {
    private final Streams streams;

    @Mixin
    VirtualOptions virtual = new VirtualOptions();

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The command and its arguments.")
    List<String> command = new ArrayList<>();

    public RunCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        LaunchRequest request = virtual.requestFor(command).withSharedStreams(streams.areTheProcesses());
        return RecordCommand.report(Recorder.runUnrecorded(request, streams.areTheProcesses()), streams);
    }
}
