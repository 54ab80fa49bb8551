package org.offscope.app.ui.stepping;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.BorderPane;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Focus;
import org.offscope.live.console.HistoryText;
import org.offscope.live.virtual.History;
import org.offscope.trace.Units;

/** The History tab: every write to one element. A click or Enter debugs one. */
public final class HistoryView extends BorderPane {
    private static final List<Integer> WIDTHS = List.of(60, 80, 150, 190, 130, 200, 200);

    private record Row(History history, int index) {
        History.Entry entry() {
            return history.entries().get(index);
        }
    }

    public HistoryView(Histories histories) {
        TableView<Row> rows = Controls.styled(new TableView<>(), Focus.MAIN);
        rows.setId("history");
        rows.setAccessibleText("Writes; Enter debugs one");
        rows.setPlaceholder(Controls.label("Nothing wrote it: no copy from the host, and no kernel.", "muted"));
        rows.setFixedCellSize(24);
        rows.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        for (int i = 0; i < WIDTHS.size(); i++) {
            int column = i;
            rows.getColumns()
                    .add(Columns.text(
                            HistoryText.COLUMNS.get(i),
                            WIDTHS.get(i),
                            row -> HistoryText.row(row.index + 1, row.entry()).get(column)));
        }
        Consumer<@Nullable Row> open =
                row -> Optional.ofNullable(row).ifPresent(chosen -> histories.debug(chosen.history, chosen.entry()));
        rows.setRowFactory(_ -> {
            TableRow<Row> row = new TableRow<>();
            row.setOnMouseClicked(
                    click -> open.accept(click.getButton() == MouseButton.PRIMARY ? row.getItem() : null));
            return row;
        });
        rows.setOnKeyPressed(key -> open.accept(
                key.getCode() == KeyCode.ENTER ? rows.getSelectionModel().getSelectedItem() : null));
        Label caption = Controls.paragraph("", "small-text");
        caption.setPrefWidth(190);
        histories.answer().subscribe(answer -> {
            int count = answer == null ? 0 : answer.history().entries().size();
            rows.getSortOrder().clear();
            rows.getItems()
                    .setAll(
                            answer == null
                                    ? List.of()
                                    : IntStream.range(0, count)
                                            .mapToObj(index -> new Row(answer.history(), index))
                                            .toList());
            caption.setText(
                    answer == null
                            ? ""
                            : Units.count(count, "write", "writes") + " to " + answer.element()
                                    + " (simulated). Click one to debug it. "
                                    + String.join(" ", answer.history().notices()));
        });
        BorderPane.setMargin(caption, new Insets(8));
        EmptyState none = new EmptyState(
                "No element was asked about", "Click a cell in the Memory tab, or press History beside a variable.");
        setCenter(EmptyState.or(
                histories.answer().isNull().map(isNone -> isNone ? none : null),
                new BorderPane(rows, null, null, null, caption)));
    }
}
