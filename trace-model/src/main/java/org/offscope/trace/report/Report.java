package org.offscope.trace.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.source.SourceFile;
import org.offscope.trace.source.SourceFinder;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeTables;

/** A page for a bug report or a colleague: the verdict, the findings with their evidence and source, the time, the kernels and the versions. */
public final class Report {
    private static final int MAX_ROWS = 20;
    private static final int EVIDENCE_LINES = 4;
    private static final int LINES_AROUND = 2;
    private static final int LONGEST_LINE = 300;
    /** A log may name any file, and a report is passed on, so only source is quoted. */
    private static final Pattern SOURCE = Pattern.compile(
            "(?i).*\\.(c|cc|cpp|cxx|c\\+\\+|cu|hip|h|hh|hpp|hxx|inc|inl|tpp|f|for|ftn|fpp|fypp|f\\d\\d)");

    private final Subject subject;
    private final List<Path> sourceFolders;
    private final Document page;

    private Report(Subject subject, List<Path> sourceFolders, Document page) {
        this.subject = subject;
        this.sourceFolders = sourceFolders;
        this.page = page;
    }

    /** Whether a file of this name gets Markdown, rather than HTML. */
    public static boolean isMarkdown(Path file) {
        return file.toString().matches("(?is).*\\.(md|markdown)");
    }

    /** {@code version} is Offscope's own. Source is quoted only if there are folders to look in. */
    public static String of(
            Subject.Checked checked, String version, List<Path> sourceFolders, boolean isMarkdown, Progress progress) {
        Report report =
                new Report(checked.subject(), sourceFolders, isMarkdown ? new MarkdownDocument() : new HtmlDocument());
        TimeProfile profile = TimeProfile.of(checked.subject().trace(), progress);
        report.verdict(checked.findings(), profile);
        report.findings(checked.findings());
        report.time(profile);
        report.totals();
        report.images();
        report.versions(version);
        report.list("Limits", checked.subject().caveats().stream());
        return report.page.finish();
    }

    private void verdict(List<Finding> findings, TimeProfile profile) {
        page.heading(1, "Offscope report: " + subject.name());
        page.paragraph(subject.verdict(findings) + "."
                + findings.stream()
                        .limit(1)
                        .filter(first -> first.severity().reaches(Severity.WARNING))
                        .map(first -> " The gravest: " + first.headline() + ".")
                        .collect(Collectors.joining())
                + (profile.isEmpty() ? "" : " " + profile.headline())
                + (subject.trace().isSimulated() ? " The run is simulated." : ""));
    }

    private void findings(List<Finding> findings) {
        if (findings.isEmpty()) {
            return;
        }
        page.heading(2, "Findings");
        EvidenceText texts = new EvidenceText(subject.trace());
        for (Finding finding : findings.stream().limit(MAX_ROWS).toList()) {
            page.heading(3, finding.heading());
            page.paragraph(finding.message());
            if (!finding.ranges().isEmpty()) {
                page.code(RangeDrawing.lines(finding.ranges()));
            }
            excerpt(finding.location()).ifPresent(page::code);
            page.list(Stream.concat(
                            Stream.of("Fix: " + finding.fix()),
                            finding.evidence().stream()
                                    .limit(EVIDENCE_LINES)
                                    .map(evidence -> evidence.role() + whereIs(evidence, texts) + ": "
                                            + texts.describe(evidence)))
                    .toList());
        }
        rest(findings.size());
    }

    private String whereIs(Evidence evidence, EvidenceText texts) {
        return evidence instanceof Evidence.Event found
                ? " ("
                        + texts.line(found.event())
                                .filter(_ -> subject.trace().runs().isEmpty())
                                .map(line -> (subject.trace().texts().size() > 1 ? line.file() + ", " : "") + "line "
                                        + line.number())
                                .orElse("event " + found.event())
                        + ")"
                : "";
    }

