package org.offscope.app.cli.check;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.app.cli.Page;
import org.offscope.live.virtual.BufferDiff;
import org.offscope.live.virtual.ValueDiff;
import org.offscope.trace.Units;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.Pair;
import org.offscope.trace.diff.TimeChange;
import org.offscope.trace.findings.Finding;

/** Prints a diff for people. */
record DiffPage(Page page) {
    private static final int MAX_LISTED = 50;

    void write(Comparison both) {
        Diff diff = both.diff();
        page.table(List.of(List.of("A", both.a().name()), List.of("B", both.b().name())));
        page.line(
                both.values() == null
                        ? diff.verdict()
                                + (both.times().stream().allMatch(TimeChange::isWithinSpread)
                                        ? "."
                                        : ", apart from times.")
                        : diff.count() == 0 ? "The values differ." : diff.verdict() + ", and the values differ.");
        Optional.ofNullable(both.values()).ifPresent(this::values);
        diff.divergence()
                .ifPresent(divergence -> page.section(
                                "First divergence: " + divergence.when().toLowerCase(Locale.ROOT))
                        .table(List.of(
                                List.of("A", divergence.a().description()),
                                List.of("B", divergence.b().description()))));
        times(both.times());
        diff.sections().forEach(this::section);
        findings("New findings in B", diff.newFindings());
        findings("Findings gone in B", diff.goneFindings());
        if (!both.notices().isEmpty()) {
            both.notices().forEach(page.section("Limits of this comparison")::text);
        }
    }

    private void values(ValueDiff.Difference found) {
        BufferDiff.Result elements = found.elements();
        Page part = page.section("First difference in values (simulated): " + found.variable()
                + (found.isInput() ? ", from the host's copies before launch " : ", after launch ") + found.launch()
                + " (" + found.kernel().label() + ")");
        part.table(List.of(
                List.of("A", elements.element() + " = " + elements.a()),
                List.of("B", elements.element() + " = " + elements.b())));
        part.text((Double.isNaN(elements.difference()) ? "" : "B - A is %.6g. ".formatted(elements.difference()))
                + Units.count(elements.count(), "element differs", "elements differ")
                + (Double.isNaN(elements.largest()) ? "." : ", by up to %.6g.".formatted(elements.largest())));
    }

    private void times(List<TimeChange> changes) {
        if (!changes.isEmpty()) {
            Page part = page.section("Times");
            part.table(Stream.concat(
                            Stream.of(List.of("", "A", "B", "Change")),
                            changes.stream()
                                    .limit(MAX_LISTED)
                                    .map(change -> List.of(
                                            change.label(),
                                            Units.duration(change.a()),
                                            Units.duration(change.b()),
                                            change.describe())))
                    .toList());
            rest(part, changes.size());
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
