package org.offscope.app.ui.jump;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.Workspace;

/** A search field and its matches, laid over the window. Enter goes to one; Escape or a click beside it gives up. */
public final class JumpBox extends StackPane {
    private static final int ROW_HEIGHT = 28;
    private static final int ROWS = 12;

    private final JumpViewModel model;
    private final TextField field =
            Controls.field("jump-field", "Kernel, variable, finding, tab, command, term, #event or 0xaddress");
    private final ListView<Destination> list = new ListView<>();
    private @Nullable Node focusBefore;

    /** {@code named} is asked each time the box opens. */
    public JumpBox(Workspace workspace, Supplier<List<Destination>> named) {
        model = new JumpViewModel(workspace, named);
        setId("jump");
        setVisible(false);
        setOnMousePressed(press -> {
            if (equals(press.getTarget())) {
                close();
            }
        });
    }

    public Action action() {
        return new Action(
                "Go to…",
                Feather.SEARCH,
                "Shortcut+P",
                "Find a kernel, variable, event, address or command by name.",
                this::open);
    }

    /** On first use, which keeps the start quick. */
    private void build() {
        field.textProperty().bindBidirectional(model.query());
        field.addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        list.setId("jump-matches");
        list.setAccessibleText("Matches");
        list.setFocusTraversable(false);
        list.setFixedCellSize(ROW_HEIGHT);
        list.setPlaceholder(Controls.label("Nothing of that name is open.", "muted"));
        list.setCellFactory(_ -> new Row());
        list.focusedProperty().subscribe((_, _) -> field.requestFocus());
        model.matches().subscribe(matches -> {
            list.getItems().setAll(matches);
            list.setPrefHeight(Math.clamp(matches.size(), 2, ROWS) * ROW_HEIGHT + 2);
            move(-ROWS);
        });
        VBox box = Controls.styled(new VBox(field, list), "jump-box");
        box.setMaxHeight(USE_PREF_SIZE);
        getChildren().add(box);
    }

    private void open() {
        if (getChildren().isEmpty()) {
            build();
        }
        if (!isVisible()) {
            focusBefore = getScene().getFocusOwner();
        }
        model.begin();
        setVisible(true);
        field.requestFocus();
    }

    private void close() {
        setVisible(false);
        Objects.requireNonNullElse(focusBefore, getParent()).requestFocus();
    }

    private void go(@Nullable Destination place) {
        if (place != null) {
            close();
            place.go().run();
        }
    }

    private void pressed(KeyEvent key) {
        switch (key.getCode()) {
            case ESCAPE -> close();
            case ENTER -> go(list.getSelectionModel().getSelectedItem());
            case UP -> move(-1);
            case DOWN, TAB -> move(key.isShiftDown() ? -1 : 1);
            case PAGE_UP -> move(-ROWS);
            case PAGE_DOWN -> move(ROWS);
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void move(int rows) {
        int last = Math.max(0, list.getItems().size() - 1);
        int row = Math.clamp((long) list.getSelectionModel().getSelectedIndex() + rows, 0, last);
        list.getSelectionModel().select(row);
        list.scrollTo(Math.max(0, row - ROWS / 2));
    }

    private final class Row extends ListCell<Destination> {
        Row() {
            setPrefWidth(0); // Long names are shortened instead of scrolling the list sideways.
            setOnMouseClicked(_ -> go(getItem()));
        }

        @Override
        protected void updateItem(@Nullable Destination place, boolean empty) {
            super.updateItem(place, empty);
            setGraphic(place == null ? null : line(place));
            setAccessibleText(place == null ? "" : place.kind() + " " + place.title());
        }

        private static Node line(Destination place) {
            Label detail = Controls.label(UserText.printable(place.detail()), "muted", "small-text");
            // The detail takes what the title leaves.
            detail.setPrefWidth(0);
            detail.setMaxWidth(Double.MAX_VALUE);
            HBox.setHgrow(detail, Priority.ALWAYS);
            Label kind = Controls.label(place.kind(), "muted", "small-text", "kind");
            return Controls.styled(new HBox(kind, new Label(UserText.printable(place.title())), detail), "row");
        }
    }
}
