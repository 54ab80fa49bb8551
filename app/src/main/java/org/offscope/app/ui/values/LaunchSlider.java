package org.offscope.app.ui.values;

import java.util.Collections;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Trace;
import org.offscope.trace.recording.OpenLaunch;

/** Moves through the saved launches of a recording. It is there only if there are any. */
final class LaunchSlider extends HBox {
    private final Slider slider = new Slider();
    private List<Integer> launches = List.of();
    private boolean isMirroring;

    LaunchSlider(Workspace workspace, ShownLaunch shown) {
        getStyleClass().add("view-bar");
        Label caption = Controls.label("");
        caption.setId("launch-caption");
        caption.setPrefWidth(330);
        slider.setId("launch-slider");
        slider.setAccessibleText("Launch");
        slider.setBlockIncrement(1);
        setHgrow(slider, Priority.ALWAYS);
        getChildren().addAll(caption, slider);
        Controls.onlyWhen(caption.textProperty().isNotEmpty(), this);
        shown.changes().subscribe(_ -> {
            Trace recording = workspace.recording();
            launches = List.copyOf(recording.savedLaunches().keySet());
            int index = Collections.binarySearch(launches, shown.event());
            isMirroring = true;
            slider.setMax(Math.max(0, launches.size() - 1));
            if (index >= 0 && index != Math.round(slider.getValue())) {
                slider.setValue(index);
            }
            isMirroring = false;
            caption.setText(
                    index < 0
                            ? ""
                            : "Launch " + (index + 1) + " of " + launches.size() + ", "
                                    + OpenLaunch.of(recording, shown.event())
                                            .kernel()
                                            .label() + (shown.isHeld() ? " (held)" : " (simulated)"));
        });
        slider.valueProperty().subscribe((before, now) -> {
            int index = (int) Math.round(now.doubleValue());
            if (!isMirroring && index != Math.round(before.doubleValue()) && index < launches.size()) {
                shown.choose(launches.get(index));
            }
        });
    }
}
