package org.offscope.app.ui.stepping;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.Failures;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.live.DebuggerException;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.live.virtual.Replay;
import org.offscope.trace.Trace;
import org.offscope.virtual.Stops;
import org.offscope.virtual.ThreadId;

/** The window's virtual device as properties: that of the running program, or else that of a replay. */
public final class Stepper {
    /** Something done to the device that returns at once. */
    @FunctionalInterface
    interface Order {
        void giveTo(KernelDebugger kernels) throws DebuggerException;
    }

    private final Workspace workspace;
    private final Debugger debugger;
    private final Consumer<Runnable> beforeReplacing;
    private final ReadOnlyObjectWrapper<@Nullable KernelDebugger> kernels = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable KernelStop> stop = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Trace> replayable = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyBooleanWrapper showsReplay = new ReadOnlyBooleanWrapper();
    private final BooleanProperty replaying;
    private @Nullable Replay replay;
    private @Nullable ThreadId callTrace;
    private String recordingName = "";
    private int chosenLaunch;

    /** {@code beforeReplacing} runs what it is given if the open trace may go. */
    public Stepper(Workspace workspace, Debugger debugger, Consumer<Runnable> beforeReplacing) {
        this.beforeReplacing = beforeReplacing;
        this.workspace = workspace;
        this.debugger = debugger;
        this.replaying = workspace.replaying();
        workspace.traceProperty().subscribe((_, opened) -> forgetReplayUnlessShown(opened));
        debugger.session().subscribe((_, session) -> {
            if (!showsReplay.get()) {
                follow(session == null ? null : session.kernelDebugger().orElse(null));
            }
        });
        workspace.revision().subscribe((_, _) -> findReplayable());
        workspace.liveProperty().subscribe((_, _) -> findReplayable());
        debugger.breakpoints().all().subscribe((_, all) -> giveToReplay(device -> device.setBreakpoints(all)));
        debugger.debugKind().subscribe((_, kind) -> giveToReplay(device -> device.setDebugKind(kind)));
    }

    /** Null unless a program or a replay has a virtual device. */
    ReadOnlyObjectProperty<@Nullable KernelDebugger> kernels() {
        return kernels.getReadOnlyProperty();
    }

    /** Null unless a kernel stands still. */
    ReadOnlyObjectProperty<@Nullable KernelStop> stop() {
        return stop.getReadOnlyProperty();
    }

    /** The finished run whose saved launches can be replayed; it stays while a replay of it is shown. */
    ReadOnlyObjectProperty<@Nullable Trace> replayable() {
        return replayable.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty showsReplay() {
        return showsReplay.getReadOnlyProperty();
    }

    /** Whether a replay has begun and not ended. */
    ReadOnlyBooleanProperty replaying() {
        return replaying;
    }

    void give(Order order) {
        KernelDebugger current = kernels.get();
        try {
            if (current != null) {
                workspace.complaint().set("");
                order.giveTo(current);
            }
        } catch (DebuggerException refusal) {
            workspace.complaint().set(Failures.sentence(refusal));
        }
    }

    /** Steps the chosen thread, or else enters the program's next kernel or the recording's selected launch. */
    void step(Stops.Step how) {
        if (stop.get() != null) {
            give(device -> device.step(how));
        } else if (workspace.isLive()) {
            debugger.give(session -> session.step(how));
        } else {
            replay(true);
        }
    }

    /** The thread whose calls the interpreter records, here and in later replays; null for none. */
    void setCallTrace(@Nullable ThreadId thread) {
        callTrace = thread;
        give(device -> device.setCallTrace(thread));
    }

    /** Replays with the window's switches and breakpoints: everything, or from the selected launch's first instruction. */
    void replay(boolean stepping) {
        // A replay ends the session, after which its run can no longer be saved.
        beforeReplacing.accept(() -> startReplay(stepping));
    }

    private void startReplay(boolean stepping) {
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
        cancelReplay();
        workspace.complaint().set("");
        Replay next = new Replay(
                recording,
                List.copyOf(recording
                        .savedLaunches()
                        .tailMap(stepping ? chosenLaunch : 0)
                        .keySet()));
        next.debugger().setDebugKind(debugger.debugKind().get());
        next.debugger().setBreakpoints(debugger.breakpoints().all().get());
        next.debugger().setCallTrace(callTrace);
        if (stepping) {
            next.debugger().stopAtNextEntry();
        }
        replay = next;
        showsReplay.set(true);
        replaying.set(true);
        workspace.setTrace(next.trace(), "Replay of " + recordingName, workspace.tracePaths());
        follow(next.debugger());
        if (stepping || callTrace != null || debugger.debugKind().get().has(DebugBit.FUNCTION_TRACING)) {
            workspace.show(stepping ? View.STEP : View.CALLS);
        }
        workspace.jobs().watch(_ -> run(next), _ -> {});
    }

    private boolean run(Replay started) throws IOException {
        try {
            return started.run(OutputStream.nullOutputStream());
        } finally {
            Platform.runLater(() -> replaying.set(replaying.get() && !started.equals(replay)));
        }
    }

    void cancelReplay() {
        if (replay != null) {
            replay.cancel();
        }
    }

    void showRecording() {
        Trace recording = replayable.get();
        if (recording != null) {
            workspace.setTrace(recording, recordingName, workspace.tracePaths());
        }
    }

    private void giveToReplay(Order order) {
        if (showsReplay.get()) {
            give(order);
        }
    }

    private void forgetReplayUnlessShown(Trace opened) {
        if (replay != null && !opened.equals(replay.trace())) {
            cancelReplay();
            replay = null;
            showsReplay.set(false);
            replaying.set(false);
            follow(null);
        }
    }

    private void findReplayable() {
        if (!showsReplay.get()) {
            replayable.set(
                    workspace.isLive() || workspace.trace().savedLaunches().isEmpty() ? null : workspace.trace());
        }
    }

    private void follow(@Nullable KernelDebugger device) {
        kernels.set(device);
        stop.set(null);
        if (device != null) {
            device.addListener(next -> Platform.runLater(() -> enter(device, next)));
        }
    }

    private void enter(KernelDebugger device, Optional<KernelStop> next) {
        if (device.equals(kernels.get())) {
            workspace.poll();
            // Whoever steps while watching another tab, such as the calls, is left there.
            if (next.isPresent()
                    && next.get().reason() != KernelStop.Reason.STEP
                    && next.get().reason() != KernelStop.Reason.END) {
                workspace.show(View.STEP);
            }
            stop.set(next.orElse(null));
        }
    }
}
