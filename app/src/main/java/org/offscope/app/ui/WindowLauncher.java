package org.offscope.app.ui;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.application.Platform;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import javafx.util.Duration;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.ui.common.Frames;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.workspace.View;
import org.offscope.trace.InputException;
import org.offscope.trace.input.Input;

/** Starts JavaFX, shows the window and waits until it is closed. */
public final class WindowLauncher {
    private static final String WITHOUT_WINDOW =
            "use inspect, summary, check, diff, export, record, --batch or --console, which need none.";

    private WindowLauncher() {}

    /** Fails if there is plainly nowhere to show a window, so that no program is started in vain. */
    public static void requireDisplay() throws InputException {
        if (!hasDisplay()) {
            throw new InputException("there is no display for the window (DISPLAY is not set); log in with ssh -X, or "
                    + WITHOUT_WINDOW);
        }
    }

    /** False if there is plainly none. */
    public static boolean hasDisplay() {
        boolean needsX11 =
                System.getProperty("os.name").equals("Linux") && System.getProperty("glass.platform") == null;
        return !needsX11 || !display().isEmpty();
    }

    private static String display() {
        return System.getenv().getOrDefault("DISPLAY", "");
    }

    /** Returns when the user closes the window. */
    public static void run(Startup startup) throws InputException {
        run(startup, () -> Store.of(System.getenv()), (_, _) -> {});
    }

    /** Opens a log and then the demo, shows each tab in turn and closes the window again. */
    public static void rehearse(Path log) throws IOException {
        Path scratch = Files.createTempDirectory("offscope-settings");
        scratch.toFile().deleteOnExit();
        scratch.resolve("state.json").toFile().deleteOnExit();
        run(new Startup.Open(List.of(Input.of(log))), () -> new Store(scratch, scratch), (stage, window) -> {
            Duration at = Duration.seconds(1);
            Timeline tour = new Timeline(new KeyFrame(at, _ -> window.start(new Startup.Demo())));
            at = at.multiply(2);
            for (View view : View.values()) {
                at = at.add(Duration.millis(100));
                tour.getKeyFrames().add(new KeyFrame(at, _ -> window.workspace().show(view)));
            }
            tour.setOnFinished(_ -> stage.close());
            tour.play();
        });
    }

    private static void run(Startup startup, Supplier<Store> loading, BiConsumer<Stage, MainWindow> then)
            throws InputException {
        requireDisplay();
        // The settings are read while JavaFX starts.
        CompletableFuture<Store> store = CompletableFuture.supplyAsync(loading);
        try {
            Offscope.run(stage -> show(stage, startup, store.join(), then));
        } catch (RuntimeException | LinkageError thrown) {
            Throwable failure = Objects.requireNonNullElse(thrown.getCause(), thrown);
            String cause = String.valueOf(failure.getMessage()).contains("DISPLAY")
                    ? "cannot open the display " + display() + "; check DISPLAY, or "
                    : "cannot start the window (" + failure.getMessage()
                            + "); it needs GTK 3 and a font, so install them, or ";
            throw new InputException(cause + WITHOUT_WINDOW, failure);
        }
        store.join().close();
    }

    private static void show(Stage stage, Startup startup, Store store, BiConsumer<Stage, MainWindow> then) {
        MainWindow window = new MainWindow(stage, store);
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            System.err.println("offscope: " + ErrorText.sentence(failure));
            window.workspace().complaint().set(ErrorText.sentence(failure));
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDDEN, _ -> Platform.exit());
        stage.show();
        // Opening files would hold up the first frame.
        Frames.afterNext(() -> window.start(startup));
        then.accept(stage, window);
    }
}
