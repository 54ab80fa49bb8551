package org.offscope.app.ui.workspace;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javafx.application.Platform;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.ErrorText;
import org.offscope.trace.Progress;

/** Keeps slow work off the FX thread. Work that lasts shows in the status bar, where it can be cancelled. */
public final class Jobs {
    /** The background part of a job. It reports to {@code progress} often, which is also how it is cancelled. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object> {
        T run(Progress progress) throws IOException, InterruptedException;
    }

    /** A job that has not called back yet. */
    public static final class Running implements Job {
        private final String title;
        private final long startNanos = System.nanoTime();
        private volatile double fraction = -1;
        private volatile boolean cancelled;

        private Running(String title) {
            this.title = title;
        }

        /** What it is doing, such as {@code Reading run.log}. */
        public String title() {
            return title;
        }

        /** From 0 to 1, or negative while unknown. */
        public double fraction() {
            return fraction;
        }

        /** How long it has run. */
        public long ageNanos() {
            return System.nanoTime() - startNanos;
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        private void report(long done, long total) {
            if (cancelled) {
                throw new CancellationException();
            }
            fraction = total > 0 ? (double) done / total : -1;
        }
    }

    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("job-", 0).factory());
    private final List<Running> running = new CopyOnWriteArrayList<>();
    private final Consumer<String> complaints;

    Jobs(Consumer<String> complaints) {
        this.complaints = complaints;
    }

    /** Runs {@code work}, then {@code onDone} on the FX thread. A failure is shown as one sentence. */
    public <T extends @Nullable Object> Job submit(String title, Work<T> work, Consumer<T> onDone) {
        return submit(title, work, onDone, () -> {});
    }

    /** As the other {@code submit}; {@code onEnd} follows on the FX thread however the job ends, even cancelled. */
    public <T extends @Nullable Object> Job submit(String title, Work<T> work, Consumer<T> onDone, Runnable onEnd) {
        Running job = new Running(title);
        running.add(job);
        return start(job, work, onDone, onEnd);
    }

    /** For work that waits on something else for as long as that takes. It is not shown in the status bar. */
    public <T extends @Nullable Object> Job watch(Work<T> work, Consumer<T> onDone) {
        return start(new Running(""), work, onDone, () -> {});
    }

    private <T extends @Nullable Object> Job start(Running job, Work<T> work, Consumer<T> onDone, Runnable onEnd) {
        threads.execute(() -> {
            Runnable outcome = outcomeOf(job, work, onDone);
            Platform.runLater(() -> {
                running.remove(job);
                try {
                    if (!job.cancelled) {
                        outcome.run();
                    }
                } finally {
                    onEnd.run();
                }
            });
        });
        return job;
    }

    private <T extends @Nullable Object> Runnable outcomeOf(Running job, Work<T> work, Consumer<T> onDone) {
        try {
            T result = work.run(job::report);
            return () -> onDone.accept(result);
        } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            return () -> complaints.accept(ErrorText.sentence(failure));
        }
    }

    /** The jobs in progress, oldest first. One that has done all there is, and waits for more, is left out. */
    public List<Running> running() {
        return running.stream()
                .filter(job -> !job.cancelled && job.fraction < 1)
                .toList();
    }
}
