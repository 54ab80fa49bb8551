package org.offscope.app.ui.diff;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.Pair;

/** The Compare tab: two builds, runs or ranks side by side. */
public final class DiffView extends BorderPane {
    private static final EmptyState NOTHING_YET = new EmptyState(
            "Compare two builds, runs or ranks",
            "Choose a binary, a log or a recording for B. A side that is left empty stands for what is open.");

    private final Workspace workspace;
    private final DiffViewModel model;
    private final TextField a = new TextField();
    private final TextField b = new TextField();
    private final CheckBox all = new CheckBox("Show unchanged");
    private final TableView<DiffRow> table = new TableView<>();
    private boolean sidesAreUsers;

    public DiffView(Workspace workspace) {
        this.workspace = workspace;
        model = new DiffViewModel(workspace);
        setId("diff");
        getStylesheets().add(Theme.stylesheet("findings"));
        all.setMinWidth(USE_PREF_SIZE);
        HBox bar = Controls.bar();
        addSide(bar, "A", a);
        bar.getChildren().add(Controls.iconButton("Swap A and B", Feather.REPEAT, this::swap));
        addSide(bar, "B", b);
        bar.getChildren().add(all);
        setTop(bar);
        table.setAccessibleText("Differences");
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.getColumns().add(column("", DiffView::whatCell));
        table.getColumns().add(column("A", row -> valueCell(row, row.a(), "old")));
        table.getColumns().add(column("B", row -> valueCell(row, row.b(), "new")));
        model.diff().subscribe(_ -> show());
        all.selectedProperty().subscribe((_, _) -> show());
        workspace.traceProperty().subscribe((_, _) -> followWhatIsOpen());
        workspace.files().subscribe(_ -> followWhatIsOpen());
    }

    private void addSide(HBox bar, String name, TextField path) {
        path.setId("diff-" + name.toLowerCase(Locale.ROOT));
        path.setPromptText("What is open, or a file");
        path.setOnAction(_ -> compare());
        HBox.setHgrow(path, Priority.ALWAYS);
        Label label = Controls.label(name, "strong");
        label.setLabelFor(path);
        label.setMinWidth(USE_PREF_SIZE);
        bar.getChildren()
                .addAll(label, path, Controls.iconButton("Choose " + name, Feather.FOLDER, () -> browse(path)));
    }

    private void browse(TextField path) {
        FileDialogs.open(getScene().getWindow(), "Choose a binary, a log or a recording")
                .ifPresent(file -> {
                    path.setText(file.toString());
                    compare();
                });
    }

    private void swap() {
        String first = a.getText();
        a.setText(b.getText());
        b.setText(first);
        compare();
    }

    private void compare() {
        sidesAreUsers = !a.getText().isBlank() || !b.getText().isBlank();
        workspace.complaint().set("");
        model.compare(a.getText(), b.getText());
    }

    /** Until the user chooses the sides, they are the open binaries if there are just two. */
    private void followWhatIsOpen() {
        if (!sidesAreUsers) {
            List<Path> builds = workspace.binaryPaths();
            a.setText(builds.size() == 2 ? builds.getFirst().toString() : "");
            b.setText(builds.size() == 2 ? builds.getLast().toString() : "");
        }
        if (!sidesAreUsers || a.getText().isBlank() || b.getText().isBlank()) {
            model.compare(a.getText(), b.getText());
        }
    }

    private void show() {
        DiffViewModel.Compared compared = model.diff().get().orElse(null);
        setBottom(new VBox());
        if (compared == null) {
            setCenter(NOTHING_YET.node());
            return;
        }
        Diff diff = compared.diff();
        table.getItems().setAll(DiffRow.of(diff, all.isSelected()));
        table.getItems().addAll(DiffRow.ofTimes(compared.times()));
        setCenter(
                table.getItems().isEmpty()
                        ? new EmptyState(diff.verdict(), "Shifted lines do not count.").node()
                        : table);
        setBottom(Controls.paragraph(diff.verdict() + ". " + String.join(" ", diff.notices()), "muted", "footer"));
    }

    private static Node whatCell(DiffRow row) {
        Pair.Status status = row.status();
        if (status == null || row.isProperty()) {
            return Hover.explained(Controls.label(row.what(), status == null ? "strong" : "property"), row.what());
        }
        Label badge = Badge.of(
                status.id(),
                switch (status) {
                    case ADDED -> Palette.GREEN;
                    case REMOVED -> Palette.RED;
                    case CHANGED -> Palette.OCHRE;
                    case MOVED, SAME -> Palette.GREY;
                });
        return Controls.styled(new HBox(badge, new Label(row.what())), "row");
    }

    private static Node valueCell(DiffRow row, String text, String side) {
        boolean marked = row.isProperty() && row.status() != Pair.Status.SAME && !text.isEmpty();
        Label label = Controls.label(text, marked ? side : "muted");
        return text.isEmpty() ? label : Hover.explained(label, text);
    }

    private static TableColumn<DiffRow, DiffRow> column(String title, Function<DiffRow, Node> content) {
        TableColumn<DiffRow, DiffRow> column = new TableColumn<>(title);
        column.setPrefWidth(260);
        column.setSortable(false);
        column.setReorderable(false);
        column.setCellValueFactory(cell -> new SimpleObjectProperty<>(cell.getValue()));
        column.setCellFactory(_ -> new TableCell<>() {
            @Override
            protected void updateItem(DiffRow row, boolean empty) {
                super.updateItem(row, empty);
                graphicProperty().set(empty ? null : content.apply(row));
            }
        });
        return column;
    }
}
