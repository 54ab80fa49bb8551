package org.offscope.app.cli.check;

import java.util.List;
import java.util.Locale;
import org.offscope.app.cli.Page;
import org.offscope.trace.Units;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.Pair;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.report.Subject;

/** Prints a diff for people. */
record DiffPage(Page page) {
    private static final int MAX_LISTED = 50;

    void write(Subject a, Subject b, Diff diff) {
        page.table(List.of(List.of("A", a.name()), List.of("B", b.name())));
        page.line(diff.verdict() + ".");
        diff.divergence()
                .ifPresent(divergence -> page.section(
                                "First divergence: " + divergence.when().toLowerCase(Locale.ROOT))
                        .table(List.of(
                                List.of("A", divergence.a().description()),
                                List.of("B", divergence.b().description()))));
        diff.sections().forEach(this::section);
        findings("New findings in B", diff.newFindings());
        findings("Findings gone in B", diff.goneFindings());
        if (!diff.notices().isEmpty()) {
            diff.notices().forEach(page.section("Limits of this comparison")::text);
        }
    }

    private void section(Diff.Section section) {
        List<Pair> differing = section.pairs().stream().filter(Pair::differs).toList();
        long moved = section.pairs().stream()
                .filter(pair -> pair.status() == Pair.Status.MOVED)
                .count();
        if (differing.isEmpty() && moved == 0) {
            return;
        }
        Page part = page.section(section.title());
        for (Pair pair : differing.subList(0, Math.min(MAX_LISTED, differing.size()))) {
            part.line(pair.status().id() + ": " + pair.label());
            part.table(rows(pair));
        }
        rest(part, differing.size());
        if (moved > 0) {
            part.line(Units.count(moved) + " only moved to another line");
        }
    }

    private static List<List<String>> rows(Pair pair) {
        if (pair.status() != Pair.Status.CHANGED) {
            return pair.latest().values().values().stream()
                    .limit(3)
                    .map(value -> List.of("  " + value.title(), value.text()))
                    .toList();
        }
        return pair.properties().stream()
                .filter(Pair.Property::differs)
                .map(property -> List.of(
                        "  " + property.a().title(),
                        property.a().text() + " -> " + property.b().text()
                                + (property.delta().isEmpty() ? "" : "  (" + property.delta() + ")")))
                .toList();
    }

    private void findings(String heading, List<Finding> findings) {
        if (!findings.isEmpty()) {
            Page part = page.section(heading);
            findings.stream().limit(MAX_LISTED).map(Finding::heading).forEach(part::line);
            rest(part, findings.size());
        }
    }

    private static void rest(Page part, int count) {
        if (count > MAX_LISTED) {
            part.line("and " + Units.count(count - MAX_LISTED) + " more, which --json lists");
        }
    }
}
