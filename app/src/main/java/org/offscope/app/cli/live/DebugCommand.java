package org.offscope.app.cli.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowLauncher;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code offscope debug}. */
@Command(
        name = "debug",
        description = "Start a program and hold it before its first image is loaded.",
        customSynopsis = "offscope debug [OPTIONS] [--batch|--console] [-x COMMAND]... -- PROGRAM [ARGS...]",
        footerHeading = "%nDebugger commands:%n",
        footer = org.offscope.live.console.Command.HELP)
public final class DebugCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(
            names = "--batch",
            description = "Open no window: run the commands, print their results, and let the program run to its end.")
    boolean batch;

    @Option(names = "-x", paramLabel = "COMMAND", description = "A debugger command; may be repeated.")
    List<String> commands = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Keep the recording, as 'record' does.")
    @Nullable
    Path output;

    @Mixin
    ConsoleOption console = new ConsoleOption();

    @Mixin
    RunOptions run = new RunOptions();

    public DebugCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        BatchCommands checked = new BatchCommands(commands);
        LaunchRequest request = run.request().withRecording(output).withSharedStreams(streams.areTheProcesses());
        boolean prompts = batch ? console.console : console.isWanted(streams);
        return batch || prompts ? runHere(request, checked, prompts) : openWindow(request);
    }

    private int openWindow(LaunchRequest request) throws IOException {
        WindowLauncher.requireDisplay();
        try (Session session = Session.start(request)) {
            WindowLauncher.run(new Startup.Debug(session, commands));
            return 0;
        }
    }

    private int runHere(LaunchRequest request, BatchCommands checked, boolean prompts)
            throws IOException, InterruptedException {
        try (Session session = prompts
                ? Session.startForPrompt(request, streams.areTheProcesses())
                : streams.areTheProcesses() ? Session.startInForeground(request) : Session.start(request)) {
            BatchCommands.print(streams, session.awaitStop().describe());
            session.cautions(session.debugKindAsked()).forEach(caution -> streams.complain("warning: " + caution));
            boolean succeeded = prompts ? Prompt.run(session, checked, streams) : checked.run(session, streams);
            boolean endWasPrinted = session.state() instanceof SessionState.Exited;
            session.detach();
            SessionState end = session.await(SessionState.Exited.class::isInstance);
            if (!endWasPrinted) {
                BatchCommands.print(streams, end.describe());
            }
            Events events = session.trace().events();
            int size = events.size();
            if (events.find(EventKind.mask(EventKind.FALLBACK), 0, size) < size) {
                streams.complain("target regions fell back to the host, where the debugger does not hold them;"
                        + " 'offscope doctor' lists the devices.");
            }
            session.trace().notices().forEach(streams::complain);
            session.deviceMessages().forEach(streams::complain);
            int status =
                    end instanceof SessionState.Exited exited ? exited.status().orElse(Cli.BAD_INPUT) : Cli.BAD_INPUT;
            return status == 0 && !succeeded ? Cli.BAD_INPUT : status;
        }
    }
}
