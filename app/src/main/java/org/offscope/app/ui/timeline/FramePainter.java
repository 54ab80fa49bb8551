package org.offscope.app.ui.timeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.Events;
import org.offscope.trace.Units;
import org.offscope.trace.timeline.BufferHighlight.Lit;
import org.offscope.trace.timeline.Category;
import org.offscope.trace.timeline.Labels;
import org.offscope.trace.timeline.MemoryCurve;
import org.offscope.trace.timeline.Timeline;
import org.offscope.trace.timeline.Viewport;

/** Draws one frame of the tracks. Its cost depends on the pixels, not on the number of events. */
final class FramePainter {
    /** The width of the titles on the left. */
    static final int GUTTER = 118;

    /** The room above and below a slice. */
    static final int INSET = 2;

    private static final int MOST_CAPTIONS = 160;

    private final Surface surface;
    private final Captions captions;
    private final Captions headings;
    private final Timeline timeline;
    private final Viewport view;
    private final @Nullable Lit lit;
    private final Color background = Palette.background();
    private final Color subtle = Palette.subtleBackground();
    private final Color muted = Palette.mutedText();
    private final int rule = Palette.argb(Palette.border().interpolate(background, 0.45));
    private final int[] blank;
    private final int[][] shades = SliceStrip.shades(background);
    private final List<Captioned> wide = new ArrayList<>();
    private final Set<Category> seen = EnumSet.noneOf(Category.class);

    private record Captioned(SliceStrip.Wide slice, double middle) {}

    FramePainter(
            Surface surface,
            Captions captions,
            Captions headings,
            Timeline timeline,
            Viewport view,
            @Nullable Lit lit) {
        this.surface = surface;
        this.captions = captions;
        this.headings = headings;
        this.timeline = timeline;
        this.view = view;
        this.lit = lit;
        this.blank = new int[surface.width];
    }

    /** Returns the categories that it drew. */
    Set<Category> paint(List<Band> bands, int scroll, List<Ruler.Tick> ticks) {
        Arrays.fill(blank, Palette.argb(background));
        ticks.forEach(tick -> blank[GUTTER + Math.clamp(tick.pixel(), 0, view.pixels() - 1)] = rule);
        blank[GUTTER - 1] = Palette.argb(Palette.border());
        int bottom = bands.isEmpty() ? 0 : bands.getLast().bottom() - scroll;
        surface.repeat(blank, bottom, surface.height);
        // Finding the slices waits for memory, which the cores can do side by side. Only this thread may add words.
        bands.parallelStream()
                .map(band -> paintBand(band, band.top() - scroll, band.bottom() - scroll))
                .toList()
                .forEach(Runnable::run);
        captionWidest();
        surface.show();
        return seen;
    }

    /** Paints a band's own lines of the surface, and returns what adds its words. */
    private Runnable paintBand(Band band, int top, int bottom) {
        double middle = (top + bottom) / 2.0;
        return switch (band) {
            case Band.Heading heading -> {
                surface.fill(0, top, surface.width, bottom, Palette.argb(subtle));
                surface.fill(0, top, surface.width, top + (heading.top() > 0 ? 1 : 0), rule);
                surface.fill(0, bottom - 1, surface.width, bottom, rule);
                yield () -> headings.add(heading.title(), 8, middle, surface.width - 16, Palette.text());
            }
            case Band.Slices slices -> {
                SliceStrip strip = new SliceStrip(slices.row(), view, lit, blank, shades);
                surface.repeat(blank, top, top + INSET);
                surface.repeat(strip.pixels, top + INSET, bottom - INSET);
                surface.repeat(blank, bottom - INSET, bottom);
                yield () -> {
                    captions.add(slices.title(), 8, middle, GUTTER - 10, muted);
                    seen.addAll(strip.categories);
                    strip.wide.forEach(slice -> wide.add(new Captioned(slice, middle)));
                };
            }
            case Band.Memory memory -> {
                surface.repeat(blank, top, bottom);
                paintMemory(memory.curve(), top, bottom);
                yield () -> {
                    captions.add("Memory in use", 8, middle - 7, GUTTER - 10, muted);
                    captions.add("peak " + Units.bytes(memory.curve().peak()), 8, middle + 7, GUTTER - 10, muted);
                };
            }
        };
    }

    private void paintMemory(MemoryCurve curve, int top, int bottom) {
        long[] peaks = new long[view.pixels()];
        curve.sample(view, peaks);
        Color colour = Colours.of(Category.ALLOCATE);
        int area = Palette.argb(background.interpolate(colour, 0.3));
        int edge = Palette.argb(colour);
        int floor = bottom - INSET;
        int range = floor - top - 2 * INSET;
        int previous = Events.NONE;
        for (int x = 0; x < peaks.length; x++) {
            // Rounded up, so that a few bytes still differ from none.
            int level = floor - (int) Math.ceil((double) peaks[x] / Math.max(1, curve.peak()) * range);
            int joined = x == 0 ? level : previous;
            surface.column(GUTTER + x, level, floor, area);
            surface.column(GUTTER + x, Math.min(level, joined), Math.min(floor, Math.max(level, joined) + 1), edge);
            previous = level;
        }
        surface.fill(0, bottom - 1, surface.width, bottom, rule);
    }

    private void captionWidest() {
        wide.sort(Comparator.comparingInt(
                captioned -> captioned.slice().left() - captioned.slice().right()));
        for (Captioned captioned : wide.subList(0, Math.min(MOST_CAPTIONS, wide.size()))) {
            SliceStrip.Wide slice = captioned.slice();
            String words = Labels.slice(timeline.trace(), slice.event()) + (slice.unfinished() ? " (unfinished)" : "");
            double room = slice.right() - slice.left() - 7;
            captions.add(
                    words, GUTTER + slice.left() + 4, captioned.middle(), room, slice.dimmed() ? muted : Color.WHITE);
        }
    }
}
