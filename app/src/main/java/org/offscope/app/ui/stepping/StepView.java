package org.offscope.app.ui.stepping;

import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.Units;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.KernelState.Value;
import org.offscope.virtual.ThreadId;

/** The Step tab: a stopped kernel's source, threads, call stack, variables, registers and shared memory. */
public final class StepView extends BorderPane {
    private final Debugger debugger;
    private final Replays replays;
    private final StepViewModel model;
    private final VariablesViewModel variables;
    private final ThreadGrid grid;
    private final Label status = Controls.paragraph("");
    private final Label details = Controls.label("", "muted", "small-text");
    private final CheckBox traceCalls = new CheckBox("Trace calls");
    private final ListView<String> stack = new ListView<>();
    private final TableView<Value> registers = table("step-registers", "Registers", "This thread has no frame.");
    private final TableView<Value> shared =
            table("step-shared", "Shared memory", "This program has no shared variables.");

    private boolean isShowingCalls;

    public StepView(Workspace workspace, Debugger debugger, Replays replays) {
        this.debugger = debugger;
        this.replays = replays;
        model = new StepViewModel(workspace, debugger);
        variables = new VariablesViewModel(workspace, debugger);
        grid = new ThreadGrid(
                thread -> debugger.give(target -> target.requireKernelDebugger().choose(thread)));
        setId("step");
        getStylesheets().add(Theme.stylesheet("step"));
        setTop(buttons(new StepActions(debugger, replays)));
        setCenter(EmptyState.or(
                Bindings.createObjectBinding(this::emptiness, model.shown(), debugger.state(), replays.replayable()),
                panes(debugger.breakpoints())));
        model.shown().subscribe(this::show);
        debugger.stop().subscribe(this::showStatus);
        model.registers().subscribe(all -> registers.getItems().setAll(all));
        variables.shown().subscribe((_, _) -> showCalls());
        stack.getSelectionModel().selectedIndexProperty().subscribe((_, index) -> {
            if (!isShowingCalls && index.intValue() >= 0) {
                variables.read(index.intValue());
            }
        });
    }

    private @Nullable EmptyState emptiness() {
        if (model.shown().get() != null) {
            return null;
        }
        if (!debugger.can(DebugTarget.Ability.STEP) && replays.replayable().get() == null) {
            return new EmptyState(
                    "Only the virtual device can step through a kernel",
                    "Choose it in the Run dialog, or open a recording made with --device virtual, such as the demo.");
        }
        if (debugger.running().getValue()) {
            return new EmptyState("Running…", "The threads appear here when a kernel stops.");
        }
        return new EmptyState(
                "No kernel is stopped",
                "Press Step to enter one. From there, a click beside a line sets a breakpoint.");
    }

    private Node buttons(StepActions steps) {
        HBox bar = Controls.bar();
        Stream.of(
                        steps.line().titled("Step"),
                        steps.over().titled("Over"),
                        steps.out().titled("Out"),
                        steps.back().titled("Back"),
                        steps.instruction().titled("Instruction"))
                .forEach(action -> bar.getChildren().add(action.button("step")));
        traceCalls.setId("step-trace-calls");
        traceCalls.disableProperty().bind(model.shown().map(_ -> false).orElse(true));
        traceCalls.setOnAction(_ -> replays.setCallTrace(traceCalls.isSelected() ? chosen() : null));
        bar.getChildren()
                .addAll(
                        Controls.spacer(),
                        Hover.explained(
                                traceCalls,
                                "From the next launch or replay, the Calls tab shows every call of this thread as the interpreter sees it."
                                        + " That works on any runtime, also one without function tracing."));
        return bar;
    }

    private @Nullable ThreadId chosen() {
        KernelStop stop = model.shown().get();
        return stop == null ? null : stop.state().chosen();
    }

    private Node panes(Breakpoints breakpoints) {
        status.setId("step-status");
        details.setId("step-details");
        stack.setId("step-stack");
        stack.setAccessibleText("Call stack");
        stack.setPlaceholder(Controls.label("This thread has no calls.", "muted"));

        Tab answer = new Tab("", new AnswerPane(variables));
        TabPane below = new TabPane(new Tab("Call stack", stack));
        below.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        below.setAccessibleText("Call stack and answers");
        below.getStyleClass().add("dense");
        variables.table().subscribe(table -> {
            below.getTabs().remove(answer);
            if (table != null) {
                answer.setText(table.isHistory() ? "History" : "Threads");
                below.getTabs().add(answer);
                below.getSelectionModel().select(answer);
            }
        });
        TabPane values = new TabPane(
                new Tab("Variables", new VariablesPane(variables)),
                new Tab("Registers", registers),
                new Tab("Shared memory", shared));
        values.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        values.setAccessibleText("Variables, registers and shared memory");
        values.getStyleClass().add("dense");
        SplitPane columns = new SplitPane(
                stacked(new SourceList(model, breakpoints), below, 0.55), stacked(Controls.page(grid), values, 0.36));
        columns.setDividerPositions(0.55);
        BorderPane all = new BorderPane(columns);
        all.setTop(Controls.styled(new VBox(status, details), "step-heading"));
        return all;
    }

    private static SplitPane stacked(Node top, Node bottom, double share) {
        SplitPane pane = new SplitPane(top, bottom);
        pane.setOrientation(Orientation.VERTICAL);
        pane.setDividerPositions(share);
        return pane;
    }

    private static TableView<Value> table(String id, String name, String whenEmpty) {
        TableView<Value> table = new TableView<>();
        table.setId(id);
        table.setAccessibleText(name);
        table.setPlaceholder(Controls.label(whenEmpty, "muted"));
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        table.getColumns().add(Columns.text("Name", 140, Value::name));
        table.getColumns().add(Columns.text("Type", 70, Value::type));
        table.getColumns().add(Columns.text("Value", 180, Value::value));
        table.getColumns().forEach(column -> column.setSortable(false));
        table.setFixedCellSize(24);
        return table;
    }

    private void showStatus(@Nullable KernelStop stop) {
        status.setText(stop == null ? "No kernel is stopped now; this is the last stop." : stop.describe());
        status.getStyleClass().setAll("label", stop != null && stop.fault() != null ? "failure" : "strong");
        grid.setDisable(stop == null);
    }

    private void show(@Nullable KernelStop stop) {
        if (stop == null) {
            return;
        }
        KernelState state = stop.state();
        String level = state.indentionLevel().isPresent()
                ? "DebugIndentionLevel " + state.indentionLevel().getAsInt() + "  ·  "
                : "";
        details.setText(level + Units.count(state.instructions(), "instruction", "instructions") + " so far");
        grid.show(state);

        shared.getItems().setAll(state.shared());
        traceCalls.setSelected(Optional.ofNullable(debugger.target().get())
                .flatMap(DebugTarget::kernelDebugger)
                .flatMap(KernelDebugger::callTrace)
                .filter(state.chosen()::equals)
                .isPresent());
    }

    private void showCalls() {
        VariablesViewModel.Shown shown = variables.shown().get();
        isShowingCalls = true;
        stack.getItems()
                .setAll(shown.frames().stream()
                        .map(frame -> frame.description() + "   —   "
                                + (frame.place() == null
                                        ? "on the host"
                                        : frame.place().instruction().replaceFirst("^(call\\S*) .*", "$1")))
                        .toList());
        stack.getSelectionModel().select(shown.selected());
        isShowingCalls = false;
        if (shown.selected() < shown.frames().size()) {
            model.lookAt(shown.frames().subList(shown.selected(), shown.frames().size()));
        }
    }
}
