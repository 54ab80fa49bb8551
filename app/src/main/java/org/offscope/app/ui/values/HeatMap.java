package org.offscope.app.ui.values;

import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import javafx.beans.value.ObservableValue;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.image.PixelFormat;
import javafx.scene.paint.Color;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.live.Mapping.Side;

/** The buffer as a matrix: each copy, and the size of each difference. */
final class HeatMap extends SampleChart {
    private static final int GAP = 14;
    private static final int TOP = 24;
    private static final int BOTTOM = 34;
    private static final int LEGEND_WIDTH = 96;

    private static final int THINNEST_PANEL = 48;

    private static final int[] SHADES = IntStream.range(0, 256)
            .map(i -> Palette.argb(Palette.ramp(i / 255.0)))
            .toArray();
    private static final int NOT_A_NUMBER = Palette.argb(Palette.PINK);

    private final ObservableValue<Integer> rowLength;

    /** A {@code rowLength} of 0 takes the type's, or else makes the matrix about square. */
    HeatMap(ValuePage first, ObservableValue<Integer> rowLength, ObjIntConsumer<ValuePage> picked) {
        super(first, picked);
        this.rowLength = rowLength;
        setId("value-heat-map");
        ChartPictures.mark(this, "Heat map");
        setAccessibleText("Picture of the values");
        rowLength.when(Controls.inScene(this)).subscribe((_, _) -> requestLayout());
    }

    /** One panel. Its cells are square unless that would leave it too thin. */
    private record Panel(int size, int columns, int rows, int width, int height) {
        int cellAt(int x, int y) {
            return (int) ((long) y * rows / height * columns + (long) x * columns / width);
        }
    }

    private Panel panelOf(ValuePage shown) {
        int asked =
                rowLength.getValue() > 0 ? rowLength.getValue() : shown.layout().columns();
        int columns = Math.min(shown.size(), asked > 0 ? asked : (int) Math.ceil(Math.sqrt(shown.size())));
        int rows = Math.ceilDiv(shown.size(), columns);
        int panels = shown.has(Side.HOST) ? 3 : 1;
        int width = Math.max(1, ((int) getWidth() - GAP) / panels - GAP);
        int height = Math.max(1, (int) getHeight() - TOP - BOTTOM);
        double cell = Math.min((double) width / columns, (double) height / rows);
        return new Panel(
                shown.size(),
                columns,
                rows,
                Math.clamp(Math.round(cell * columns), Math.min(width, THINNEST_PANEL), width),
                Math.clamp(Math.round(cell * rows), Math.min(height, THINNEST_PANEL), height));
    }

    private int spacing(ValuePage shown) {
        return Math.max(1, ((int) getWidth() - GAP) / (shown.has(Side.HOST) ? 3 : 1));
    }

    @Override
    int elementAt(ValuePage shown, double x, double y) {
        Panel panel = panelOf(shown);
        int inPanel = Math.floorMod((int) x - GAP, spacing(shown));
        return x >= GAP && inPanel < panel.width && y >= TOP && y < TOP + panel.height
                ? panel.cellAt(inPanel, (int) y - TOP)
                : -1;
    }

    @Override
    String nameOf(ValuePage shown, int index) {
        int columns = panelOf(shown).columns;
        return super.nameOf(shown, index)
                + (columns == shown.layout().columns() ? "" : " at [" + index / columns + "][" + index % columns + "]");
    }

    @Override
    void draw(GraphicsContext graphics, ValuePage shown) {
        Panel panel = panelOf(shown);
        int left = GAP;
        for (Side side : Side.values()) {
            if (shown.has(side)) {
                drawPanel(
                        graphics,
                        panel,
                        left,
                        shown.title(side) + ", " + panel.rows + " × " + panel.columns,
                        sample(panel, index -> shadeOf(shown, side, index)));
                drawScale(
                        graphics,
                        panel,
                        left,
                        Palette::ramp,
                        number(shown.lowest()) + " to " + number(shown.highest()));
                left += spacing(shown);
            }
        }
        if (shown.has(Side.HOST)) {
            int same = Palette.argb(Palette.subtleBackground());
            Color faintest = Palette.subtleBackground().interpolate(Palette.ORANGE, 0.25);
            DoubleFunction<Color> scale = share -> faintest.interpolate(Palette.RED, share);
            int[] shades = IntStream.range(0, SHADES.length)
                    .map(i -> Palette.argb(scale.apply(i / 255.0)))
                    .toArray();
            // Differences are drawn one by one, not sampled, so none is lost in a matrix larger than the panel.
            int[] marks = sample(panel, _ -> same);
            shown.differing().stream()
                    .forEach(index -> fillCell(
                            marks,
                            panel,
                            index,
                            shades[
                                    (int) Math.min(
                                            255,
                                            255 * Math.abs(shown.difference(index)) / shown.largestDifference())]));
            shown.notNumbers().stream().forEach(index -> fillCell(marks, panel, index, NOT_A_NUMBER));
            drawPanel(
                    graphics,
                    panel,
                    left,
                    "Size of the difference" + (shown.notNumbers().isEmpty() ? "" : "; NaNs are pink"),
                    marks);
            drawScale(
                    graphics,
                    panel,
                    left,
                    scale,
                    shown.differing().isEmpty() ? "none" : "up to " + number(shown.largestDifference()));
        }
    }

    private static int shadeOf(ValuePage shown, Side side, int index) {
        double value = shown.value(side, index);
        return Double.isNaN(value) ? NOT_A_NUMBER : SHADES[(int) (shown.share(value) * (SHADES.length - 1))];
    }

    private static int[] sample(Panel panel, IntUnaryOperator colourOf) {
        int[] pixels = new int[panel.width * panel.height];
        for (int pixel = 0; pixel < pixels.length; pixel++) {
            int index = panel.cellAt(pixel % panel.width, pixel / panel.width);
            pixels[pixel] = index < panel.size ? colourOf.applyAsInt(index) : 0;
        }
        return pixels;
    }

    private static void drawPanel(GraphicsContext graphics, Panel panel, int left, String title, int[] pixels) {
        graphics.getPixelWriter()
                .setPixels(
                        left, TOP, panel.width, panel.height, PixelFormat.getIntArgbInstance(), pixels, 0, panel.width);
        graphics.setStroke(Palette.border());
        graphics.strokeRect(left - 0.5, TOP - 0.5, panel.width + 1, panel.height + 1);
        graphics.setFill(Palette.text());
        graphics.fillText(title, left, TOP - 7);
    }

    private static void drawScale(
            GraphicsContext graphics, Panel panel, int left, DoubleFunction<Color> scale, String range) {
        double y = TOP + panel.height + 10;
        for (int x = 0; x < LEGEND_WIDTH; x++) {
            graphics.setFill(scale.apply((double) x / LEGEND_WIDTH));
            graphics.fillRect(left + x, y, 1, 12);
        }
        graphics.setFill(Palette.mutedText());
        graphics.fillText(range, left + LEGEND_WIDTH + 8, y + 10);
    }

    private static void fillCell(int[] pixels, Panel panel, long index, int colour) {
        int left = (int) (index % panel.columns * panel.width / panel.columns);
        int right = Math.max(left + 1, (int) ((index % panel.columns + 1) * panel.width / panel.columns));
        int top = (int) (index / panel.columns * panel.height / panel.rows);
        int bottom = Math.max(top + 1, (int) ((index / panel.columns + 1) * panel.height / panel.rows));
        for (int y = top; y < bottom; y++) {
            Arrays.fill(pixels, y * panel.width + left, y * panel.width + right, colour);
        }
    }
}
