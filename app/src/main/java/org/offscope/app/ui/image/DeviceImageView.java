package org.offscope.app.ui.image;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.common.Prose;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.kernel.StructureView;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.image.Placement;
import org.offscope.image.Structure;
import org.offscope.trace.Units;

/** The Image tab: one page about the selected image. */
public final class DeviceImageView extends BorderPane {
    private static final int PROBLEMS_SHOWN = 8;

    private final VBox body = new VBox(14);
    private final Node globals;

    public DeviceImageView(Workspace workspace) {
        ImageViewModel model = new ImageViewModel(workspace);
        setId("image-view");
        getStylesheets().add(Theme.stylesheet("kernel"));
        CheckBox withRuntime = new CheckBox("Include the runtime's own variables");
        withRuntime.setId("runtime-globals");
        withRuntime.selectedProperty().bindBidirectional(model.withRuntime());
        globals = Prose.section("Globals", withRuntime, new GlobalsTable(model.globals()));
        Choices<DeviceImage> choice = new Choices<>(model.images(), model.shown(), model::describe, model::choose);
        choice.setId("image-choice");
        choice.setAccessibleText("Image");
        Node bar = Controls.onlyWhen(model.shown().map(_ -> true).orElse(false), Controls.bar(choice));
        Node page = Controls.page(new VBox(problems(model.problems()), body));
        setCenter(EmptyState.or(model.empty(), new BorderPane(page, bar, null, null, null)));
        model.shown().subscribe(this::show);
    }

    private static Node problems(ObservableValue<List<String>> problems) {
        VBox box = Controls.styled(new VBox(), "panel", "alarm");
        box.setId("image-problems");
        problems.subscribe(lines -> {
            box.getChildren()
                    .setAll(Controls.label(
                            Units.count(lines.size(), "part", "parts") + " could not be read", "strong"));
            lines.stream()
                    .limit(PROBLEMS_SHOWN)
                    .forEach(line -> box.getChildren().add(Controls.paragraph(line)));
            if (lines.size() > PROBLEMS_SHOWN) {
                box.getChildren().add(Prose.note("offscope inspect lists the others."));
            }
        });
        return Controls.onlyWhen(problems.map(lines -> !lines.isEmpty()), box);
    }

    private void show(@Nullable DeviceImage image) {
        body.getChildren().clear();
        if (image == null) {
            return;
        }
        Label facts = Controls.paragraph(image.target().formatTitle() + " with "
                + Units.count(image.kernels().size(), "kernel", "kernels") + "; "
                + Units.bytes(image.bytes().byteSize()) + " at "
                + image.origin().describe() + ".");
        body.getChildren()
                .addAll(
                        facts,
                        Prose.section("Can DebugKind work here?", verdicts(image)),
                        Prose.section("Device environment", environment(image.deviceEnvironment())),
                        globals);
    }

    private static Node verdicts(DeviceImage image) {
        // Where one cause rules out several bits, it is said once.
        Map<DebugVerdict, List<DebugBit>> bitsByVerdict = new LinkedHashMap<>();
        for (DebugBit bit : DebugBit.values()) {
            bitsByVerdict
                    .computeIfAbsent(image.debugVerdict(bit), _ -> new ArrayList<>())
                    .add(bit);
        }
        VBox rows = Controls.styled(new VBox(), "rows");
        rows.setId("verdicts");
        bitsByVerdict.forEach((verdict, bits) -> rows.getChildren().add(verdict(verdict, bits)));
        return rows;
    }

    private static Node verdict(DebugVerdict verdict, List<DebugBit> bits) {
        VBox names = Controls.styled(new VBox(), "verdict-bits");
        for (DebugBit bit : bits) {
            names.getChildren()
                    .add(Hover.explained(
                            Controls.label(bit.title() + " (" + bit.mask() + ")", "strong"), bit.meaning()));
        }
        HBox answer = Controls.styled(
                new HBox(
                        Badge.of(verdict.answer()),
                        Controls.label(verdict.reason().title(), "strong")),
                "row");
        VBox text = new VBox(2, answer, Controls.paragraph(verdict.evidence()));
        if (verdict.caution() != null) {
            text.getChildren().add(Prose.box(verdict.caution(), "caution"));
        }
        text.getChildren().add(Prose.note(verdict.remedy()));
        HBox.setHgrow(text, Priority.ALWAYS);
        return Controls.styled(new HBox(names, text), "fact-row", "verdict");
    }

    private static Node environment(@Nullable Structure environment) {
        if (environment == null) {
            return Prose.note("None. Only an image that is linked with LLVM's device runtime has one.");
        }
        Placement placement = environment.placement();
        HBox badges = Controls.styled(
                new HBox(
                        Controls.label(String.valueOf(environment.symbol()), "mono"),
                        flag(placement.exported(), "exported"),
                        flag(placement.writableBeforeLoad(), "writable before load")),
                "row");
        Label meaning = Prose.note(placement.storage().meaning()
                + " libomptarget overwrites all of it at load, so these are not the values that a kernel sees.");
        VBox all = new VBox(6, badges, meaning, new StructureView(environment));
        all.setId("device-environment");
        return all;
    }

    private static Node flag(boolean holds, String quality) {
        return Badge.of(holds ? quality : "not " + quality, holds ? Palette.GREEN : Palette.GREY);
    }
}
