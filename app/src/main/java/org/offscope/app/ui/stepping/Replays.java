package org.offscope.app.ui.stepping;

import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.live.DebugTarget;
import org.offscope.live.ReplayTarget;
import org.offscope.live.SessionState;
import org.offscope.live.debug.ReportedAccess;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Finding;
import org.offscope.virtual.ThreadId;

/** Starts replays of the open run's saved launches. Each becomes the debugger's target. */
public final class Replays {
    private final Workspace workspace;
    private final Debugger debugger;
    private final Consumer<Runnable> beforeReplacing;
    private final ReadOnlyObjectWrapper<@Nullable Trace> replayable = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyBooleanWrapper showsReplay = new ReadOnlyBooleanWrapper();
    private @Nullable Trace replayed;
    private @Nullable ThreadId callTrace;
    private String recordingName = "";
    private int chosenLaunch;

    /** {@code beforeReplacing} runs what it is given if the open trace may go. */
    public Replays(Workspace workspace, Debugger debugger, Consumer<Runnable> beforeReplacing) {
        this.beforeReplacing = beforeReplacing;
        this.workspace = workspace;
        this.debugger = debugger;
        workspace.traceProperty().subscribe((_, opened) -> showsReplay.set(opened.equals(replayed)));
        workspace.revision().subscribe((_, _) -> findReplayable());
        workspace.liveProperty().subscribe((_, _) -> findReplayable());
    }

    /** The finished run whose saved launches can be replayed; it stays while a replay of it is shown. */
    ReadOnlyObjectProperty<@Nullable Trace> replayable() {
        return replayable.getReadOnlyProperty();
    }

    public ReadOnlyBooleanProperty showsReplay() {
        return showsReplay.getReadOnlyProperty();
    }

    /** The thread whose calls the interpreter records, now and in later replays; null for none. */
    void setCallTrace(@Nullable ThreadId thread) {
        callTrace = thread;
        debugger.give(target -> target.requireKernelDebugger().setCallTrace(thread));
    }

    /** Replays with the window's switches and breakpoints: everything, or from the selected launch's first instruction. */
    void replay(boolean stepping) {
        // A replay ends the session, after which its run can no longer be saved.
        beforeReplacing.accept(() -> start(stepping, stepping ? DebugTarget::next : DebugTarget::resume));
    }

    /** What opens the debugger at a finding's access, if the run is over and has saved its launch. */
    public Optional<Runnable> debugging(Finding finding) {
        Trace recording = replayable.get();
        OptionalInt event = recording == null ? OptionalInt.empty() : ReportedAccess.of(finding, recording);
        return event.isEmpty()
                ? Optional.empty()
                : Optional.of(() -> debug(target -> ReportedAccess.goTo(target, event.getAsInt())));
    }

    /** Starts a replay with an order that takes it to some place. */
    void debug(Debugger.Order goThere) {
        if (replayable.get() == null) {
            workspace.complaint().set("only a run that has ended can be replayed; continue or stop the program first.");
        } else {
            beforeReplacing.accept(() -> start(true, goThere));
        }
    }

    private void start(boolean stepping, Debugger.Order first) {
        Trace recording = replayable.get();
        if (recording == null) {
            return;
        }
        if (!showsReplay.get()) {
            recordingName = workspace.traceName();
            chosenLaunch = Math.min(
                    workspace.selection().get().launch(),
                    recording.savedLaunches().lastKey());
        }
        workspace.complaint().set("");
        DebugTarget replay = new ReplayTarget(
                recording,
                List.copyOf(recording
                        .savedLaunches()
                        .tailMap(stepping ? chosenLaunch : 0)
                        .keySet()),
                OutputStream.nullOutputStream());

        replay.setBreakpoints(debugger.breakpoints().all().get());
        replayed = replay.trace();
        replay.setDebugKind(debugger.debugKind().get());
        debugger.adopt(replay, "Replay of " + recordingName, workspace.tracePaths());
        setCallTrace(callTrace);
        debugger.give(first);
        if (stepping || callTrace != null || debugger.debugKind().get().has(DebugBit.FUNCTION_TRACING)) {
            workspace.show(stepping ? View.DEBUG : View.CALLS);
        }
        // Closing a replay that has ended reports what made it fail.
        workspace
                .jobs()
                .watch(
                        _ -> {
                            try (replay) {
                                return replay.await(SessionState.Exited.class::isInstance);
                            }
                        },
                        _ -> {});
    }

    public void showRecording() {
        Trace recording = replayable.get();
        if (recording != null) {
            workspace.setTrace(recording, recordingName, workspace.tracePaths());
        }
    }

    private void findReplayable() {
        if (!workspace.trace().equals(replayed)) {
            replayable.set(
                    workspace.isLive() || workspace.trace().savedLaunches().isEmpty() ? null : workspace.trace());
        }
    }
}
