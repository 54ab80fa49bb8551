package org.offscope.app.ui.kerneltable;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.ExecMode;

/** The All kernels tab. A click selects a kernel; a double click or Enter opens it. */
public final class KernelTableView extends BorderPane {
    private static final List<String> EXAMPLES =
            List.of("spills>0", "private>0", "shared>0", "registers>64", "registers>128");

    private final Workspace workspace;
    private final KernelTableViewModel model;
    private final TableView<KernelRow> table = new TableView<>();
    private boolean mirroring;

    public KernelTableView(Workspace workspace) {
        this.workspace = workspace;
        this.model = new KernelTableViewModel(workspace);
        table.setId("kernel-table");
        table.setAccessibleText("All kernels");
        table.setFixedCellSize(24);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setPlaceholder(Controls.label("No kernel meets these filters.", "muted"));
        addColumns();
        table.setRowFactory(_ -> {
            TableRow<KernelRow> row = new TableRow<>();
            row.setOnMouseClicked(click -> open(click.getClickCount() == 2 && !row.isEmpty()));
            return row;
        });
        table.setOnKeyPressed(key -> open(key.getCode() == KeyCode.ENTER));
        table.getSelectionModel().selectedItemProperty().subscribe((_, row) -> {
            if (row != null && !mirroring && !isSelected(row)) {
                workspace.selection().kernel(row.image(), row.kernel());
            }
        });
        model.matching()
                .subscribe(rows -> mirror(() -> {
                    List<TableColumn<KernelRow, ?>> order = List.copyOf(table.getSortOrder());
                    table.setItems(FXCollections.observableArrayList(rows));
                    table.getSortOrder().setAll(order);
                }));
        workspace.selection().property().subscribe(_ -> mirror(() -> {}));
        setCenter(EmptyState.or(model.empty(), new BorderPane(table, bar(), null, null, null)));
    }

    private Node bar() {
        TextField query = Controls.field("kernel-filter", "Name, or registers>64");
        Hover.explained(query, "Words of a kernel's name, and comparisons of registers, spills, shared or private.");
        query.textProperty().bindBidirectional(model.query());
        HBox.setHgrow(query, Priority.ALWAYS);
        MenuButton examples = new MenuButton("Add filter");
        examples.setMinWidth(USE_PREF_SIZE);
        for (String example : EXAMPLES) {
            MenuItem item = new MenuItem(example);
            item.setOnAction(_ -> model.require(example));
            examples.getItems().add(item);
        }
        Node modes = choice("kernel-modes", "Mode", model.modes(), model.mode());
        Node archs = choice("kernel-archs", "Processor", model.archs(), model.arch());
        Label status = Controls.label("", "muted");
        status.setId("kernel-count");
        status.setMinWidth(USE_PREF_SIZE);
        status.textProperty().bind(model.status());
        return Controls.bar(query, examples, modes, archs, status);
    }

    private static Node choice(String id, String name, ObservableValue<List<String>> all, StringProperty chosen) {
        ObservableValue<@Nullable String> value = chosen.map(text -> text);
        Choices<String> choice = new Choices<>(all, value, Function.identity(), chosen::set);
        choice.setId(id);
        choice.setAccessibleText(name);
        return choice;
    }

    private void addColumns() {
        TableColumn<KernelRow, String> mode = Columns.text("Mode", 110, KernelRow::mode);
        mode.setMinWidth(110);
        mode.setCellFactory(_ -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable String id, boolean empty) {
                super.updateItem(id, empty);
                ExecMode shown =
                        empty ? null : table.getItems().get(getIndex()).kernel().execMode();
                setGraphic(shown == null ? null : Badge.of(shown.id(), Palette.of(shown)));
                setText(empty || shown != null ? "" : "–");
            }
        });
        table.getColumns()
                .addAll(List.of(
                        Columns.text("Kernel", 420, KernelRow::label),
                        mode,
                        Columns.text(
                                "Processor",
                                120,
                                (KernelRow row) -> row.image().target().id())));
        table.getColumns().getLast().setMinWidth(118);
        for (Measure measure : Measure.values()) {
            TableColumn<KernelRow, OptionalLong> column =
                    Columns.number("", measure == Measure.REGISTERS ? 112 : 90, row -> measure.of(row.kernel()));
            column.setId("column-" + measure.id());
            column.setGraphic(Hover.explained(Controls.label(measure.title()), measure.meaning()));
            table.getColumns().add(column);
        }
    }

    private void open(boolean asked) {
        if (asked && table.getSelectionModel().getSelectedItem() != null) {
            workspace.show(View.KERNEL);
        }
    }

    private boolean isSelected(@Nullable KernelRow row) {
        Selection selection = workspace.selection().get();
        return row != null
                && row.image().equals(selection.image())
                && row.kernel().equals(selection.kernel());
    }

    /** Changes the table and then shows the window's selection in it, neither of which is a pick by the user. */
    private void mirror(Runnable change) {
        mirroring = true;
        change.run();
        if (!isSelected(table.getSelectionModel().getSelectedItem())) {
            table.getSelectionModel().clearSelection();
            table.getItems().stream().filter(this::isSelected).findFirst().ifPresent(row -> {
                table.getSelectionModel().select(row);
                table.scrollTo(row);
            });
        }
        mirroring = false;
    }
}
