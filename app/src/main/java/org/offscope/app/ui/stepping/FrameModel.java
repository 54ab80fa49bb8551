package org.offscope.app.ui.stepping;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.debug.Inspector;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Term;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;
import org.offscope.virtual.source.SourceLine;

/** The calls of the latest hold, and all that is shown of the selected one. It stays while the target runs, so that a step does not make the panes flash. */
final class FrameModel {
    /**
     * {@code selected} is the number of the frame that the rest is of.
     *
     * @param stop null at a launch
     * @param colours each thread's value of the expression that colours the map; empty if there is none
     */
    record Shown(
            @Nullable KernelStop stop,
            List<Inspector.Frame> frames,
            int selected,
            List<Inspector.Value> values,
            String note,
            List<Place> instructions,
            List<Inspector.ThreadValue> colours,
            @Nullable SourceLine line) {
        /** The instruction that the frame is at. */
        Optional<Place> place() {
            return frames.stream().skip(selected).findFirst().map(Inspector.Frame::place);
        }

        List<KernelState.Value> registers() {
            return Optional.ofNullable(stop).stream()
                    .flatMap(held -> held.state().stack().stream())
                    .filter(call -> place().filter(
                                    place -> place.ptxLine() == call.place().ptxLine())
                            .isPresent())
                    .findFirst()
                    .map(KernelState.Call::registers)
                    .orElse(List.of());
        }
    }

    private record Wanted(
            @Nullable KernelStop stop,
            int frame,
            List<Expression> followed,
            @Nullable Expression colouring,
            boolean instructions) {}

    final BooleanProperty showsInstructions = new SimpleBooleanProperty();

    private final Workspace workspace;
    private final Debugger debugger;
    private final ReadOnlyObjectWrapper<@Nullable Shown> shown = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyStringWrapper watched = new ReadOnlyStringWrapper("");
    private final Set<Expression> followed = new LinkedHashSet<>();
    private final Refresher<Shown> reading;
    private @Nullable Expression colouring;

    FrameModel(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.debugger = debugger;
        reading = new Refresher<>(workspace.jobs(), "Reading the variables", shown::set);
        debugger.memoryChanges().subscribe((_, _) -> read(-1));
        showsInstructions.subscribe((_, _) -> read(-1));
        debugger.state().subscribe(_ -> read(-1));
    }

    /** Null while nothing is held. */
    ReadOnlyObjectProperty<@Nullable Shown> shown() {
        return shown.getReadOnlyProperty();
    }

    /** The watchpoints in a sentence, or empty. */
    ReadOnlyStringProperty watched() {
        return watched.getReadOnlyProperty();
    }

    /** Reads everything again, in a frame or, with a negative number, in the one that is selected. */
    void read(int frame) {
        DebugTarget target = debugger.target().get();
        List<Watchpoint> watchpoints = Optional.ofNullable(target)
                .flatMap(DebugTarget::kernelDebugger)
                .map(KernelDebugger::watchpoints)
                .orElse(List.of());
        watched.set(
                watchpoints.isEmpty()
                        ? ""
                        : watchpoints.stream()
                                .map(Watchpoint::label)
                                .collect(Collectors.joining(", ", "Stops after a write to ", "")));
        Wanted wanted = new Wanted(
                debugger.stop().getValue(), frame, List.copyOf(followed), colouring, showsInstructions.get());
        reading.stop();
        if (target != null && debugger.holdsLaunch()) {
            reading.restart(_ -> read(target.inspector(), wanted));
        } else if (!debugger.running().getValue()) {
            shown.set(null);
        }
    }

    private static Shown read(Inspector inspector, Wanted wanted) {
        List<Inspector.Frame> frames = List.of();
        List<Inspector.Value> values = new ArrayList<>();
        List<Place> instructions = List.of();
        SourceLine line = null;
        int selected = 0;
        String note = "";
        try {
            frames = inspector.frames(false);
            selected = wanted.frame < 0
                    ? inspector.selectedFrame()
                    : inspector.select(wanted.frame).number();
            line = inspector.line().orElse(null);
            instructions = wanted.instructions ? inspector.instructions() : List.of();
            wanted.followed.forEach(each -> values.add(new Inspector.Value(each.text(), "", valueOf(inspector, each))));
            values.addAll(inspector.locals());
        } catch (IOException refusal) {
            note = "No variables: " + ErrorText.sentence(refusal);
        }
        return new Shown(
                wanted.stop,
                frames,
                selected,
                values,
                note,
                instructions,
                coloursOf(inspector, wanted.colouring),
                line);
    }

    private static List<Inspector.ThreadValue> coloursOf(Inspector inspector, @Nullable Expression expression) {
        try {
            return expression == null ? List.of() : inspector.acrossThreads(expression);
        } catch (IOException refusal) {
            return List.of(new Inspector.ThreadValue(0, ErrorText.sentence(refusal), false));
        }
    }

    private static String valueOf(Inspector inspector, Expression expression) {
        try {
            Inspector.Answer answer = inspector.print(expression);
            return answer.text() + (answer.caution().isPresent() ? "  (the launch's)" : "");
        } catch (IOException refusal) {
            return refusal instanceof Term.Unknown ? "<not in scope>" : "<" + ErrorText.sentence(refusal) + ">";
        }
    }

    /** Tells the value of some source text, if it is an expression that has one here. */
    void evaluate(String text, Consumer<String> answer) {
        DebugTarget target = debugger.target().get();
        if (target != null && debugger.holdsLaunch()) {
            workspace
                    .jobs()
                    .<Optional<String>>watch(
                            _ -> {
                                try {
                                    return Optional.of(text + " = "
                                            + target.inspector()
                                                    .print(Expression.parse(text))
                                                    .text());
                                } catch (IOException _) {
                                    return Optional.empty();
                                }
                            },
                            value -> value.ifPresent(answer));
        }
    }

    /** Blank text colours the threads by what they do. */
    void colourBy(String text) {
        debugger.give(_ -> {
            colouring = text.isBlank() ? null : Expression.parse(text);
            read(-1);
        });
    }

    void follow(String text) {
        debugger.give(_ -> {
            followed.add(Expression.parse(text));
            read(-1);
        });
    }

    void forget(String text) {
        if (followed.removeIf(each -> each.text().equals(text))) {
            read(-1);
        }
    }

    void watch(String text) {
        debugger.give(target -> workspace
                .jobs()
                .submit(
                        "Setting the watchpoint",
                        _ -> target.inspector().watch(Expression.parse(text), null),
                        _ -> read(-1)));
    }

    void clearWatchpoints() {
        debugger.give(target -> target.requireKernelDebugger().setWatchpoints(List.of()));
        read(-1);
    }
}
