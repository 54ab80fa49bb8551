package org.offscope.app.ui.kernel;

import javafx.geometry.Point2D;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Pane;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.image.LaunchGeometry;

/**
 * A strip of blocks, and under it one block opened up into a row of lanes for each warp. The pointer and the arrow keys
 * move through the threads; Page Up and Page Down through the blocks.
 */
final class GridDrawing extends Pane {
    private static final double GUTTER = 62;
    private static final double STRIP_HEIGHT = 20;
    private static final double LANES_TOP = 46;
    private static final double WIDEST_BLOCK = 44;
    private static final double NARROWEST_BLOCK = 5;
    private static final double WIDEST_LANE = 20;
    private static final int LANE_TICK = 8;

    private final GeometryViewModel model;
    private final Canvas canvas = new Canvas();

    GridDrawing(GeometryViewModel model) {
        this.model = model;
        setId("grid-drawing");
        ChartPictures.mark(this, "Launch grid");
        setAccessibleText("Blocks, warps and lanes; the arrow keys move between threads");
        setFocusTraversable(true);
        setMinSize(0, USE_PREF_SIZE);
        canvas.setManaged(false);
        getChildren().add(canvas);
        model.picture().subscribe(picture -> {
            LaunchGeometry geometry = picture.geometry();
            setPrefHeight(geometry == null ? 0 : LANES_TOP + geometry.warpsPerBlock() * rowHeight(geometry) + 2);
            draw();
        });
        model.place().subscribe(_ -> draw());
        Theme.dark().subscribe(_ -> draw());
        setOnMouseEntered(this::point);
        setOnMouseMoved(this::point);
        setOnMousePressed(press -> {
            point(press);
            requestFocus();
            press.consume();
        });
        setOnKeyPressed(this::step);
    }

    static Color colourOf(LaunchGeometry.Role role) {
        return switch (role) {
            case ACTIVE -> Palette.GREEN.deriveColor(0, 1, 1, 0.6);
            case WORKER -> Palette.BLUE.deriveColor(0, 1, 1, 0.6);
            case MAIN -> Palette.ORANGE;
            case IDLE -> Palette.GREY.deriveColor(0, 1, 1, 0.3);
        };
    }

    /** The middle of a thread's cell. */
    Point2D centreOf(LaunchGeometry geometry, int thread) {
        int warp = thread / geometry.warpSize();
        return new Point2D(
                GUTTER + (thread % geometry.warpSize() + 0.5) * laneWidth(geometry),
                LANES_TOP + (warp + 0.5) * rowHeight(geometry));
    }

    @Override
    protected void layoutChildren() {
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        draw();
    }

    private double laneWidth(LaunchGeometry geometry) {
        return Math.clamp(Math.floor((getWidth() - GUTTER - 2) / geometry.warpSize()), 3, WIDEST_LANE);
    }

    private static double rowHeight(LaunchGeometry geometry) {
        return geometry.warpsPerBlock() <= 10 ? 18 : geometry.warpsPerBlock() <= 17 ? 13 : 8;
    }

    /** The strip has a cell for each block while they fit; after that a cell stands for several. */
    private int stripCells(LaunchGeometry geometry) {
        return (int) Math.min(geometry.blocks(), (long) Math.max(1, stripRoom() / NARROWEST_BLOCK));
    }

    private double stripRoom() {
        return getWidth() - GUTTER - 2;
    }

    private double blockWidth(LaunchGeometry geometry) {
        return Math.clamp(Math.floor(stripRoom() / stripCells(geometry)), 1, WIDEST_BLOCK);
    }

    private void point(MouseEvent pointer) {
        LaunchGeometry geometry = model.picture().getValue().geometry();
        LaunchGeometry.Place now = model.place().getValue();
        double x = pointer.getX() - GUTTER;
        if (geometry == null || now == null || x < 0) {
            return;
        }
        if (pointer.getY() < STRIP_HEIGHT) {
            double share = Math.floor(x / blockWidth(geometry)) / stripCells(geometry);
            if (share < 1) {
                model.point(Math.round(share * geometry.blocks()), now.thread());
            }
        } else if (pointer.getY() >= LANES_TOP) {
            int lane = (int) (x / laneWidth(geometry));
            int warp = (int) ((pointer.getY() - LANES_TOP) / rowHeight(geometry));
            int thread = warp * geometry.warpSize() + lane;
            if (lane < geometry.warpSize() && thread < geometry.threadsPerBlock()) {
                model.point(now.block(), thread);
            }
        }
    }

