package org.offscope.app.ui.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.ReadOnlyIntegerWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugKind;
import org.offscope.live.Breakpoint;
import org.offscope.live.Cautions;
import org.offscope.live.DebugKindChange;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebugTarget.Ability;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;

/** The window's one debug target as properties. It lasts until the workspace opens another trace. */
public final class Debugger {
    /** Something done to a target that returns at once. */
    @FunctionalInterface
    public interface Order {
        void giveTo(DebugTarget target) throws IOException;
    }

    private final Workspace workspace;
    private final Breakpoints breakpoints = new Breakpoints();
    private final ReadOnlyObjectWrapper<@Nullable DebugTarget> target = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable SessionState> state = new ReadOnlyObjectWrapper<>();
    private final ObservableValue<@Nullable KernelStop> stop =
            state.map(now -> now instanceof SessionState.HeldInKernel held ? held.stop() : null);
    private final ObjectProperty<DebugKind> debugKind = new SimpleObjectProperty<>(DebugKind.NONE);
    private final ReadOnlyBooleanWrapper needsRestart = new ReadOnlyBooleanWrapper();
    private final ReadOnlyIntegerWrapper memoryChanges = new ReadOnlyIntegerWrapper();
    private final ObjectProperty<List<String>> commands = new SimpleObjectProperty<>(List.of());
    private @Nullable LaunchRequest lastRequest;

    /** Whether the switches are as the user set them since the trace was opened, rather than as its run had them. */
    private boolean isChosen;

    private boolean isMirroring;

    public Debugger(Workspace workspace) {
        this.workspace = workspace;
        debugKind.subscribe((_, _) -> {
            isChosen |= !isMirroring;
            askForDebugKind();
        });
        workspace.revision().subscribe((_, _) -> {
            if (target.get() == null && !isChosen) {
                mirror(workspace.trace().runs().stream()
                        .flatMap(run -> Stream.ofNullable(run.debugKindAsked()))
                        .findFirst()
                        .orElse(DebugKind.NONE));
            }
        });
        breakpoints
                .all()
                .subscribe((_, _) ->
                        give(current -> current.setBreakpoints(breakpoints.all().get())));
        workspace.traceProperty().subscribe((_, _) -> close());
        workspace
                .liveProperty()
                .bind(state.map(now -> !(now instanceof SessionState.Exited)).orElse(false));
    }

    public Breakpoints breakpoints() {
        return breakpoints;
    }

    /** Null unless the open trace is a program's or a replay's. */
    public ReadOnlyObjectProperty<@Nullable DebugTarget> target() {
        return target.getReadOnlyProperty();
    }

    /** Null when there is no target. */
    public ReadOnlyObjectProperty<@Nullable SessionState> state() {
        return state.getReadOnlyProperty();
    }

    /** Null unless a kernel stands still. */
    public ObservableValue<@Nullable KernelStop> stop() {
        return stop;
    }

    /** Whether there is a target that can do something. */
    public boolean can(Ability ability) {
        DebugTarget current = target.get();
        return current != null && current.can(ability);
    }

    /** The switches: the value for the running program, or else for the next run. */
    public ObjectProperty<DebugKind> debugKind() {
        return debugKind;
    }

    /** Whether the switches were changed too late for the running program. */
    ReadOnlyBooleanProperty needsRestart() {
        return needsRestart.getReadOnlyProperty();
    }

    /** The last program started, which the Run dialog offers again. */
    public Optional<LaunchRequest> lastRequest() {
        return Optional.ofNullable(lastRequest);
    }

    /** Starts a program with the window's breakpoints, and with its switches unless the request has a DebugKind or they are another program's. */
    public void run(LaunchRequest asked) {
        boolean areItsOwn = target.get() == null
                ? isChosen
                : lastRequest != null
                        && lastRequest
                                .command()
                                .getFirst()
                                .equals(asked.command().getFirst());
        remember(asked);
        // With no switch on, a value in the program's own environment is left alone.
        DebugKind switches = debugKind.get().equals(DebugKind.NONE) || !areItsOwn ? null : debugKind.get();
        List<Breakpoint> set = asked.breakpoints().isEmpty() ? breakpoints.all().get() : asked.breakpoints();
        LaunchRequest request = asked.withDebugKind(asked.debugKind() != null ? asked.debugKind() : switches)
                .withBreakpoints(set);
        begin(_ -> {
            // A known danger is shown at the hold, so such a run must have one.
            boolean hold =
                    request.holdBeforeLoad() || !Cautions.ofProgram(request).isEmpty();
            return Session.start(request.withHoldBeforeLoad(hold));
        });
    }

    /** Makes the session that {@code start} gives the window's own. */
    public void begin(Jobs.Work<Session> start) {
        begin(start, List.of());
    }

    /** As the other, and has the console run some commands. */
    public void begin(Jobs.Work<Session> start, List<String> first) {
        // Not cancellable: a session that nobody adopted would hold its program for ever.
        workspace.complaint().set("");
        workspace.jobs().watch(start, session -> {
            adoptProgram(session);
            if (!first.isEmpty()) {
                commands.set(first);
                workspace.show(View.CONSOLE);
            }
        });
    }

