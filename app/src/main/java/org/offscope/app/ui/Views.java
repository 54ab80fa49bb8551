package org.offscope.app.ui;

import javafx.scene.Node;
import org.offscope.app.ui.calls.CallsView;
import org.offscope.app.ui.diff.DiffView;
import org.offscope.app.ui.events.EventsView;
import org.offscope.app.ui.findings.FindingsView;
import org.offscope.app.ui.image.DeviceImageView;
import org.offscope.app.ui.kernel.KernelView;
import org.offscope.app.ui.kerneltable.KernelTableView;
import org.offscope.app.ui.live.ConsoleView;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.log.LogView;
import org.offscope.app.ui.memory.MemoryView;
import org.offscope.app.ui.overview.OverviewView;
import org.offscope.app.ui.profile.ProfileView;
import org.offscope.app.ui.stepping.DebugView;
import org.offscope.app.ui.stepping.Histories;
import org.offscope.app.ui.stepping.HistoryView;
import org.offscope.app.ui.stepping.Replays;
import org.offscope.app.ui.timeline.TimelineView;
import org.offscope.app.ui.values.ValuesView;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;

/** Makes each tab's view. */
record Views(Workspace workspace, Debugger debugger, Replays replays, ShownLaunch launch, Histories histories) {
    Node build(View view) {
        return switch (view) {
            case OVERVIEW -> new OverviewView(workspace);
            case KERNEL -> new KernelView(workspace, launch);
            case KERNEL_TABLE -> new KernelTableView(workspace);
            case IMAGE -> new DeviceImageView(workspace);
            case TIMELINE -> new TimelineView(workspace);
            case PROFILE -> new ProfileView(workspace);
            case CALLS -> new CallsView(workspace);
            case MEMORY -> new MemoryView(workspace);

            case VALUES -> new ValuesView(workspace, debugger, launch, histories);

            case DEBUG -> new DebugView(workspace, debugger, replays, histories);
            case HISTORY -> new HistoryView(histories);
            case LOG -> LogView.logs(workspace);
            case COMPARE -> new DiffView(workspace);
            case EVENTS -> new EventsView(workspace);
            case FINDINGS -> new FindingsView(workspace, replays::debugging);
            case OUTPUT -> LogView.programOutput(workspace);
            case CONSOLE -> new ConsoleView(workspace, debugger);
        };
    }
}
