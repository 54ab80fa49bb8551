package org.offscope.app.ui;

import java.util.function.Consumer;
import javafx.application.Application;
import javafx.stage.Stage;

/** What JavaFX starts. It gives the windows this class's name, by which the desktop entry finds them for its icon. */
public final class Offscope extends Application {
    /** JavaFX makes the instance, and passes it nothing but strings. */
    private static volatile Consumer<Stage> onStart = _ -> {};

    /** Hands the first stage over on the FX thread, and returns when JavaFX has been told to exit. Once in a process. */
    static void run(Consumer<Stage> show) {
        onStart = show;
        launch(Offscope.class);
    }

    @Override
    public void start(Stage stage) {
        onStart.accept(stage);
    }
}
