package org.offscope.app.ui.kernel;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;

/**
 * A short table that takes the height it needs, since a page should not hold a second scroll bar. The last column
 * wraps. A row is picked by a click or with the arrow keys.
 */
final class Rows<T> extends VBox {

    private final List<T> items;
    private final ObjectProperty<@Nullable T> picked = new SimpleObjectProperty<>();

    /** {@code widths} has one entry fewer than a row has cells. */
    Rows(String name, List<T> items, List<Integer> widths, Function<T, List<String>> cells) {
        this.items = items;
        getStyleClass().addAll("rows", Controls.TABLE);
        setFocusTraversable(true);
        picked.subscribe(now -> setAccessibleText(now == null ? name : String.join(", ", cells.apply(now))));
        for (T item : items) {
            HBox row = row(cells.apply(item), widths);
            row.setOnMousePressed(press -> {
                picked.set(item);
                requestFocus();
                // Otherwise the page's scroll pane takes the focus back.
                press.consume();
            });
            picked.subscribe(now -> row.pseudoClassStateChanged(Controls.PICKED, item.equals(now)));
            getChildren().add(row);
        }
        setOnKeyPressed(this::step);
    }

    ObjectProperty<@Nullable T> picked() {
        return picked;
    }

    private static HBox row(List<String> cells, List<Integer> widths) {
        HBox row = Controls.styled(new HBox(), "fact-row");
        for (int i = 0; i < widths.size(); i++) {
            Label cell = Controls.paragraph(cells.get(i), "cell-" + (widths.size() - i));
            cell.setMinWidth(widths.get(i));
            cell.setPrefWidth(widths.get(i));
            row.getChildren().add(cell);
        }
        Label last = Controls.paragraph(cells.getLast(), "muted");
        HBox.setHgrow(last, Priority.ALWAYS);
        row.getChildren().add(last);
        return row;
    }

    private void step(KeyEvent key) {
        int step = key.getCode() == KeyCode.DOWN ? 1 : key.getCode() == KeyCode.UP ? -1 : 0;
        T now = picked.get();
        int next = now == null ? 0 : items.indexOf(now) + step;
        if (step != 0 && next >= 0 && next < items.size()) {
            picked.set(items.get(next));
            key.consume();
        }
    }
}
