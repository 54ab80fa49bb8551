package org.offscope.app.ui.clipping;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.ContextMenus;
import org.offscope.app.ui.common.Controls;
import org.offscope.trace.Units;

/** Gives every table, list and tree of a scene Ctrl+C and a menu for copying, as tab-separated text. */
public final class TableCopying {
    private static final int MOST_ROWS = 10_000;
    private static final KeyCombination COPY = KeyCombination.keyCombination("Shortcut+C");
    /** What a spreadsheet would compute, or unquote and then compute. A signed number is harmless. */
    private static final Pattern FORMULA = Pattern.compile("\\s*(?:[=@\"]|[-+](?![\\d.,]*(?:[eE][-+]?\\d+)?$)).*");

    private TableCopying() {}

    public static void install(Scene scene) {
        scene.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (COPY.match(key) && key.getTarget() instanceof Node node) {
                ShownTable.around(node)
                        .ifPresent(table -> Controls.copy(table.selected() < 0 ? whole(table) : selectedRow(table)));
            }
        });
        ContextMenus.offer(
                scene, node -> ShownTable.around(node).map(TableCopying::menu).orElse(List.of()));
    }

    private static List<MenuItem> menu(ShownTable table) {
        MenuItem row = ContextMenus.item("Copy row", () -> Controls.copy(selectedRow(table)));
        row.setDisable(table.selected() < 0);
        String title = table.size() > MOST_ROWS ? "Copy " + Units.count(MOST_ROWS) + " rows from here" : "Copy table";
        return List.of(row, ContextMenus.item(title, () -> Controls.copy(whole(table))));
    }

    private static String selectedRow(ShownTable table) {
        return line(table.rows().apply(table.selected()));
    }

    private static String whole(ShownTable table) {
        int first = table.size() > MOST_ROWS ? Math.max(0, table.selected()) : 0;
        Stream<List<String>> rows =
                IntStream.range(first, table.size()).limit(MOST_ROWS).mapToObj(table.rows());
        return Stream.concat(Stream.of(table.headings()), rows)
                .filter(cells -> !cells.isEmpty())
                .map(cells -> line(cells) + "\n")
                .collect(Collectors.joining());
    }

    static String line(List<String> cells) {
        return cells.stream()
                .map(cell -> UserText.printable(cell.replace('\t', ' ').replace('\n', ' ')))
                .map(cell -> FORMULA.matcher(cell).matches() ? "'" + cell : cell)
                .collect(Collectors.joining("\t"));
    }
}
