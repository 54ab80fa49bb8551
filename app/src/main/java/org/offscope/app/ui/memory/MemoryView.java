package org.offscope.app.ui.memory;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.memory.AddressMatch;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Life;
import org.offscope.trace.memory.TableEntry;

/** The Memory tab: the mapping table or an address's buffers above, one buffer's life below. */
public final class MemoryView extends BorderPane {
    private final Workspace workspace;
    private final MemoryViewModel model;

    public MemoryView(Workspace workspace) {
        this.workspace = workspace;
        this.model = new MemoryViewModel(workspace);
        setId("memory");
        setMinSize(0, 0);
        getStylesheets().add(Theme.stylesheet("memory"));
        ObservableValue<Boolean> searching = model.found().map(_ -> true).orElse(false);
        VBox upper = new VBox(
                toolbar(),
                Controls.onlyWhen(searching.map(yes -> !yes), mappings()),
                Controls.onlyWhen(searching, matches()));
        upper.setMinHeight(0);
        SplitPane split = new SplitPane(upper, new LifePane(workspace, model));
        split.setOrientation(Orientation.VERTICAL);
        split.setDividerPositions(0.42);
        BorderPane body = new BorderPane(split);
        body.setBottom(caveat());
        setCenter(EmptyState.or(model.emptiness(), body));
    }

