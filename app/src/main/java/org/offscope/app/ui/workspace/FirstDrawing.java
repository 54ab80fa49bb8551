package org.offscope.app.ui.workspace;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;
import org.offscope.app.ui.common.Frames;

/** Reading a large log takes every core, so it stands back until its first rows and totals are on screen. */
final class FirstDrawing {
    private static final long LONGEST_WAIT_MILLIS = 2_000;

    private final Workspace workspace;
    private final CountDownLatch drawn = new CountDownLatch(1);

    private FirstDrawing(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Called by the reading job. */
    static void await(Workspace workspace) {
        FirstDrawing drawing = new FirstDrawing(workspace);
        Platform.runLater(drawing::drawRows);
        try {
            boolean _ = drawing.drawn.await(LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            drawing.drawn.countDown();
        }
    }

    private void drawRows() {
        workspace.poll();
        Frames.afterNext(() -> {
            workspace.indexesWait().set(false);
            drawTotals();
        });
    }

    private void drawTotals() {
        boolean onlyTheReaderIsLeft = workspace.jobs().running().size() <= 1;
        if (drawn.getCount() > 0) {
            Frames.afterNext(onlyTheReaderIsLeft ? drawn::countDown : this::drawTotals);
        }
    }
}
