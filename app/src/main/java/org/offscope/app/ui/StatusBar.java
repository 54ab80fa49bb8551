package org.offscope.app.ui;

import java.util.EnumSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Badge;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.Hover;
import org.offscope.app.ui.common.Palette;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.stepping.Replays;
import org.offscope.app.ui.workspace.Jobs;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DebugKind;
import org.offscope.image.DeviceImage;
import org.offscope.live.DebugTarget;
import org.offscope.live.HeldLaunch;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.query.EventFilter;
import org.offscope.trace.query.EventSearch;
import org.offscope.trace.summary.Summary;
import org.offscope.virtual.KernelState.ThreadState;
import org.offscope.virtual.ThreadStatus;

/** Where the program stands, what is open, and the slowest job with its progress. */
final class StatusBar extends HBox {
    /** Shorter jobs would only flicker. */
    private static final long SHOWN_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private final Workspace workspace;
    private final Debugger debugger;
    private final ObjectProperty<Jobs.@Nullable Running> job = new SimpleObjectProperty<>();
    private final ProgressBar progress = new ProgressBar(0);

    StatusBar(Workspace workspace, Debugger debugger, Replays replays) {
        this.workspace = workspace;
        this.debugger = debugger;
        setId("status");
        getStyleClass().add("status-bar");
        Label state = Controls.label("", "strong");
        state.setId("session-state");
        state.setMinWidth(USE_PREF_SIZE);
        state.textProperty().bind(debugger.state().map(now -> now == null ? "" : describe(now)));
        Label facts = new Label();
        facts.textProperty()
                .bind(Bindings.createStringBinding(
                        this::facts,
                        workspace.summary(),
                        workspace.files(),
                        workspace.debugKindWritten(),
                        debugger.state(),
                        workspace.selection().property(),
                        debugger.debugKind()));
        getChildren()
                .addAll(
                        Controls.onlyWhen(debugger.state().isNotNull(), state),
                        Controls.onlyWhen(
                                workspace.revision().map(_ -> workspace.trace().isSimulated()),
                                Hover.explained(
                                        Badge.of("simulated", Palette.OCHRE),
                                        "No GPU made this; the Overview says what did.")),
                        facts,
                        Controls.onlyWhen(
                                replays.showsReplay(), Controls.link("Back to the recording", replays::showRecording)),
                        notUnderstood(),
                        Controls.spacer(),
                        jobBox());
    }

    /** Shows how the jobs stand. The frame calls it a few times a second. */
    void poll() {
        Jobs.Running slow = workspace.jobs().running().stream()
                .filter(running -> running.ageNanos() > SHOWN_AFTER_NANOS)
                .findFirst()
                .orElse(null);
        job.set(slow);
        progress.setProgress(slow == null ? 0 : slow.fraction());
    }

    /** What happened at a stop is told beside the source. */
    private static String describe(SessionState state) {
        if (!(state instanceof SessionState.HeldInKernel(KernelStop stop))) {
            return state.describe();
        }
        ThreadState doing = stop.state().thread(stop.state().chosen());
        String where =
                stop.state().chosen().label() + (doing.status() == ThreadStatus.RUNNING ? "" : " " + doing.describe());
        return switch (stop.reason()) {
            case END -> "At the end of the kernel";
            case FAULT -> "Faulted: " + stop.state().chosen().label();
            default -> "Stopped: " + where;
        };
    }

    /** For a moment, a trace that has just been opened stands beside the old program's stop. */
    private String describe(HeldLaunch held) {
        Trace trace = workspace.recording();
        return (held.event() < trace.events().size()
                        ? "launch " + EventSearch.launchNumber(trace, held.event()) + " of "
                        : "")
                + held.kernel().label();
    }

    private String facts() {
        StringJoiner facts = new StringJoiner("   ·   ");
        List<String> processors =
                workspace.images().stream().map(DeviceImage::arch).distinct().toList();
        if (!processors.isEmpty()) {
            facts.add(String.join(", ", processors));
        }
        Summary summary = workspace.summary().get();
        DebugTarget target = debugger.target().get();
        if (debugger.stop().getValue() == null || !debugger.atHold(held -> facts.add(describe(held)))) {
            summary.launches().ifPresent(launches -> facts.add(Units.count(launches, "launch", "launches")));
        }
        summary.calls().ifPresent(calls -> facts.add(Units.count(calls.count(), "traced call", "traced calls")));
        if (target != null) {
            DebugKind written = workspace.debugKindWritten().getValue();
            facts.add("DebugKind asked "
                    + Integer.toUnsignedString(target.debugKindAsked().bits())
                    + (written == null ? ", no write seen" : ", written " + Integer.toUnsignedString(written.bits())));
        }
        return facts.toString();
    }

    private Node notUnderstood() {
        Hyperlink link = Hover.explained(
                new Hyperlink(), "Go to the next line that looks like a runtime's but fits no pattern.");
        link.setId("not-understood");
        link.textProperty()
                .bind(workspace
                        .summary()
                        .map(summary ->
                                Units.count(summary.linesNotUnderstood(), "line", "lines") + " not understood"));
        link.setOnAction(_ -> {
            Trace trace = workspace.trace();
            int from = workspace.selection().get().event();
            EventFilter filter = new EventFilter(EnumSet.of(EventKind.NOT_UNDERSTOOD), "");
            workspace
                    .jobs()
                    .submit(
                            "Searching",
                            report -> EventSearch.next(trace, filter.on(trace), from, true, report),
                            event -> {
                                if (event != Events.NONE && trace.equals(workspace.trace())) {
                                    workspace.selection().event(event);
                                    workspace.show(View.LOG);
                                }
                            });
        });
        return Controls.onlyWhen(workspace.summary().map(summary -> summary.linesNotUnderstood() > 0), link);
    }

    private Node jobBox() {
        Label title = new Label();
        title.textProperty().bind(job.map(running -> running == null ? "" : running.title()));
        Node cancel = Controls.iconButton("Cancel", Feather.X, () -> {
            Jobs.Running running = job.get();
            if (running != null) {
                running.cancel();
            }
        });
        cancel.setId("cancel-job");
        return Controls.onlyWhen(job.isNotNull(), Controls.styled(new HBox(title, progress, cancel), "row"));
    }
}
