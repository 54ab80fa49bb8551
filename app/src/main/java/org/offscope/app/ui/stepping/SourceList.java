package org.offscope.app.ui.stepping;

import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Frames;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.virtual.source.SourceLine;

/** The source around the chosen thread. A click in the gutter, or the space bar, sets a breakpoint on a line. */
final class SourceList extends ListView<String> {
    private static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");
    private static final PseudoClass SET = PseudoClass.getPseudoClass("set");
    private static final int ROW_HEIGHT = 19;
    private static final int LINES_ABOVE = 5;
    private static final int LONGEST_LINE = 400;

    private final StepViewModel model;

    SourceList(StepViewModel model, Breakpoints breakpoints) {
        this.model = model;
        setId("step-source");
        setAccessibleText("Source");
        setFixedCellSize(ROW_HEIGHT);
        setCellFactory(_ -> new Row());
        Label missing = Controls.paragraph("", "muted");
        setPlaceholder(missing);
        model.source().subscribe(source -> {
            missing.setText(
                    source.name().isEmpty()
                            ? "This code has no line information; step by instruction, or on to the next line that has some."
                            : UserText.printable(source.name())
                                    + " was not found; put it beside the program or the recording.");
            getItems().setAll(source.lines());
            reveal();
            // Until it has been laid out with these lines, the list misjudges how far it can scroll.
            Frames.afterNext(this::reveal);
        });
        model.line().subscribe((_, _) -> reveal());
        breakpoints.all().subscribe((_, _) -> refresh());
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.SPACE && !getSelectionModel().isEmpty()) {
                model.toggleBreakpoint(getSelectionModel().getSelectedIndex() + 1);
            }
        });
    }

    private int currentLine() {
        SourceLine line = model.line().get();
        return line != null && line.file().equals(model.source().get().name()) ? line.line() : 0;
    }

    private void reveal() {
        if (currentLine() > 0) {
            scrollTo(Math.max(0, currentLine() - 1 - LINES_ABOVE));
        }
        refresh();
    }

    private final class Row extends ListCell<String> {
        private final Region dot = Controls.styled(new Region(), "breakpoint-room", "breakpoint");
        private final Label number = Controls.label("", "muted", "mono");
        private final HBox gutter = Controls.styled(new HBox(dot, number), "row");

        Row() {
            getStyleClass().add("mono");
            gutter.setOnMousePressed(press -> {
                model.toggleBreakpoint(getIndex() + 1);
                press.consume();
            });
        }

        @Override
        protected void updateItem(@Nullable String text, boolean empty) {
            super.updateItem(text, empty);
            int line = getIndex() + 1;
            boolean current = !empty && line == currentLine();
            pseudoClassStateChanged(CURRENT, current);
            dot.pseudoClassStateChanged(SET, !empty && model.hasBreakpoint(line));
            number.setText(
                    ("%" + String.valueOf(getItems().size()).length() + "d%s").formatted(line, current ? "▶" : " "));
            setGraphic(empty ? null : gutter);
            setText(text == null ? null : text.substring(0, Math.min(text.length(), LONGEST_LINE)));
        }
    }
}
