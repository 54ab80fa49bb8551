package org.offscope.app.ui.kernel;

import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.common.EmptyState;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.live.ShownLaunch;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Selection;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.image.ImageFile;
import org.offscope.image.KernelName;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.query.EventSearch;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.query.LiveKernarg;

/** Which kernel the tab shows, and with which grid. */
final class KernelViewModel {
    /**
     * A kernel, known from an image, from a trace or from both.
     *
     * @param found null for a traced kernel that no open image has
     * @param alternatives the same region in every open image
     * @param caveat why the match is absent or only inferred; empty if the symbols agree
     */
    record Shown(
            String title,
            @Nullable ExecMode mode,
            @Nullable ImageKernel found,
            List<ImageKernel> alternatives,
            String caveat) {}

    /** The grid of the selected launch. With {@code requested} the source tells only what the program asked for. */
    record Grid(long blocks, long threads, boolean requested) {}

    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<@Nullable Shown> shown = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable Grid> grid = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable EmptyState> empty = new ReadOnlyObjectWrapper<>();

    private final ReadOnlyObjectWrapper<@Nullable LaunchValues> read = new ReadOnlyObjectWrapper<>();
    private final ObservableValue<@Nullable LaunchValues> values =
            Bindings.createObjectBinding(this::valuesOfShown, read, shown);

    private final ReadOnlyObjectWrapper<@Nullable LiveKernarg> dispatch = new ReadOnlyObjectWrapper<>();

    KernelViewModel(Workspace workspace, ShownLaunch launch) {
        this.workspace = workspace;
        Refresher<LaunchValues> reading = new Refresher<>(workspace.jobs(), "Reading arguments", read::set);
        launch.changes()
                .when(workspace.frontTab(false).map(View.KERNEL::equals))
                .subscribe(_ -> {
                    Trace recording = workspace.recording();
                    reading.stop();
                    launch.reading((now, _) -> LaunchValues.read(
                                    now,
                                    EventSearch.launchNumber(
                                            recording, now.launch().event())))
                            .ifPresentOrElse(reading::restart, () -> read.set(null));
                });
        workspace.selection().property().subscribe(_ -> update());
        workspace.files().subscribe(_ -> update());
        workspace.revision().subscribe(_ -> update());
    }

    ObservableValue<@Nullable Shown> shown() {
        return shown.getReadOnlyProperty();
    }

    /** Null unless the launch that can be read is one of this kernel. */
    ObservableValue<@Nullable LaunchValues> values() {
        return values;
    }

    private @Nullable LaunchValues valuesOfShown() {
        LaunchValues now = read.get();
        Shown kernel = shown.get();
        return now != null
                        && kernel != null
                        && kernel.title().equals(now.kernel().label())
                ? now
                : null;
    }

    /** Null unless a launch on an AMD device is selected. */
    ObservableValue<@Nullable LiveKernarg> dispatch() {
        return dispatch.getReadOnlyProperty();
    }

    /** Null unless a launch with a known grid is selected. */
    ObservableValue<@Nullable Grid> grid() {
        return grid.getReadOnlyProperty();
    }

    ObservableValue<@Nullable EmptyState> empty() {
        return empty.getReadOnlyProperty();
    }

    /** Shows the same region in another image. */
    void choose(ImageKernel other) {
        workspace.selection().kernel(other.image(), other.kernel());
    }

    /** What tells one image of the region from another. */
    String describe(ImageKernel alternative) {
        ImageFile file = workspace.files().get().size() > 1 ? workspace.fileOf(alternative.image()) : null;
        return alternative.image().label() + (file == null ? "" : " in " + file.name());
    }

    private void update() {
        Selection selection = workspace.selection().get();
        Shown next = kernelOf(selection);
        shown.set(next);
        dispatch.set(LiveKernarg.of(workspace.trace(), selection.launch(), workspace.images())
                .orElse(null));
        grid.set(selection.launch() == Events.NONE ? null : gridOf(selection.launch()));
        empty.set(next != null ? null : whyEmpty());
    }

    private @Nullable Shown kernelOf(Selection selection) {
        int id = selection.tracedKernel();
        TracedKernel traced =
                id == Events.NONE ? null : workspace.trace().kernels().get(id);
        KernelJoin.Basis basis = traced == null
                ? KernelJoin.Basis.SYMBOL
                : workspace.join().match(traced).basis();
        String caveat = basis == KernelJoin.Basis.SYMBOL ? "" : basis.explanation();
        DeviceImage image = selection.image();
        if (image != null && selection.kernel() != null) {
            return inImage(new ImageKernel(image, selection.kernel()), caveat);
        }
        if (traced != null) {
            int launch = selection.launch();
            ExecMode mode = launch == Events.NONE ? null : new EventText(workspace.trace(), launch).mode();
            return new Shown(traced.label(), mode, null, List.of(), caveat);
        }
        return Stream.concat(Stream.ofNullable(image), workspace.images().stream())
                .filter(candidate -> !candidate.kernels().isEmpty())
                .findFirst()
                .map(first -> inImage(new ImageKernel(first, first.kernels().getFirst()), ""))
                .orElse(null);
    }

    private Shown inImage(ImageKernel found, String caveat) {
        KernelName name = found.kernel().name();
        List<ImageKernel> alike =
                workspace.join().match(new TracedKernel(name, null)).kernels();
        return new Shown(name.label(), found.kernel().execMode(), found, alike, caveat);
    }

    private @Nullable Grid gridOf(int launch) {
        Events events = workspace.trace().events();
        long blocks = events.get(Column.BLOCKS, launch);
        long threads = events.get(Column.THREADS, launch);
        if (blocks > 0 && threads > 0) {
            return new Grid(blocks, threads, false);
        }
        blocks = events.get(Column.REQUESTED_BLOCKS, launch);
        threads = events.get(Column.REQUESTED_THREADS, launch);
        return blocks > 0 && threads > 0 ? new Grid(blocks, threads, true) : null;
    }

    private EmptyState whyEmpty() {
        if (!workspace.trace().kernels().isEmpty()) {
            return new EmptyState("No kernel is selected", "Pick a kernel in the navigator, or a launch in Events.");
        }
        return new EmptyState(
                "No kernels",
                "Open a program built with -fopenmp and --offload-arch to see its kernels' environments and"
                        + " argument layouts.");
    }
}
