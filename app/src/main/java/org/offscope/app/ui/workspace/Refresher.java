package org.offscope.app.ui.workspace;

import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a derived value up to date with something that changes faster than it can be computed. One computation runs
 * at a time, and all requests made meanwhile are served by one more.
 */
public final class Refresher<T extends @Nullable Object> {
    private final Jobs jobs;
    private final String title;
    private final Consumer<T> onValue;
    private Jobs.@Nullable Work<T> work;
    private Job job = Job.NONE;
    private final ReadOnlyBooleanWrapper busy = new ReadOnlyBooleanWrapper();
    private boolean stale;

    public Refresher(Jobs jobs, String title, Consumer<T> onValue) {
        this.jobs = jobs;
        this.title = title;
        this.onValue = onValue;
    }

    /** Whether a computation is running. */
    public ReadOnlyBooleanProperty busy() {
        return busy.getReadOnlyProperty();
    }

    /** Drops any answer still to come, and computes with {@code newWork} from now on. */
    public void restart(Jobs.Work<T> newWork) {
        job.cancel();
        work = newWork;
        refresh();
    }

    /** Drops any answer still to come, and computes nothing until the next {@link #restart}. */
    public void stop() {
        job.cancel();
        work = null;
    }

    /** Computes again, now or when the running computation ends. */
    public void refresh() {
        stale = true;
        if (!busy.get() && work != null) {
            busy.set(true);
            stale = false;
            job = jobs.submit(title, work, onValue, this::ended);
        }
    }

    private void ended() {
        busy.set(false);
        if (stale) {
            refresh();
        }
    }
}
