package org.offscope.app.ui.values;

import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.kernel.KernargDrawing;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.values.ArgumentsViewModel.Overlay;
import org.offscope.app.ui.values.ArgumentsViewModel.Shown;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.LaunchArguments;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.trace.Units;

/** The Arguments tab: what a held launch's kernel receives, laid over the kernarg layout of its GPU builds. */
public final class ArgumentsView extends BorderPane {
    private final ArgumentsViewModel model;
    private final VBox content = new VBox();

    public ArgumentsView(Workspace workspace, Debugger debugger) {
        model = new ArgumentsViewModel(workspace, debugger);
        setId("arguments");
        getStylesheets().add(Theme.stylesheet("values"));
        setCenter(EmptyState.or(
                model.shown().map(shown -> shown.isEmpty() ? ValuesView.NOT_HELD : null), Controls.page(content)));
        content.disableProperty().bind(debugger.running());
        model.shown().subscribe(shown -> shown.ifPresent(this::show));
        workspace.files().subscribe((_, _) -> model.shown().get().ifPresent(this::show));
    }

    List<Overlay> overlays() {
        return model.shown().get().map(model::overlays).orElse(List.of());
    }

    private void show(Shown launch) {
        List<Overlay> overlays = overlays();
        content.getChildren().setAll(Controls.paragraph(launch.hold().describe(), "title"), table(launch.arguments()));
        for (Overlay overlay : overlays) {
            KernargDrawing drawing = new KernargDrawing(overlay.kernarg());
            drawing.setOverlays(overlay.texts());
            content.getChildren()
                    .add(new VBox(
                            4,
                            Controls.label(overlay.title(), "heading"),
                            Controls.paragraph(overlay.remark(), "muted"),
                            drawing));
        }
        if (overlays.isEmpty()) {
            content.getChildren()
                    .add(Controls.paragraph(
                            "No open image has a kernarg layout for this kernel. Open a clang build of the same source for a GPU "
                                    + "to see these values in its layout.",
                            "muted"));
        }
    }

    private static Node table(LaunchArguments launch) {
        GridPane grid = Controls.styled(new GridPane(), "argument-grid", Controls.TABLE);
        String[] headings = {"Slot", "Name", "Map type", "Size", "The kernel receives"};
        for (int column = 0; column < headings.length; column++) {
            grid.add(Controls.label(headings[column], "muted", "small-text"), column, 0);
        }
        if (launch.hasHiddenFirst()) {
            addLaunchEnvironment(grid);
        }
        for (Argument argument : launch.arguments()) {
            grid.addRow(
                    grid.getRowCount(),
                    new Label(Integer.toString(argument.slot())),
                    Controls.label(ArgumentsViewModel.nameOf(argument), "strong"),
                    new Label(argument.type().describe()),
                    new Label(Units.bytes(argument.bytes())),
                    Controls.label(argument.describeValue(), "mono"));
        }
        if (launch.hasHiddenLast()) {
            addLaunchEnvironment(grid);
        }
        return grid;
    }

    private static void addLaunchEnvironment(GridPane grid) {
        int row = grid.getRowCount();
        grid.add(new Label(Integer.toString(row - 1)), 0, row);
        grid.add(Controls.label("hidden: the launch environment, which the runtime adds", "muted"), 1, row, 4, 1);
    }
}
