package org.offscope.app.ui.live;

import java.util.List;
import java.util.OptionalLong;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.transformation.SortedList;
import javafx.event.ActionEvent;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar.ButtonData;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.clipping.TableCopying;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.help.HoverHelp;
import org.offscope.app.ui.live.AttachViewModel.State;
import org.offscope.live.attach.Candidate;

/** Asks which running program to join, and stays open until that has worked or the user gives up. */
public final class AttachDialog extends Dialog<ButtonType> {
    private static final String ADVICE = "The program is held at its next launch. Unless it is under the agent already,"
            + " its earlier launches and its output cannot be seen.";

    private final AttachViewModel model;
    private final TableView<Candidate> table = new TableView<>();
    private final Label message = Controls.paragraph("");
    private final Button attachButton;

    public AttachDialog(Window owner, AttachViewModel model) {
        this.model = model;
        initOwner(owner);
        setTitle("Attach to a program");
        setResizable(true);
        ButtonType attach = new ButtonType("Attach", ButtonData.OK_DONE);
        getDialogPane().getButtonTypes().addAll(attach, ButtonType.CANCEL);
        attachButton = (Button) getDialogPane().lookupButton(attach);
        attachButton.setId("attach-start");
        attachButton.addEventFilter(ActionEvent.ACTION, click -> {
            click.consume();
            chosen().ifPresent(model::attach);
        });
        attachButton
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> chosen().isEmpty() || model.state().get() instanceof State.Waiting,
                        model.state(),
                        model.filter(),
                        table.getSelectionModel().selectedItemProperty()));
        getDialogPane().setContent(content());
        TableCopying.install(getDialogPane().getScene());
        HoverHelp.install(getDialogPane().getScene());
        model.state().subscribe(this::enter);
        setOnHidden(_ -> model.cancel());
        model.refresh();
    }

    private VBox content() {
        TextField filter = new TextField();
        filter.setId("attach-filter");
        Label label = new Label("Command or process id");
        label.setLabelFor(filter);
        filter.textProperty().bindBidirectional(model.filter());
        setOnShown(_ -> filter.requestFocus());
        HBox.setHgrow(filter, Priority.ALWAYS);
        HBox top = new HBox(8, label, filter, Controls.button("Refresh", Feather.REFRESH_CW, model::refresh));
        top.setAlignment(Pos.CENTER_LEFT);
        ObservableValue<Boolean> waiting = model.state().map(State.Waiting.class::isInstance);
        top.disableProperty().bind(waiting);
        table.disableProperty().bind(waiting);
        fillTable();
        message.setId("attach-message");
        VBox.setVgrow(table, Priority.ALWAYS);
        VBox content = new VBox(10, top, table, message);
        content.setMinSize(760, 300);
        content.setPrefSize(760, 400);
        return content;
    }

    private void fillTable() {
        SortedList<Candidate> rows = new SortedList<>(model.candidates());
        rows.comparatorProperty().bind(table.comparatorProperty());
        table.setId("attach-processes");
        table.setAccessibleText("Running programs");
        table.setItems(rows);
        TableColumn<Candidate, String> pid = Columns.text("PID", 80, row -> Long.toString(row.pid()));
        pid.setComparator((a, b) -> Long.compare(Long.parseLong(a), Long.parseLong(b)));
        table.getColumns()
                .addAll(List.of(
                        pid,
                        Columns.text("Runtime", 90, Candidate::runtime),
                        Columns.text("Under the agent", 140, row -> row.underAgent() ? "yes" : "no"),
                        Columns.text("Command", 300, row -> UserText.printable(row.command()))));
        table.getColumns().forEach(column -> column.setMinWidth(column.getPrefWidth()));
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        table.setRowFactory(_ -> {
            TableRow<Candidate> row = new TableRow<>();
            row.setOnMouseClicked(click -> {
                if (click.getClickCount() == 2 && !row.isEmpty()) {
                    attachButton.fire();
                }
            });
            return row;
        });
    }

    /** A typed pid counts even if it is not listed, so that the user learns why. */
    private OptionalLong chosen() {
        String typed = model.filter().get().strip();
        if (AttachViewModel.isPid(typed)) {
            return OptionalLong.of(Long.parseLong(typed));
        }
        Candidate selected = table.getSelectionModel().getSelectedItem();
        return selected == null ? OptionalLong.empty() : OptionalLong.of(selected.pid());
    }

    private void enter(State state) {
        String empty = state instanceof State.Searching
                ? "Looking for programs…"
                : "No program of yours that matches has an OpenMP offload runtime loaded.";
        table.setPlaceholder(Controls.label(empty, "muted"));
        message.getStyleClass().removeAll("failure", "muted");
        message.getStyleClass().add(state instanceof State.Refused ? "failure" : "muted");
        message.setText(
                switch (state) {
                    case State.Waiting(long pid) ->
                        "Waiting for process " + pid + " to reach a target construct. Cancel leaves it running.";
                    case State.Refused(String sentence) -> "Cannot attach: " + sentence;
                    default -> ADVICE;
                });
        if (state instanceof State.Attached) {
            close();
        }
    }
}
