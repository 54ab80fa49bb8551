package org.offscope.app.ui.stepping;

import java.util.function.Predicate;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.live.Debugger;
import org.offscope.live.DebugTarget;
import org.offscope.live.SessionState;
import org.offscope.live.SessionState.Held;
import org.offscope.virtual.Stops.Step;

/** The one set of controls. Each does what fits where the target stands, and starts a replay where there is only a recording. */
public record StepActions(Debugger debugger, Replays replays) {
    public static final String RESUME = "Continue";

    public Action resume() {
        return order(
                        RESUME,
                        Feather.PLAY,
                        "F5",
                        "Run on to the next breakpoint. A recording's launches run again, with the DebugKind switches as they are now.",
                        DebugTarget::resume,
                        Held.class::isInstance)
                .or(replay(false));
    }

    public ObservableValue<String> resumeTitle() {
        return replay(false).enabled().map(can -> can ? "Replay" : RESUME);
    }

    private Action replay(boolean stepping) {
        return new Action(
                "",
                Feather.REPEAT,
                "",
                "",
                () -> replays.replay(stepping),
                Bindings.createBooleanBinding(
                        () -> replays.replayable().get() != null
                                && (debugger.state().get() == null
                                        || debugger.state().get() instanceof SessionState.Exited),
                        debugger.state(),
                        replays.replayable()));
    }

    public Action pause() {
        return order(
                "Pause",
                Feather.PAUSE,
                "F6",
                "Hold a running kernel on the virtual device, or else the next launch.",
                DebugTarget::pause,
                SessionState::isRunning);
    }

    public Action over() {
        return order(
                        "Over",
                        Feather.CORNER_UP_RIGHT,
                        "F10",
                        "Step over: to the next line, or outside a kernel, to the next launch.",
                        target -> {
                            if (isInKernel(target.state())) {
                                target.step(Step.OVER);
                            } else {
                                target.next();
                            }
                        },
                        Held.class::isInstance)
                .or(replay(true));
    }

    public Action into() {
        return order(
                        "Into",
                        Feather.CORNER_RIGHT_DOWN,
                        "F11",
                        "Step into a call, or into the next kernel. It needs the virtual device.",
                        target -> target.step(Step.LINE),
                        state -> state instanceof Held && debugger.can(DebugTarget.Ability.STEP))
                .or(replay(true));
    }

    public Action out() {
        return order(
                "Out",
                Feather.CORNER_LEFT_UP,
                "Shift+F11",
                "Step out: until this function returns, or at a launch, until its kernel ends.",
                target -> {
                    if (isInKernel(target.state())) {
                        target.step(Step.OUT);
                    } else {
                        target.finish();
                    }
                },
                StepActions::canFinish);
    }

    public Action back() {
        return order(
                "Back",
                Feather.ROTATE_CCW,
                "Shift+F6",
                "Undo the last step, for all threads and their memory.",
                target -> target.requireKernelDebugger().stepBack(),
                StepActions::isInKernel);
    }

    public Action instruction() {
        return order(
                "Step by an instruction",
                Feather.CHEVRON_DOWN,
                "Shortcut+F11",
                "Step by one instruction.",
                target -> target.step(Step.INSTRUCTION),
                StepActions::isInKernel);
    }

    public Action nextLaunch() {
        return order(
                "Next launch",
                Feather.SKIP_FORWARD,
                "F8",
                "Run on to the next launch of any kernel.",
                DebugTarget::next,
                Held.class::isInstance);
    }

    public Action finish() {
        return order(
                "Finish the kernel",
                Feather.CORNER_RIGHT_UP,
                "Shift+F8",
                "Run this kernel and hold again, with its data still mapped.",
                DebugTarget::finish,
                StepActions::canFinish);
    }

    public Action stop() {
        return order(
                "Stop",
                Feather.SQUARE,
                "Shift+F5",
                "Kill the program, or end the replay.",
                DebugTarget::kill,
                state -> !(state instanceof SessionState.Exited));
    }

    public Action detach() {
        return order(
                "Detach",
                Feather.LOG_OUT,
                "",
                "Let the program run on by itself.",
                DebugTarget::detach,
                state -> state instanceof Held || state.isRunning());
    }

    private static boolean isInKernel(SessionState state) {
        return state instanceof SessionState.HeldInKernel;
    }

    private static boolean canFinish(SessionState state) {
        return state instanceof SessionState.HeldAtLaunch || isInKernel(state);
    }

    /** A key that is held down repeats faster than the window learns that the program has moved on, so the state is asked twice. */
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
                    if (when.test(target.state())) {
                        order.giveTo(target);
                    }
                }),
                debugger.state().map(when::test).orElse(false));
    }
}
