package org.offscope.app.ui;

import static org.offscope.app.ui.FrameTimer.onFx;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import javafx.application.Platform;
import javafx.event.Event;
import javafx.scene.Node;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.TableView;
import javafx.scene.image.WritableImage;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.stage.Stage;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.workspace.View;
import org.offscope.trace.input.Input;

/** Times the whole window on a large log: its first rows, then scrolling. {@code scripts/bench-frames} runs it. */
public final class WindowBenchmark {
    private static final double FIRST_CONTENT_SECONDS = 1;

    private final Stage stage = new Stage();
    private final MainWindow window;
    private final FrameTimer timer = new FrameTimer();

    private WindowBenchmark(Store store) {
        window = new MainWindow(stage, store);
        // Never shown: a shown window would draw every frame a second time, beside the snapshot that is timed.
        stage.getScene().getRoot().resize(1500, 940);
    }

    /** The one argument is the log. Exits 1 if over budget. */
    public static void main(String[] args) throws Exception {
        Path settings = Path.of("app/target/benchmark-settings");
        Store store = new Store(settings, settings);
        Platform.startup(() -> {});
        WindowBenchmark benchmark = onFx(() -> new WindowBenchmark(store));
        boolean soon = benchmark.open(Path.of(args[0])) <= FIRST_CONTENT_SECONDS;
        benchmark.scroll();
        System.exit(benchmark.timer.conclude() && soon ? 0 : 1);
    }

    private double open(Path log) throws Exception {
        onFx(() -> stage.getScene().snapshot(null));
        long start = System.nanoTime();
        Startup startup = new Startup.Open(List.of(Input.of(log)));
        onFx(Executors.callable(() -> window.start(startup)));
        while (!onFx(() -> find("#event-table") instanceof TableView<?> table
                && !table.getItems().isEmpty())) {
            Thread.sleep(5);
        }
        onFx(() -> find("#event-table").snapshot(null, null));
        double first = (System.nanoTime() - start) / 1e9;
        FrameTimer.change(window.workspace(), () -> {});
        System.out.printf(
                "%n%s: first rows drawn after %.2f s; %,d events read and indexed after %.1f s%n",
                log.getFileName(),
                first,
                window.workspace().trace().events().size(),
                (System.nanoTime() - start) / 1e9);
        return first;
    }

    private void scroll() throws Exception {
        FrameTimer.change(window.workspace(), () -> window.workspace().show(View.LOG));
        timer.printHeadings();
        Node table = onFx(() -> find("#event-table"));
        ScrollBar rows = (ScrollBar) ((BorderPane) table.getParent()).getRight();
        report("event table, a row near the end", table, frame -> rows.setValue(rows.getMax() - 1000 + frame));
        report("event table, a jump", table, frame -> rows.setValue(rows.getMax() * frame / FrameTimer.FRAMES));
        Node log = onFx(() -> find("#log-text"));
        onFx(Executors.callable(() -> press(log, KeyCode.END)));
        report("log, a line near the end", log, _ -> press(log, KeyCode.UP));
    }

    private void report(String title, Node pane, IntConsumer step) throws Exception {
        WritableImage image = onFx(() -> pane.snapshot(null, null));
        IntConsumer frame = number -> {
            step.accept(number);
            pane.snapshot(null, image);
        };
        timer.frames(frame); // To warm the compiler up.
        timer.report(title, frame);
    }

    private Node find(String selector) {
        return stage.getScene().lookup(selector);
    }

    private static void press(Node node, KeyCode key) {
        Event.fireEvent(node, new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, false, false, false, false));
    }
}
