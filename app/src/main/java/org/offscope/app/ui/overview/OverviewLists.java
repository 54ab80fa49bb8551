package org.offscope.app.ui.overview;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.trace.Lane;
import org.offscope.trace.Run;
import org.offscope.trace.Units;
import org.offscope.trace.summary.Summary;

/** The Overview's small tables. Each shows its first rows; the navigator has the rest. */
record OverviewLists(Workspace workspace) {
    private static final int MAX_ROWS = 12;

    Node kernels(List<Summary.Kernel> kernels) {
        boolean timed = kernels.stream().anyMatch(kernel -> kernel.nanos().isPresent());
        GridPane grid = grid("Kernel", "Source", "Mode", "Launches", "Blocks × threads", timed ? "Time" : "");
        for (Summary.Kernel kernel : first(kernels)) {
            Node name = Controls.link(kernel.kernel().label(), () -> {
                workspace.selection().event(kernel.firstLaunch());
                workspace.show(View.KERNEL);
            });
            boolean hasGrid = kernel.blocks().isPresent() || kernel.threads().isPresent();
            grid.addRow(
                    grid.getRowCount(),
                    name,
                    new Label(
                            kernel.kernel().location() == null
                                    ? ""
                                    : kernel.kernel().location().label()),
                    workspace.modeOf(kernel).<Node>map(Badge::of).orElseGet(Label::new),
                    new Label(Units.count(kernel.launches())),
                    new Label(hasGrid ? range(kernel.blocks()) + " × " + range(kernel.threads()) : ""),
                    new Label(
                            kernel.nanos().isPresent()
                                    ? Units.duration(kernel.nanos().getAsLong())
                                    : ""));
        }
        return withRest(grid, kernels);
    }

    Node images(List<DeviceImage> images) {
        GridPane grid = grid("Image", "Format", "Kernels", "Function tracing");
        for (DeviceImage image : first(images)) {
            Node name = Controls.link(image.target().id(), () -> {
                workspace.selection().image(image);
                workspace.show(View.IMAGE);
            });
            DebugVerdict tracing = image.debugVerdict(DebugBit.FUNCTION_TRACING);
            Label verdict = Hover.explained(
                    new Label(
                            tracing.reason() == DebugVerdict.Reason.RUNS_AWAY
                                            && workspace.trace().isSimulated()
                                    ? "repaired by the virtual device"
                                    : tracing.reason().title()),
                    tracing.evidence() + " " + tracing.remedy());
            grid.addRow(grid.getRowCount(), name, new Label(image.format().id()), modes(image), verdict);
        }
        return withRest(grid, images);
    }

    Node runs(List<Run> runs) {
        DebugKind written = workspace.debugKindWritten().getValue();
        GridPane grid =
                grid("Process", "Command", "DebugKind asked", runs.size() == 1 ? "Seen written" : "", "Exit status");
        for (Run run : first(runs)) {
            String seen = written == null ? "not seen" : written.describe();
            grid.addRow(
                    grid.getRowCount(),
                    new Label((run.rank() == Lane.UNKNOWN ? "" : "rank " + run.rank() + ", ") + "pid " + run.pid()),
                    Hover.explained(
                            new Label(String.join(" ", run.command())),
                            String.join(" ", run.command()) + "\nin " + run.directory()),
                    new Label(
                            run.debugKindAsked() == null
                                    ? ""
                                    : run.debugKindAsked().describe()),
                    new Label(runs.size() == 1 ? seen : ""),
                    new Label(
                            run.exitStatus().isPresent()
                                    ? Integer.toString(run.exitStatus().getAsInt())
                                    : ""));
        }
        return withRest(grid, runs);
    }

    private static Node modes(DeviceImage image) {
        Map<ExecMode, Integer> counts = new TreeMap<>(Comparator.comparing(ExecMode::id));
        image.kernels().forEach(kernel -> {
            if (kernel.execMode() != null) {
                counts.merge(kernel.execMode(), 1, Integer::sum);
            }
        });
        HBox badges =
                Controls.styled(new HBox(new Label(Units.count(image.kernels().size()))), "row");
        counts.forEach((mode, count) -> badges.getChildren()
                .add(Hover.explained(
                        Badge.of(Units.count(count) + " " + mode.id(), Palette.of(mode)), mode.meaning())));
        return badges;
    }

    private static String range(Optional<Summary.Range> range) {
        return range.map(known ->
                        Units.count(known.min()) + (known.max() > known.min() ? "–" + Units.count(known.max()) : ""))
                .orElse("?");
    }

    private static GridPane grid(String... headings) {
        GridPane grid = Controls.styled(new GridPane(), "listing", Controls.TABLE);
        for (int column = 0; column < headings.length; column++) {
            Label heading = Controls.label(headings[column], "muted", "small-text");
            heading.setMinWidth(Label.USE_PREF_SIZE);
            grid.add(heading, column, 0);
        }
        return grid;
    }

    private static <T> List<T> first(List<T> all) {
        return all.subList(0, Math.min(MAX_ROWS, all.size()));
    }

    private static Node withRest(GridPane grid, List<?> all) {
        if (all.size() > MAX_ROWS) {
            grid.addRow(
                    grid.getRowCount(), Controls.label("and " + Units.count(all.size() - MAX_ROWS) + " more", "muted"));
        }
        return grid;
    }
}
