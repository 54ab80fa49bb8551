package org.offscope.app.ui.live;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.transformation.FilteredList;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.ui.workspace.Job;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.live.Session;
import org.offscope.live.attach.Attacher;
import org.offscope.live.attach.Candidate;

/** The processes that can be attached to, and one attempt to do so. */
public final class AttachViewModel {
    /** How far the attempt has come. */
    sealed interface State {
        record Searching() implements State {}

        record Choosing() implements State {}

        record Waiting(long pid) implements State {}

        record Refused(String sentence) implements State {}

        record Attached(Session session) implements State {}
    }

    private final Jobs jobs;
    private final Debugger debugger;
    private final ObservableList<Candidate> all = FXCollections.observableArrayList();
    private final FilteredList<Candidate> shown = new FilteredList<>(all);
    private final StringProperty filter = new SimpleStringProperty("");
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new State.Searching());
    private final AtomicBoolean wanted = new AtomicBoolean(true);
    private Job search = Job.NONE;

    public AttachViewModel(Jobs jobs, Debugger debugger) {
        this.jobs = jobs;
        this.debugger = debugger;
        filter.subscribe(text -> shown.setPredicate(candidate -> matches(candidate, text.strip())));
    }

    /** A number is a whole pid, so that typing one never leads to another process. */
    private static boolean matches(Candidate candidate, String text) {
        return isPid(text)
                ? candidate.pid() == Long.parseLong(text)
                : candidate.command().toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
    }

    static boolean isPid(String text) {
        return text.matches("\\d{1,9}");
    }

    ObservableList<Candidate> candidates() {
        return shown;
    }

    /** Part of a command line, or a pid. */
    StringProperty filter() {
        return filter;
    }

    ReadOnlyObjectProperty<State> state() {
        return state.getReadOnlyProperty();
    }

    void refresh() {
        search.cancel();
        state.set(new State.Searching());
        search = jobs.<List<Candidate>>watch(_ -> Candidate.all(), found -> {
            all.setAll(found);
            if (state.get() instanceof State.Searching) {
                state.set(new State.Choosing());
            }
        });
    }

    void attach(long pid) {
        state.set(new State.Waiting(pid));
        jobs.watch(_ -> attempt(pid), this::conclude);
    }

    /** Ends a wait. The program runs on. */
    void cancel() {
        search.cancel();
        wanted.set(false);
    }

    private State attempt(long pid) throws InterruptedException {
        try {
            return new State.Attached(Attacher.attach(pid, _ -> wanted.get()));
        } catch (IOException refusal) {
            return new State.Refused(ErrorText.sentence(refusal));
        }
    }

    private void conclude(State outcome) {
        if (outcome instanceof State.Attached(Session session)) {
            if (wanted.get()) {
                debugger.begin(_ -> session);
            } else {
                // The program arrived just as the user gave up, and must not stay held.
                jobs.watch(_ -> closed(session), _ -> {});
            }
        }
        state.set(outcome);
    }

    private static Session closed(Session session) throws IOException {
        session.close();
        return session;
    }
}
