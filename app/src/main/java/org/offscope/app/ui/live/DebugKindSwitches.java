package org.offscope.app.ui.live;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DebugVerdict.Answer;
import org.offscope.image.DeviceImage;

/** A switch for each DebugKind bit. Its caption says whether the bit can work in the selected image, or else in any. */
public final class DebugKindSwitches extends HBox {
    private static final int EXPLAINED_IMAGES = 3;
    private static final List<Answer> BEST_FIRST = List.of(Answer.YES, Answer.UNKNOWN, Answer.NO);
    private static final Map<DebugBit, String> SHORT_TITLES = Map.of(
            DebugBit.ASSERTIONS, "Assert",
            DebugBit.FUNCTION_TRACING, "Trace",
            DebugBit.COMMON_ISSUES, "Issues",
            DebugBit.ALLOCATION_TRACKER, "Alloc");

    private final Workspace workspace;

    public DebugKindSwitches(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        getStyleClass().addAll("row", "debug-kind");
        Label title = Hover.explained(
                Controls.label("DebugKind", "muted"),
                "The device runtime's debug switches, for the program that is held or for the next run. "
                        + "Each caption says whether that bit can work in the open image.");
        title.setMinWidth(Region.USE_PREF_SIZE);
        getChildren().add(title);
        for (DebugBit bit : DebugBit.values()) {
            CheckBox toggle = new CheckBox(SHORT_TITLES.getOrDefault(bit, bit.title()));
            toggle.setId("switch-" + bit.id());
            toggle.setAccessibleText(bit.title());
            toggle.setOnAction(
                    _ -> debugger.debugKind().set(debugger.debugKind().get().with(bit, toggle.isSelected())));
            debugger.debugKind().subscribe(kind -> toggle.setSelected(kind.has(bit)));
            Label verdict = new Label();
            verdict.setId("verdict-" + bit.id());
            workspace.files().subscribe(_ -> showVerdict(toggle, verdict, bit));
            workspace
                    .selection()
                    .property()
                    .map(Selection::image)
                    .subscribe((_, _) -> showVerdict(toggle, verdict, bit));
            VBox box = Controls.styled(
                    new VBox(toggle, Controls.onlyWhen(verdict.textProperty().isNotEmpty(), verdict)), "switch");
            box.setMinWidth(Region.USE_PREF_SIZE);
            getChildren().add(box);
        }
    }

    private void showVerdict(CheckBox toggle, Label verdict, DebugBit bit) {
        DeviceImage selected = workspace.selection().get().image();
        List<DeviceImage> images = selected != null ? List.of(selected) : workspace.images();
        DebugVerdict best = images.stream()
                .map(image -> image.debugVerdict(bit))
                .min(Comparator.comparingInt(found -> BEST_FIRST.indexOf(found.answer())))
                .orElse(null);
        verdict.setText(best == null ? "" : caption(best));
        verdict.getStyleClass()
                .setAll(
                        "label",
                        "verdict",
                        best == null || best.caution() != null
                                ? "unknown"
                                : best.answer().id());
        String verdicts = images.stream()
                .limit(EXPLAINED_IMAGES)
                .map(image -> "\n\n" + explain(image, image.debugVerdict(bit)))
                .collect(Collectors.joining());
        String explanation = bit.title() + " (" + bit.mask() + "). " + bit.meaning() + verdicts;
        Hover.explained(toggle, explanation);
        Hover.explained(verdict, explanation);
    }

    private String caption(DebugVerdict verdict) {
        if (verdict.reason() == DebugVerdict.Reason.RUNS_AWAY
                && workspace.trace().isSimulated()) {
            return "repaired";
        }
        return switch (verdict.answer()) {
            case YES -> verdict.reason() == DebugVerdict.Reason.RUNS_AWAY ? "runs away" : "can work";
            case NO -> "no effect";
            case UNKNOWN -> "unknown";
        };
    }

    private static String explain(DeviceImage image, DebugVerdict verdict) {
        return image.target().id() + ": " + verdict.answer().id() + ", "
                + verdict.reason().title() + ". " + verdict.evidence() + " " + verdict.remedy();
    }
}
