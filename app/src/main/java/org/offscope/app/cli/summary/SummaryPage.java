package org.offscope.app.cli.summary;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.offscope.app.cli.Page;
import org.offscope.image.ExecMode;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Run;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.findings.RawText;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.summary.Times;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeTables;

/** Writes {@code summary} for people. */
final class SummaryPage {
    private static final int MAX_KERNELS = 20;
    private static final int MAX_REMARKS = 3;
    private static final int MAX_TIMED_ROWS = 10;
    private static final int BAR_WIDTH = 40;

    private static final String NOT_TOLD = "not told by this source";

    private final Trace trace;
    private final Summary summary;
    private final Times times;
    private final Page page;

    SummaryPage(Trace trace, Summary summary, Times times, PrintStream out) {
        this.times = times;
        this.trace = trace;
        this.summary = summary;
        page = new Page(out);
    }

    void write(TimeTables tables) {
        split(tables.profile());
        page.table(totals());
        if (!summary.kernels().isEmpty()) {
            kernels(!tables.profile().isEmpty());
        }
        tables.all().forEach(this::times);
        list("Errors", summary.firstErrors().stream().map(this::error).toList(), summary.errors());
        list(
                "Lines not understood",
                summary.firstNotUnderstood().stream()
                        .map(event -> RawText.line(trace, event))
                        .toList(),
                summary.linesNotUnderstood());
        List<String> notices = new ArrayList<>(summary.notices());
        summary.advice().ifPresent(advice -> {
            notices.addAll(firstRemarks());
            notices.add(advice);
        });
        list("Notes", notices, notices.size());
    }

    private void split(TimeProfile profile) {
        if (!profile.isEmpty()) {
            page.line(profile.headline());
            page.table(profile.split().stream()
                    .map(share -> List.of(
                            "  " + share.part().title(),
                            Units.duration(share.nanos()),
                            profile.share(share.nanos()),
                            "#".repeat((int) Math.round((double) BAR_WIDTH * share.nanos() / profile.nanos()))))
                    .toList());
            page.text(String.join(" ", profile.remarks()));
            page.line("");
        }
    }

    private void times(TimeTables.Table table) {
        Page section = page.section("Time " + table.title().toLowerCase(Locale.ROOT));
        section.table(table.cells(MAX_TIMED_ROWS));
        if (table.rows().size() > MAX_TIMED_ROWS) {
            section.line("and " + Units.count(table.rows().size() - MAX_TIMED_ROWS) + " more; --json lists them all");
        }
    }

    /** Where a log has nothing else, these may say why, as when no device could be started. */
    private List<String> firstRemarks() {
        Events events = trace.events();
        return IntStream.range(0, events.size())
                .filter(event -> events.kind(event) == EventKind.NOTE && events.id(Column.PARENT, event) == Events.NONE)
                .mapToObj(event -> "The runtime said: " + trace.nameOf(event))
                .distinct()
                .limit(MAX_REMARKS)
                .toList();
    }

    private List<List<String>> totals() {
        List<List<String>> rows = new ArrayList<>();
        long ranks = trace.lanes().stream()
                .mapToInt(Lane::rank)
                .filter(rank -> rank != Lane.UNKNOWN)
                .distinct()
                .count();
        if (ranks > 1) {
            rows.add(List.of("Ranks", Units.count(ranks)));
        }
        rows.add(List.of(
                "Launches",
                summary.launches().isPresent() ? Units.count(summary.launches().getAsLong()) : NOT_TOLD));
        summary.fallbacks().ifPresent(count -> rows.add(List.of("Host fallbacks", Units.count(count))));
        summary.copies()
                .ifPresentOrElse(
                        copies -> {
                            rows.add(List.of(
                                    "To device",
                                    copied(copies.bytesToDevice(), copies.toDevice(), times.nanosToDevice())));
                            rows.add(List.of(
                                    "From device",
                                    copied(copies.bytesFromDevice(), copies.fromDevice(), times.nanosFromDevice())));
                        },
                        () -> rows.add(List.of("Copies", NOT_TOLD)));
        summary.calls().ifPresent(calls -> rows.add(List.of("Device runtime calls", called(calls))));
        if (summary.assertions() > 0) {
            rows.add(List.of("Failed assertions", Units.count(summary.assertions())));
        }
        trace.runs().stream()
                .filter(run -> run.exitStatus().orElse(0) != 0)
                .limit(MAX_REMARKS)
                .forEach(run -> rows.add(List.of("Exit status", ending(run, ranks > 1))));
        rows.add(List.of("Errors", Units.count(summary.errors())));
        rows.add(List.of("Lines not understood", Units.count(summary.linesNotUnderstood())));
        return rows;
    }

