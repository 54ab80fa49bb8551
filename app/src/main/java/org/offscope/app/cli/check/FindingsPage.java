package org.offscope.app.cli.check;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.offscope.app.cli.Page;
import org.offscope.app.shared.ShellWords;
import org.offscope.app.shared.UserText;
import org.offscope.live.debug.ReportedAccess;
import org.offscope.trace.Units;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.report.EvidenceText;
import org.offscope.trace.report.RangeDrawing;
import org.offscope.trace.report.Subject;

/** Prints findings for people. */
public final class FindingsPage {
    private static final int IN_FULL_PER_RULE = 2;
    private static final int LISTED_PER_RULE = 6;
    private static final int EVIDENCE_LINES = 3;

    private final Subject subject;
    private final @Nullable Path recording;
    private final Page page;
    private final EvidenceText texts;

    /** {@code recording} is the file that has the subject's whole trace, or null. */
    public FindingsPage(Subject subject, @Nullable Path recording, PrintStream out) {
        this.recording = recording;
        this.subject = subject;
        this.page = new Page(out);
        this.texts = new EvidenceText(subject.trace());
    }

    /** Unless {@code all}, each rule and severity gets a few findings in full, a few lines, and a count of the rest. */
    public void write(List<Finding> findings, boolean all) {
        page.line(subject.verdict(findings) + " in " + subject.name() + ".");
        Map<List<Object>, List<Finding>> groups = findings.stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.severity(), finding.rule()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Finding> group : groups.values()) {
            int inFull = all
                    ? group.size()
                    : Math.min(group.size(), group.getFirst().severity() == Severity.NOTE ? 1 : IN_FULL_PER_RULE);
            group.subList(0, inFull).forEach(this::inFull);
            if (inFull < group.size()) {
                inBrief(group.subList(inFull, group.size()));
            }
        }
        if (!subject.caveats().isEmpty()) {
            Page section = page.section("Limits of this check");
            subject.caveats().forEach(section::text);
        }
    }

    private void inFull(Finding finding) {
        Page section = page.section(finding.heading());
        section.text(finding.message());
        RangeDrawing.lines(finding.ranges()).forEach(section::line);
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Fix", finding.fix()));
        for (Evidence evidence : finding.evidence().stream()
                .filter(each -> !isTheMessage(each, finding))
                .limit(EVIDENCE_LINES)
                .toList()) {
            rows.add(List.of(whereIs(evidence), evidence.role() + ": " + texts.describe(evidence)));
        }
        ReportedAccess.of(finding, subject.trace())
                .ifPresent(event -> rows.add(List.of(
                        "Debug",
                        recording == null
                                ? "offscope debug --sanitize -- PROGRAM stops there"
                                : "offscope replay --console -x 'goto event " + event + "' "
                                        + ShellWords.join(List.of(recording.toString())))));
        section.table(rows);
    }

    private boolean isTheMessage(Evidence evidence, Finding finding) {
        return evidence.equals(finding.evidence().getFirst())
                && evidence instanceof Evidence.Event found
                && subject.trace().factOf(found.event()) instanceof Violation;
    }

    private String whereIs(Evidence evidence) {
        if (evidence instanceof Evidence.Event found) {
            return subject.trace().runs().isEmpty()
                    ? texts.line(found.event()).map(this::whereIs).orElse("Event " + found.event())
                    : "Event " + found.event();
        }
        return "Image";
    }

    private String whereIs(EvidenceText.Line line) {
        return (subject.trace().texts().size() > 1 ? UserText.fileName(line.file()) + ":" : "Line ") + line.number();
    }

    private void inBrief(List<Finding> rest) {
        Finding first = rest.getFirst();
        Page section = page.section(first.severity().id() + ": " + first.rule().id() + ": " + Units.count(rest.size())
                + " more (--all shows them in full)");
        section.table(rest.stream()
                .limit(LISTED_PER_RULE)
                .map(finding -> List.of(
                        finding.subject(),
                        finding.confidence().id(),
                        Units.count(finding.count(), "time", "times"),
                        finding.bytes().isPresent()
                                ? Units.bytes(finding.bytes().getAsLong())
                                : ""))
                .toList());
    }
}
