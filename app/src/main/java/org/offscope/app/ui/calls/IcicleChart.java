package org.offscope.app.ui.calls;

import java.util.Arrays;
import java.util.List;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import org.offscope.app.ui.calls.CallsViewModel.Shown;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.trace.EventKind;
import org.offscope.trace.Units;
import org.offscope.trace.calls.CallTree;

/** Calls from left to right in printed order, callees beneath their caller. Traces have no times: width is calls. */
final class IcicleChart extends Region {
    private static final double LEVEL_HEIGHT = 18;
    private static final int MAX_LEVELS = 8;
    private static final double CHARACTER_WIDTH = 6.7;
    private static final Font FONT = Font.font("Monospaced", 11);
    private static final List<Color> COLOURS = List.of(
            Palette.BLUE, Palette.GREEN, Palette.PURPLE, Palette.TEAL, Palette.OCHRE, Palette.PINK, Palette.ORANGE);

    private final CallsViewModel model;
    private final Canvas canvas = new Canvas();
    /** The row drawn at each level and pixel column, or -1. */
    private int[][] rowAt = new int[0][];

    private double firstRow;
    private double rowsInView;

    IcicleChart(CallsViewModel model) {
        this.model = model;
        setId("icicle");
        ChartPictures.mark(this, "Calls");
        setAccessibleText("Icicle chart of the calls");
        getChildren().add(canvas);
        setOnMouseMoved(this::hovered);
        setOnMouseClicked(this::clicked);
        setOnScroll(this::scrolled);
        Theme.dark().subscribe((_, _) -> draw());
        model.shown().subscribe(calls -> {
            setPrefHeight(calls == null ? 0 : Math.min(MAX_LEVELS, calls.tree().height()) * LEVEL_HEIGHT);
            setMinHeight(getPrefHeight());
            zoomTo(0, Double.MAX_VALUE);
        });
    }

    @Override
    protected double computePrefWidth(double height) {
        return 0;
    }

    @Override
    protected void layoutChildren() {
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        draw();
    }

    void draw() {
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        Shown calls = model.shown().get();
        rowAt = calls == null ? new int[0][] : sample(calls.tree(), (int) canvas.getWidth());
        graphics.setFont(FONT);
        graphics.setTextBaseline(VPos.CENTER);
        for (int level = 0; calls != null && level < rowAt.length; level++) {
            int[] rows = rowAt[level];
            int start = 0;
            for (int x = 1; x <= rows.length; x++) {
                if (x == rows.length || rows[x] != rows[start]) {
                    if (rows[start] >= 0) {
                        drawCall(graphics, calls, rows[start], start, x - start, level * LEVEL_HEIGHT);
                    }
                    start = x;
                }
            }
        }
    }

    /** One row and its callers for each pixel column, so the cost does not grow with the number of calls. */
    private int[][] sample(CallTree tree, int width) {
        int[][] rows = new int[Math.min(MAX_LEVELS, tree.height())][width];
        for (int[] level : rows) {
            Arrays.fill(level, -1);
        }
        for (int x = 0; x < width; x++) {
            int leaf = Math.min(tree.size() - 1, (int) (firstRow + rowsInView * x / width));
            for (int row = leaf; row != CallTree.ROOT; row = tree.parent(row)) {
                if (tree.depth(row) < rows.length) {
                    rows[tree.depth(row)][x] = row;
                }
            }
        }
        return rows;
    }

    private void drawCall(GraphicsContext graphics, Shown calls, int row, double x, double width, double y) {
        EventText text = calls.text(row);
        String name = text.subject().replace("__kmpc_", "");
        boolean failed = text.kind() == EventKind.ASSERTION;
        graphics.setFill(failed ? Palette.RED : COLOURS.get(Math.floorMod(name.hashCode(), COLOURS.size())));
        graphics.fillRect(x, y, width > 3 ? width - 1 : width, LEVEL_HEIGHT - 1);
        int room = (int) ((width - 6) / CHARACTER_WIDTH);
        if (room >= 4) {
            graphics.setFill(Color.WHITE);
            graphics.fillText(
                    name.length() <= room ? name : name.substring(0, room - 1) + "…", x + 3, y + LEVEL_HEIGHT / 2);
        }
        if (row == model.selectedRow()) {
            graphics.setStroke(Palette.text());
            graphics.setLineWidth(2);
            graphics.strokeRect(x + 1, y + 1, Math.max(1, width - 3), LEVEL_HEIGHT - 3);
        }
    }

    private int rowUnder(MouseEvent mouse) {
        int level = (int) (mouse.getY() / LEVEL_HEIGHT);
        int x = (int) mouse.getX();
        return level >= 0 && level < rowAt.length && x >= 0 && x < rowAt[level].length ? rowAt[level][x] : -1;
    }

    private void hovered(MouseEvent mouse) {
        Shown calls = model.shown().get();
        int row = rowUnder(mouse);
        String help = "Width is calls, not time. Scroll to zoom; double-click a call to fit it, or a gap to see all.";
        Hover.explained(
                this,
                calls == null || row < 0
                        ? help
                        : calls.text(row).subject() + ", "
                                + Units.count(calls.tree().end(row) - row - 1L) + " inside\n" + help);
    }

    private void clicked(MouseEvent mouse) {
        Shown calls = model.shown().get();
        int row = rowUnder(mouse);
        if (mouse.getClickCount() == 2) {
            boolean onCall = calls != null && row >= 0 && calls.tree().end(row) - row != rowsInView;
            zoomTo(onCall ? row : 0, calls != null && onCall ? calls.tree().end(row) - row : Double.MAX_VALUE);
        } else if (row >= 0) {
            model.selectRow(row);
        }
    }

    private void scrolled(ScrollEvent wheel) {
        double share = wheel.getX() / getWidth();
        double rows = Math.max(1, rowsInView * Math.pow(0.994, wheel.getDeltaY()));
        zoomTo(firstRow + (rowsInView - rows) * share - wheel.getDeltaX() * rows / getWidth(), rows);
        wheel.consume();
    }

    private void zoomTo(double first, double rows) {
        Shown calls = model.shown().get();
        int size = calls == null ? 0 : calls.tree().size();
        rowsInView = Math.min(rows, size);
        firstRow = Math.clamp(first, 0, size - rowsInView);
        draw();
    }
}