    private static String ending(Run run, boolean withRank) {
        return run.exitStatus().orElseThrow() + (withRank ? " on rank " + run.rank() : "");
    }

    private static String copied(long bytes, long copies, OptionalLong nanos) {
        return (bytes == 0 && copies > 0
                        ? Units.count(copies, "copy", "copies") + " of unknown size"
                        : Units.bytes(bytes) + " in " + Units.count(copies, "copy", "copies"))
                + (copies > 0 && nanos.isPresent() ? ", taking " + duration(nanos) : "");
    }

    private static String duration(OptionalLong nanos) {
        return nanos.isPresent() ? Units.duration(nanos.getAsLong()) : "";
    }

    private static String called(Summary.Calls calls) {
        return Units.count(calls.count()) + " in "
                + Units.count(calls.kernelEntries(), "kernel entry", "kernel entries") + ", at most "
                + calls.maxDepth() + " deep";
    }

    /** With a profile, the times have a table of their own. */
    private void kernels(boolean hasProfile) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Kernel", "Location", "Launches", "Mode", "Blocks", "Threads", "Time", "Host's wait"));
        for (Summary.Kernel total :
                summary.kernels().stream().limit(MAX_KERNELS).toList()) {
            SourceLocation location = total.kernel().location();
            boolean named = total.kernel().name() != null;
            rows.add(List.of(
                    total.kernel().label(),
                    named && location != null ? location.label() : "",
                    Units.count(total.launches()),
                    total.mode().map(ExecMode::id).orElse(""),
                    total.blocks().map(SummaryPage::range).orElse(""),
                    total.threads().map(SummaryPage::range).orElse(""),
                    hasProfile ? "" : duration(total.nanos()),
                    duration(Objects.requireNonNull(times.kernels().get(total.id()))
                            .hostWaitNanos())));
        }
        List<List<String>> filled = withoutEmptyColumns(rows);
        if (hasProfile
                && filled.getFirst().size() == 2
                && summary.kernels().stream().allMatch(kernel -> kernel.nanos().isPresent())) {
            return;
        }
        Page section = page.section("Kernels");
        section.table(filled);
        if (summary.kernels().size() > MAX_KERNELS) {
            section.line("and " + Units.count(summary.kernels().size() - MAX_KERNELS) + " more; --json lists them all");
        }
    }

    private static String range(Summary.Range range) {
        String min = Units.count(range.min());
        return range.min() == range.max() ? min : min + " to " + Units.count(range.max());
    }

    private String error(int event) {
        int rank = trace.laneOf(event).rank();
        SourceLocation location = trace.locationOf(event);
        return (rank == Lane.UNKNOWN ? "" : "rank " + rank + ": ")
                + (location == null ? "" : location.label() + ": ")
                + Objects.requireNonNullElse(trace.nameOf(event), "no cause given");
    }

    private void list(String title, List<String> lines, long count) {
        if (count > 0) {
            Page section = page.section(title);
            lines.forEach(section::text);
            if (count > lines.size()) {
                section.line("and " + Units.count(count - lines.size()) + " more");
            }
        }
    }

    private static List<List<String>> withoutEmptyColumns(List<List<String>> rows) {
        List<Integer> kept = IntStream.range(0, rows.getFirst().size())
                .filter(column ->
                        rows.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty()))
                .boxed()
                .toList();
        return rows.stream().map(row -> kept.stream().map(row::get).toList()).toList();
    }
}