    private Node toolbar() {
        HBox moments = new HBox();
        for (Moment moment : Moment.values()) {
            ToggleButton button = new ToggleButton(moment.title);
            button.setMinWidth(USE_PREF_SIZE);
            model.table().subscribe(table -> button.setSelected(table.moment() == moment));
            button.setOnAction(_ -> {
                button.setSelected(model.table().get().moment() == moment);
                model.find("");
                model.show(moment);
            });
            switch (moment) {
                case SELECTED ->
                    Controls.styled(button, "left-pill")
                            .disableProperty()
                            .bind(workspace.selection().property().map(selection -> selection.event() == Events.NONE));
                case PEAK ->
                    Hover.explained(Controls.styled(button, "center-pill"), "When the most bytes were mapped.");
                case END -> Hover.explained(Controls.styled(button, "right-pill"), "What was never released.");
            }
            moments.getChildren().add(button);
        }
        TextField address = Controls.field("memory-address", "Find a host or device address");
        address.setPrefColumnCount(17);
        address.setOnAction(_ -> model.find(address.getText()));
        workspace.soughtAddress().subscribe(sought -> {
            address.setText(sought);
            model.find(sought);
        });
        address.textProperty().subscribe((_, text) -> {
            if (text.isBlank()) {
                model.find("");
            }
        });
        address.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                address.clear();
            }
        });
        Button find =
                Controls.iconButton("Find the address (Enter)", Feather.SEARCH, () -> model.find(address.getText()));
        return Controls.bar(Controls.label("Mappings at", "muted"), moments, Controls.spacer(), address, find);
    }

    private Node mappings() {
        PickTable<TableEntry> table = new PickTable<>(
                "memory-table", "Mappings", entry -> workspace.selection().buffer(bufferOf(entry)));
        table.column(
                "Variable",
                150,
                entry -> bufferOf(entry).label(),
                Comparator.comparing(entry -> bufferOf(entry).label()));
        TableColumn<?, ?> rank =
                number(table, "Rank", 62, entry -> bufferOf(entry).rank(), value -> MemoryText.lanePart((int) value));
        number(table, "Device", 76, entry -> entry.mapping().device(), value -> MemoryText.lanePart((int) value));
        number(table, "Host address", 140, entry -> bufferOf(entry).hostAddress(), MemoryText::address)
                .getStyleClass()
                .add("address");
        number(table, "Device address", 140, entry -> entry.mapping().deviceAddress(), MemoryText::address)
                .getStyleClass()
                .add("address");
        number(table, "Size", 80, entry -> bufferOf(entry).bytes(), MemoryText::bytes);
        table.column("Count", 100, MemoryText::references, Comparator.comparingLong(TableEntry::references), "number");
        table.column(
                "Mapped at",
                140,
                entry -> MemoryText.place(workspace.trace(), entry.mapping().origin()),
                Comparator.comparingInt(entry -> entry.mapping().origin()));

        Runnable markBuffer = () -> table.mark(indexOfShown(table.getItems(), MemoryView::bufferOf));
        model.table().subscribe(shown -> {
            rank.setVisible(shown.event() == Events.NONE
                    && shown.entries().stream()
                            .anyMatch(entry -> bufferOf(entry).rank() != Lane.UNKNOWN));
            table.showRows(shown.entries());
            markBuffer.run();
        });
        model.life().subscribe((_, _) -> markBuffer.run());
        return titled(
                "memory-moment", model.table().map(shown -> MemoryText.tableTitle(workspace.trace(), shown)), table);
    }

    private static TableColumn<TableEntry, TableEntry> number(
            PickTable<TableEntry> table,
            String title,
            double width,
            ToLongFunction<TableEntry> value,
            LongFunction<String> text) {
        return table.column(
                title, width, entry -> text.apply(value.applyAsLong(entry)), Comparator.comparingLong(value), "number");
    }

    private Node matches() {
        PickTable<AddressMatch> table = new PickTable<>(
                "memory-matches",
                "Buffers at the address",
                match -> workspace.selection().buffer(match.buffer()));
        // Room for a whole address, which stands in for a missing name.
        table.column("Variable", 150, match -> match.buffer().label(), null).setMinWidth(140);
        TableColumn<?, ?> rank = table.column(
                "Rank", 62, match -> MemoryText.lanePart(match.buffer().rank()), null, "number");
        table.column("Side", 80, match -> match.onDevice() ? "device" : "host", null);
        table.column("Offset", 170, MemoryText::offset, null);
        table.column("Size", 80, match -> MemoryText.bytes(match.buffer().bytes()), null, "number");
        table.column("State", 100, match -> match.live() ? "mapped" : "not mapped", null);
        table.column("Event", 90, match -> MemoryText.eventNumber(match.event()), null, "number");
        table.column("Mapped at", 140, match -> MemoryText.place(workspace.trace(), match.event()), null);
        model.found().subscribe(found -> {
            table.showRows(found == null ? List.of() : found.matches());
            table.mark(table.getItems().isEmpty() ? -1 : 0);
            rank.setVisible(
                    table.getItems().stream().anyMatch(match -> match.buffer().rank() != Lane.UNKNOWN));
        });
        return titled("memory-verdict", model.found().map(found -> found == null ? "" : found.verdict()), table);
    }

    private <T> int indexOfShown(List<T> rows, Function<T, Buffer> bufferOf) {
        Life life = model.life().get();
        return IntStream.range(0, life == null ? 0 : rows.size())
                .filter(i -> life != null && life.buffer().equals(bufferOf.apply(rows.get(i))))
                .findFirst()
                .orElse(-1);
    }

    private static Buffer bufferOf(TableEntry entry) {
        return entry.mapping().buffer();
    }

    private static Node titled(String id, ObservableValue<String> sentence, Node table) {
        Label title = Controls.label("", "table-title");
        title.setId(id);
        title.textProperty().bind(sentence);
        VBox box = new VBox(title, table);
        box.setMinHeight(0);
        VBox.setVgrow(box, Priority.ALWAYS);
        return box;
    }

    private Node caveat() {
        Label caveat = Controls.paragraph("", "muted", "small-text");
        caveat.setId("memory-caveat");
        caveat.setMaxWidth(Double.MAX_VALUE);
        caveat.textProperty()
                .bind(workspace.memory().map(memory -> MemoryText.caveat(workspace.trace(), memory.gaps())));
        return Controls.onlyWhen(caveat.textProperty().isNotEmpty(), caveat);
    }
}
