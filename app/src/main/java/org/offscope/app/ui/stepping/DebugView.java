package org.offscope.app.ui.stepping;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.Columns;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Focus;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.source.SourceView;
import org.offscope.app.ui.source.Stop;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.debug.Inspector;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.Units;
import org.offscope.virtual.KernelState;

/** The Debug tab: the source, and beside it at a hold the variables, the call stack and the threads. */
public final class DebugView extends BorderPane {
    private static final int STACK_ROW = 20;

    private final Debugger debugger;
    private final Replays replays;
    private final FrameModel model;
    private final ThreadMap threads;
    private final ListView<Inspector.Frame> stack = new ListView<>();
    private final TableView<KernelState.Value> registers =
            table("step-registers", "Registers", "Only a thread of a stopped kernel has them.");
    private final TableView<KernelState.Value> shared =
            table("step-shared", "Shared memory", "There are no shared variables here.");
    private final Label details = Controls.label("", "muted", "small-text");
    private final CheckBox traceCalls = new CheckBox("Trace calls");
    private boolean isShowing;

    public DebugView(Workspace workspace, Debugger debugger, Replays replays, Histories histories) {
        this.debugger = debugger;
        this.replays = replays;
        model = new FrameModel(workspace, debugger);
        threads = new ThreadMap(
                thread -> debugger.give(target -> target.requireKernelDebugger().choose(thread)), model::colourBy);
        setId("debug");
        getStylesheets().add(Theme.stylesheet("step"));
        Node source = source(workspace);
        Node instructions = new InstructionList(model.shown());
        SplitPane code = new SplitPane(source);
        model.showsInstructions.subscribe(wanted -> {
            code.getItems().setAll(wanted ? List.of(source, instructions) : List.of(source));
            code.setDividerPositions(0.58);
        });
        Region side = side(histories);
        SplitPane all = new SplitPane(code);
        SplitPane.setResizableWithParent(side, false);
        // With no target at all, the source has the whole tab.
        debugger.target().map(_ -> true).orElse(false).subscribe(hasTarget -> {
            all.getItems().setAll(hasTarget ? List.of(code, side) : List.of(code));
            all.setDividerPositions(0.66);
        });

        setCenter(all);
        model.shown().subscribe(this::show);
        // The button that began a replay may go with the recording, and leave the keyboard nowhere.
        replays.showsReplay().subscribe((_, begun) -> {
            if (begun) {
                Platform.runLater(() -> Focus.inside(source));
            }
        });
    }

    private Node source(Workspace workspace) {
        ToggleButton ptx = Hover.explained(
                Controls.unshrinking(Controls.styled(new ToggleButton("Code"), "flat")),
                "Show the instructions beside the source.");
        ptx.setId("show-instructions");
        ptx.selectedProperty().bindBidirectional(model.showsInstructions);
        ObservableValue<@Nullable Stop> stop = model.shown()
                .map(shown -> shown == null || shown.line() == null
                        ? null
                        : new Stop(
                                shown.line().file(),
                                shown.line().line(),
                                shown.values().stream()
                                        .collect(Collectors.toMap(
                                                Inspector.Value::name, Inspector.Value::text, (first, _) -> first))));
        Label remark = Controls.paragraph("", "stop-remark");
        remark.setId("stop-remark");
        remark.setMaxWidth(Double.MAX_VALUE);
        debugger.state().subscribe(_ -> remark.setText(remarkOf(debugger.stop().getValue())));
        BorderPane pane = new BorderPane(new SourceView(workspace, debugger.breakpoints(), stop, model::evaluate, ptx));
        pane.setBottom(Controls.onlyWhen(remark.textProperty().isNotEmpty(), remark));
        pane.setMinWidth(0);
        return pane;
    }

    private String remarkOf(@Nullable KernelStop stop) {
        return stop != null
                ? (stop.fault() != null || stop.remark() != null ? stop.describe() : "")
                : Optional.ofNullable(debugger.target().get())
                        .flatMap(DebugTarget::remark)
                        .orElse("");
    }

