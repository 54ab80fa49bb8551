package org.offscope.app.ui.stepping;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.shared.ErrorText;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.console.HistoryText;
import org.offscope.live.debug.Inspector;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Term;
import org.offscope.live.virtual.History;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.trace.Units;
import org.offscope.virtual.ThreadId;

/** The calls and variables of the latest stop, the expressions that the user follows, and the answer to the latest question about one. */
final class VariablesViewModel {
    /** {@code selected} is the number of the frame that the values are of. */
    record Shown(List<Inspector.Frame> frames, int selected, List<Inspector.Value> values, String note) {
        static final Shown NOTHING = new Shown(List.of(), 0, List.of(), "");
    }

    /** With {@code isHistory}, a row's first cell is the number of an entry; otherwise that of a thread. */
    record Table(String caption, List<String> columns, List<List<String>> rows, boolean isHistory) {}

    private final Workspace workspace;
    private final Debugger debugger;
    private final ReadOnlyObjectWrapper<Shown> shown = new ReadOnlyObjectWrapper<>(Shown.NOTHING);
    private final ReadOnlyObjectWrapper<@Nullable Table> table = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyStringWrapper watched = new ReadOnlyStringWrapper("");
    private final Set<Expression> followed = new LinkedHashSet<>();
    private final Refresher<Shown> reading;

    VariablesViewModel(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.debugger = debugger;
        reading = new Refresher<>(workspace.jobs(), "Reading the variables", shown::set);
        debugger.target().subscribe((_, _) -> table.set(null));
        debugger.memoryChanges().subscribe((_, _) -> read(-1));
        debugger.stop().subscribe(_ -> read(-1));
    }

    ReadOnlyObjectProperty<Shown> shown() {
        return shown.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<@Nullable Table> table() {
        return table.getReadOnlyProperty();
    }

    /** The watchpoints in a sentence, or empty. */
    ReadOnlyStringProperty watched() {
        return watched.getReadOnlyProperty();
    }

    /** Reads everything again, in a frame or, with a negative number, in the one that is selected. */
    void read(int frame) {
        DebugTarget target = debugger.target().get();
        List<Expression> expressions = List.copyOf(followed);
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
        if (target == null || debugger.stop().getValue() == null) {
            reading.stop();
        } else {
            reading.restart(_ -> read(target.inspector(), frame, expressions));
        }
    }

    private static Shown read(Inspector inspector, int frame, List<Expression> expressions) {
        List<Inspector.Frame> frames = List.of();
        List<Inspector.Value> values = new ArrayList<>();
        int selected = 0;
        try {
            frames = inspector.frames(false);
            selected = frame < 0
                    ? inspector.selectedFrame()
                    : inspector.select(frame).number();
            expressions.forEach(each -> values.add(new Inspector.Value(each.text(), "", valueOf(inspector, each))));
            values.addAll(inspector.locals());
            return new Shown(frames, selected, values, "");
        } catch (IOException refusal) {
            return new Shown(frames, selected, values, "No variables: " + ErrorText.sentence(refusal));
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

    void acrossThreads(String text) {
        debugger.give(target -> workspace
                .jobs()
                .submit(
                        "Reading each thread's value",
                        _ -> new Table(
                                text + " in block "
                                        + target.requireKernelDebugger()
                                                .requireStop()
                                                .state()
                                                .runningBlock() + ". Double-click a thread to choose it.",
                                List.of("Thread", "Value"),
                                target.inspector().acrossThreads(Expression.parse(text)).stream()
                                        .map(each -> List.of(String.valueOf(each.thread()), each.text()))
                                        .toList(),
                                false),
                        table::set));
    }

    void history(String text) {
        debugger.give(target -> workspace
                .jobs()
                .submit(
                        "Replaying the launches that wrote it",
                        progress -> {
                            History history = target.inspector().history(Expression.parse(text), progress);
                            List<History.Entry> entries = history.entries();
                            String next = target.can(DebugTarget.Ability.REWIND) && !entries.isEmpty()
                                    ? " Double-click one to debug it."
                                    : "";
                            return new Table(
                                    Units.count(entries.size(), "write", "writes") + " to " + text + " (simulated)."
                                            + next + " " + String.join(" ", history.notices()),
                                    HistoryText.COLUMNS,
                                    IntStream.range(0, entries.size())
                                            .mapToObj(i -> HistoryText.row(i + 1, entries.get(i)))
                                            .toList(),
                                    true);
                        },
                        table::set));
    }

    /** Goes to the write or the thread of one of the table's rows. */
    void open(List<String> row) {
        Table answer = table.get();
        KernelStop stop = debugger.stop().getValue();
        int number = Integer.parseInt(row.getFirst());
        if (answer != null && answer.isHistory) {
            debugger.give(target -> target.inspector().goTo(number));
        } else if (stop != null) {
            debugger.give(target -> target.requireKernelDebugger()
                    .choose(new ThreadId(stop.state().runningBlock(), number)));
        }
    }
}