    private void step(KeyEvent key) {
        LaunchGeometry geometry = model.picture().getValue().geometry();
        int warp = geometry == null ? 0 : geometry.warpSize();
        switch (key.getCode()) {
            case LEFT -> model.move(0, -1);
            case RIGHT -> model.move(0, 1);
            case UP -> model.move(0, -warp);
            case DOWN -> model.move(0, warp);
            case PAGE_UP -> model.move(-1, 0);
            case PAGE_DOWN -> model.move(1, 0);
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void draw() {
        GraphicsContext pen = canvas.getGraphicsContext2D();
        pen.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        LaunchGeometry geometry = model.picture().getValue().geometry();
        LaunchGeometry.Place now = model.place().getValue();
        if (geometry == null || now == null || now.block() >= geometry.blocks()) {
            return;
        }
        pen.setFont(Font.font(10.5));
        pen.setTextBaseline(VPos.CENTER);
        drawBlocks(pen, geometry, now.block());
        drawLabels(pen, geometry);
        drawThreads(pen, geometry, now);
    }

    private void drawBlocks(GraphicsContext pen, LaunchGeometry geometry, long block) {
        int cells = stripCells(geometry);
        double width = blockWidth(geometry);
        int open = (int) Math.min(cells - 1, Math.floor((block + 0.5) / geometry.blocks() * cells));
        pen.setTextAlign(TextAlignment.CENTER);
        for (int cell = 0; cell < cells; cell++) {
            pen.setFill(cell == open ? Palette.PURPLE : Palette.PURPLE.deriveColor(0, 1, 1, 0.3));
            pen.fillRect(GUTTER + cell * width, 0, width - 1, STRIP_HEIGHT);
            if (width >= 22) {
                pen.setFill(cell == open ? Color.WHITE : Palette.text());
                pen.fillText(Integer.toString(cell), GUTTER + (cell + 0.5) * width, STRIP_HEIGHT / 2);
            }
        }
        // A funnel from the open block to its lanes.
        double left = GUTTER + open * width;
        double right = GUTTER + geometry.warpSize() * laneWidth(geometry) - 1;
        pen.setFill(Palette.PURPLE.deriveColor(0, 1, 1, 0.13));
        pen.fillPolygon(
                new double[] {left, left + width - 1, right, right, GUTTER, GUTTER},
                new double[] {STRIP_HEIGHT, STRIP_HEIGHT, LANES_TOP - 15, LANES_TOP - 1, LANES_TOP - 1, LANES_TOP - 15},
                6);
    }

    private void drawLabels(GraphicsContext pen, LaunchGeometry geometry) {
        pen.setFill(Palette.mutedText());
        pen.setTextAlign(TextAlignment.CENTER);
        for (int lane = 0; lane < geometry.warpSize(); lane += LANE_TICK) {
            pen.fillText(Integer.toString(lane), centreOf(geometry, lane).getX(), LANES_TOP - 8);
        }
        pen.setTextAlign(TextAlignment.RIGHT);
        pen.fillText("block", GUTTER - 6, STRIP_HEIGHT / 2);
        pen.fillText("lane", GUTTER - 6, LANES_TOP - 8);
        int every = rowHeight(geometry) < 12 ? 4 : 1;
        for (int warp = 0; warp < geometry.warpsPerBlock(); warp += every) {
            pen.fillText("warp " + warp, GUTTER - 6, LANES_TOP + (warp + 0.5) * rowHeight(geometry));
        }
    }

    private void drawThreads(GraphicsContext pen, LaunchGeometry geometry, LaunchGeometry.Place now) {
        double width = laneWidth(geometry);
        double height = rowHeight(geometry);
        for (int thread = 0; thread < geometry.threadsPerBlock(); thread++) {
            LaunchGeometry.Place place = geometry.place(now.block(), thread);
            double x = GUTTER + place.lane() * width;
            double y = LANES_TOP + place.warp() * height;
            pen.setFill(colourOf(place.role()));
            pen.fillRect(x, y, width - 1, height - 1);
            if (place.traced()) {
                double radius = Math.min(4, Math.min(width, height) / 2 - 1);
                pen.setFill(Palette.RED);
                pen.setStroke(Color.WHITE);
                pen.setLineWidth(1);
                pen.fillOval(x + (width - 1) / 2 - radius, y + (height - 1) / 2 - radius, 2 * radius, 2 * radius);
                pen.strokeOval(x + (width - 1) / 2 - radius, y + (height - 1) / 2 - radius, 2 * radius, 2 * radius);
            }
        }
        pen.setStroke(Palette.text());
        pen.setLineWidth(2);
        pen.strokeRect(GUTTER + now.lane() * width - 1, LANES_TOP + now.warp() * height - 1, width + 1, height + 1);
    }
}
