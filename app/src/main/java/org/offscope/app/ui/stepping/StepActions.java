package org.offscope.app.ui.stepping;

import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.live.Debugger;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.virtual.Stops.Step;

/** Moving through a kernel on the virtual device. */
public record StepActions(Debugger debugger, Stepper stepper) {
    public Action line() {
        ObservableValue<Boolean> possible = Bindings.createBooleanBinding(
                () -> stepper.stop().get() != null
                        || (stepper.replayable().get() != null
                                && !stepper.replaying().get())
                        || (stepper.kernels().get() != null && debugger.state().get() instanceof SessionState.Held),
                stepper.stop(),
                stepper.replayable(),
                stepper.replaying(),
                stepper.kernels(),
                debugger.state());
        return new Action(
                "Step by a line",
                Feather.CORNER_RIGHT_DOWN,
                "F7",
                "Take the chosen thread to its next line, or enter a kernel.",
                () -> stepper.step(Step.LINE),
                possible);
    }

    public Action over() {
        return step("Step over", Feather.CORNER_UP_RIGHT, "F8", "Step, but not into calls.", Step.OVER);
    }

    public Action out() {
        return step("Step out", Feather.CORNER_LEFT_UP, "Shift+F8", "Run until this function returns.", Step.OUT);
    }

    public Action instruction() {
        return step(
                "Step by an instruction",
                Feather.CHEVRON_DOWN,
                "Shift+F7",
                "Step by one PTX instruction.",
                Step.INSTRUCTION);
    }

    public Action resume() {
        return new Action(
                "Continue",
                Feather.PLAY,
                "",
                "Run on to the next breakpoint.",
                () -> stepper.give(KernelDebugger::resume),
                stopped());
    }

    public Action pause() {
        ObservableValue<Boolean> running = Bindings.createBooleanBinding(
                () -> stepper.kernels().get() != null
                        && stepper.stop().get() == null
                        && (stepper.replaying().get() || debugger.state().get() instanceof SessionState.Running),
                stepper.stop(),
                stepper.replaying(),
                stepper.kernels(),
                debugger.state());
        return new Action(
                "Pause",
                Feather.PAUSE,
                "",
                "Stop the kernel that is running.",
                () -> stepper.give(KernelDebugger::pause),
                running);
    }

    private Action step(String title, Feather icon, String shortcut, String explanation, Step how) {
        return new Action(title, icon, shortcut, explanation, () -> stepper.step(how), stopped());
    }

    private ObservableValue<Boolean> stopped() {
        return stepper.stop().map(_ -> true).orElse(false);
    }
}
