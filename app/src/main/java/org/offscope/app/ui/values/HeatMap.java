package org.offscope.app.ui.values;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javafx.beans.value.ObservableValue;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.image.PixelFormat;
import javafx.scene.paint.Color;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Palette;
import org.offscope.live.Mapping.Side;

/** The buffer as a matrix, three times: on the host, on the device, and where the two differ. */
final class HeatMap extends SampleChart {
    private static final int GAP = 14;
    private static final int TOP = 24;
    private static final int BOTTOM = 34;
    private static final List<Color> RAMP =
            List.of(Color.web("#2b1a5e"), Color.web("#2a6f97"), Color.web("#2fb47c"), Color.web("#f5e14a"));
    private static final int[] SHADES =
            IntStream.range(0, 256).map(i -> Palette.argb(rampAt(i / 256.0))).toArray();
    private static final int DIFFERENCE = Palette.argb(Palette.ORANGE);
    private static final int NOT_A_NUMBER = Palette.argb(Palette.PINK);
    private static final int LEGEND_WIDTH = 128;

    private final ObservableValue<Integer> rowLength;

    /** A {@code rowLength} of 0 makes the matrix about square. */
    HeatMap(ValuePage first, ObservableValue<Integer> rowLength) {
        super(first);
        this.rowLength = rowLength;
        setId("value-heat-map");
        ChartPictures.mark(this, "Heat map");
        setAccessibleText("Heat map of the host and device copies");
        rowLength.subscribe((_, _) -> requestLayout());
    }

    @Override
    int elementAt(ValuePage shown, double x, double y) {
        int inPanel = Math.floorMod((int) x - GAP, panelWidth() + GAP);
        boolean inside = inPanel < panelWidth() && y >= TOP && y < TOP + panelHeight();
        return inside ? cellAt(shown, inPanel, (int) y - TOP) : -1;
    }

    @Override
    void draw(GraphicsContext graphics, ValuePage shown) {
        if (shown.has(Side.HOST)) {
            drawPanel(graphics, 0, "Host", sample(shown, index -> shadeOf(shown, Side.HOST, index)));
        }
        drawPanel(graphics, 1, "Device", sample(shown, index -> shadeOf(shown, Side.DEVICE, index)));
        // Marks are drawn one by one, not sampled, so none is lost in a matrix larger than the panel.
        int same = Palette.argb(Palette.border());
        int[] marks = sample(shown, _ -> same);
        shown.differing().stream().forEach(index -> fillCell(marks, shown, index, DIFFERENCE));
        shown.notNumbers().stream().forEach(index -> fillCell(marks, shown, index, NOT_A_NUMBER));
        drawPanel(graphics, 2, "Differences (orange), NaNs (pink)", marks);

        double y = TOP + panelHeight() + 10;
        for (int x = 0; x < LEGEND_WIDTH; x++) {
            graphics.setFill(rampAt((double) x / LEGEND_WIDTH));
            graphics.fillRect(GAP + x, y, 1, 12);
        }
        graphics.setFill(Palette.mutedText());
        String legend = number(shown.lowest()) + " to " + number(shown.highest()) + ", in rows of " + columns(shown);
        graphics.fillText(legend, GAP + LEGEND_WIDTH + 8, y + 10);
    }

    private static int shadeOf(ValuePage shown, Side side, int index) {
        double value = shown.value(side, index);
        return Double.isNaN(value) ? NOT_A_NUMBER : SHADES[(int) (shown.share(value) * (SHADES.length - 1))];
    }

    /** The colour for a share from 0 to just below 1. */
    private static Color rampAt(double share) {
        double along = share * (RAMP.size() - 1);
        return RAMP.get((int) along).interpolate(RAMP.get((int) along + 1), along % 1);
    }

    private int[] sample(ValuePage shown, IntUnaryOperator colourOf) {
        int[] pixels = new int[panelWidth() * panelHeight()];
        for (int pixel = 0; pixel < pixels.length; pixel++) {
            int index = cellAt(shown, pixel % panelWidth(), pixel / panelWidth());
            pixels[pixel] = index < shown.size() ? colourOf.applyAsInt(index) : 0;
        }
        return pixels;
    }

    private void drawPanel(GraphicsContext graphics, int panel, String title, int[] pixels) {
        int width = panelWidth();
        int left = GAP + panel * (width + GAP);
        graphics.getPixelWriter()
                .setPixels(left, TOP, width, panelHeight(), PixelFormat.getIntArgbInstance(), pixels, 0, width);
        graphics.setFill(Palette.text());
        graphics.fillText(title, left, TOP - 7, width);
    }

    private void fillCell(int[] pixels, ValuePage shown, int index, int colour) {
        long columns = columns(shown);
        long rows = rows(shown);
        int left = (int) (index % columns * panelWidth() / columns);
        int right = Math.max(left + 1, (int) ((index % columns + 1) * panelWidth() / columns));
        int top = (int) (index / columns * panelHeight() / rows);
        int bottom = Math.max(top + 1, (int) ((index / columns + 1) * panelHeight() / rows));
        for (int y = top; y < bottom; y++) {
            Arrays.fill(pixels, y * panelWidth() + left, y * panelWidth() + right, colour);
        }
    }

    private int cellAt(ValuePage shown, int x, int y) {
        long row = (long) y * rows(shown) / panelHeight();
        return (int) (row * columns(shown) + (long) x * columns(shown) / panelWidth());
    }

    private int columns(ValuePage shown) {
        int asked = rowLength.getValue();
        return Math.min(shown.size(), asked > 0 ? asked : (int) Math.ceil(Math.sqrt(shown.size())));
    }

    private int rows(ValuePage shown) {
        return Math.ceilDiv(shown.size(), columns(shown));
    }

    private int panelWidth() {
        return Math.max(1, ((int) getWidth() - 4 * GAP) / 3);
    }

    private int panelHeight() {
        return Math.max(1, (int) getHeight() - TOP - BOTTOM);
    }
}
