package org.offscope.app.ui.workspace;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;

/** Reading a large log takes every core, so it stands back until its first rows are on screen. */
final class FirstDrawing extends AnimationTimer {
    private static final long LONGEST_WAIT_MILLIS = 1_000;
    /** One frame lays the rows out, and the next begins only when that one is drawn. */
    private static final int FRAMES = 2;

    private final Jobs jobs;
    private final CountDownLatch frames = new CountDownLatch(FRAMES);

    private FirstDrawing(Jobs jobs) {
        this.jobs = jobs;
    }

    /** Called by the reading job. */
    static void await(Workspace workspace) {
        FirstDrawing drawing = new FirstDrawing(workspace.jobs());
        Platform.runLater(() -> {
            workspace.poll();
            drawing.start();
        });
        try {
            boolean _ = drawing.frames.await(LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            Platform.runLater(drawing::stop);
        }
    }

    @Override
    public void handle(long now) {
        boolean onlyTheReaderIsLeft = jobs.running().size() <= 1;
        if (onlyTheReaderIsLeft) {
            frames.countDown();
        }
    }
}
