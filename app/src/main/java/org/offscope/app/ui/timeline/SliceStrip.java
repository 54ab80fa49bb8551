package org.offscope.app.ui.timeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Palette;
import org.offscope.trace.Events;
import org.offscope.trace.timeline.BufferHighlight;
import org.offscope.trace.timeline.BufferHighlight.Lit;
import org.offscope.trace.timeline.Category;
import org.offscope.trace.timeline.Row;
import org.offscope.trace.timeline.Viewport;

/** One row of slices as a line of pixels. Making it touches no node, so the rows of a frame share out the cores. */
final class SliceStrip implements Row.Painter {
    private static final int LEAST_CAPTIONED_PIXELS = 34;
    /** A column is paler the fewer slices it holds, from this many in a row's fullest column. */
    private static final int SHADED_FROM = 8;

    private static final int SHADES = 8;
    private static final int CATEGORIES = Category.values().length;

    final Set<Category> categories = EnumSet.noneOf(Category.class);
    final List<Wide> wide = new ArrayList<>();
    final int[] pixels;
    private final Row row;
    private final BufferHighlight.@Nullable Cursor lit;
    private final int[][] shades;

    /** For the columns that are drawn alone, how many slices they hold and the index of their shades. */
    private final int[] counts;

    private final byte[] ordinals;
    private int fullest;

    /** A slice with room for words. */
    record Wide(int event, int left, int right, boolean dimmed, boolean unfinished) {}

    /** Draws over a copy of {@code blank}, in the colours of {@link #shades}. */
    SliceStrip(Row row, Viewport view, @Nullable Lit lit, int[] blank, int[][] shades) {
        this.row = row;
        this.lit = lit == null ? null : lit.cursor(row);
        this.shades = shades;
        pixels = blank.clone();
        counts = new int[view.pixels()];
        ordinals = new byte[view.pixels()];
        row.paint(view, this);
        if (lit == null && fullest >= SHADED_FROM) {
            shade();
        }
    }

    /** For each category and then each hue of kernels, its colours from dimmed at 0 to full. */
    static int[][] shades(Color background) {
        return Stream.concat(
                        Stream.of(Category.values()).map(Colours::of),
                        IntStream.range(0, Row.HUES).mapToObj(Colours::ofKernel))
                .map(colour -> IntStream.rangeClosed(0, SHADES)
                        .map(i ->
                                Palette.argb(background.interpolate(colour, i == 0 ? 0.18 : 0.45 + 0.55 * i / SHADES)))
                        .toArray())
                .toArray(int[][]::new);
    }

    @Override
    public void paint(int left, int right, int index, int count) {
        int litIndex = lit == null ? index : lit.lastIn(index + 1 - count, index + 1);
        boolean dimmed = litIndex == Events.NONE;
        Category category = row.category(dimmed ? index : litIndex);
        categories.add(category);
        fullest = Math.max(fullest, count);
        int look = Colours.isKernel(category) ? CATEGORIES + row.hue(dimmed ? index : litIndex) : category.ordinal();
        int colour = shades[look][dimmed ? 0 : SHADES];
        if (right - left == 1) {
            pixels[FramePainter.GUTTER + left] = colour;
            counts[left] = count;
            ordinals[left] = (byte) look;
            return;
        }
        // A gap tells neighbours apart, where there is room for one.
        int end = right - left > 3 ? right - 1 : right;
        Arrays.fill(pixels, FramePainter.GUTTER + left, FramePainter.GUTTER + end, colour);
        if (right - left >= LEAST_CAPTIONED_PIXELS) {
            wide.add(new Wide(row.event(index), left, right, dimmed, row.isUnfinished(index)));
        }
    }

    private void shade() {
        for (int x = 0; x < counts.length; x++) {
            if (counts[x] > 0) {
                pixels[FramePainter.GUTTER + x] = shades[ordinals[x]][1 + (int) ((SHADES - 1.0) * counts[x] / fullest)];
            }
        }
    }
}
