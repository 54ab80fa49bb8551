package org.offscope.app.ui.timeline;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.EventText;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Step;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.MemoryCurve;
import org.offscope.trace.timeline.RangeStatistics;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.Timeline.Slice;

/** The timeline's hover cards and range statistics, in words. */
final class TimelineText {
    private static final int KERNELS_NAMED = 3;

    /** A quiet name and its value. */
    record Figure(String name, String value) {}

    private TimelineText() {}

    /** {@code neighbours} is how many more slices share its column. */
    static String slice(Timeline timeline, Slice slice, int neighbours) {
        EventText text = new EventText(timeline.trace(), slice.event());
        SourceLocation place = Step.placeOf(timeline.trace(), slice.event());
        String lasted = slice.row().isUnfinished(slice.index()) ? "unfinished" : text.duration();
        return joined(
                "\n",
                joined(": ", text.kind().title(), UserText.printable(text.subject())),
                joined(" · ", lasted, text.bytes(), text.details()),
                joined(
                        " · ",
                        place == null ? "" : UserText.printable(place.label()),
                        position(timeline, slice.start())),
                neighbours > 0 ? "and " + Units.count(neighbours) + " more under the pointer; zoom in with W" : "");
    }

    static String memory(Timeline timeline, MemoryCurve curve, double from, double to) {
        long start = (long) Math.floor(from);
        long bytes = curve.peakIn(start, Math.max(start + 1, (long) Math.ceil(to)));
        return Units.bytes(bytes) + " in use\n" + position(timeline, start);
    }

    static String range(Timeline timeline, Stretch range) {
        long from = (long) range.from() - timeline.start();
        long span = (long) range.span();
        if (timeline.axis() == Axis.TIME) {
            return Units.duration(span) + " from " + Units.duration(from);
        }
        return "Operations " + Units.count(from) + " to " + Units.count(from + span - 1);
    }

    static List<Figure> figures(RangeStatistics statistics) {
        List<Figure> figures = new ArrayList<>();
        statistics.byKind().forEach((kind, sum) -> figures.add(new Figure(kind.title(), sum(sum))));
        statistics.peakBytes().ifPresent(bytes -> figures.add(new Figure("Peak memory", Units.bytes(bytes))));
        statistics.kernels().stream()
                .limit(KERNELS_NAMED)
                .forEach(kernel ->
                        figures.add(new Figure("Kernel " + kernel.kernel().label(), sum(kernel.sum()))));
        return figures.isEmpty() ? List.of(new Figure("Nothing happened in this range.", "")) : figures;
    }

    private static String sum(RangeStatistics.Sum sum) {
        return joined(
                " · ",
                Units.count(sum.count()) + "×",
                sum.bytes().isPresent() ? Units.bytes(sum.bytes().getAsLong()) : "",
                sum.nanos().isPresent() ? Units.duration(sum.nanos().getAsLong()) : "");
    }

    private static String position(Timeline timeline, long position) {
        long offset = position - timeline.start();
        return timeline.axis() == Axis.TIME ? "at " + Units.duration(offset) : "operation " + Units.count(offset);
    }

    private static String joined(String separator, String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
    }
}
