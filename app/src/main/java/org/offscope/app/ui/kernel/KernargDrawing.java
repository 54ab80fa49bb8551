package org.offscope.app.ui.kernel;

import java.util.ArrayList;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Theme;
import org.offscope.image.HostcallGuess;
import org.offscope.image.Kernarg;
import org.offscope.image.KernargRow;
import org.offscope.image.KernargSpan;

/** An argument segment drawn to scale, 32 bytes in a row, with the hostcall slot and the positional guess marked. */
public final class KernargDrawing extends Region {
    private static final int ROW_BYTES = 32;
    private static final double ROW_HEIGHT = 23;
    private static final double GUTTER = 38;
    private static final double RULER = 15;
    private static final double REPEAT_GUTTER = 34;
    private static final double CHARACTER_WIDTH = 6.8;

    /** A node and the bytes that it covers; a size of 0 puts it in the left gutter, a negative one in the right. */
    private record Placed(Region node, int row, int column, int size) {}

    private record Cell(Label label, KernargRow.Piece piece) {}

    private final List<Placed> placed = new ArrayList<>();
    private final List<Cell> cells = new ArrayList<>();
    private final List<KernargSpan> explicit;
    private final int rowCount;
    private final ObjectProperty<@Nullable KernargSpan> picked = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable KernargSpan> pointed = new SimpleObjectProperty<>();
    private List<String> overlays = List.of();

    public KernargDrawing(Kernarg kernarg) {
        getStyleClass().add("kernarg");
        getStylesheets().add(Theme.stylesheet("kernel"));
        ChartPictures.mark(this, "Argument layout");
        setAccessibleText("Argument layout: " + kernarg.describe());
        setMinHeight(USE_PREF_SIZE);
        explicit = kernarg.spans().stream()
                .filter(span -> span.role() == KernargSpan.Role.EXPLICIT)
                .toList();
        List<KernargRow> rows = KernargRow.of(kernarg, ROW_BYTES);
        rowCount = rows.size();
        for (int column = 0; column < ROW_BYTES; column += Long.BYTES) {
            place(Controls.label("+" + column, "ruler"), -1, column, Long.BYTES);
        }
        for (int i = 0; i < rows.size(); i++) {
            addRow(rows.get(i), i, kernarg.hostcallGuess());
        }
        setOnMouseExited(_ -> pointed.set(null));
    }

    /** Lays text, such as a launch's values, over the explicit arguments in order. An empty string leaves one bare. */
    public void setOverlays(List<String> texts) {
        overlays = List.copyOf(texts);
        requestLayout();
    }

    /** The bytes that were clicked. */
    ObjectProperty<@Nullable KernargSpan> picked() {
        return picked;
    }

    /** The bytes under the pointer. */
    ObservableValue<@Nullable KernargSpan> pointed() {
        return pointed;
    }

    private void addRow(KernargRow row, int index, @Nullable HostcallGuess guess) {
        place(Controls.label(Integer.toString(row.offset()), "row-offset"), index, 0, 0);
        for (KernargRow.Piece piece : row.pieces()) {
            KernargSpan span = piece.span();
            Label label = Controls.label("", "span", "role-" + span.role().id());
            label.setOnMouseEntered(_ -> pointed.set(span));
            label.setOnMousePressed(_ -> picked.set(span));
            picked.subscribe(now -> label.pseudoClassStateChanged(Controls.PICKED, span.equals(now)));
            cells.add(new Cell(label, piece));
            place(label, index, piece.offset() - row.offset(), piece.size());
        }
        if (row.repeats() > 1) {
            place(Controls.label("×" + row.repeats(), "row-repeats"), index, ROW_BYTES, -1);
        }
        if (guess != null && row.holdsGuess()) {
            boolean right = guess.outcome() == HostcallGuess.Outcome.RIGHT;
            Region outline = Controls.styled(new Region(), right ? "guess-right" : "guess-wrong");
            outline.setMouseTransparent(true);
            outline.setViewOrder(-1);
            place(outline, index, guess.offset() - row.offset(), HostcallGuess.SIZE);
        }
    }

    private void place(Region node, int row, int column, int size) {
        placed.add(new Placed(node, row, column, size));
        getChildren().add(node);
    }

    @Override
    protected double computePrefHeight(double width) {
        return RULER + rowCount * ROW_HEIGHT;
    }

    @Override
    protected double computePrefWidth(double height) {
        return 640;
    }

    @Override
    protected double computeMinWidth(double height) {
        return 0;
    }

    @Override
    protected void layoutChildren() {
        double byteWidth = Math.max(1, (getWidth() - GUTTER - REPEAT_GUTTER) / ROW_BYTES);
        for (Cell cell : cells) {
            cell.label()
                    .setText(textOf(cell.piece().span(), (int) (cell.piece().size() * byteWidth / CHARACTER_WIDTH)));
        }
        for (Placed item : placed) {
            double left = item.size() == 0 ? 0 : snapPositionX(GUTTER + item.column() * byteWidth);
            double right = item.size() == 0
                    ? GUTTER
                    : item.size() < 0 ? getWidth() : snapPositionX(GUTTER + (item.column() + item.size()) * byteWidth);
            boolean ruler = item.row() < 0;
            item.node()
                    .resizeRelocate(
                            left,
                            ruler ? 0 : RULER + item.row() * ROW_HEIGHT,
                            right - left - 1,
                            ruler ? RULER : ROW_HEIGHT - 1);
        }
    }

    private String textOf(KernargSpan span, int room) {
        int index = span.role() == KernargSpan.Role.EXPLICIT ? explicit.indexOf(span) : -1;
        if (index >= 0 && index < overlays.size() && !overlays.get(index).isEmpty()) {
            return overlays.get(index);
        }
        return span.role() == KernargSpan.Role.PADDING && span.label().length() > room ? "" : span.labelWithin(room);
    }
}
