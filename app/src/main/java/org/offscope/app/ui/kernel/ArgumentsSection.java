package org.offscope.app.ui.kernel;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TitledPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.offscope.app.ui.clipping.ChartPictures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Prose;
import org.offscope.image.HostcallGuess;
import org.offscope.image.Kernarg;
import org.offscope.image.KernargSpan;
import org.offscope.trace.Units;

/** The drawing of a kernel's arguments, with its legend, its verdict on the hostcall slot and a list of every one. */
final class ArgumentsSection extends VBox {
    ArgumentsSection(Kernarg kernarg, ObservableValue<List<String>> values) {
        super(5);
        setId("arguments");
        if (kernarg.size() == 0) {
            getChildren().add(Prose.note("This kernel takes no arguments."));
            return;
        }
        KernargDrawing drawing = new KernargDrawing(kernarg);
        values.when(Controls.inScene(this)).subscribe(drawing::setOverlays);
        Label readout = Controls.label("", "small-text");
        readout.setId("argument-readout");
        Runnable explain = () -> readout.setText(explain(drawing));
        drawing.pointed().subscribe(_ -> explain.run());
        drawing.picked().subscribe(_ -> explain.run());
        Node legend = legend(kernarg);
        ChartPictures.setLegend(drawing, legend);
        getChildren().addAll(legend, drawing, readout, hostcall(kernarg));
        if (kernarg.described()) {
            getChildren().add(list(kernarg, drawing));
        }
    }

    private static String explain(KernargDrawing drawing) {
        KernargSpan pointed = drawing.pointed().getValue();
        KernargSpan span = pointed != null ? pointed : drawing.picked().get();
        if (span == null) {
            return "Point at any bytes to see what they carry.";
        }
        return span.label() + ", " + Units.count(span.size(), "byte", "bytes") + " at " + span.offset() + ": "
                + span.meaning();
    }

    private static Node legend(Kernarg kernarg) {
        FlowPane legend = new FlowPane(12, 2, Controls.label(kernarg.describe(), "strong"));
        kernarg.spans().stream()
                .map(KernargSpan::role)
                .distinct()
                .sorted()
                .forEach(role -> legend.getChildren().add(KernelWidgets.key(role.id(), "role-" + role.id())));
        HostcallGuess guess = kernarg.hostcallGuess();
        if (guess != null) {
            boolean right = guess.outcome() == HostcallGuess.Outcome.RIGHT;
            legend.getChildren().add(KernelWidgets.key("positional guess", right ? "guess-right" : "guess-wrong"));
        }
        return legend;
    }

    private static Node hostcall(Kernarg kernarg) {
        HostcallGuess guess = kernarg.hostcallGuess();
        Label verdict = Prose.note(kernarg.describeHostcall() + (guess == null ? "" : " " + guess.describe()));
        verdict.setId("hostcall");
        return verdict;
    }

    private static Node list(Kernarg kernarg, KernargDrawing drawing) {
        List<KernargSpan> arguments = kernarg.spans().stream()
                .filter(span -> span.role() != KernargSpan.Role.PADDING)
                .toList();
        Rows<KernargSpan> rows = new Rows<>(
                "Arguments",
                arguments,
                List.of(44, 170, 70),
                span -> List.of(
                        "+" + span.offset(), span.label(), Units.count(span.size(), "byte", "bytes"), span.meaning()));
        rows.picked().bindBidirectional(drawing.picked());
        TitledPane list = Controls.styled(new TitledPane("Each argument explained", rows), "plain-pane");
        list.setId("argument-list");
        list.setAnimated(false);
        list.setExpanded(false);
        return list;
    }
}
