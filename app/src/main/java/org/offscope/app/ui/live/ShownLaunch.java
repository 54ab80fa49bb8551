package org.offscope.app.ui.live;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.ReadOnlyIntegerWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.DebugTarget;
import org.offscope.live.HeldLaunch;
import org.offscope.live.SessionState;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.virtual.SavedMemory;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;

/** The launch whose arguments and memory the views read: the one that is held, or else the selected one of those that were saved. */
public final class ShownLaunch {
    /** {@code saved} is null for a launch that is held, which only the debugger can move on. */
    public record Values(HeldLaunch launch, LaunchScope scope, SavedMemory.@Nullable Before saved) {}

    @FunctionalInterface
    public interface Reader<T> {
        T read(Values values, Progress progress) throws IOException;
    }

    private final Workspace workspace;
    private final Debugger debugger;
    private final ReadOnlyIntegerWrapper changes = new ReadOnlyIntegerWrapper();
    private SavedMemory saved;

    /** Of the recording. */
    private int event = Events.NONE;

    private int held = Events.NONE;
    private int savedCount;

    public ShownLaunch(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.debugger = debugger;
        saved = new SavedMemory(workspace.recording());
        workspace.traceProperty().subscribe((_, _) -> traceChanged());
        workspace.selection().property().map(Selection::launch).subscribe((_, launch) -> {
            if (launch != Events.NONE && workspace.trace().equals(workspace.recording())) {
                show(launch);
            }
        });
        workspace.revision().subscribe((_, _) -> {
            int before = savedCount;
            savedCount = workspace.recording().savedLaunches().size();
            if (before != savedCount && !workspace.isLive()) {
                show(event);
            }
        });
        debugger.state().subscribe((_, state) -> {
            held = Events.NONE;
            debugger.atHold(launch -> held = launch.event());
            // What was last shown stays while the program runs, so that stepping is calm.
            if (!(state instanceof SessionState.Running)) {
                show(held != Events.NONE ? held : event);
            }
        });
        debugger.memoryChanges().subscribe((_, _) -> show(event));
    }

    private void traceChanged() {
        SavedMemory old = saved;
        if (!old.trace().equals(workspace.recording())) {
            saved = new SavedMemory(workspace.recording());
            held = Events.NONE;
            savedCount = 0;
            workspace
                    .jobs()
                    .watch(
                            _ -> {
                                synchronized (old) {
                                    old.close();
                                }
                                return old;
                            },
                            _ -> {});
            show(Events.NONE);
        }
    }

    private void show(int launch) {
        event = launch;
        changes.set(changes.get() + 1);
    }

    /** Rises whenever there is something else to read. */
    public ReadOnlyIntegerProperty changes() {
        return changes.getReadOnlyProperty();
    }

    /** Its event in the recording; until one is chosen, the first that was saved. */
    public int event() {
        NavigableMap<Integer, ?> all = workspace.recording().savedLaunches();
        return event != Events.NONE || all.isEmpty() ? event : all.firstKey();
    }

    /** Makes another launch of the recording the window's selection. */
    public void choose(int launch) {
        if (workspace.trace().equals(workspace.recording())) {
            workspace.selection().event(launch);
        }
        if (launch != event) {
            show(launch);
        }
    }

    public boolean isHeld() {
        return held != Events.NONE && held == event;
    }

    /** The work of reading it; empty if it is neither held nor saved. */
    public <T> Optional<Jobs.Work<T>> reading(Reader<T> reader) {
        DebugTarget target = debugger.target().get();
        SavedMemory memory = saved;
        int launch = event();
        List<HeldLaunch> now = new ArrayList<>();
        if (isHeld() && target != null && debugger.atHold(now::add)) {
            return Optional.of(progress -> reader.read(
                    new Values(now.getFirst(), target.inspector().scopeOf(now.getFirst(), 0), null), progress));
        }
        return Optional.<Jobs.Work<T>>of(progress -> {
                    synchronized (memory) {
                        progress.report(0, 0);
                        SavedMemory.Before before = memory.before(launch);
                        return reader.read(new Values(before.held(), before.scope(), before), progress);
                    }
                })
                .filter(_ -> memory.trace().savedLaunches().containsKey(launch));
    }
}
