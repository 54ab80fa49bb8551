package org.offscope.app.ui;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.value.ObservableValue;
import javafx.stage.Stage;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.live.AttachDialog;
import org.offscope.app.ui.live.AttachViewModel;
import org.offscope.app.ui.live.BreakpointDialogs;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.live.RunDialog;
import org.offscope.app.ui.settings.RunConfiguration;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.Agent;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebugTarget.Ability;
import org.offscope.live.LaunchRequest;
import org.offscope.live.SessionState;
import org.offscope.trace.TracedKernel;

/** Starting a program, and its breakpoints. */
record DebugActions(Stage stage, Workspace workspace, Debugger debugger, UnsavedTrace unsaved, Store store) {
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

    Action restart() {
        return new Action(
                "Restart",
                Feather.REFRESH_CW,
                "Shortcut+Shift+F5",
                "Kill the program and start it again, with these switches and breakpoints.",
                () -> unsaved.beforeLosing(debugger::restart),
                in(_ -> debugger.can(Ability.RESTART)));
    }

    Action toggleBreakpoint() {
        return atLine(
                "Toggle breakpoint",
                Feather.CIRCLE,
                "F9",
                "At the source's caret, or else at the selected kernel.",
                debugger.breakpoints()::toggle);
    }

    Action conditionalBreakpoint() {
        return atLine(
                "Breakpoint with a condition…",
                Feather.HELP_CIRCLE,
                "Shortcut+F9",
                "Stop only where an expression is true.",
                place -> BreakpointDialogs.askForCondition(stage, debugger.breakpoints(), place));
    }

    private Action atLine(String title, Feather icon, String shortcut, String explanation, Consumer<TracedKernel> use) {
        return new Action(
                title,
                icon,
                shortcut,
                explanation,
                () -> Optional.ofNullable(debugger.breakpoints().atCaret().get())
                        .filter(_ -> workspace.frontTab(false).get() == View.DEBUG)
                        .or(() -> Optional.ofNullable(workspace.selection().anyKernel()))
                        .ifPresent(use));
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

    private ObservableValue<Boolean> in(Predicate<SessionState> states) {
        return debugger.state().map(states::test).orElse(false);
    }
}
