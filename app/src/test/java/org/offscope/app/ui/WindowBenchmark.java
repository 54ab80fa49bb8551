package org.offscope.app.ui;

import static org.offscope.app.ui.FrameTimer.onFx;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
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
import javafx.scene.shape.Rectangle;
import javafx.stage.Stage;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.workspace.View;
import org.offscope.trace.input.Input;

/** Times the whole window on a large log: its first rows, then scrolling. {@code scripts/bench-frames} runs it. */
public final class WindowBenchmark {
    private static final double FIRST_CONTENT_SECONDS = 1;
    private static final long SETTLING_MILLIS = 3_000;

    private final Stage stage = new Stage();
    private final MainWindow window;
    private final FrameTimer timer = new FrameTimer();

    private WindowBenchmark(Store store) {
        window = new MainWindow(stage, store);
    }

    /** The one argument is the log. Exits 1 if over budget. */
    public static void main(String[] args) throws Exception {
        Path settings = Files.createTempDirectory("offscope-benchmark");
        settings.toFile().deleteOnExit();
        Store store = new Store(settings, settings);
        store.close(); // Nothing is saved, so every run has the same layout.
        Platform.startup(() -> Platform.setImplicitExit(false));
        Path log = Path.of(args[0]);
        boolean soon = onFx(() -> new WindowBenchmark(store)).firstContent(log) <= FIRST_CONTENT_SECONDS;
        WindowBenchmark benchmark = onFx(() -> new WindowBenchmark(store));
        benchmark.index(log);
        benchmark.scroll();
        System.exit(benchmark.timer.conclude() && soon ? 0 : 1);
    }

    /** From the order to open until a shown window has drawn a frame with rows in it. */
    private double firstContent(Path log) throws Exception {
        onFx(Executors.callable(stage::show));
        Thread.sleep(SETTLING_MILLIS);
        CountDownLatch drawn = new CountDownLatch(1);
        Runnable watch = () -> {
            if (find("#event-table") instanceof TableView<?> table
                    && !table.getItems().isEmpty()) {
                // The snapshot waits behind the frame that has just been laid out.
                Platform.runLater(() -> {
                    new Rectangle(1, 1).snapshot(null, null);
                    drawn.countDown();
                });
            }
        };
        onFx(Executors.callable(() -> stage.getScene().addPostLayoutPulseListener(watch)));
        long start = open(log);
        drawn.await();
        double seconds = (System.nanoTime() - start) / 1e9;
        onFx(Executors.callable(stage::close));
        System.out.printf("%n%s: first rows drawn after %.2f s%n", log.getFileName(), seconds);
        return seconds;
    }

    /** This window is never shown: it would draw every frame a second time, beside the snapshot that is timed. */
    private void index(Path log) throws Exception {
        onFx(() -> stage.getScene().snapshot(null));
        long start = open(log);
        FrameTimer.change(window.workspace(), () -> {});
        FrameTimer.change(window.workspace(), window.workspace()::poll);
        System.out.printf(
                "%,d events read, indexed and checked after %.1f s%n",
                window.workspace().trace().events().size(), (System.nanoTime() - start) / 1e9);
    }

    private long open(Path log) throws Exception {
        long start = System.nanoTime();
        Startup startup = new Startup.Open(List.of(Input.of(log)));
        onFx(Executors.callable(() -> window.start(startup)));
        return start;
    }

    private void scroll() throws Exception {
        FrameTimer.change(window.workspace(), () -> window.workspace().show(View.LOG));
        onFx(() -> stage.getScene().snapshot(null));
        timer.printHeadings();
        Node table = onFx(() -> find("#event-table"));
        ScrollBar rows = (ScrollBar) ((BorderPane) table.getParent()).getRight();
        report("event table, a row near the end", table, frame -> rows.setValue(rows.getMax() - 1000 + frame));
        report("event table, a jump", table, frame -> rows.setValue(rows.getMax() * frame / FrameTimer.FRAMES));
        Node log = onFx(() -> find("#log-text"));
        onFx(Executors.callable(() -> press(log, KeyCode.END)));
        report("log, a line near the end", log, _ -> press(log, KeyCode.UP));
        ScrollBar bytes = (ScrollBar) ((BorderPane) log).getRight();
        report("log, a jump", log, frame -> bytes.setValue(bytes.getMax() * frame / FrameTimer.FRAMES));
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
