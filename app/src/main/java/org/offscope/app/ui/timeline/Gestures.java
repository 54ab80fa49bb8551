package org.offscope.app.ui.timeline;

import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import org.offscope.trace.timeline.Timeline.Slice;
import org.offscope.trace.timeline.Viewport;

/** What the mouse and the keys do on the chart. */
final class Gestures {
    /** How much one key press or button zooms out. */
    static final double ZOOM_STEP = 1.5;

    private static final double PAN_STEP = 0.12;
    private static final double WHEEL_NOTCH = 40;
    private static final double DRAG_PIXELS = 4;

    private final TimelineChart chart;
    private final TimelineViewModel model;
    private final Camera camera;
    private double pointerX = Double.NaN;
    private double pointerY;
    private double pressedX;
    private double pressedPosition;
    private boolean dragging;

    private Gestures(TimelineChart chart, TimelineViewModel model) {
        this.chart = chart;
        this.model = model;
        this.camera = model.camera;
    }

    static void install(TimelineChart chart, TimelineViewModel model) {
        Gestures gestures = new Gestures(chart, model);
        chart.setOnMouseMoved(gestures::moved);
        chart.setOnMouseExited(_ -> gestures.exited());
        chart.setOnMousePressed(gestures::pressed);
        chart.setOnMouseDragged(gestures::dragged);
        chart.setOnMouseReleased(gestures::released);
        chart.setOnScroll(gestures::wheel);
        chart.setOnZoom(pinch -> model.camera.zoom(chart.positionAt(pinch.getX()), 1 / pinch.getZoomFactor()));
        chart.setOnKeyPressed(gestures::key);
    }

    private void moved(MouseEvent mouse) {
        pointerX = mouse.getX();
        pointerY = mouse.getY();
        chart.showCard(pointerX, pointerY);
        // The keys work wherever the pointer is, but never at the cost of what is being typed elsewhere.
        if (!(chart.getScene().getFocusOwner() instanceof TextInputControl)) {
            chart.requestFocus();
        }
    }

    private void exited() {
        chart.hideCard();
        pointerX = dragging ? pointerX : Double.NaN;
    }

    private void pressed(MouseEvent mouse) {
        chart.requestFocus();
        mouse.consume(); // Or else the tab pane takes the focus back.
        pointerX = mouse.getX();
        pointerY = mouse.getY();
        pressedX = pointerX;
        pressedPosition = chart.positionAt(pressedX);
        dragging = false;
    }

    private void dragged(MouseEvent mouse) {
        if (mouse.getButton() == MouseButton.SECONDARY) {
            return;
        }
        if (mouse.getButton() != MouseButton.PRIMARY || mouse.isShiftDown()) {
            dragging = true;
            panPixels(pointerX - mouse.getX());
            chart.scrollBy(pointerY - mouse.getY());
        } else if (dragging || Math.abs(mouse.getX() - pressedX) >= DRAG_PIXELS) {
            dragging = true;
            chart.hideCard();
            model.selectRange(pressedPosition, chart.positionAt(mouse.getX()));
        }
        pointerX = mouse.getX();
        pointerY = mouse.getY();
    }

    private void released(MouseEvent mouse) {
        if (!dragging && mouse.getButton() == MouseButton.PRIMARY) {
            Slice slice = chart.sliceAt(mouse.getX(), mouse.getY());
            model.clearRange();
            if (slice != null) {
                model.select(slice);
                if (mouse.getClickCount() == 2) {
                    model.selectBuffer();
                }
            }
        }
        dragging = false;
    }

    private void wheel(ScrollEvent wheel) {
        if (Math.abs(wheel.getDeltaX()) > Math.abs(wheel.getDeltaY())) {
            panPixels(-wheel.getDeltaX());
        } else if (wheel.isShortcutDown() || !chart.overflows()) {
            camera.zoom(chart.positionAt(wheel.getX()), Math.pow(ZOOM_STEP, -wheel.getDeltaY() / WHEEL_NOTCH));
        } else {
            chart.hideCard();
            chart.scrollBy(-wheel.getDeltaY());
        }
        wheel.consume();
    }

    private void key(KeyEvent key) {
        if (key.isShortcutDown() || key.isAltDown()) {
            return;
        }
        Stretch shown = camera.shown().get();
        double anchor = Double.isNaN(pointerX) ? model.zoomAnchor() : chart.positionAt(pointerX);
        switch (key.getCode()) {
            case W -> camera.zoom(anchor, 1 / ZOOM_STEP);
            case S -> camera.zoom(anchor, ZOOM_STEP);
            case A -> camera.pan(-shown.span() * PAN_STEP);
            case D -> camera.pan(shown.span() * PAN_STEP);
            case F -> model.focus();
            case HOME -> camera.showAll();
            case LEFT -> model.step(-1);
            case RIGHT -> model.step(1);
            case UP -> chart.scrollBy(-WHEEL_NOTCH);
            case DOWN -> chart.scrollBy(WHEEL_NOTCH);
            case B -> model.selectBuffer();
            case ESCAPE -> model.dismiss();
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void panPixels(double pixels) {
        Viewport view = chart.viewport();
        camera.pan(pixels * view.span() / view.pixels());
    }
}
