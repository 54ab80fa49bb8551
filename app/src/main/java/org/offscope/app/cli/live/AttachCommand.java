package org.offscope.app.cli.live;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowLauncher;
import org.offscope.live.DebuggerException;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.live.attach.Attacher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope attach}. */
@Command(
        name = "attach",
        description = "Join a running program and hold it at its next launch.",
        footerHeading = "%nDebugger commands:%n",
        footer = org.offscope.live.console.Command.HELP)
public final class AttachCommand implements Callable<Integer> {
    private static final Duration WORTH_MENTIONING = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(10);

    private final Streams streams;
    private boolean mentionedWait;

    @Option(names = "--batch", description = "Open no window: run the commands, print their results, and detach.")
    boolean batch;

    @Option(names = "-x", paramLabel = "COMMAND", description = "A debugger command; may be repeated.")
    List<String> commands = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for the program's next launch (default: ${DEFAULT-VALUE}; 0: no limit).")
    long timeoutSeconds = 60;

    @Mixin
    ConsoleOption console = new ConsoleOption();

    @Parameters(paramLabel = "PID", description = "The program's process id.")
    long pid;

    public AttachCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        BatchCommands checked = new BatchCommands(commands);
        if (timeoutSeconds < 0) {
            throw new DebuggerException("--timeout takes a number of seconds, or 0 for no limit.");
        }
        boolean prompts = batch ? console.console : console.isWanted(streams);
        if (!batch && !prompts) {
            WindowLauncher.requireDisplay();
        }
        try (Session session = Attacher.attach(pid, this::keepWaiting)) {
            return batch || prompts ? runHere(session, checked, prompts) : openWindow(session, checked);
        }
    }

    private int openWindow(Session session, BatchCommands checked) throws IOException, InterruptedException {
        if (!commands.isEmpty()) {
            awaitFirstHold(session);
            checked.run(session, streams);
        }
        WindowLauncher.run(new Startup.Debug(session));
        return 0;
    }

    private int runHere(Session session, BatchCommands checked, boolean prompts)
            throws IOException, InterruptedException {
        awaitFirstHold(session);
        boolean succeeded = prompts ? Prompt.run(session, checked, streams) : checked.run(session, streams);
        if (!(session.state() instanceof SessionState.Exited || session.state() instanceof SessionState.Detached)) {
            session.detach();
            BatchCommands.print(streams, session.state().describe());
        }
        session.trace().notices().forEach(streams::complain);
        return succeeded ? 0 : Cli.BAD_INPUT;
    }

    private void awaitFirstHold(Session session) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (session.state().isRunning()) {
            if (!keepWaiting(Duration.ofNanos(System.nanoTime() - start))) {
                throw new DebuggerException("process " + pid + " launched no kernel in " + timeoutSeconds
                        + " s, and runs on; wait longer with --timeout.");
            }
            Thread.sleep(POLL);
        }
        BatchCommands.print(
                streams, "Attached to process " + pid + "\n" + session.state().describe());
    }

    private boolean keepWaiting(Duration waited) {
        if (!mentionedWait && waited.compareTo(WORTH_MENTIONING) >= 0) {
            mentionedWait = true;
            streams.complain("waiting for process " + pid + " to offload; Ctrl+C leaves it running"
                    + (timeoutSeconds == 0 ? "." : ", as does the --timeout of " + timeoutSeconds + " s."));
        }
        return timeoutSeconds == 0 || waited.toSeconds() < timeoutSeconds;
    }
}
