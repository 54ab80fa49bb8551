package org.offscope.app.ui.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.TimeRange;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeTables;

/** The time of the whole run, or of the timeline's range, in tables that sort. */
public final class ProfileView extends BorderPane {
    private static final EmptyState NO_TIMES = new EmptyState(
            "No times here",
            "Open a profiler's file, or record the program on a native device. Logs and the virtual device have no times.");
    private static final double NUMBER_WIDTH = 92;

    private final Workspace workspace;
    private final Refresher<TimeProfile> ranging;
    private final TabPane tabs = Controls.styled(new TabPane(), "dense");
    private final Map<String, TableView<TimeProfile.Row>> tables = new HashMap<>();

    public ProfileView(Workspace workspace) {
        this.workspace = workspace;
        setId("profile");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabs.setAccessibleText("Times by kernel, variable, line and rank");
        ranging = new Refresher<>(workspace.jobs(), "Adding up the range", this::show);
        Stream.of(workspace.timeProfile(), workspace.timeRange(), workspace.files())
                .forEach(source -> source.when(Controls.inScene(this)).subscribe(this::update));
        update();
    }

    private void update() {
        TimeRange range = workspace.timeRange().get();
        if (range == null) {
            ranging.stop();
            show(workspace.timeProfile().get());
        } else {
            ranging.restart(progress -> TimeProfile.of(range.timeline(), range.from(), range.to(), progress));
        }
    }

    private void show(TimeProfile profile) {
        TimeRange range = workspace.timeRange().get();
        VBox top = new VBox(6);
        top.setPadding(new Insets(10, 14, 8, 14));
        if (range != null) {
            top.getChildren()
                    .add(Controls.styled(
                            new HBox(
                                    new Label("The timeline's range: " + range.label()),
                                    Controls.link(
                                            "Show the whole run",
                                            () -> workspace.timeRange().set(null))),
                            "row"));
        }
        if (!profile.isEmpty()) {
            top.getChildren().add(new TimeSplit(profile));
        }
        setTop(top);
        setCenter(profile.isEmpty() ? NO_TIMES.node() : tabs);
        List<TimeTables.Table> all = new TimeTables(profile, workspace.trace(), workspace.join()).all();
        all.forEach(this::fill);
        if (!all.stream()
                .map(TimeTables.Table::title)
                .toList()
                .equals(tabs.getTabs().stream().map(Tab::getText).toList())) {
            tabs.getTabs()
                    .setAll(all.stream()
                            .map(table -> new Tab(table.title(), tables.get(table.title())))
                            .toList());
        }
    }

    /** The user's order outlasts new figures. */
    private void fill(TimeTables.Table table) {
        TableView<TimeProfile.Row> view = tables.computeIfAbsent(table.title(), this::emptyTable);
        Map<String, TableColumn.SortType> order =
                view.getSortOrder().stream().collect(Collectors.toMap(TableColumn::getText, TableColumn::getSortType));
        view.getColumns()
                .setAll(table.fields().stream()
                        .map(field -> column(field, field.equals(table.fields().getFirst())))
                        .toList());
        view.getItems().setAll(table.rows());
        view.getColumns().stream()
                .filter(column -> order.containsKey(column.getText()))
                .toList()
                .forEach(column -> {
                    column.setSortType(order.get(column.getText()));
                    view.getSortOrder().add(column);
                });
    }

    private TableView<TimeProfile.Row> emptyTable(String title) {
        TableView<TimeProfile.Row> view = new TableView<>();
        view.setId("profile-" + title.toLowerCase(Locale.ROOT).replace(' ', '-'));
        view.setAccessibleText("Time " + title.toLowerCase(Locale.ROOT));
        view.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        view.getSelectionModel()
                .selectedItemProperty()
                .subscribe((_, row) -> Optional.ofNullable(row)
                        .ifPresent(picked -> workspace.selection().event(picked.event())));
        return view;
    }

    private static TableColumn<TimeProfile.Row, ?> column(TimeTables.Field field, boolean isName) {
        ToLongFunction<TimeProfile.Row> order = field.order();
        if (order == null) {
            return Columns.text(field.title(), isName ? 3 * NUMBER_WIDTH : NUMBER_WIDTH, field.text());
        }
        TableColumn<TimeProfile.Row, Figure> column = new TableColumn<>(field.title());
        column.setPrefWidth(NUMBER_WIDTH);
        column.getStyleClass().add("number");
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(
                new Figure(order.applyAsLong(cell.getValue()), field.text().apply(cell.getValue()))));
        column.setComparator(Comparator.comparingLong(Figure::value));
        return column;
    }

    private record Figure(long value, String text) {
        @Override
        public String toString() {
            return text;
        }
    }
}
