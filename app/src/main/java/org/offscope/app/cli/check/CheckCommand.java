package org.offscope.app.cli.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.JsonOption;
import org.offscope.app.cli.Streams;
import org.offscope.app.shared.JsonWriter;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.input.Input;
import org.offscope.trace.report.Subject;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code offscope check}. */
@Command(
        name = "check",
        description = "Find faults, wrong data, waste and slow kernels in logs, recordings and binaries.")
public final class CheckCommand implements Callable<Integer> {
    private static final int THRESHOLD_REACHED = 1;

    private final Streams streams;

    @Mixin
    JsonOption json = new JsonOption();

    @Option(names = "--all", description = "List every finding, not only the first few of each rule.")
    boolean all;

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            converter = SeverityConverter.class,
            description = "Exit with 1 if a finding is at least this grave: error, warning or note.")
    @Nullable
    Severity failOn;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Binaries, logs and recordings, in any mix; - is standard input.")
    List<Path> files = new ArrayList<>();

    public CheckCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        Subject.Checked checked = Subject.check(Input.ofAll(files, streams.in()));
        Subject subject = checked.subject();
        List<Finding> findings = checked.findings();
        if (json.isSet()) {
            JsonWriter.print(
                    streams.out(),
                    out -> FindingsJson.write(out, "findings", findings, subject.trace())
                            .put("notices", subject.caveats()));
        } else {
            new FindingsPage(subject, files.size() == 1 ? files.getFirst() : null, streams.out()).write(findings, all);
        }
        // A gate that passes because there was nothing to check should say so where it is seen.
        if (json.isSet()
                && subject.trace().events().size() == 0
                && subject.images().isEmpty()) {
            subject.caveats().forEach(streams::complain);
        }
        Severity threshold = failOn;
        boolean fails = threshold != null
                && findings.stream().anyMatch(finding -> finding.severity().reaches(threshold));
        return fails ? THRESHOLD_REACHED : 0;
    }

    static final class SeverityConverter implements ITypeConverter<Severity> {
        @Override
        public Severity convert(String text) {
            return Arrays.stream(Severity.values())
                    .filter(severity -> severity.id().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("'" + text + "' is not error, warning or note"));
        }
    }
}
