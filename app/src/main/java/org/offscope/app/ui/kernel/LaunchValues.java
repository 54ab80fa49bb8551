package org.offscope.app.ui.kernel;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.image.Kernarg;
import org.offscope.image.Kernel;
import org.offscope.live.LaunchArguments;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.recording.OpenLaunch;

/** What the shown launch's kernel receives, with each value in the user's type where that is known. */
record LaunchValues(TracedKernel kernel, long number, LaunchArguments arguments, Map<String, String> typed) {
    static LaunchValues read(ShownLaunch.Values values, long number) throws IOException {

        return new LaunchValues(
                values.launch().kernel(),
                number,
                values.launch().arguments(),
                values.scope().scalarParameters());
    }

    private static String nameOf(Argument argument) {
        return argument.name() != null ? argument.name() : "#" + argument.slot();
    }

    private String valueOf(Argument argument) {
        return typed.getOrDefault(nameOf(argument), argument.describeValue());
    }

    /** Texts for the explicit arguments of a build, in order; none if it is of other source. Whether one is hidden depends on that build's compiler, not on the running one. */
    List<String> overlay(Kernel built, Kernarg kernarg) {
        int extra = kernarg.explicitCount() - arguments.arguments().size();
        boolean mustHide = built.environment() != null && built.environment().dynamic() != null;
        boolean fits =
                extra == 0 ? !mustHide : extra == 1 && built.modeVariables().isEmpty();
        if (!fits || !kernarg.described() || arguments.convention() == OpenLaunch.Convention.TABLE) {
            return List.of();
        }
        List<String> texts = new ArrayList<>(arguments.arguments().stream()
                .map(argument -> nameOf(argument) + " = " + valueOf(argument))
                .toList());
        if (extra == 1) {
            texts.add(arguments.hasHiddenLast() ? texts.size() : 0, "launch environment");
        }
        return texts;
    }

    Node table() {
        GridPane grid = Controls.styled(new GridPane(), "argument-grid", Controls.TABLE);
        grid.setId("argument-values");
        grid.addRow(
                0,
                Stream.of("Slot", "Name", "Map type", "Size", "At launch " + number)
                        .map(heading -> Controls.label(heading, "muted", "small-text"))
                        .toArray(Node[]::new));
        for (Argument argument : arguments.arguments()) {
            grid.addRow(
                    grid.getRowCount(),
                    new Label(Integer.toString(argument.slot())),
                    Controls.label(nameOf(argument), "strong"),
                    new Label(argument.type().describe()),
                    new Label(Units.bytes(argument.bytes())),
                    Controls.label(valueOf(argument), "mono"));
        }
        return grid;
    }
}
