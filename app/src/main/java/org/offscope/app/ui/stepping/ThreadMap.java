package org.offscope.app.ui.stepping;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.control.Spinner;
import javafx.scene.control.SpinnerValueFactory.IntegerSpinnerValueFactory;
import javafx.scene.control.TextField;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.live.debug.Inspector;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.KernelState.ThreadState;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.ThreadStatus;

/** The threads of the chosen block, a warp to a row, coloured by what they do or by an expression. A click chooses one. */
final class ThreadMap extends VBox {
    private static final int LANES = 32;
    private static final double CELL = 11;
    private static final double TALLEST = 66;
    private static final int MOST_NAMED_VALUES = 4;

    private final Canvas canvas = new Canvas(LANES * CELL + 2, CELL);
    private final IntegerSpinnerValueFactory block = new IntegerSpinnerValueFactory(0, 0);
    private final IntegerSpinnerValueFactory thread = new IntegerSpinnerValueFactory(0, 0);
    private final HBox legend = new HBox(4);
    private @Nullable KernelState state;
    private List<Inspector.ThreadValue> values = List.of();
    private double rowHeight = CELL;

    ThreadMap(Consumer<ThreadId> choose, Consumer<String> colourBy) {
        setId("thread-map");
        ChartPictures.mark(this, "Threads");
        canvas.setId("thread-cells");
        TextField colouring = Hover.explained(
                Controls.styled(Controls.field("thread-colour", "Colour by…"), "mono"),
                "Any expression, such as i or u[i] > 0; then Enter.");
        colouring.setOnAction(_ -> colourBy.accept(colouring.getText()));
        colouring.setPrefColumnCount(6);
        HBox.setHgrow(colouring, Priority.ALWAYS);
        HBox choice = new HBox(
                Controls.unshrinking(new Label("Block")),
                spinner(block, "Block"),
                Controls.unshrinking(new Label("Thread")),
                spinner(thread, "Thread"),
                colouring);
        legend.setMinWidth(0);
        getChildren().addAll(Controls.styled(choice, "row"), canvas, legend);
        Runnable chooseTyped = () -> {
            ThreadId typed = new ThreadId(block.getValue(), thread.getValue());
            if (state != null && !typed.equals(state.chosen())) {
                choose.accept(typed);
            }
        };
        block.valueProperty().subscribe((_, _) -> chooseTyped.run());
        thread.valueProperty().subscribe((_, _) -> chooseTyped.run());
        canvas.setOnMouseClicked(click -> threadAt(click).ifPresent(thread::setValue));
        canvas.addEventFilter(
                MouseEvent.MOUSE_MOVED,
                mouse -> canvas.setAccessibleHelp(
                        threadAt(mouse).map(this::describe).orElse("")));
        Hover.explained(
                canvas, "A row is a warp, or half of an AMD wave. A lane whose bit of EXEC is clear is masked off.");
        Theme.dark().when(Controls.inScene(this)).subscribe((_, _) -> show(state, values));
    }

    private Optional<Integer> threadAt(MouseEvent mouse) {
        return Optional.of(
                        ((int) (mouse.getY() / rowHeight)) * LANES + Math.min((int) (mouse.getX() / CELL), LANES - 1))
                .filter(index -> index <= thread.getMax());
    }

    private String describe(int index) {
        return state == null
                ? ""
                : "Thread " + index + " "
                        + state.thread(new ThreadId(state.chosen().block(), index))
                                .describe()
                        + (index < values.size() ? ": " + values.get(index).text() : "");
    }

    private static Spinner<Integer> spinner(IntegerSpinnerValueFactory numbers, String name) {
        Spinner<Integer> spinner = new Spinner<>(numbers);
        spinner.setEditable(true);
        spinner.setPrefWidth(78);
        spinner.setMinWidth(USE_PREF_SIZE);
        spinner.setAccessibleText(name);
        spinner.getEditor().setAccessibleText(name);
        Controls.restrict(spinner.getEditor(), "\\d{1,9}");
        return spinner;
    }

    /** {@code colours} are those of the running block. */
    void show(@Nullable KernelState shown, List<Inspector.ThreadValue> colours) {
        state = null; // Setting the spinners is not the user's choice.
        if (shown != null) {
            values = shown.chosen().block() == shown.runningBlock() ? colours : List.of();
            block.setMax(Math.clamp(shown.blocks() - 1, 0, Integer.MAX_VALUE));
            block.setValue((int) shown.chosen().block());
            thread.setMax(shown.threads().size() - 1);
            thread.setValue(shown.chosen().thread());
            legend.getChildren().clear();
            draw(shown, values.isEmpty() ? byStatus(shown) : byValue());
        }
        state = shown;
    }

