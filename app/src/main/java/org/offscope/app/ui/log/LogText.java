package org.offscope.app.ui.log;

import java.util.List;
import javafx.collections.ObservableList;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Pane;
import javafx.scene.text.Text;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.RowScrolling;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.log.LogViewModel.Page;
import org.offscope.app.ui.log.LogViewModel.Row;

/** Text of any size: the rows in view, their line numbers, the scroll bars and the keys. */
final class LogText extends BorderPane {
    private static final double DIGIT_WIDTH = 7.25;
    private static final double SIDEWAYS_STEP = 60;

    private final LogViewModel model;
    private final LogLines lines;
    private final Pane gutter = Controls.styled(new Pane(), "line-numbers");
    private final RowScrolling scrolling;

    LogText(LogViewModel model, String id) {
        this.model = model;
        lines = new LogLines(model);
        scrolling = new RowScrolling(this, model::scrollBy, model::scrollTo);
        setId(id);
        getStylesheets().add(Theme.stylesheet("log"));
        setMinSize(0, 0);
        gutter.setMinHeight(0);
        setLeft(gutter);
        setCenter(new BorderPane(lines, null, null, lines.sideways, null));
        setRight(scrolling.bar());
        addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        ContextMenu menu = new ContextMenu(ContextMenus.item("Copy", () -> model.copy(Controls::copy)));
        setOnContextMenuRequested(
                request -> menu.show(getScene().getWindow(), request.getScreenX(), request.getScreenY()));
        lines.heightProperty().subscribe(height -> model.setCapacity((int) (height.doubleValue() / LogLine.HEIGHT)));
        model.page().subscribe(this::show);
    }

    private void show(Page page) {
        scrolling.show(
                page.start(),
                page.end() - page.start(),
                page.size(),
                page.rows().size());
        lines.show(page.rows());
        showNumbers(page.rows());
    }

    private void showNumbers(List<Row> shown) {
        ObservableList<Node> numbers = gutter.getChildren();
        numbers.remove(Math.min(shown.size(), numbers.size()), numbers.size());
        int digits = Math.max(
                4, shown.stream().mapToInt(row -> row.number().length()).max().orElse(0));
        gutter.setPrefWidth((digits + 2) * DIGIT_WIDTH);
        for (int i = 0; i < shown.size(); i++) {
            if (i == numbers.size()) {
                Text number = new Text(DIGIT_WIDTH, i * LogLine.HEIGHT, "");
                number.setTextOrigin(VPos.TOP);
                number.setManaged(false);
                numbers.add(number);
            }
            String number = shown.get(i).number();
            ((Text) numbers.get(i)).setText(" ".repeat(digits - number.length()) + number);
        }
    }

    private void pressed(KeyEvent key) {
        if (key.isShortcutDown() && key.getCode() == KeyCode.C) {
            model.copy(Controls::copy);
            return;
        }
        switch (key.getCode()) {
            case UP -> model.scrollBy(-1);
            case DOWN -> model.scrollBy(1);
            case PAGE_UP -> model.scrollBy(-model.capacity());
            case PAGE_DOWN -> model.scrollBy(model.capacity());
            case HOME -> model.scrollTo(0);
            case END -> model.scrollTo(Long.MAX_VALUE);
            case LEFT -> lines.scrollSideways(-SIDEWAYS_STEP);
            case RIGHT -> lines.scrollSideways(SIDEWAYS_STEP);
            case ENTER -> model.pick(model.page().get().start());
            default -> {
                return;
            }
        }
        key.consume();
    }
}
