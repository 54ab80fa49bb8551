package org.offscope.app.cli.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.Streams;
import org.offscope.app.cli.check.FindingsPage;
import org.offscope.live.Cautions;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.trace.Failure;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.query.EmbeddedImages;
import org.offscope.trace.report.Subject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope sanitize}. */
@Command(
        name = "sanitize",
        description =
                "Run a program on the virtual device, check every access, and print the findings on standard error. Exits 1 for an error, else with the program's status.",
        customSynopsis = "offscope sanitize [-o FILE] -- PROGRAM [ARGS...]")
public final class SanitizeCommand implements Callable<Integer> {
    private final Streams streams;
    private boolean hasError;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Keep the recording, in which each finding can be debugged.")
    @Nullable
    Path output;

    @Mixin
    VirtualOptions virtual = new VirtualOptions();

    @Parameters(arity = "1..*", paramLabel = "PROGRAM", description = "The program, built with -g, and its arguments.")
    List<String> command = new ArrayList<>();

    public SanitizeCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        LaunchRequest request = virtual.requestFor(command)
                .withSanitizer(true)
                .withRecording(output)
                .withSharedStreams(streams.areTheProcesses());
        Cautions.ofProgram(request).forEach(caution -> streams.complain("warning: " + caution));
        Set<String> told = new HashSet<>();
        Recorder.Result result =
                Recorder.runAndRead(request, streams.areTheProcesses(), trace -> told.addAll(report(trace)));
        int status = RecordCommand.report(
                new Recorder.Result(
                        result.status(),
                        result.notices().stream()
                                .filter(notice -> !told.contains(notice))
                                .toList()),
                streams);
        return hasError ? 1 : status;
    }

    /** Returns the sentences that need not be said again. */
    private List<String> report(Trace trace) {
        Subject subject = new Subject(command.getFirst(), trace, new EmbeddedImages(trace).update(Progress.NONE));
        List<Finding> findings = subject.findings(Progress.NONE);
        hasError = findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
        new FindingsPage(subject, output, streams.err()).write(findings, false);
        return Stream.concat(
                        trace.notices().stream(),
                        findings.isEmpty()
                                ? Stream.empty()
                                : trace.facts().stream()
                                        .flatMap(fact -> fact instanceof Failure failure
                                                ? Stream.of(failure.report())
                                                : Stream.empty()))
                .toList();
    }
}
