package org.offscope.app.ui.stepping;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.control.Spinner;
import javafx.scene.control.SpinnerValueFactory.IntegerSpinnerValueFactory;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Theme;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.KernelState.ThreadState;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.ThreadStatus;

/** The threads of the chosen block, a warp to a row, coloured by what they do. A click chooses one. */
final class ThreadGrid extends VBox {
    private static final int LANES = 32;
    private static final double CELL = 10;

    private final Canvas canvas = new Canvas(LANES * CELL + 2, CELL);
    private final IntegerSpinnerValueFactory block = new IntegerSpinnerValueFactory(0, 0);
    private final IntegerSpinnerValueFactory thread = new IntegerSpinnerValueFactory(0, 0);
    private final Label caption = Controls.paragraph("", "muted", "small-text");
    private final FlowPane legend = new FlowPane(4, 4);
    private @Nullable KernelState state;

    ThreadGrid(Consumer<ThreadId> choose) {
        setId("step-grid");
        ChartPictures.mark(this, "Threads");
        canvas.setId("step-threads");
        HBox choice =
                new HBox(new Label("Block"), spinner(block, "Block"), new Label("Thread"), spinner(thread, "Thread"));
        getChildren().addAll(Controls.styled(choice, "row"), canvas, legend, caption);
        Runnable chooseTyped = () -> {
            ThreadId typed = new ThreadId(block.getValue(), thread.getValue());
            if (state != null && !typed.equals(state.chosen())) {
                choose.accept(typed);
            }
        };
        block.valueProperty().subscribe((_, _) -> chooseTyped.run());
        thread.valueProperty().subscribe((_, _) -> chooseTyped.run());
        canvas.setOnMouseClicked(click -> {
            int warp = (int) (click.getY() / CELL);
            int index = warp * LANES + Math.min((int) (click.getX() / CELL), LANES - 1);
            if (index <= thread.getMax()) {
                thread.setValue(index);
            }
        });
        Theme.dark().when(Controls.inScene(this)).subscribe((_, _) -> show(state));
    }

    private static Spinner<Integer> spinner(IntegerSpinnerValueFactory values, String name) {
        Spinner<Integer> spinner = new Spinner<>(values);
        spinner.setEditable(true);
        spinner.setPrefWidth(100);
        spinner.setAccessibleText(name);
        spinner.getEditor().setAccessibleText(name);
        Controls.restrict(spinner.getEditor(), "\\d{1,9}");
        return spinner;
    }

    void show(@Nullable KernelState shown) {
        state = null; // Setting the spinners is not the user's choice.
        if (shown != null) {
            block.setMax(Math.clamp(shown.blocks() - 1, 0, Integer.MAX_VALUE));
            block.setValue((int) shown.chosen().block());
            thread.setMax(shown.threads().size() - 1);
            thread.setValue(shown.chosen().thread());
            caption.setText("A row is a warp. Blocks 0 to %d run in turn; now block %d."
                    .formatted(shown.blocks() - 1, shown.runningBlock()));
            draw(shown);
        }
        state = shown;
    }

    private void draw(KernelState shown) {
        int threads = shown.threads().size();
        canvas.setHeight(Math.ceilDiv(threads, LANES) * CELL + 2);
        GraphicsContext pen = canvas.getGraphicsContext2D();
        pen.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        pen.setFont(Font.font(9));
        pen.setTextAlign(TextAlignment.CENTER);
        pen.setTextBaseline(VPos.CENTER);
        Map<ThreadState, Integer> counts = new LinkedHashMap<>();
        for (int i = 0; i < threads; i++) {
            ThreadState doing = shown.thread(new ThreadId(shown.chosen().block(), i));
            counts.merge(new ThreadState(doing.status(), doing.barrier(), null), 1, Integer::sum);
            pen.setFill(colourOf(doing.status()));
            pen.fillRect(left(i), top(i), CELL - 1, CELL - 1);
            pen.setFill(Color.WHITE);
            pen.fillText(markOf(doing), left(i) + CELL / 2 - 0.5, top(i) + CELL / 2 - 0.5);
        }
        pen.setStroke(Palette.text());
        pen.setLineWidth(2);
        pen.strokeRect(left(shown.chosen().thread()), top(shown.chosen().thread()), CELL - 1, CELL - 1);
        legend.getChildren().clear();
        counts.forEach((doing, count) ->
                legend.getChildren().add(Badge.of(doing.describe() + ": " + count, colourOf(doing.status()))));
    }

    private static double left(int index) {
        return 1 + (index % LANES) * CELL;
    }

    private static double top(int index) {
        return 1 + Math.floorDiv(index, LANES) * CELL;
    }

    private static String markOf(ThreadState doing) {
        return switch (doing.status()) {
            case AT_BARRIER -> String.valueOf(doing.barrier());
            case AWAITING_WARP -> "w";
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
            case EXITED -> Palette.GREY;
            case NOT_STARTED -> Palette.GREY.deriveColor(0, 1, 1, 0.3);
        };
    }
}
