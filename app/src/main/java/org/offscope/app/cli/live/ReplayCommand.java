package org.offscope.app.cli.live;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.Cli;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.TraceFiles;
import org.offscope.app.cli.check.FindingsPage;
import org.offscope.app.shared.UserText;
import org.offscope.image.DebugKind;
import org.offscope.live.Cautions;
import org.offscope.live.ReplayTarget;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.Replay;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.report.Subject;
import org.offscope.virtual.ThreadId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope replay}. */
@Command(
        name = "replay",
        description = "Run the saved or captured launches of a recording again, without the program, and print"
                + " what they print. Exits 1 if a kernel faults, or differs from a GPU's captured result.")
public final class ReplayCommand implements Callable<Integer> {
    private static final Pattern BLOCK_RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final int MOST_BLOCKS = 1_000_000;

    private final Streams streams;

    @Option(names = "--launch", paramLabel = "N", description = "Only the recording's Nth launch, from 1.")
    @Nullable
    Integer launch;

    @Option(
            names = "--debug-kind",
            paramLabel = "KINDS",
            converter = RunOptions.DebugKindConverter.class,
            description = "As for 'record'. The default is the recorded value.")
    @Nullable
    DebugKind debugKind;

    @Option(
            names = "--call-trace",
            paramLabel = "BLOCK:THREAD",
            converter = RunOptions.ThreadConverter.class,
            description = "Also print the calls that the interpreter sees one thread make.")
    @Nullable
    ThreadId callTrace;

    @Option(
            names = "--sanitize",
            description = "Check every access, print the findings as 'check' does, and exit 1 for an error.")
    boolean sanitize;

    @Option(
            names = "--blocks",
            paramLabel = "BLOCKS",
            description = "Run only these blocks, such as 0,40-47, of a grid that is too large.")
    @Nullable
    String blocks;

    @Option(names = "-x", paramLabel = "COMMAND", description = "A debugger command, as for 'debug'; may be repeated.")
    List<String> commands = new ArrayList<>();

    @Option(names = "--batch", hidden = true, description = "Accepted as for 'debug'; a replay opens no window.")
    boolean batch;

    @Option(names = "--console", description = "Then take commands at a prompt, or from standard input.")
    boolean console;

    @Parameters(paramLabel = "FILE", description = "A recording made with --device virtual or --capture.")
    Path file = Path.of("");

    public ReplayCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        BatchCommands checked = new BatchCommands(commands);
        Trace recorded = TraceFiles.load(List.of(file), streams);
        List<Integer> chosen = chooseLaunches(recorded, launch, file);
        int all = Replay.launchesOf(recorded).size();
        if (launch == null && chosen.size() < all && recorded.isSimulated()) {
            streams.complain("only %d of %d launches were saved.".formatted(chosen.size(), all));
        }
        try (ReplayTarget replay = new ReplayTarget(recorded, chosen, streams.out())) {
            if (blocks != null) {
                replay.runOnly(parseBlocks(blocks));
            }
            replay.requireKernelDebugger().setCallTrace(callTrace);
            replay.requireKernelDebugger().setSanitizing(sanitize);
            if (debugKind != null) {
                replay.setDebugKind(debugKind);
                Cautions.ofSilence(recorded, debugKind).ifPresent(reason -> streams.complain("warning: " + reason));
            }
            boolean succeeded = console ? Prompt.run(replay, checked, streams) : checked.run(replay, streams);
            if (console && Prompt.isOnTerminal(streams)) {
                return 0;
            }
            replay.detach();
            SessionState end = replay.await(SessionState.Exited.class::isInstance);
            report(replay.trace());
            int status =
                    end instanceof SessionState.Exited exited ? exited.status().orElse(0) : 0;
            status = sanitize && hasError(replay.trace()) ? 1 : status;
            return status == 0 && !succeeded ? Cli.BAD_INPUT : status;
        } catch (InterruptedException _) {
            throw new InterruptedIOException("the replay was interrupted.");
        }
    }

    private static long[] parseBlocks(String text) throws InputException {
        LongStream.Builder chosen = LongStream.builder();
        long count = 0;
        for (String each : text.split(",", -1)) {
            Matcher range = BLOCK_RANGE.matcher(each.strip());
            long first = range.matches() ? Long.parseLong(range.group(1)) : -1;
            long last = first < 0 || range.group(2) == null ? first : Long.parseLong(range.group(2));
            count += last - first + 1;
            if (first < 0 || last < first || count > MOST_BLOCKS) {
                throw new InputException("--blocks takes up to a million blocks, such as 0,40-47.");
            }
            LongStream.rangeClosed(first, last).forEach(chosen);
        }
        return chosen.build().sorted().distinct().toArray();
    }

    /** The events of all saved launches, or of the one with a number. */
    static List<Integer> chooseLaunches(Trace recorded, @Nullable Integer launch, Path file) throws InputException {
        if (recorded.savedLaunches().isEmpty()) {
            throw new InputException(
                    file
                            + " has no saved launches; make a recording with 'offscope record --device virtual' or '--capture'.");
        }
        List<Integer> all = Replay.launchesOf(recorded);
        if (launch == null) {

            return List.copyOf(recorded.savedLaunches().keySet());
        }
        if (launch < 1 || launch > all.size()) {
            throw new InputException("%s has launches 1 to %d; choose one of those.".formatted(file, all.size()));
        }
        if (!recorded.savedLaunches().containsKey(all.get(launch - 1))) {
            throw new InputException(
                    "launch %d of %s was not captured, or was past the limits of what a recording saves."
                            .formatted(launch, file));
        }
        return List.of(all.get(launch - 1));
    }

    private void report(Trace trace) {
        for (int event = 0; event < trace.events().size(); event++) {
            EventKind kind = trace.events().kind(event);
            String name = String.valueOf(trace.nameOf(event));
            if (kind == EventKind.ERROR || trace.factOf(event) instanceof Failure) {
                streams.complain(name);
            } else if (kind == EventKind.NOTE && !(trace.factOf(event) instanceof Violation)) {
                streams.out().println(UserText.printable(name));
            } else if (trace.isInterpretedCall(event)) {
                int depth = (int) trace.events().get(Column.DETAIL, event);
                streams.out().println("  ".repeat(depth + 1) + UserText.printable(name));
            }
        }
        if (!sanitize) {
            trace.notices().forEach(streams::complain);
        }
    }

    /** Prints the findings too. */
    private boolean hasError(Trace trace) {
        Subject subject = new Subject("the replay of " + file, trace, List.of());
        List<Finding> findings = subject.findings(Progress.NONE);
        new FindingsPage(subject, null, streams.out()).write(findings, false);
        return findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
    }
}
