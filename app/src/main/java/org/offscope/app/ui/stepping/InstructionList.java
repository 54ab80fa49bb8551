package org.offscope.app.ui.stepping;

import java.util.List;
import java.util.stream.IntStream;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Frames;
import org.offscope.virtual.Place;
import org.offscope.virtual.source.SourceLine;

/** The PTX or machine code of the selected frame's function. The next instruction is marked, and the others of its source line are lit. */
final class InstructionList extends ListView<Place> {
    private static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");
    private static final PseudoClass OF_LINE = PseudoClass.getPseudoClass("of-line");
    private static final int ROWS_ABOVE = 6;

    private @Nullable Place current;

    InstructionList(ObservableValue<FrameModel.@Nullable Shown> frame) {
        setId("instructions");
        setAccessibleText("Instructions");
        setFixedCellSize(18);
        setPlaceholder(
                Controls.paragraph("Instructions are shown while a kernel is stopped on the virtual device.", "muted"));
        setCellFactory(_ -> new ListCell<>() {
            @Override
            protected void updateItem(@Nullable Place place, boolean empty) {
                super.updateItem(place, empty);
                SourceLine line = place == null || !place.exact() ? null : place.source();
                setText(
                        place == null
                                ? null
                                : "%4s  %s".formatted(line == null ? "" : line.line(), place.instruction()));
                pseudoClassStateChanged(CURRENT, place != null && isCurrent(place));
                pseudoClassStateChanged(OF_LINE, line != null && current != null && line.equals(current.source()));
            }
        });
        getStyleClass().add("mono");
        frame.subscribe(shown -> {
            List<Place> all = shown == null ? List.of() : shown.instructions();
            current = shown == null ? null : shown.place().orElse(null);
            if (!all.equals(getItems())) {
                getItems().setAll(all);
            }
            refresh();
            // Until it has been laid out with these rows, the list misjudges how far it can scroll.
            IntStream.range(0, all.size())
                    .filter(index -> isCurrent(all.get(index)))
                    .findFirst()
                    .ifPresent(index -> Frames.afterNext(() -> scrollTo(Math.max(0, index - ROWS_ABOVE))));
        });
    }

    private boolean isCurrent(Place place) {
        return current != null && place.ptxLine() == current.ptxLine();
    }
}
