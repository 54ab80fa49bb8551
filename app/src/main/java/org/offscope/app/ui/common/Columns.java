package org.offscope.app.ui.common;

import java.util.Comparator;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Units;

/** Table columns of text and of counts. */
public final class Columns {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private Columns() {}

    /** The number that a text is, or NaN. */
    public static double numberIn(String text) {
        return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    /** A column of text, in which numbers sort by their values. */
    public static <T> TableColumn<T, String> text(String title, double width, Function<T, String> value) {
        TableColumn<T, String> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setCellValueFactory(cell -> new ReadOnlyStringWrapper(value.apply(cell.getValue())));
        column.setComparator(Comparator.comparingDouble(Columns::numberIn).thenComparing(Comparator.naturalOrder()));
        return column;
    }

    /** A column of counts. An absent one shows as a dash and sorts below every number. */
    public static <T> TableColumn<T, OptionalLong> number(String title, double width, Function<T, OptionalLong> value) {
        TableColumn<T, OptionalLong> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setMinWidth(width);
        column.getStyleClass().add("number");
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(value.apply(cell.getValue())));
        column.setComparator(Comparator.comparingLong(count -> count.orElse(Long.MIN_VALUE)));
        column.setCellFactory(_ -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable OptionalLong count, boolean empty) {
                super.updateItem(count, empty);
                setText(empty || count == null ? "" : count.isPresent() ? Units.count(count.getAsLong()) : "–");
            }
        });
        return column;
    }
}
