package org.offscope.app.ui.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.scene.AccessibleRole;
import javafx.scene.control.ScrollBar;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import org.offscope.app.ui.log.LogViewModel.Row;

/**
 * The rows in view. A text control takes longer than a frame to swap even one paragraph, so each row is a node of its
 * own, which a scroll only moves.
 */
final class LogLines extends Region {
    private static final double MARGIN = 4;

    final ScrollBar sideways = new ScrollBar();
    private final LogViewModel model;
    private final Rectangle clip = new Rectangle();
    private final Deque<LogLine> spare = new ArrayDeque<>();
    private List<Row> rows = List.of();
    private List<LogLine> lines = List.of();

    LogLines(LogViewModel model) {
        this.model = model;
        getStyleClass().add("log-lines");
        setMinSize(0, 0);
        setPrefSize(0, 0);
        setClip(clip);
        setFocusTraversable(true);
        setAccessibleRole(AccessibleRole.TEXT);
        setAccessibleText("Text; the arrow keys scroll");
        sideways.setUnitIncrement(40);
        sideways.valueProperty().subscribe((_, _) -> requestLayout());
        model.query().subscribe((_, _) -> requestLayout());
        model.passage().subscribe((_, _) -> requestLayout());
        setOnMousePressed(this::pressed);
        setOnMouseDragged(this::dragged);
        setOnMouseClicked(click -> {
            if (click.getButton() == MouseButton.PRIMARY
                    && model.passage().get().isEmpty()
                    && !rows.isEmpty()) {
                model.pick(placeOf(click).row());
            }
        });
        setOnScroll(wheel -> scrollSideways(-wheel.getDeltaX()));
    }

    /** The text of the rows in view. */
    List<String> texts() {
        return lines.stream().map(LogLine::text).toList();
    }

    void scrollSideways(double pixels) {
        sideways.setValue(Math.clamp(sideways.getValue() + pixels, 0, sideways.getMax()));
    }

    void show(List<Row> newRows) {
        Map<Long, LogLine> old = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            old.put(rows.get(i).offset(), lines.get(i));
        }
        Set<Long> staying = newRows.stream().map(Row::offset).collect(Collectors.toSet());
        rows.stream()
                .map(Row::offset)
                .filter(offset -> !staying.contains(offset))
                .map(old::remove)
                .forEach(spare::addLast);
        List<LogLine> next = new ArrayList<>();
        for (Row row : newRows) {
            LogLine line = old.computeIfAbsent(row.offset(), _ -> unusedLine());
            line.show(row.text(), row.marked());
            line.setVisible(true);
            next.add(line);
        }
        spare.forEach(line -> line.setVisible(false));
        rows = newRows;
        lines = next;
        requestLayout();
    }

    private LogLine unusedLine() {
        if (spare.isEmpty()) {
            spare.add(new LogLine());
            getChildren().add(spare.getFirst());
        }
        return spare.removeFirst();
    }

    @Override
    protected void layoutChildren() {
        clip.setWidth(getWidth());
        clip.setHeight(getHeight());
        double widest =
                lines.stream().mapToDouble(line -> line.prefWidth(-1)).max().orElse(0) + 2 * MARGIN;
        double left = Math.rint(sideways.getValue());
        double hidden = Math.max(left, widest - getWidth());
        sideways.setMax(hidden);
        sideways.setVisibleAmount(hidden * getWidth() / (hidden + getWidth()));
        sideways.setBlockIncrement(getWidth());
        sideways.setVisible(hidden > 0);
        Passage passage = model.passage().get();
        for (int i = 0; i < lines.size(); i++) {
            LogLine line = lines.get(i);
            long row = rows.get(i).offset();
            line.resize(widest + getWidth(), LogLine.HEIGHT);
            line.setTranslateX(MARGIN - left);
            line.setTranslateY(i * LogLine.HEIGHT);
            line.mark(
                    model.query().get(),
                    passage.from(row, line.text().length()),
                    passage.to(row, line.text().length()));
        }
    }

    private void pressed(MouseEvent press) {
        requestFocus();
        press.consume(); // Or else the tab pane takes the focus back.
        if (press.getButton() == MouseButton.PRIMARY && !rows.isEmpty()) {
            Passage.Place place = placeOf(press);
            Passage old = model.passage().get();
            model.passage()
                    .set(new Passage(press.isShiftDown() && !old.equals(Passage.NONE) ? old.anchor() : place, place));
        }
    }

    private void dragged(MouseEvent drag) {
        if (drag.isPrimaryButtonDown() && !rows.isEmpty()) {
            if (drag.getY() < 0 || drag.getY() > getHeight()) {
                model.scrollBy((int) Math.signum(drag.getY()));
            }
            model.passage().set(new Passage(model.passage().get().anchor(), placeOf(drag)));
        }
    }

    private Passage.Place placeOf(MouseEvent mouse) {
        int index = Math.clamp((long) (mouse.getY() / LogLine.HEIGHT), 0, rows.size() - 1);
        LogLine line = lines.get(index);
        return new Passage.Place(rows.get(index).offset(), line.gapAt(mouse.getX() - line.getTranslateX()));
    }
}
