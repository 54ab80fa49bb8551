package org.offscope.app.ui.values;

import java.util.Locale;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.Region;
import javafx.scene.text.Font;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Theme;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.Units;

/** A drawing of both copies that names the element under the pointer. */
abstract class SampleChart extends Region {
    private final Canvas canvas = new Canvas();
    private final ReadOnlyStringWrapper pointedAt = new ReadOnlyStringWrapper("");
    private ValuePage page;

    /** {@code picked} hears of the element that is clicked. */
    SampleChart(ValuePage first, ObjIntConsumer<ValuePage> picked) {
        page = first;
        setOnMouseClicked(click -> {
            int index = elementAt(page, click.getX(), click.getY());
            if (index >= 0 && index < page.size() && click.getButton() == MouseButton.PRIMARY) {
                picked.accept(page, index);
            }
        });
        getChildren().add(canvas);
        setMinSize(0, 0);
        setPrefSize(0, 0);
        Theme.dark().when(Controls.inScene(this)).subscribe((_, _) -> requestLayout());
        setOnMouseMoved(mouse -> pointedAt.set(describe(elementAt(page, mouse.getX(), mouse.getY()))));
        setOnMouseExited(_ -> pointedAt.set(""));
    }

    /** Draws on a cleared canvas of the region's size. There is at least one element. */
    abstract void draw(GraphicsContext graphics, ValuePage shown);

    /** The index of the element drawn at a point; out of range if there is none. */
    abstract int elementAt(ValuePage shown, double x, double y);

    void show(ValuePage next) {
        page = next;
        requestLayout();
    }

    ReadOnlyStringProperty pointedAt() {
        return pointedAt.getReadOnlyProperty();
    }

    static String number(double value) {
        boolean whole = value == Math.rint(value) && Math.abs(value) < 1e9;
        return whole ? Units.count((long) value) : String.format(Locale.ROOT, "%.4g", value);
    }

    @Override
    protected void layoutChildren() {
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, getWidth(), getHeight());
        graphics.setFont(Font.font(11));
        if (page.size() > 0) {
            graphics.save();
            draw(graphics, page);
            graphics.restore();
        }
    }

    private String describe(int index) {
        if (index < 0 || index >= page.size()) {
            return "";
        }
        String sides = Stream.of(Side.values())
                .filter(page::has)
                .map(side -> "   " + page.title(side).toLowerCase(Locale.ROOT) + " " + page.text(side, index))
                .collect(Collectors.joining());
        return nameOf(page, index)
                + sides
                + (page.differing().get(index) ? "   difference " + number(page.difference(index)) : "");
    }

    String nameOf(ValuePage shown, int index) {
        return shown.part(index).name().get();
    }
}
