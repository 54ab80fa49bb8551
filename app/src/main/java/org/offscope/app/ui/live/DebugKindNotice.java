package org.offscope.app.ui.live;

import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.live.Cautions;
import org.offscope.live.DebugTarget.Ability;
import org.offscope.live.SessionState;

/** The notice that says what to do at the first hold, and what the switches cannot safely do. */
public final class DebugKindNotice extends HBox {
    private final Workspace workspace;
    private final Debugger debugger;

    public DebugKindNotice(Workspace workspace, Debugger debugger, Runnable restarting) {
        this.workspace = workspace;
        this.debugger = debugger;
        setId("debug-kind-notice");
        getStyleClass().addAll("row", "notice-banner");
        Label sentence = Controls.paragraph("");
        sentence.textProperty()
                .bind(Bindings.createStringBinding(
                        this::sentence,
                        debugger.state(),
                        debugger.debugKind(),
                        debugger.needsRestart(),
                        workspace.files()));
        Button restart = Controls.button("Restart with this value", Feather.REFRESH_CW, restarting);
        restart.setId("restart-with-value");
        Controls.onlyWhen(debugger.needsRestart().map(needed -> needed && debugger.can(Ability.RESTART)), restart);
        getChildren().addAll(sentence, Controls.spacer(), restart);
        StringProperty dismissed = new SimpleStringProperty("");
        getChildren().add(Controls.iconButton("Dismiss", Feather.X, () -> dismissed.set(sentence.getText())));
        Controls.onlyWhen(
                sentence.textProperty().isNotEmpty().and(sentence.textProperty().isNotEqualTo(dismissed)), this);
    }

    private String sentence() {
        if (debugger.state().get() == null) {
            return "";
        }
        String value = debugger.debugKind().get().describe();
        DebugKind kind = debugger.debugKind().get();
        // The virtual device repairs the trace that runs away.
        List<String> cautions = Cautions.of(
                workspace.images(),
                workspace.trace().isSimulated() ? kind.with(DebugBit.FUNCTION_TRACING, false) : kind);
        String warning = cautions.isEmpty() ? "" : "Warning: " + String.join(" ", cautions);
        if (debugger.needsRestart().get()) {
            return ("This run has already read DebugKind, so " + value
                            + " needs a new one; a restart keeps the breakpoints. " + warning)
                    .strip();
        }
        if (warning.isEmpty() && debugger.state().get() instanceof SessionState.HeldBeforeLoad) {
            return "Set DebugKind and any breakpoints, then Continue (F5).";
        }
        return workspace.isLive() ? warning : "";
    }
}
