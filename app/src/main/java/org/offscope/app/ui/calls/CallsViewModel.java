package org.offscope.app.ui.calls;

import java.util.EnumSet;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.workspace.Job;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.calls.CallNode;
import org.offscope.trace.calls.CallOutline;
import org.offscope.trace.calls.CallTrace;
import org.offscope.trace.calls.CallTraces;
import org.offscope.trace.calls.CallTree;
import org.offscope.trace.query.EventFilter;
import org.offscope.trace.query.EventSearch;

/** The traced launch in view, which follows the selection, and its tree. */
final class CallsViewModel {
    /** A launch's calls, ready to show. */
    record Shown(Trace trace, CallTree tree, CallOutline outline, List<CallNode> roots) {
        EventText text(int row) {
            return new EventText(trace, tree.event(row));
        }
    }

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<@Nullable CallTrace> current = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Shown> shown = new ReadOnlyObjectWrapper<>();
    private final BooleanProperty fold = new SimpleBooleanProperty(true);
    private final StringProperty query = new SimpleStringProperty("");
    private final ReadOnlyStringWrapper searchOutcome = new ReadOnlyStringWrapper("");
    private final Refresher<Shown> building;
    private Job search = Job.NONE;

    CallsViewModel(Workspace workspace) {
        this.workspace = workspace;
        building = new Refresher<>(workspace.jobs(), "Building the call tree", shown::set);
        current.subscribe((_, _) -> build());
        fold.subscribe((_, _) -> build());
        query.subscribe((_, _) -> searchOutcome.set(""));
        workspace.traceProperty().subscribe((_, _) -> search.cancel());
        workspace.calls().subscribe(_ -> follow());
        workspace.selection().property().subscribe(_ -> follow());
    }

    ObservableValue<List<CallTrace>> traces() {
        return workspace.calls().map(CallTraces::all);
    }

    ReadOnlyObjectProperty<@Nullable CallTrace> current() {
        return current.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<@Nullable Shown> shown() {
        return shown.getReadOnlyProperty();
    }

    BooleanProperty fold() {
        return fold;
    }

    StringProperty query() {
        return query;
    }

    ReadOnlyStringProperty searchOutcome() {
        return searchOutcome.getReadOnlyProperty();
    }

    /** The selected event's row in the tree in view, or -1. */
    int selectedRow() {
        Shown calls = shown.get();
        return calls == null
                ? -1
                : calls.tree().rowOf(workspace.selection().get().event());
    }

    void selectRow(int row) {
        Shown calls = shown.get();
        if (calls != null) {
            workspace.selection().event(calls.tree().event(row));
        }
    }

    void choose(CallTrace calls) {
        workspace.selection().event(calls.firstEvent());
    }

    /** Goes to the next traced launch, or the previous one. */
    void step(int distance) {
        CallTrace calls = current.get();
        List<CallTrace> all = workspace.calls().get().all();
        if (calls != null) {
            choose(all.get(Math.clamp(calls.number() - 1L + distance, 0, all.size() - 1)));
        }
    }

    /** Goes to the next call or assertion that matches the query, in any launch. */
    void find(boolean forward) {
        CallTrace calls = current.get();
        if (calls == null || query.get().isBlank()) {
            return;
        }
        Trace trace = workspace.trace();
        EventFilter filter = new EventFilter(EnumSet.of(EventKind.CALL, EventKind.ASSERTION), query.get());
        int from = selectedRow() >= 0 ? workspace.selection().get().event() : calls.firstEvent() - 1;
        search.cancel();
        search = workspace
                .jobs()
                .submit(
                        "Searching calls",
                        progress -> EventSearch.next(trace, filter.on(trace), from, forward, progress),
                        event -> {
                            searchOutcome.set(event == Events.NONE ? "Not found" : "");
                            if (event != Events.NONE) {
                                workspace.selection().event(event);
                            }
                        });
    }

    /** Such as {@code 2 of 5: main:13, 9 calls}. */
    String label(CallTrace calls) {
        String place = Units.count(calls.number()) + " of "
                + Units.count(workspace.calls().get().all().size());
        String rank = calls.rank() == Lane.UNKNOWN ? "" : "rank " + calls.rank() + ", ";
        boolean named = calls.launch() != Events.NONE
                && calls.launch() < workspace.trace().events().size();
        String kernel = named ? new EventText(workspace.trace(), calls.launch()).subject() + ", " : "";
        String failed = calls.assertions() > 0 ? ", assertion failed" : "";
        return "Launch " + place + ": " + rank + kernel + Units.count(calls.calls(), "call", "calls") + failed;
    }

    /** How far the launch in view can be trusted to be the one named, and whether it is the selected one. */
    String remark() {
        CallTrace calls = current.get();
        if (calls == null) {
            return "";
        }
        Selection selected = workspace.selection().get();
        if (selected.launch() != Events.NONE && selected.launch() != calls.launch()) {
            return "The selected launch printed no trace; this is another launch's.";
        }
        String lost = calls.headLost() ? "Its first calls are missing. " : "";
        return lost + calls.pairing().explanation();
    }

    private void follow() {
        CallTraces all = workspace.calls().get();
        CallTrace wanted = traceOf(workspace.selection().get(), all);
        if (wanted == null && !all.all().isEmpty()) {
            CallTrace old = current.get();
            wanted = all.all()
                    .get(old == null ? 0 : Math.min(old.number(), all.all().size()) - 1);
        }
        current.set(wanted);
    }

    private @Nullable CallTrace traceOf(Selection selected, CallTraces all) {
        Trace trace = workspace.trace();
        if (selected.event() == Events.NONE) {
            return all.all().stream()
                    .filter(calls -> selected.tracedKernel() != Events.NONE && calls.launch() != Events.NONE)
                    .filter(calls -> trace.events().id(Column.KERNEL, calls.launch()) == selected.tracedKernel())
                    .findFirst()
                    .orElse(null);
        }
        EventKind kind = trace.events().kind(selected.event());
        return kind == EventKind.CALL || kind == EventKind.ASSERTION
                ? all.holding(selected.event(), trace.laneOf(selected.event()).rank())
                : all.ofLaunch(selected.launch());
    }

    private void build() {
        CallTrace calls = current.get();
        if (calls == null) {
            building.stop();
            shown.set(null);
            return;
        }
        Trace trace = workspace.trace();
        boolean folded = fold.get();
        building.restart(progress -> {
            CallTree tree = new CallTree(trace, calls, progress);
            CallOutline outline = new CallOutline(tree, folded);
            return new Shown(trace, tree, outline, outline.roots());
        });
    }
}