    /** What the console is to run; it empties this as it takes them. */
    ObjectProperty<List<String>> commands() {
        return commands;
    }

    private void mirror(DebugKind kind) {
        isMirroring = true;
        debugKind.set(kind);
        isMirroring = false;
    }

    /** Kills the program and starts it again with the present switches and breakpoints. */
    public void restart() {
        // Not the last request, which may be another program's that failed to start.
        Optional.ofNullable(target.get()).flatMap(DebugTarget::restartRequest).ifPresent(request -> {
            give(DebugTarget::kill);
            run(request.withDebugKind(debugKind.get()).withBreakpoints(List.of()));
        });
    }

    /** Gives an order to the target, if there is one. A refusal is shown as a sentence. */
    public void give(Order order) {
        DebugTarget current = target.get();
        try {
            if (current != null) {
                order.giveTo(current);
            }
        } catch (IOException failure) {
            workspace.complaint().set(ErrorText.sentence(failure));
        }
    }

    /** Whether the program is on its way to a hold. Views of the last hold stay, greyed, so that stepping is calm. */
    public ObservableValue<Boolean> running() {
        return state.map(SessionState.Running.class::isInstance).orElse(false);
    }

    /** Whether the target is held at, in or after a launch. */
    public boolean holdsLaunch() {
        return state.get() instanceof SessionState.HeldInRegion || state.get() instanceof SessionState.HeldInKernel;
    }

    /** Hands over the launch that the program is held at, in or after, and tells whether there is one. */
    public boolean atHold(Consumer<HeldLaunch> use) {
        DebugTarget current = target.get();
        if (current == null || !holdsLaunch()) {
            return false;
        }
        try {
            use.accept(current.heldLaunch());
            return true;
        } catch (DebuggerException _) {
            return false; // It has just moved on, and the new state is on its way here.
        }
    }

    /** Rises when the user may have written to the program's memory. */
    public ReadOnlyIntegerProperty memoryChanges() {
        return memoryChanges.getReadOnlyProperty();
    }

    /** Tells the views of memory to read it again. */
    public void memoryChanged() {
        memoryChanges.set(memoryChanges.get() + 1);
    }

    /** Ends the session. A program that is still there runs on by itself. */
    private void close() {
        give(DebugTarget::close);
        target.set(null);
        state.set(null);
        needsRestart.set(false);
        isChosen = false;
    }

    /** Takes over what was changed behind the window's back, as by a console command. */
    void readBack() {
        give(current -> {
            breakpoints.all().set(current.breakpoints());
            debugKind.set(current.debugKindAsked());
        });
        memoryChanged();
    }

    private void remember(LaunchRequest request) {
        lastRequest = request.withDebugKind(null).withBreakpoints(List.of());
    }

    private void adoptProgram(Session started) {
        started.restartRequest().ifPresent(this::remember);
        String name = started.restartRequest()
                .map(request -> request.command().getFirst())
                .orElse("process " + started.pid());
        if (!started.can(Ability.RESTART)) {
            started.setBreakpoints(breakpoints.all().get());
        }
        adopt(started, UserText.fileName(name), List.of());
    }

    /** Shows a target's trace, and takes over its breakpoints and DebugKind. {@code paths} are the files behind it. */
    public void adopt(DebugTarget started, String name, List<Path> paths) {
        DebugKind asked = started.debugKindAsked();
        workspace.setTrace(started.trace(), started.recording(), name, paths);
        breakpoints.all().set(started.breakpoints());
        mirror(asked);
        target.set(started);
        started.addListener(next -> Platform.runLater(() -> {
            if (started.equals(target.get())) {
                enter(next);
            }
        }));
    }

    private void enter(SessionState next) {
        workspace.poll();
        if (next instanceof SessionState.HeldInRegion held) {
            workspace.selection().event(held.event());
            if (workspace.frontTab(false).get() == View.OVERVIEW) {
                workspace.show(View.DEBUG);
            }
        } else if (next instanceof SessionState.HeldInKernel(KernelStop stopped)) {
            Events events = workspace.trace().events();
            int launch = events.size() - 1;
            while (launch >= 0 && events.kind(launch) != EventKind.LAUNCH) {
                launch--;
            }
            if (launch >= 0 && launch != workspace.selection().get().launch()) {
                workspace.selection().event(launch);
            }
            // Whoever steps while watching another tab, such as the calls, is left there.
            if (stopped.reason() != KernelStop.Reason.STEP && stopped.reason() != KernelStop.Reason.END) {
                workspace.show(View.DEBUG);
            }
        } else if (next instanceof SessionState.HeldBeforeLoad) {
            readBack();
        } else if (next instanceof SessionState.Running && state.get() instanceof SessionState.Held) {
            workspace.complaint().set(""); // A refusal was about the hold that has just ended.
        }
        state.set(next);
    }

    private void askForDebugKind() {
        give(current -> {
            boolean tooLate = current.setDebugKind(debugKind.get()) == DebugKindChange.NEEDS_RESTART;
            boolean asLoaded = current.trace().runs().stream()
                    .anyMatch(run -> debugKind.get().equals(run.debugKindAsked()));
            needsRestart.set(tooLate && !asLoaded && (workspace.isLive() || current.can(Ability.RESTART)));
        });
    }
}
