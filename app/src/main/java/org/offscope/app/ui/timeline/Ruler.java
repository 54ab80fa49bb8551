package org.offscope.app.ui.timeline;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.offscope.trace.Units;
import org.offscope.trace.timeline.Axis;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.Viewport;

/** The marks on the axis: round steps, about a label's width apart. */
final class Ruler {
    private static final double LEAST_PIXELS = 96;
    private static final List<String> UNITS = List.of("ns", "µs", "ms", "s");

    /** A mark at a column. */
    record Tick(int pixel, String label) {}

    private Ruler() {}

    static List<Tick> ticks(Timeline timeline, Viewport view) {
        long step = roundStep(LEAST_PIXELS * view.span() / view.pixels());
        double origin = (double) timeline.start();
        List<Tick> ticks = new ArrayList<>();
        for (long at = (long) Math.ceil((view.from() - origin) / step) * step; origin + at < view.to(); at += step) {
            String label = timeline.axis() == Axis.ORDER ? Units.count(at) : time(at, step, view.to() - origin);
            ticks.add(new Tick((int) view.pixelOf(origin + at), label));
        }
        return ticks;
    }

    private static long roundStep(double least) {
        long power = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, least))));
        for (int multiple : new int[] {1, 2, 5}) {
            if (power * multiple >= least) {
                return power * multiple;
            }
        }
        return power * 10;
    }

    /** In the unit of the latest time in view, with as many decimals as tell two marks apart. */
    private static String time(long nanos, long step, double latest) {
        int unit = Math.clamp((int) Math.log10(Math.max(1, latest)) / 3, 0, UNITS.size() - 1);
        int decimals = Math.max(0, 3 * unit - (int) Math.log10((double) step));
        return String.format(
                Locale.ROOT, "%,." + decimals + "f %s", BigDecimal.valueOf(nanos, 3 * unit), UNITS.get(unit));
    }
}
