package org.offscope.app.ui.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.Kernarg;
import org.offscope.live.LaunchArguments;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.live.SessionState;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.recording.OpenLaunch.Convention;

/** A held launch's arguments, and where they would lie in each open GPU build of the same kernel. */
final class ArgumentsViewModel {
    /** {@code texts} go over the explicit arguments in order; there are none if the two do not fit together. */
    record Overlay(String title, String remark, Kernarg kernarg, List<String> texts) {}

    record Shown(SessionState hold, TracedKernel kernel, LaunchArguments arguments) {}

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<Optional<Shown>> shown = new ReadOnlyObjectWrapper<>(Optional.empty());

    ArgumentsViewModel(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        Refresher<Optional<Shown>> reading = new Refresher<>(workspace.jobs(), "Reading arguments", shown::set);
        debugger.state().subscribe(state -> {
            reading.stop();
            if (state != null && debugger.holdsLaunch()) {
                debugger.atHold(
                        held -> reading.restart(_ -> Optional.of(new Shown(state, held.kernel(), held.arguments()))));
            } else if (!(state instanceof SessionState.Running)) {
                shown.set(Optional.empty());
            }
        });
    }

    ReadOnlyObjectProperty<Optional<Shown>> shown() {
        return shown.getReadOnlyProperty();
    }

    List<Overlay> overlays(Shown launch) {
        KernelJoin.Match match = workspace.join().match(launch.kernel());
        List<Overlay> overlays = new ArrayList<>();
        for (ImageKernel found : match.kernels()) {
            Kernarg kernarg = found.kernel().kernarg();
            if (kernarg != null && kernarg.described() && launch.arguments().convention() != Convention.TABLE) {
                overlays.add(overlay(launch.arguments(), found, kernarg, match.basis()));
            }
        }
        return overlays;
    }

    /** Whether the first argument is hidden depends on the compiler of the GPU build, not on the running one. */
    private static Overlay overlay(LaunchArguments launch, ImageKernel found, Kernarg kernarg, KernelJoin.Basis basis) {
        List<Argument> arguments = launch.arguments();
        String title = "In the kernarg segment of the " + found.image().target().id() + " build";
        int extra = kernarg.explicitCount() - arguments.size();
        boolean mustHide = found.kernel().environment() != null
                && found.kernel().environment().dynamic() != null;
        boolean mayHide = found.kernel().modeVariables().isEmpty();
        if (!(extra == 0 && !mustHide) && !(extra == 1 && mayHide)) {
            String remark = "That kernel takes "
                    + Units.count(kernarg.explicitCount(), "explicit argument", "explicit arguments")
                    + ", which does not fit this launch's " + arguments.size() + "; it was built from other source.";
            return new Overlay(title, remark, kernarg, List.of());
        }
        List<String> texts = new ArrayList<>();
        arguments.forEach(argument -> texts.add(nameOf(argument) + " = " + argument.describeValue()));
        String hidden = "";
        if (extra == 1) {
            texts.add(launch.hasHiddenLast() ? texts.size() : 0, "launch environment");
            hidden = launch.hasHiddenLast()
                    ? " Its last argument is hidden: the runtime fills it in."
                    : " Its first argument is hidden: the runtime adds it, so the program's start at offset 8.";
        }
        return new Overlay(title, basis.explanation() + hidden, kernarg, texts);
    }

    static String nameOf(Argument argument) {
        return argument.name() != null ? argument.name() : "#" + argument.slot();
    }
}
