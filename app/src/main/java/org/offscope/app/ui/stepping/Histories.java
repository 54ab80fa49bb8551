package org.offscope.app.ui.stepping;

import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.expression.Expression;
import org.offscope.live.scope.Element;
import org.offscope.live.virtual.History;
import org.offscope.trace.Trace;

/** The latest history that was asked for, from a variable or a cell. It outlives the replays that start from its writes. */
public final class Histories {
    record Answer(String element, History history) {}

    private final Workspace workspace;
    private final Debugger debugger;
    private final Replays replays;
    private final ReadOnlyObjectWrapper<@Nullable Answer> answer = new ReadOnlyObjectWrapper<>();
    private final Refresher<Answer> searching;
    private @Nullable Trace asked;

    public Histories(Workspace workspace, Debugger debugger, Replays replays) {
        this.workspace = workspace;
        this.debugger = debugger;
        this.replays = replays;
        searching = new Refresher<>(workspace.jobs(), "Replaying the launches that wrote it", found -> {
            answer.set(found);
            workspace.show(View.HISTORY);
        });
        workspace.traceProperty().subscribe((_, _) -> {
            if (!workspace.recording().equals(asked)) {
                searching.stop();
                answer.set(null);
            }
        });
    }

    ReadOnlyObjectProperty<@Nullable Answer> answer() {
        return answer.getReadOnlyProperty();
    }

    /** In the selected frame. */
    void ask(String expression) {
        asked = workspace.recording();
        debugger.give(target -> searching.restart(progress ->
                new Answer(expression, target.inspector().history(Expression.parse(expression), progress))));
    }

    /** Of an element as it lies at a launch of the recording. */
    public void ask(String name, Element element, int launch) {
        Trace recording = workspace.recording();
        asked = recording;
        searching.restart(progress -> new Answer(name, History.of(recording, element, launch, progress)));
    }

    /** Stops a write's thread just before it. A copy has no thread, and is selected. */
    void debug(History history, History.Entry entry) {
        History.Writer writer = entry.writer();
        if (writer != null) {
            replays.debug(target -> target.goTo(entry.event(), history.before(writer)));
        } else if (workspace.trace().equals(workspace.recording())) {
            workspace.selection().event(entry.event());
        }
    }
}
