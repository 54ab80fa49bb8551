package org.offscope.app.ui.stepping;

import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.live.Debugger;
import org.offscope.live.DebugTarget;
import org.offscope.live.SessionState;
import org.offscope.virtual.Stops.Step;

/** Moving through a kernel on the virtual device. */
public record StepActions(Debugger debugger, Replays replays) {
    public Action line() {
        ObservableValue<Boolean> possible = Bindings.createBooleanBinding(
                () -> canStep()
                        || (replays.replayable().get() != null
                                && !debugger.running().getValue()),
                debugger.state(),
                replays.replayable());
        Runnable step = () -> {
            if (canStep()) {
                debugger.give(target -> target.step(Step.LINE));
            } else {
                replays.replay(true);
            }
        };
        return new Action(
                "Step by a line",
                Feather.CORNER_RIGHT_DOWN,
                "F7",
                "Take the chosen thread to its next line, or enter a kernel.",
                step,
                possible);
    }

    private boolean canStep() {
        return debugger.can(DebugTarget.Ability.STEP) && debugger.state().get() instanceof SessionState.Held;
    }

    public Action over() {
        return step("Step over", Feather.CORNER_UP_RIGHT, "F8", "Step, but not into calls.", Step.OVER);
    }

    public Action out() {
        return step("Step out", Feather.CORNER_LEFT_UP, "Shift+F8", "Run until this function returns.", Step.OUT);
    }

    public Action back() {
        return new Action(
                "Step back",
                Feather.ROTATE_CCW,
                "Shift+F6",
                "Undo the last step, for all threads and their memory.",
                () -> debugger.give(target -> target.requireKernelDebugger().stepBack()),
                debugger.stop().map(_ -> true).orElse(false));
    }

    public Action instruction() {
        return step(
                "Step by an instruction",
                Feather.CHEVRON_DOWN,
                "Shift+F7",
                "Step by one PTX instruction.",
                Step.INSTRUCTION);
    }

    private Action step(String title, Feather icon, String shortcut, String explanation, Step how) {
        return new Action(
                title,
                icon,
                shortcut,
                explanation,
                () -> debugger.give(target -> target.step(how)),
                debugger.stop().map(_ -> true).orElse(false));
    }
}