    private Region side(Histories histories) {
        details.setId("step-details");
        BorderPane registersPane = new BorderPane(registers);
        registersPane.setBottom(Controls.bar(details));
        TabPane values = Controls.styled(
                new TabPane(
                        new Tab("Variables", new VariablesPane(model, histories)),
                        new Tab("Registers", registersPane),
                        new Tab("Shared memory", shared)),
                "dense");
        values.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        values.setAccessibleText("Variables, registers and shared memory");
        values.setMinHeight(0);
        VBox.setVgrow(values, Priority.ALWAYS);
        traceCalls.setId("step-trace-calls");
        traceCalls.setOnAction(
                _ -> replays.setCallTrace(Optional.ofNullable(debugger.stop().getValue())
                        .filter(_ -> traceCalls.isSelected())
                        .map(stop -> stop.state().chosen())
                        .orElse(null)));
        Hover.explained(
                traceCalls,
                "From the next launch or replay, the Calls tab shows every call of this thread as the interpreter sees it. That works on any runtime, also one without function tracing.");
        ObservableValue<Boolean> inKernel = model.shown()
                .map(shown -> shown != null && shown.stop() != null)
                .orElse(false);
        Node stackHeading = Controls.styled(
                new HBox(
                        Controls.label("Call stack", "strong"),
                        Controls.spacer(),
                        Controls.onlyWhen(inKernel, traceCalls)),
                "row",
                "side-heading");
        Region side = EmptyState.or(
                Bindings.createObjectBinding(this::emptiness, model.shown(), debugger.state()),
                new VBox(values, stackHeading, stack(), Controls.onlyWhen(inKernel, threads)));
        side.setMinWidth(372);
        return side;
    }

    private Node stack() {
        stack.setId("step-stack");
        stack.setAccessibleText("Call stack");
        stack.setPlaceholder(Controls.label("There are no calls here.", "muted"));
        stack.setFixedCellSize(STACK_ROW);
        stack.prefHeightProperty()
                .bind(heightProperty()
                        .map(height ->
                                STACK_ROW * Math.clamp(Math.floor(height.doubleValue() / 7 / STACK_ROW), 3, 8) + 4));
        stack.setMinHeight(USE_PREF_SIZE);
        stack.setCellFactory(_ -> new ListCell<>() {
            @Override
            protected void updateItem(Inspector.@Nullable Frame frame, boolean empty) {
                super.updateItem(frame, empty);
                setPrefWidth(0);
                setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
                setText(frame == null ? null : frame.description() + (frame.place() == null ? "  (host)" : ""));
            }
        });
        stack.getSelectionModel().selectedIndexProperty().subscribe((_, index) -> {
            if (!isShowing && index.intValue() >= 0) {
                model.read(index.intValue());
            }
        });
        return stack;
    }

    private @Nullable EmptyState emptiness() {
        if (model.shown().get() != null) {
            return null;
        } else if (debugger.running().getValue()) {
            return new EmptyState("Running…", "Variables appear here at the next stop.");
        }
        return new EmptyState(
                "Nothing is stopped",
                debugger.can(DebugTarget.Ability.STEP)
                        ? "Click beside a line for a breakpoint and press F5, or press F11 to step into a kernel."
                        : "Press F10 to hold at the next launch. To step through kernels, choose the virtual device in the Run dialog.");
    }

    private static TableView<KernelState.Value> table(String id, String name, String whenEmpty) {
        TableView<KernelState.Value> table = new TableView<>();
        table.setId(id);
        table.setAccessibleText(name);
        table.setPlaceholder(Controls.label(whenEmpty, "muted"));
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        table.getColumns().add(Columns.text("Name", 120, KernelState.Value::name));
        table.getColumns().add(Columns.text("Type", 60, KernelState.Value::type));
        table.getColumns().add(Columns.text("Value", 180, KernelState.Value::value));
        table.setFixedCellSize(21);
        return table;
    }

    private void show(FrameModel.@Nullable Shown shown) {
        if (shown == null) {
            return;
        }
        isShowing = true;
        stack.getItems().setAll(shown.frames());
        stack.getSelectionModel().select(shown.selected());
        isShowing = false;
        registers.getItems().setAll(shown.registers());
        registers.sort();
        KernelState state = shown.stop() == null ? null : shown.stop().state();
        shared.getItems().setAll(state == null ? List.of() : state.shared());
        shared.sort();
        threads.show(state, shown.colours());
        details.setText(
                state == null
                        ? ""
                        : (state.indentionLevel().isPresent()
                                        ? "DebugIndentionLevel "
                                                + state.indentionLevel().getAsInt() + "  ·  "
                                        : "")
                                + Units.count(state.instructions(), "instruction", "instructions") + " so far");
        traceCalls.setSelected(state != null
                && Optional.ofNullable(debugger.target().get())
                        .flatMap(DebugTarget::kernelDebugger)
                        .flatMap(KernelDebugger::callTrace)
                        .filter(state.chosen()::equals)
                        .isPresent());
    }
}
