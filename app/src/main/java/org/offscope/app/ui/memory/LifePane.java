package org.offscope.app.ui.memory;

import java.util.List;
import java.util.Objects;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.shape.Circle;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.EventKind;
import org.offscope.trace.memory.Life;
import org.offscope.trace.memory.Step;

/** One buffer's steps, with the latest before the selected event marked. */
final class LifePane extends VBox {
    private final Workspace workspace;
    private final PickTable<Step> steps;

    LifePane(Workspace workspace, MemoryViewModel model) {
        this.workspace = workspace;
        steps = new PickTable<>("memory-life", "The buffer's life", this::pick);
        steps.column("Event", 85, step -> MemoryText.eventNumber(step.event()), null, "number");
        steps.column("What happened", 440, _ -> "", null).setCellFactory(_ -> new StepCell());
        steps.column("Copied", 75, this::copied, null, "number");
        steps.column("Where", 150, step -> MemoryText.place(workspace.trace(), step.event()), null);
        steps.setPlaceholder(Controls.label("Pick a buffer to follow its life.", "muted"));
        setMinHeight(0);
        Label writers = Controls.paragraph("");
        writers.setId("memory-life-writers");
        writers.textProperty().bind(model.writers());
        getChildren()
                .addAll(heading(model), Controls.onlyWhen(model.writers().isNotEmpty(), Controls.bar(writers)), steps);
        model.life().subscribe(life -> {
            steps.showRows(life == null ? List.of() : life.steps());
            markSelectedEvent();
        });
        workspace.selection().property().subscribe((_, _) -> markSelectedEvent());
    }

    private Node heading(MemoryViewModel model) {
        ObservableValue<Life> life = model.life().map(Objects::requireNonNull);
        Label name = Controls.label("", "strong");
        name.textProperty()
                .bind(life.map(
                        shown -> "Life of " + UserText.printable(shown.buffer().label())));
        name.setMinWidth(USE_PREF_SIZE);
        name.setMaxWidth(300);
        Label identity = Controls.label("", "muted");
        identity.textProperty().bind(life.map(shown -> MemoryText.identity(shown.buffer())));
        Label totals = Controls.label("");
        totals.setMinWidth(USE_PREF_SIZE);
        totals.textProperty()
                .bind(life.map(shown -> MemoryText.totals(
                        shown.totals(), workspace.memory().get().gaps())));
        Button earlier = Controls.iconButton("Earlier steps", Feather.CHEVRONS_UP, () -> model.page(false));
        Button later = Controls.iconButton("Later steps", Feather.CHEVRONS_DOWN, () -> model.page(true));
        HBox heading = Controls.bar(
                name,
                identity,
                Controls.spacer(),
                totals,
                Controls.onlyWhen(life.map(Life::hasEarlier).orElse(false), earlier),
                Controls.onlyWhen(life.map(Life::hasLater).orElse(false), later));
        heading.setId("memory-life-heading");
        return heading;
    }

    private void pick(Step step) {
        workspace.selection().buffer(step.buffer());
        workspace.selection().event(step.event());
    }

    private void markSelectedEvent() {
        int event = workspace.selection().get().event();
        Step marked = steps.getSelectionModel().getSelectedItem();
        if (marked == null || marked.event() != event) {
            steps.mark((int) steps.getItems().stream()
                            .takeWhile(step -> step.event() <= event)
                            .count()
                    - 1);
        }
    }

    private String copied(Step step) {
        return step.kind().isCopy() ? new EventText(workspace.trace(), step.event()).bytes() : "";
    }

    /** A dot in the colour of the step's kind, hollow for a copy that was skipped. */
    private static Node dot(Step.Kind kind) {
        Color colour = Palette.of(
                switch (kind) {
                    case CREATED, FIRST_SEEN, RELEASED -> EventKind.ALLOCATE;
                    case COUNT_CHANGED -> EventKind.MAPPING_FOUND;
                    case COPIED_TO_DEVICE, SKIPPED_TO_DEVICE -> EventKind.COPY_TO_DEVICE;
                    case COPIED_FROM_DEVICE, SKIPPED_FROM_DEVICE -> EventKind.COPY_FROM_DEVICE;
                    case COPIED_ON_DEVICE -> EventKind.COPY_ON_DEVICE;
                });
        Circle dot = new Circle(3.5, kind.isSkip() ? Color.TRANSPARENT : colour);
        dot.setStroke(colour);
        dot.setStrokeWidth(1.5);
        return dot;
    }

    private final class StepCell extends TableCell<Step, Step> {
        @Override
        protected void updateItem(@Nullable Step step, boolean empty) {
            super.updateItem(step, empty);
            if (step == null) {
                setGraphic(null);
                Hover.explained(this, "");
                return;
            }
            String sentence = step.describe(workspace.trace());
            Label words = Controls.label(sentence);
            if (step.kind().isSkip()) {
                words.getStyleClass().add("skipped");
            } else if (step.kind() == Step.Kind.COUNT_CHANGED) {
                words.getStyleClass().add("muted");
            }
            HBox line = Controls.styled(new HBox(dot(step.kind()), words), "row");
            if (step.inferred()) {
                Label mark = Controls.label("inferred", "inferred");
                mark.setMinWidth(USE_PREF_SIZE);
                line.getChildren().add(mark);
            }
            setGraphic(line);
            setAccessibleText(sentence);
            Hover.explained(this, sentence);
        }
    }
}
