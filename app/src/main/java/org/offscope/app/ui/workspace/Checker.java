package org.offscope.app.ui.workspace;

import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableStringValue;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.report.Subject;

/** Keeps the findings of what is open up to date. Each check reads the whole trace, so it rests between two. */
public final class Checker {
    /** While a trace grows, checking takes at most a quarter of one core. */
    private static final int REST_FACTOR = 3;

    private static final long NAP_NANOS = 20_000_000;

    /** These follow from where a log ends, which means nothing while it grows. */
    private static final Set<Rule> ABOUT_THE_END = Set.of(Rule.UNFINISHED_OPERATION, Rule.NEVER_RELEASED);

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<List<Finding>> findings = new ReadOnlyObjectWrapper<>(List.of());
    private final BooleanProperty checked = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<@Nullable Finding> picked = new ReadOnlyObjectWrapper<>();
    private final Refresher<List<Finding>> refresher;
    private final StringBinding unchecked;
    private Trace trace;

    Checker(Workspace workspace) {
        this.workspace = workspace;
        trace = workspace.trace();
        refresher = new Refresher<>(workspace.jobs(), "Checking", this::show);
        unchecked = Bindings.createStringBinding(this::whyUnchecked, checked, refresher.busy());
        workspace.traceProperty().subscribe(_ -> {
            // A replay keeps its recording's findings.
            if (!workspace.recording().equals(trace)) {
                checked.set(false);
                findings.set(List.of());
                picked.set(null);
                trace = workspace.recording();
            }
            restart();
        });
        workspace.files().subscribe((_, _) -> {
            checked.set(false);
            restart();
        });
        workspace.incomplete().subscribe((_, _) -> restart());
        workspace.revision().subscribe((_, _) -> refresher.refresh());
    }

    /** The findings, the gravest first. */
    public ReadOnlyObjectProperty<List<Finding>> findings() {
        return findings.getReadOnlyProperty();
    }

    /** The trace that the findings point into. While another is being opened, that is not yet the workspace's. */
    public Trace trace() {
        return trace;
    }

    /** Why an empty list means nothing yet; empty once what is open has been checked. */
    public ObservableStringValue unchecked() {
        return unchecked;
    }

    private String whyUnchecked() {
        if (checked.get()) {
            return "";
        }
        return refresher.busy().get() ? "Checking…" : "The check was stopped; open the file again for its findings.";
    }

    /** The finding that the user picked last, as it stands now. */
    public ReadOnlyObjectProperty<@Nullable Finding> picked() {
        return picked.getReadOnlyProperty();
    }

    /** Picks a finding, and selects its first evidence. */
    public void pick(Finding finding) {
        picked.set(finding);
        finding.evidence().stream().findFirst().ifPresent(this::select);
    }

    /** Makes a piece of evidence the window's selection. */
    public void select(Evidence evidence) {
        switch (evidence) {
            case Evidence.Event found -> {
                if (trace.equals(workspace.trace())) {
                    workspace.selection().event(found.event());
                }
            }
            case Evidence.Image found
            when found.kernel() != null -> workspace.selection().kernel(found.image(), found.kernel());
            case Evidence.Image found -> workspace.selection().image(found.image());
        }
    }

    /** What is open. */
    public Subject subject() {
        String name =
                workspace.traceName().isEmpty() && !workspace.files().get().isEmpty()
                        ? workspace.files().get().getFirst().name()
                        : workspace.traceName();
        return new Subject(name, workspace.recording(), workspace.files().get());
    }

    private void show(List<Finding> found) {
        Finding old = picked.get();
        picked.set(found.stream()
                .filter(finding -> old != null && finding.heading().equals(old.heading()))
                .findFirst()
                .orElse(null));
        if (!found.equals(findings.get())) {
            findings.set(found);
        }
        checked.set(true);
    }

    private void restart() {
        refresher.restart(new Checks(
                workspace.recording(),
                workspace.images(),
                workspace.incomplete().get() && workspace.recording().equals(workspace.trace())));
    }

    /** Checks one trace again and again as it grows. It never runs twice at once. */
    private static final class Checks implements Jobs.Work<List<Finding>> {
        private final Trace trace;
        private final List<DeviceImage> images;
        private final boolean running;
        private long restUntil = System.nanoTime();
        private long checkedRevision = -1;
        private List<Finding> found = List.of();

        Checks(Trace trace, List<DeviceImage> images, boolean running) {
            this.trace = trace;
            this.images = images;
            this.running = running;
        }

        @Override
        public List<Finding> run(Progress progress) {
            if (trace.revision() == checkedRevision) {
                return found;
            }
            while (restUntil - System.nanoTime() > 0) {
                progress.report(0, 0);
                LockSupport.parkNanos(NAP_NANOS);
            }
            long start = System.nanoTime();
            long revision = trace.revision();
            found = Findings.of(trace, images, running, progress);
            checkedRevision = revision;
            restUntil = System.nanoTime() + REST_FACTOR * (System.nanoTime() - start);
            return revision == trace.revision()
                    ? found
                    : found.stream()
                            .filter(finding -> !ABOUT_THE_END.contains(finding.rule()))
                            .toList();
        }
    }
}