    private Optional<List<String>> excerpt(@Nullable SourceLocation place) {
        if (place == null
                || sourceFolders.isEmpty()
                || !SOURCE.matcher(place.file()).matches()) {
            return Optional.empty();
        }
        Optional<Path> found = SourceFinder.find(place.file(), sourceFolders)
                .or(() -> SourceFinder.programsOf(subject.trace()).stream()
                        .distinct()
                        .flatMap(program -> SourceFinder.findAsCompiled(place.file(), program).stream())
                        .findFirst());
        try {
            List<String> lines =
                    found.isEmpty() ? List.of() : SourceFile.read(found.get()).lines();
            return Optional.of(IntStream.rangeClosed(
                                    Math.max(1, place.line() - LINES_AROUND),
                                    Math.min(lines.size(), place.line() + LINES_AROUND))
                            .mapToObj(line -> ("%s%5d  %." + LONGEST_LINE + "s")
                                    .formatted(line == place.line() ? ">" : " ", line, lines.get(line - 1)))
                            .toList())
                    .filter(_ -> place.line() >= 1 && place.line() <= lines.size());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private void time(TimeProfile profile) {
        if (profile.isEmpty()) {
            return;
        }
        page.heading(2, "Time");
        page.chart(profile.split().stream()
                .map(share -> new Document.Bar(
                        share.part().title(),
                        (double) share.nanos() / profile.nanos(),
                        Units.duration(share.nanos()) + ", " + profile.share(share.nanos())))
                .toList());
        page.paragraph(String.join(" ", profile.remarks()));
        for (TimeTables.Table table :
                new TimeTables(profile, subject.trace(), new KernelJoin(subject.images())).all()) {
            page.table(table.cells(MAX_ROWS));
            rest(table.rows().size());
        }
    }

    private void totals() {
        if (!subject.hasRun()) {
            return;
        }
        Summary summary = Summary.of(subject.trace());
        List<String> lines = new ArrayList<>();
        summary.launches()
                .ifPresent(launches -> lines.add(Units.count(launches, "launch", "launches")
                        + (subject.trace().isSimulated() ? " (simulated)" : "")));
        summary.copies()
                .ifPresent(copies -> lines.add(
                        !copies.haveSizes()
                                ? Units.count(copies.toDevice() + copies.fromDevice(), "copy", "copies")
                                        + " of unknown size"
                                : Units.bytes(copies.bytesToDevice()) + " to the device, "
                                        + Units.bytes(copies.bytesFromDevice()) + " back"));
        summary.fallbacks()
                .ifPresent(fallbacks -> lines.add(Units.count(fallbacks, "region", "regions") + " on the host"));
        lines.add(Units.count(summary.errors(), "runtime error", "runtime errors"));
        summary.kernels()
                .forEach(kernel -> lines.add("Kernel " + kernel.kernel().label() + ": "
                        + Units.count(kernel.launches(), "launch", "launches")));
        list("Totals", lines.stream());
    }

    private void images() {
        list(
                "Images",
                subject.files().stream()
                        .flatMap(file -> file.images().stream()
                                .map(image ->
                                        file.name() + ": " + image.target().id() + ", "
                                                + image.target().formatTitle() + ", "
                                                + Units.count(image.kernels().size(), "kernel", "kernels"))));
    }

    private void versions(String version) {
        Stream<String> compilers = subject.images().stream()
                .flatMap(image -> image.producers().stream())
                .distinct()
                .map(name -> "Built by " + name);
        Stream<String> runs = subject.trace().runs().stream()
                .map(run -> "Ran " + String.join(" ", run.command())
                        + (run.exitStatus().isPresent()
                                ? ", exit status " + run.exitStatus().getAsInt()
                                : ""))
                .distinct();
        String own = version + " on " + System.getProperty("os.name") + " " + System.getProperty("os.arch");
        list("Versions", Stream.of(Stream.of(own), compilers, runs).flatMap(Function.identity()));
    }

    private void list(String heading, Stream<String> items) {
        List<String> all = items.toList();
        if (!all.isEmpty()) {
            page.heading(2, heading);
            page.list(all.stream().limit(MAX_ROWS).toList());
            rest(all.size());
        }
    }

    private void rest(int count) {
        if (count > MAX_ROWS) {
            page.paragraph("And " + Units.count(count - MAX_ROWS) + " more.");
        }
    }
}
