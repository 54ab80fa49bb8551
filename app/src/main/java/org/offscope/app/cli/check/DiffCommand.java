package org.offscope.app.cli.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.JsonOption;
import org.offscope.app.cli.Page;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.JsonWriter;
import org.offscope.live.virtual.ValueDiff;
import org.offscope.trace.InputException;
import org.offscope.trace.Progress;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.TimeChange;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offscope diff}. It succeeds whether or not the two differ, unless it is asked to fail on a regression. */
@Command(name = "diff", description = "Compare two builds, runs or ranks, matched by function and line.")
public final class DiffCommand implements Callable<Integer> {
    private final Streams streams;

    @Mixin
    JsonOption json = new JsonOption();

    @Option(
            names = "--tolerance",
            paramLabel = "T",
            description =
                    "For two recordings of the virtual device: reals count as equal within T, which is absolute up to a magnitude of 1 and relative above. The default is 0.")
    double tolerance;

    @Option(
            names = "--fail-on-regression",
            paramLabel = "PERCENT",
            description =
                    "Exit with 1 if a kernel, the copies or their sum take this much longer in B, and by more than their spread.")
    @Nullable
    Double regression;

    @Parameters(
            paramLabel = "A B",
            arity = "2",
            hideParamSyntax = true,
            description = "Two binaries, or two logs or recordings; - is standard input.")
    List<Path> files = new ArrayList<>();

    public DiffCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        if (files.size() != 2 || files.stream().allMatch(file -> file.toString().equals("-"))) {
            throw new InputException(
                    "diff takes two files, of which at most one is standard input; see 'offscope diff --help'.");
        }
        if (!(tolerance >= 0)) {
            throw new InputException("the tolerance must be 0 or more; try --tolerance 1e-6.");
        }
        Double percent = regression;
        if (percent != null && !(percent >= 0)) {
            throw new InputException("a regression is 0 percent or more; try --fail-on-regression 5.");
        }
        Subject a = load(files.getFirst());
        Subject b = load(files.getLast());
        Diff diff = Diff.of(a, b, Progress.NONE);
        ValueDiff values = ValueDiff.isPossible(a.trace(), b.trace())
                ? ValueDiff.of(a.trace(), b.trace(), tolerance, Progress.NONE)
                : null;
        List<String> notices = new ArrayList<>(diff.notices());
        if (values != null) {
            notices.addAll(values.notices());
        } else if (!a.trace().runs().isEmpty() && !b.trace().runs().isEmpty()) {
            notices.add("Values are not compared; that needs both runs recorded with --device virtual.");
        }
        List<TimeChange> times = TimeChange.of(a.trace(), b.trace(), Progress.NONE);
        if (percent != null && times.isEmpty()) {
            throw new InputException(
                    "the two have no times to compare; give two profiles, or two recordings of a native device.");
        }
        Comparison both = new Comparison(
                a, b, diff, values == null ? null : values.first().orElse(null), times, notices);
        if (json.isSet()) {
            JsonWriter.print(streams.out(), out -> new DiffJson(out).write(both));
        } else {
            new DiffPage(new Page(streams.out())).write(both);
        }
        List<TimeChange> slower = times.stream()
                .filter(change -> percent != null && change.isRegression(percent))
                .toList();
        slower.forEach(change -> streams.complain("slower in B: " + change.label() + ", " + change.describe() + "."));
        return slower.isEmpty() ? 0 : 1;
    }

    private Subject load(Path file) throws IOException {
        return Subject.load(List.of(Input.of(file, streams.in())), Progress.NONE);
    }
}
