package org.offscope.app.ui.values;

import java.util.BitSet;
import java.util.function.ObjIntConsumer;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Palette;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.Units;

/** Both copies as values over the index, above strips that mark differences and NaNs. */
final class Plot extends SampleChart {
    private static final double LEFT = 80;
    private static final double RIGHT = 16;
    private static final double TOP = 26;
    private static final double BOTTOM = 54;

    Plot(ValuePage first, ObjIntConsumer<ValuePage> picked) {
        super(first, picked);
        setId("value-plot");
        ChartPictures.mark(this, "Plot");
        setAccessibleText("Plot of the values");
    }

    @Override
    int elementAt(ValuePage shown, double x, double y) {
        return (int) Math.floor((x - LEFT) / plotWidth() * shown.size());
    }

    @Override
    void draw(GraphicsContext graphics, ValuePage shown) {
        double bottom = getHeight() - BOTTOM;
        graphics.setStroke(Palette.border());
        graphics.strokeRect(LEFT - 0.5, TOP - 0.5, plotWidth() + 1, bottom - TOP + 1);
        if (shown.has(Side.HOST)) {
            drawCopy(graphics, shown, Side.HOST, Palette.GREY, 5, LEFT);
        }
        drawCopy(graphics, shown, Side.DEVICE, Palette.BLUE, 2, LEFT + 70);
        drawStrip(graphics, shown, shown.differing(), "differs", Palette.ORANGE, bottom + 6);
        drawStrip(graphics, shown, shown.notNumbers(), "NaN", Palette.PINK, bottom + 20);

        graphics.setFill(Palette.mutedText());
        graphics.fillText(Units.count(shown.first()), LEFT, bottom + 46);
        graphics.setTextAlign(TextAlignment.RIGHT);
        graphics.fillText(Units.count(shown.first() + shown.size() - 1), LEFT + plotWidth(), bottom + 46);
        graphics.fillText(number(shown.highest()), LEFT - 6, TOP + 8);
        graphics.fillText(number(shown.lowest()), LEFT - 6, bottom);
    }

    /** Each column spans the values that fall in it, so a single outlier among a million stays visible. */
    private void drawCopy(
            GraphicsContext graphics, ValuePage shown, Side side, Color colour, double weight, double legendX) {
        graphics.setFill(colour);
        graphics.fillRect(legendX, 12 - weight / 2, 16, weight);
        int columns = columns(shown);
        double height = getHeight() - BOTTOM - TOP;
        for (int column = 0; column < columns; column++) {
            double low = Double.POSITIVE_INFINITY;
            double high = Double.NEGATIVE_INFINITY;
            for (int i = firstIn(shown, column), end = firstIn(shown, column + 1); i < end; i++) {
                double value = shown.value(side, i);
                low = value < low ? value : low;
                high = value > high ? value : high;
            }
            if (low <= high) {
                double top = TOP + height * (1 - shown.share(high));
                double extent = height * (shown.share(high) - shown.share(low));
                graphics.fillRect(xOf(shown, column), top - weight / 2, plotWidth() / columns, extent + weight);
            }
        }
        graphics.setFill(Palette.text());
        graphics.fillText(shown.title(side), legendX + 20, 16);
    }

    private void drawStrip(
            GraphicsContext graphics, ValuePage shown, BitSet marked, String label, Color colour, double y) {
        graphics.setFill(Palette.subtleBackground());
        graphics.fillRect(LEFT, y, plotWidth(), 10);
        graphics.setFill(colour);
        int next = marked.nextSetBit(0);
        for (int column = 0; column < columns(shown) && next >= 0; column++) {
            if (next < firstIn(shown, column + 1)) {
                graphics.fillRect(xOf(shown, column), y, plotWidth() / columns(shown) + 0.5, 10);
                next = marked.nextSetBit(firstIn(shown, column + 1));
            }
        }
        graphics.setFill(Palette.mutedText());
        graphics.setTextAlign(TextAlignment.RIGHT);
        graphics.fillText(label, LEFT - 6, y + 9);
        graphics.setTextAlign(TextAlignment.LEFT);
    }

    private double plotWidth() {
        return Math.max(1, getWidth() - LEFT - RIGHT);
    }

    private int columns(ValuePage shown) {
        return Math.min(shown.size(), (int) plotWidth());
    }

    private int firstIn(ValuePage shown, int column) {
        return (int) ((long) shown.size() * column / columns(shown));
    }

    private double xOf(ValuePage shown, int column) {
        return LEFT + plotWidth() * column / columns(shown);
    }
}
