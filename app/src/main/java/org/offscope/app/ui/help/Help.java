package org.offscope.app.ui.help;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.Alert;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.Release;
import org.offscope.app.ui.clipping.TableCopying;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;

/** The Help menu. {@code commands} gives everything that the menus offer. */
public record Help(Window owner, Supplier<List<Action>> commands) {
    private static final List<Entry> PANE_KEYS = List.of(
            new Entry("Tab, Shift+Tab", "Move between controls; the arrow keys move inside one"),
            new Entry("Ctrl+C", "Copy the selected row of a table, or else all of it"),
            new Entry("Menu", "Copy a whole table, or save a chart"),
            new Entry("Esc", "Stop lighting a buffer's events"),
            new Entry("W, S, A, D", "Timeline: zoom in and out, pan left and right"),
            new Entry("F, Home", "Timeline: zoom to the selection, show everything"));

    private record Entry(String name, String meaning) {}

    public Action keys() {
        return new Action("Keyboard shortcuts", Feather.COMMAND, "F1", "List every key.", () -> {
            Stream<Entry> menus = commands.get().stream()
                    .filter(action -> !action.shortcut().isEmpty())
                    .map(action -> new Entry(action.keys(), action.title()));
            list(
                    "Keyboard shortcuts",
                    "Keys",
                    Stream.concat(menus, PANE_KEYS.stream()).toList(),
                    "");
        });
    }

    public Action glossary() {
        return new Action(
                "Glossary", Feather.BOOK, "", "List the terms of offloading with their meanings.", () -> showTerms(""));
    }

    /** Opens the glossary at the terms that hold {@code filter}. */
    public void showTerms(String filter) {
        List<Entry> terms = Glossary.all().stream()
                .map(term -> new Entry(term.name(), term.meaning()))
                .sorted(Comparator.comparing(Entry::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
        list("Glossary", "Term", terms, filter);
    }

    public Action about() {
        return new Action("About Offscope", Feather.INFO, "", "Show the version.", () -> {
            Alert about = new Alert(
                    Alert.AlertType.NONE,
                    "A debugger and trace viewer for OpenMP GPU offloading, under the Apache License 2.0.\n\nJava "
                            + Runtime.version() + ", JavaFX " + System.getProperty("javafx.version"),
                    ButtonType.CLOSE);
            about.initOwner(owner);
            about.setTitle("About Offscope");
            about.setHeaderText("Offscope " + Release.number());
            about.show();
        });
    }

    private void list(String title, String heading, List<Entry> entries, String wanted) {
        TableView<Entry> table = new TableView<>();
        table.setId("help-table");
        table.setAccessibleText(title);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        table.setPlaceholder(Controls.label("Nothing matches.", "muted"));
        table.getColumns()
                .addAll(List.of(Columns.text(heading, 170, Entry::name), Columns.text("Meaning", 760, Entry::meaning)));
        TextField filter = Controls.field("help-filter", "Filter");
        filter.setText(wanted);
        filter.textProperty()
                .subscribe(text -> table.getItems()
                        .setAll(entries.stream()
                                .filter(entry -> (entry.name() + " " + entry.meaning())
                                        .toLowerCase(Locale.ROOT)
                                        .contains(text.toLowerCase(Locale.ROOT)))
                                .toList()));
        VBox.setVgrow(table, Priority.ALWAYS);
        VBox content = new VBox(8, filter, table);
        content.setPrefSize(980, 520);

        Dialog<ButtonType> dialog = new Dialog<>();
        dialog.initOwner(owner);
        dialog.setTitle(title);
        dialog.setResizable(true);
        dialog.getDialogPane().setContent(content);
        dialog.getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
        TableCopying.install(dialog.getDialogPane().getScene());
        dialog.setOnShown(_ -> filter.requestFocus());
        dialog.show();
    }
}
