package org.offscope.app.ui.common;

import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.scene.shape.Rectangle;

/** Knowing when a change has reached the screen. */
public final class Frames {
    private Frames() {}

    /** Runs {@code action} on the FX thread once the next frame is drawn. Call it on that thread. */
    public static void afterNext(Runnable action) {
        new AnimationTimer() {
            private boolean begun;

            @Override
            public void handle(long now) {
                if (begun) {
                    stop();
                    // Drawing has a thread of its own, on which a snapshot waits its turn behind the frame.
                    new Rectangle(1, 1).snapshot(null, null);
                    Platform.runLater(action);
                }
                begun = true;
            }
        }.start();
    }
}
