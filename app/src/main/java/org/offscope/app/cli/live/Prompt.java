package org.offscope.app.cli.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.NonBlockingReader;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.ErrorText;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;

/** Takes debugger commands until {@code quit} or the end of the input: on a terminal with line editing, and otherwise a line at a time. */
final class Prompt {
    private static final Set<String> QUIT = Set.of("quit", "q", "exit");
    private static final int CONTROL_C = 3;
    private static final long KEY_WAIT_MILLIS = 20;

    private final DebugTarget target;
    private final Streams streams;
    private boolean succeeded = true;

    private Prompt(DebugTarget target, Streams streams) {
        this.target = target;
        this.streams = streams;
    }

    static boolean isOnTerminal(Streams streams) {
        return streams.areTheProcesses()
                && Optional.ofNullable(System.console())
                        .filter(Console::isTerminal)
                        .isPresent();
    }

    /** Runs some commands first. Returns whether all succeeded; a mistake that was typed and answered does not count. */
    static boolean run(DebugTarget target, BatchCommands first, Streams streams)
            throws IOException, InterruptedException {
        Prompt prompt = new Prompt(target, streams);
        if (isOnTerminal(streams)) {
            prompt.converse(first);
            return true;
        }
        prompt.succeeded = first.run(target, streams);
        BufferedReader lines = new BufferedReader(new InputStreamReader(streams.in(), UTF_8));
        for (String line = lines.readLine(); line != null && !QUIT.contains(bare(line)); line = lines.readLine()) {
            prompt.execute(line);
        }
        return prompt.succeeded;
    }

    private static String bare(String line) {
        return line.replace("\uFEFF", "").strip();
    }

    private void execute(String line) throws InterruptedException {
        try {
            if (!bare(line).isEmpty() && !bare(line).startsWith("#")) {
                succeeded &= new BatchCommands(List.of(line.replace("\uFEFF", ""))).run(target, streams);
                if (bare(line).equals("help")) {
                    BatchCommands.print(
                            streams,
                            "quit                                   leave; a program that is still there runs on, unless you 'kill' it first");
                }
            }
        } catch (DebuggerException refusal) {
            streams.complain(ErrorText.sentence(refusal));
            succeeded = false;
        }
    }

    private void converse(BatchCommands first) throws IOException, InterruptedException {
        System.setProperty(TerminalBuilder.PROP_SOFTWARE_SIGNALS, "false");
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .provider("ffm")
                .nativeSignals(false)
                .graphemeCluster(false)
                .build()) {
            // As a key, Ctrl+C reaches this prompt alone. As a signal it would end the program too.
            Attributes keys = terminal.getAttributes();
            keys.setLocalFlags(
                    EnumSet.of(Attributes.LocalFlag.ISIG, Attributes.LocalFlag.ICANON, Attributes.LocalFlag.ECHO),
                    false);
            keys.setInputFlag(Attributes.InputFlag.ICRNL, false);
            terminal.setAttributes(keys);
            LineReader reader = readerOf(terminal);
            await(() -> first.run(target, streams), reader);
            for (String line = read(reader); !QUIT.contains(line.strip()); line = read(reader)) {
                String command = line;
                await(
                        () -> {
                            execute(command);
                            return true;
                        },
                        reader);
            }
        }
    }

    private LineReader readerOf(Terminal terminal) {
        DefaultParser words = new DefaultParser().escapeChars(null).quoteChars(new char[0]);
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(words)
                .completer(new Completion(target))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.BRACKETED_PASTE, false)
                .variable(LineReader.HISTORY_FILE, historyFile())
                .build();
    }

    private static Path historyFile() {
        String state = Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), "");
        return (state.isEmpty()
                        ? Path.of(
                                System.getenv().getOrDefault("HOME", System.getProperty("user.home")),
                                ".local",
                                "state")
                        : Path.of(state))
                .resolve("offscope/history");
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("(offscope) ");
        } catch (UserInterruptException _) {
            Thread.interrupted(); // JLine leaves that set.
            return "";
        } catch (EndOfFileException | IOError _) {
            return "quit";
        }
    }

    /** The first Ctrl+C pauses a running program, and the next gives up waiting for the command. Other keys are kept for the next line. */
    private void await(Callable<Boolean> command, LineReader reader) throws IOException, InterruptedException {
        FutureTask<Boolean> task = new FutureTask<>(command);
        Thread worker = Thread.ofPlatform().daemon().name("offscope-command").start(task);
        StringBuilder typed = new StringBuilder();
        boolean isPausing = false;
        while (!worker.join(Duration.ofMillis(KEY_WAIT_MILLIS))) {
            int key = reader.getTerminal().reader().read(KEY_WAIT_MILLIS);
            if (key == CONTROL_C && !isPausing && target.state().isRunning()) {
                isPausing = true;
                BatchCommands.print(
                        streams,
                        "Pausing in this kernel or at the next launch; another Ctrl+C stops waiting for that.");
                target.pause();
            } else if (key == CONTROL_C || key == NonBlockingReader.EOF) {
                worker.interrupt();
            } else if (key >= 0) {
                typed.append((char) key);
            }
        }
        if (task.state() == Future.State.FAILED) {
            streams.complain(
                    task.exceptionNow() instanceof InterruptedException
                            ? "the command was given up. " + target.state().describe() + "."
                            : ErrorText.sentence(task.exceptionNow()));
        }
        if (!typed.isEmpty()) {
            reader.runMacro(typed.toString());
        }
    }
}