    private IntFunction<Color> byStatus(KernelState shown) {
        List<ThreadState> all = IntStream.range(0, shown.threads().size())
                .mapToObj(index -> shown.thread(new ThreadId(shown.chosen().block(), index)))
                .toList();
        all.stream()
                .collect(Collectors.groupingBy(
                        doing -> new ThreadState(doing.status(), doing.barrier(), null),
                        LinkedHashMap::new,
                        Collectors.counting()))
                .forEach((doing, count) ->
                        legend.getChildren().add(Badge.of(doing.describe() + ": " + count, colourOf(doing.status()))));
        return index -> colourOf(all.get(index).status());
    }

    /** Numbers lie on the scale by their size, and anything else by its order as text. */
    private IntFunction<Color> byValue() {
        List<String> distinct = values.stream()
                .filter(Inspector.ThreadValue::isKnown)
                .map(Inspector.ThreadValue::text)
                .distinct()
                .sorted(Comparator.comparingDouble(Columns::numberIn).thenComparing(Comparator.naturalOrder()))
                .toList();
        if (distinct.isEmpty()) {
            legend.getChildren()
                    .add(Hover.explained(
                            Controls.label(values.getFirst().text(), "muted", "small-text"),
                            values.getFirst().text()));
            return _ -> colourOf(ThreadStatus.NOT_STARTED);
        }
        double low = Columns.numberIn(distinct.getFirst());
        double range = Columns.numberIn(distinct.getLast()) - low;
        Function<String, Color> colour = text -> Palette.ramp(
                range > 0
                        ? (Columns.numberIn(text) - low) / range
                        : distinct.indexOf(text) / Math.max(1.0, distinct.size() - 1));
        for (String text :
                distinct.size() <= MOST_NAMED_VALUES ? distinct : List.of(distinct.getFirst(), distinct.getLast())) {
            Label key = Controls.label(
                    distinct.size() <= MOST_NAMED_VALUES
                            ? text
                            : (text.equals(distinct.getFirst()) ? "from " : "to ") + text,
                    "small-text");
            key.setGraphic(new Rectangle(10, 10, colour.apply(text)));
            legend.getChildren().add(key);
        }
        return index -> index < values.size() && values.get(index).isKnown()
                ? colour.apply(values.get(index).text())
                : colourOf(ThreadStatus.NOT_STARTED);
    }

    private void draw(KernelState shown, IntFunction<Color> colours) {
        int threads = shown.threads().size();
        int rows = Math.ceilDiv(threads, LANES);
        rowHeight = Math.clamp(Math.floor(TALLEST / rows), 3, CELL);
        canvas.setHeight(rows * rowHeight + 2);
        GraphicsContext pen = canvas.getGraphicsContext2D();
        pen.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        pen.setFont(Font.font(9));
        pen.setTextAlign(TextAlignment.CENTER);
        pen.setTextBaseline(VPos.CENTER);
        for (int i = 0; i < threads; i++) {
            pen.setFill(colours.apply(i));
            pen.fillRect(left(i), top(i), CELL - 1, rowHeight - 1);
            if (values.isEmpty() && rowHeight == CELL) {
                pen.setFill(Color.WHITE);
                pen.fillText(
                        markOf(shown.thread(new ThreadId(shown.chosen().block(), i))),
                        left(i) + CELL / 2 - 0.5,
                        top(i) + CELL / 2 - 0.5);
            }
        }
        pen.setStroke(Palette.text());
        pen.setLineWidth(2);
        pen.strokeRect(left(shown.chosen().thread()), top(shown.chosen().thread()), CELL - 1, rowHeight - 1);
    }

    private static double left(int index) {
        return 1 + (index % LANES) * CELL;
    }

    private double top(int index) {
        return 1 + Math.floorDiv(index, LANES) * rowHeight;
    }

    private static String markOf(ThreadState doing) {
        return switch (doing.status()) {
            case AT_BARRIER -> String.valueOf(doing.barrier());
            case AWAITING_WARP -> "w";
            case MASKED_OFF -> "–";
            case EXITED -> "×";
            case NOT_STARTED -> "·";
            case RUNNING -> "";
        };
    }

    private static Color colourOf(ThreadStatus status) {
        return switch (status) {
            case RUNNING -> Palette.GREEN;
            case AT_BARRIER -> Palette.ORANGE;
            case AWAITING_WARP -> Palette.PURPLE;
            case MASKED_OFF -> Palette.TEAL;
            case EXITED -> Palette.GREY;
            case NOT_STARTED -> Palette.GREY.deriveColor(0, 1, 1, 0.3);
        };
    }
}
