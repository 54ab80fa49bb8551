package org.offscope.app.ui.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Units;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.Item;
import org.offscope.trace.diff.Pair;
import org.offscope.trace.diff.TimeChange;
import org.offscope.trace.findings.Finding;

/** One line of the side-by-side table. {@code status} is null for a section's heading. */
record DiffRow(String what, String a, String b, Pair.@Nullable Status status, boolean isProperty) {
    private static final String NOT_THERE = "–";

    /** Unless {@code all}, only what differs. */
    static List<DiffRow> of(Diff diff, boolean all) {
        List<DiffRow> rows = new ArrayList<>();
        diff.divergence().ifPresent(divergence -> {
            rows.add(heading("First divergence"));
            rows.add(new DiffRow(
                    divergence.when(),
                    divergence.a().description(),
                    divergence.b().description(),
                    Pair.Status.CHANGED,
                    true));
        });
        for (Diff.Section section : diff.sections()) {
            List<Pair> pairs = section.pairs().stream()
                    .filter(pair -> all || pair.differs())
                    .toList();
            if (!pairs.isEmpty()) {
                rows.add(heading(section.title()));
                pairs.forEach(pair -> add(pair, all, rows));
            }
        }
        if (!diff.newFindings().isEmpty() || !diff.goneFindings().isEmpty()) {
            rows.add(heading("Findings"));
            diff.newFindings()
                    .forEach(found -> rows.add(
                            new DiffRow(found.rule().title(), NOT_THERE, brief(found), Pair.Status.ADDED, false)));
            diff.goneFindings()
                    .forEach(found -> rows.add(
                            new DiffRow(found.rule().title(), brief(found), NOT_THERE, Pair.Status.REMOVED, false)));
        }
        return rows;
    }

    static List<DiffRow> ofTimes(List<TimeChange> times) {
        return times.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of(heading("Times")),
                                times.stream()
                                        .map(change -> new DiffRow(
                                                change.label(),
                                                Units.duration(change.a()),
                                                Units.duration(change.b()) + "  (" + change.describe() + ")",
                                                change.isWithinSpread() ? Pair.Status.SAME : Pair.Status.CHANGED,
                                                true)))
                        .toList();
    }

    private static void add(Pair pair, boolean all, List<DiffRow> rows) {
        rows.add(new DiffRow(pair.latest().label(), label(pair.a()), label(pair.b()), pair.status(), false));
        for (Pair.Property property : pair.properties()) {
            if (all || property.differs()) {
                String b = property.b().text() + (property.delta().isEmpty() ? "" : "  (" + property.delta() + ")");
                rows.add(new DiffRow(
                        property.a().title(),
                        property.a().text(),
                        b,
                        property.differs() ? Pair.Status.CHANGED : Pair.Status.SAME,
                        true));
            }
        }
        if (pair.a() == null || pair.b() == null) {
            pair.latest().values().values().stream()
                    .limit(all ? Long.MAX_VALUE : 3)
                    .forEach(value -> rows.add(new DiffRow(
                            value.title(),
                            pair.a() == null ? "" : value.text(),
                            pair.b() == null ? "" : value.text(),
                            pair.status(),
                            true)));
        }
    }

    private static String label(@Nullable Item item) {
        return item == null ? NOT_THERE : item.label();
    }

    private static String brief(Finding finding) {
        return finding.severity().id() + (finding.subject().isEmpty() ? "" : ": " + finding.subject());
    }

    private static DiffRow heading(String title) {
        return new DiffRow(title, "", "", null, false);
    }
}
