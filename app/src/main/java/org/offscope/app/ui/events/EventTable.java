package org.offscope.app.ui.events;

import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.css.PseudoClass;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyEvent;
import javafx.scene.shape.Circle;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Aspect;
import org.offscope.trace.EventKind;
import org.offscope.trace.Units;

/** The rows in view. Its items are event indexes; the highlight comes from the workspace's selection. */
final class EventTable extends TableView<Integer> {
    private static final double ROW_HEIGHT = 24;
    private static final double HEADER_HEIGHT = 29;
    private static final PseudoClass RELATED = PseudoClass.getPseudoClass("related");

    private final Workspace workspace;
    private final EventsViewModel model;

    EventTable(Workspace workspace, EventsViewModel model) {
        this.workspace = workspace;
        this.model = model;
        setId("event-table");
        setAccessibleText("Events");
        setFixedCellSize(ROW_HEIGHT);
        setMinHeight(0);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Controls.label("No event matches the filter.", "muted"));
        setRowFactory(_ -> new Row());
        addColumns();
        addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        heightProperty().subscribe(height -> model.setCapacity((int) ((getHeight() - HEADER_HEIGHT) / ROW_HEIGHT)));
        model.page().map(EventsViewModel.Page::events).subscribe(events -> {
            getItems().setAll(events);
            mirrorSelection();
        });
        workspace.selection().property().subscribe((_, _) -> mirrorSelection());
        model.originNanos().subscribe((_, _) -> refresh());
        // A launch's duration arrives after its row is first shown.
        workspace.revision().subscribe((_, _) -> refresh());
    }

    /** For copying and for screen readers. */
    private void mirrorSelection() {
        getSelectionModel()
                .clearAndSelect(getItems().indexOf(workspace.selection().get().event()));
    }

    private void addColumns() {
        text("#", 75, true, event -> Units.count(event.event()));
        TableColumn<Integer, String> start = text("Start", 100, true, event -> model.startOf(event.event()));
        TableColumn<Integer, EventKind> kind = new TableColumn<>("Event");
        kind.setCellValueFactory(
                cell -> new ReadOnlyObjectWrapper<>(textOf(cell.getValue()).kind()));
        kind.setCellFactory(_ -> new KindCell());
        add(kind, 160);
        text("What", 260, false, EventText::subject);
        text("Details", 160, false, EventText::details);
        text("Size", 90, true, EventText::bytes);
        TableColumn<Integer, String> duration = text("Duration", 110, true, EventText::duration);
        text("Source", 150, false, EventText::place);
        TableColumn<Integer, String> lane = text("Where", 160, false, EventText::lane);
        start.setMinWidth(84);
        kind.setMinWidth(138);
        duration.setMinWidth(80);
        start.visibleProperty()
                .bind(workspace.revision().map(_ -> workspace.trace().tells(Aspect.TIMES)));
        duration.visibleProperty().bind(start.visibleProperty());
        lane.visibleProperty()
                .bind(workspace.revision().map(_ -> workspace.trace().lanes().size() > 2));
    }

    private TableColumn<Integer, String> text(
            String title, double width, boolean number, Function<EventText, String> value) {
        TableColumn<Integer, String> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> new ReadOnlyStringWrapper(value.apply(textOf(cell.getValue()))));
        if (number) {
            column.getStyleClass().add("number");
        }
        add(column, width);
        return column;
    }

    private void add(TableColumn<Integer, ?> column, double width) {
        column.setPrefWidth(width);
        column.setSortable(false);
        getColumns().add(column);
    }

    private EventText textOf(int event) {
        return new EventText(workspace.trace(), event);
    }

    private void pressed(KeyEvent key) {
        switch (key.getCode()) {
            case UP -> model.moveSelection(-1);
            case DOWN -> model.moveSelection(1);
            case PAGE_UP -> model.moveSelection(-model.capacity());
            case PAGE_DOWN -> model.moveSelection(model.capacity());
            case HOME -> model.moveSelection(Integer.MIN_VALUE);
            case END -> model.moveSelection(Integer.MAX_VALUE);
            default -> {
                return;
            }
        }
        key.consume();
    }

    private final class Row extends TableRow<Integer> {
        Row() {
            setOnMousePressed(_ -> {
                if (!isEmpty()) {
                    workspace.selection().event(getItem());
                }
            });
            // The table makes new rows now and then; only those on screen may be listening.
            workspace.selection().property().when(Controls.inScene(this)).subscribe((_, _) -> highlight());
        }

        @Override
        protected void updateItem(@Nullable Integer event, boolean empty) {
            super.updateItem(event, empty);
            highlight();
        }

        private void highlight() {
            Selection selected = workspace.selection().get();
            Integer event = isEmpty() ? null : getItem();
            pseudoClassStateChanged(Controls.PICKED, event != null && event == selected.event());
            pseudoClassStateChanged(
                    RELATED,
                    event != null
                            && selected.buffer() != null
                            && selected.buffer().touchedBy(workspace.trace(), event));
        }
    }

    private static final class KindCell extends TableCell<Integer, EventKind> {
        private final Circle dot = new Circle(4);

        @Override
        protected void updateItem(@Nullable EventKind kind, boolean empty) {
            super.updateItem(kind, empty);
            setText(kind == null ? null : kind.title());
            setGraphic(kind == null ? null : dot);
            if (kind != null) {
                dot.setFill(Palette.of(kind));
            }
        }
    }
}
