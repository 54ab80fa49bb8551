package org.offscope.app.ui.stepping;

import javafx.beans.binding.Bindings;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.live.Debugger;
import org.offscope.live.SessionState;

/** The strip under the toolbar that offers to run a recording's launches again. */
public final class ReplayBar extends HBox {
    public ReplayBar(Debugger debugger, Replays replays) {
        setId("replay-bar");
        getStyleClass().addAll("row", "view-bar");
        Label sentence = new Label();
        sentence.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> sentence(debugger, replays),
                        debugger.debugKind(),
                        replays.showsReplay(),
                        debugger.state()));
        getChildren()
                .addAll(
                        button(
                                "Replay",
                                "replay-all",
                                Feather.REPEAT,
                                "Run every saved launch again, with the DebugKind switches and breakpoints as they are now.",
                                () -> replays.replay(false)),
                        button(
                                "Step into",
                                "replay-step",
                                Feather.LOG_IN,
                                "Run the selected launch again, or else the first, and stop at its first instruction.",
                                () -> replays.replay(true)),
                        sentence,
                        Controls.spacer(),
                        Controls.onlyWhen(
                                replays.showsReplay(),
                                button(
                                        "Back to the recording",
                                        "replay-back",
                                        Feather.ARROW_LEFT,
                                        "Show the recorded run again.",
                                        replays::showRecording)));
        Controls.onlyWhen(replays.replayable().map(_ -> true).orElse(false), this);
    }

    private static String sentence(Debugger debugger, Replays replays) {
        String switches = debugger.debugKind().get().describe();
        if (replays.showsReplay().get() && !(debugger.state().get() instanceof SessionState.Exited)) {
            return "Replaying on the virtual device (simulated) with DebugKind " + switches + ".";
        }
        return (replays.showsReplay().get()
                        ? "The replay has ended."
                        : "These launches can run again, simulated, without the program.")
                + " Flip a DebugKind switch, such as Trace, and press Replay. Now: " + switches + ".";
    }

    private static Button button(String title, String id, Ikon icon, String explanation, Runnable action) {
        Button button = Hover.explained(Controls.button(title, icon, action), explanation);
        button.setId(id);
        return button;
    }
}
