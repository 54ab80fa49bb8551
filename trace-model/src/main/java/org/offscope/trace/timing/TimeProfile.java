package org.offscope.trace.timing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.timeline.Timeline;

/**
 * Where the time went. All lists but the split have the longest first, and all are empty if nothing has a time.
 *
 * @param nanos what shares are of: each rank's time from its first operation to its last, added up, or the operations' own if that is more
 * @param split by kind of work, with the rest where the source has a clock
 * @param variables the copies, by variable and direction
 * @param lines all work, by the line of its construct
 * @param ranks all work by rank, if there are several
 * @param untimed how many launches and copies have no time of their own
 */
public record TimeProfile(
        long nanos,
        List<Share> split,
        List<Row> kernels,
        List<Row> variables,
        List<Row> lines,
        List<Row> ranks,
        long untimed) {
    public static final TimeProfile NONE = new TimeProfile(0, List.of(), List.of(), List.of(), List.of(), List.of(), 0);

    /** A kind of work. */
    public enum Part {
        KERNELS("Kernels"),
        COPIES("Copies"),
        ALLOCATION("Allocation"),
        REST("The rest");
        private final String title;

        Part(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }
    }

    public record Share(Part part, long nanos) {}

    /** {@code event} is its first. {@code bytesPerSecond} is for copies alone. */
    public record Row(String label, int event, Timing timing, OptionalLong bytesPerSecond) {
        public long nanos() {
            return timing.nanos().orElse(0);
        }
    }

    /** Of everything published so far. It reads every event. */
    public static TimeProfile of(Trace trace, Progress progress) {
        return new TimeProfiler(trace).update(progress);
    }

    /** Of the operations that overlap {@code [from, to)}, each of which counts whole. */
    public static TimeProfile of(Timeline timeline, long from, long to, Progress progress) {
        TimeTally tally = new TimeTally(timeline.trace());
        timeline.forEachIn(from, to, progress, tally::add);
        return tally.result();
    }

    public boolean isEmpty() {
        return nanos == 0;
    }

    /** Such as {@code 68.4%}. */
    public String share(long part) {
        return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / Math.max(1, nanos));
    }

    /** Such as {@code Copies took 2.600 s of 3.800 s (68.4%).} */
    public String headline() {
        Share most = split.stream()
                .filter(share -> share.part() != Part.REST)
                .max(Comparator.comparingLong(Share::nanos))
                .orElseThrow();
        return most.part().title() + " took " + Units.duration(most.nanos()) + " of " + Units.duration(nanos) + " ("
                + share(most.nanos()) + ").";
    }

    /** Sentences on what the whole is, what it leaves out, and how the ranks differ. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        boolean hasRest = split.getLast().part() == Part.REST;
        remarks.add((hasRest
                        ? "The whole runs from the first operation to the last; the rest is the host's code, the runtime and waiting."
                        : "The whole is the sum of the operations' times.")
                + (ranks.isEmpty() ? "" : " The ranks are added up."));
        if (untimed > 0) {
            remarks.add(Units.count(untimed, "launch or copy has", "launches and copies have") + " no time of their own"
                    + (hasRest ? ", and count under the rest." : "."));
        }
        if (!ranks.isEmpty()) {
            double mean = ranks.stream().mapToLong(Row::nanos).average().orElseThrow();
            remarks.add(String.format(
                    Locale.ROOT,
                    "The busiest is %s, with %.2f times the mean of the %d ranks.",
                    ranks.getFirst().label(),
                    ranks.getFirst().nanos() / mean,
                    ranks.size()));
        }
        return remarks;
    }
}
