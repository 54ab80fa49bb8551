package org.offscope.app.ui;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javafx.beans.value.ObservableValue;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.live.AttachDialog;
import org.offscope.app.ui.live.AttachViewModel;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.live.RunDialog;
import org.offscope.app.ui.settings.RunConfiguration;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.stepping.StepActions;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.Agent;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebugTarget.Ability;
import org.offscope.live.LaunchRequest;
import org.offscope.live.SessionState;
import org.offscope.live.SessionState.Held;
import org.offscope.trace.TracedKernel;

/** Starting and controlling a program. */
record DebugActions(
        Stage stage, Workspace workspace, Debugger debugger, StepActions steps, UnsavedTrace unsaved, Store store) {
    /** Adds each program that is started, here or from the command line, to the saved runs. */
    void rememberRuns() {
        debugger.target()
                .subscribe((_, target) -> Optional.ofNullable(target)
                        .flatMap(DebugTarget::restartRequest)
                        .map(RunConfiguration::of)
                        .ifPresent(run -> store.settings().change(settings -> settings.withRun(run))));
    }

    Action run() {
        return new Action(
                "Run…", Feather.TERMINAL, "Shortcut+R", "Start a program under the debugger.", () -> ask(suggestion()));
    }

    Action runAgain(RunConfiguration run) {
        return new Action(run.title(), Feather.TERMINAL, "", run.directory(), () -> ask(run.toRequest()));
    }

    /** This window's last program, or else the open binary, or else the last program of any window. */
    private LaunchRequest suggestion() {
        return debugger.lastRequest()
                .or(() -> workspace.binaryPaths().stream()
                        .findFirst()
                        .map(path ->
                                LaunchRequest.of(List.of(path.toAbsolutePath().toString()))))
                .or(() -> store.settings().get().runs().stream().findFirst().map(RunConfiguration::toRequest))
                .orElse(LaunchRequest.of(List.of("")));
    }

    private void ask(LaunchRequest start) {
        ifPossible(() -> new RunDialog(
                        stage, store.settings(), start, request -> unsaved.beforeLosing(() -> debugger.run(request)))
                .show());
    }

    private void ifPossible(Runnable debug) {
        Agent.obstacle().ifPresentOrElse(workspace.complaint()::set, debug);
    }

    Action attach() {
        return new Action(
                "Attach…",
                Feather.CROSSHAIR,
                "Shortcut+Shift+A",
                "Join a program that is already running.",
                () -> ifPossible(() -> unsaved.beforeLosing(
                        () -> new AttachDialog(stage, new AttachViewModel(workspace.jobs(), debugger)).show())));
    }

    Action resume() {
        return order(
                "Continue",
                Feather.PLAY,
                "F5",
                "Run on to the next breakpoint.",
                DebugTarget::resume,
                Held.class::isInstance);
    }

    Action pause() {
        return order(
                "Pause", Feather.PAUSE, "F6", "Hold at the next launch.", DebugTarget::pause, SessionState::isRunning);
    }

    Action next() {
        return order(
                "Next",
                Feather.SKIP_FORWARD,
                "F10",
                "Run on to the next launch of any kernel.",
                DebugTarget::next,
                Held.class::isInstance);
    }

    Action finish() {
        return order(
                "Finish",
                Feather.CORNER_RIGHT_UP,
                "F11",
                "Run this kernel and hold again, with its data still mapped.",
                DebugTarget::finish,
                state -> state instanceof SessionState.HeldAtLaunch || state instanceof SessionState.HeldInKernel);
    }

    Action stop() {
        return order(
                "Stop",
                Feather.SQUARE,
                "Shift+F5",
                "Kill the program, or end the replay.",
                DebugTarget::kill,
                state -> !(state instanceof SessionState.Exited));
    }

    Action detach() {
        return order(
                "Detach",
                Feather.LOG_OUT,
                "",
                "Let the program run on by itself.",
                DebugTarget::detach,
                state -> state instanceof Held || state.isRunning());
    }

    Action restart() {
        return new Action(
                "Restart",
                Feather.REFRESH_CW,
                "Shortcut+Shift+F5",
                "Kill the program and start it again, with these switches and breakpoints.",
                debugger::restart,
                in(_ -> debugger.can(Ability.RESTART)));
    }

    Action toggleBreakpoint() {
        ObservableValue<@Nullable TracedKernel> kernel =
                workspace.selection().property().map(_ -> workspace.selection().anyKernel());
        return new Action(
                "Toggle breakpoint at the selected kernel",
                Feather.CIRCLE,
                "F9",
                "Hold at this kernel's launches, with its data mapped.",
                () -> Optional.ofNullable(kernel.getValue()).ifPresent(debugger.breakpoints()::toggle),
                kernel.map(_ -> true).orElse(false));
    }

    Action deleteBreakpoints() {
        return new Action(
                "Delete all breakpoints",
                Feather.TRASH_2,
                "",
                "Remove every breakpoint.",
                () -> debugger.breakpoints().all().set(List.of()),
                debugger.breakpoints().all().map(all -> !all.isEmpty()));
    }

    private Action order(
            String title,
            Feather icon,
            String shortcut,
            String explanation,
            Debugger.Order order,
            Predicate<SessionState> when) {
        return new Action(
                title,
                icon,
                shortcut,
                explanation,
                () -> debugger.give(target -> {
                    // A key that is held down repeats faster than the window learns that the program has moved on.
                    if (when.test(target.state())) {
                        order.giveTo(target);
                    }
                }),
                in(when));
    }

    private ObservableValue<Boolean> in(Predicate<SessionState> states) {
        return debugger.state().map(states::test).orElse(false);
    }
}
