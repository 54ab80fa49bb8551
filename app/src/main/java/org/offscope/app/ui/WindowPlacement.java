package org.offscope.app.ui;

import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.offscope.app.ui.common.Frames;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.settings.WindowLayout;

/** Gives the window the size and panes that it had last time, and saves them when it closes. */
final class WindowPlacement {
    private static final int SMALLEST_WIDTH = 800;
    private static final int SMALLEST_HEIGHT = 500;
    /** The window manager adds a title bar, whose height is not known before the window is shown. */
    private static final int TITLE_BAR = 30;

    private WindowPlacement() {}

    static Scene restore(Stage stage, Parent root, Panes panes, Store store) {
        WindowLayout saved = store.state().get().layout();
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        Scene scene = new Scene(
                root,
                Math.min(Math.max(saved.width(), SMALLEST_WIDTH), screen.getWidth()),
                Math.min(Math.max(saved.height(), SMALLEST_HEIGHT), screen.getHeight() - TITLE_BAR));
        panes.arrange(saved);
        stage.setScene(scene);
        // JavaFX's own centring races with the window manager, and can leave the title bar above the screen.
        stage.setX(screen.getMinX() + (screen.getWidth() - scene.getWidth()) / 2);
        stage.setY(screen.getMinY() + (screen.getHeight() - TITLE_BAR - scene.getHeight()) / 3);
        stage.setMaximized(saved.maximized());
        // Its title bar may be taller than was allowed for.
        stage.addEventHandler(
                WindowEvent.WINDOW_SHOWN,
                _ -> Frames.afterNext(() -> {
                    if (!stage.isMaximized() && (stage.getY() < screen.getMinY() || stage.getX() < screen.getMinX())) {
                        stage.setX(Math.max(stage.getX(), screen.getMinX()));
                        stage.setY(Math.max(stage.getY(), screen.getMinY()));
                    }
                }));
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, _ -> {
            WindowLayout now = stage.isMaximized()
                    ? panes.layout(saved.width(), saved.height(), true)
                    : panes.layout((int) scene.getWidth(), (int) scene.getHeight(), false);
            store.state().change(state -> state.withLayout(now));
        });
        return scene;
    }
}
