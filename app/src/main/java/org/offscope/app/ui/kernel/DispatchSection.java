package org.offscope.app.ui.kernel;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Prose;
import org.offscope.trace.query.LiveKernarg;

/** What the runtime wrote for the selected launch: each argument, and the dispatch packet. */
final class DispatchSection extends VBox {
    DispatchSection(LiveKernarg live, Map<String, String> typed) {
        super(6);
        setId("dispatch");
        FlowPane tables = new FlowPane(
                32,
                10,
                table("Kernarg segment", live.arguments(), typed),
                table("Dispatch packet", live.packet(), Map.of()));
        tables.setRowValignment(VPos.TOP);
        getChildren().addAll(Prose.note(live.hostcall()), tables);
    }

    private static Node table(String title, List<LiveKernarg.Field> fields, Map<String, String> typed) {
        GridPane grid = Controls.styled(new GridPane(), "argument-grid", Controls.TABLE);
        grid.addRow(
                0,
                Stream.of("Offset", title, "Value")
                        .map(heading -> Controls.label(heading, "muted", "small-text"))
                        .toArray(Node[]::new));
        for (LiveKernarg.Field each : fields) {
            grid.addRow(
                    grid.getRowCount(),
                    new Label("+" + each.offset()),
                    Controls.label(each.name(), "strong"),
                    Controls.label(each.valueWith(typed), "mono"));
        }
        return grid;
    }
}
