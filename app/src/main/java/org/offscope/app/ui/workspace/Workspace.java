package org.offscope.app.ui.workspace;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyLongProperty;
import javafx.beans.property.ReadOnlyLongWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableBooleanValue;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernel;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.calls.CallCutter;
import org.offscope.trace.calls.CallTraces;
import org.offscope.trace.memory.MemoryIndex;
import org.offscope.trace.query.EmbeddedImages;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.query.WrittenDebugKind;
import org.offscope.trace.source.SourceFinder;
import org.offscope.trace.summary.Summarizer;
import org.offscope.trace.summary.Summary;
import org.offscope.trace.timing.TimeProfile;
import org.offscope.trace.timing.TimeProfiler;

/** The open images and the one open trace, with what several views derive from them. */
public final class Workspace {
    private static final int SMALLEST_WARP = 32;

    private final BooleanProperty indexesWait = new SimpleBooleanProperty();
    private final StringProperty complaint = new SimpleStringProperty("");
    private final StringProperty soughtAddress = new SimpleStringProperty("");
    private final Jobs jobs = new Jobs(complaint::set);
    private final ReadOnlyObjectWrapper<Trace> trace = new ReadOnlyObjectWrapper<>(new TraceBuilder().trace());
    private final ReadOnlyLongWrapper revision = new ReadOnlyLongWrapper();
    private final ReadOnlyObjectWrapper<List<ImageFile>> files = new ReadOnlyObjectWrapper<>(List.of());
    private final Selector selector = new Selector(this);
    private final ReadOnlyObjectProperty<CallTraces> calls =
            derive("Indexing calls", CallTraces.NONE, opened -> new CallCutter(opened)::update);
    private final ReadOnlyObjectProperty<TimeProfile> timeProfile =
            derive("Adding up times", TimeProfile.NONE, opened -> new TimeProfiler(opened)::update);
    private final ObjectProperty<@Nullable TimeRange> timeRange = new SimpleObjectProperty<>();
    private final ReadOnlyObjectProperty<Summary> summary = derive("Counting", Summary.of(trace.get()), opened -> {
        Summarizer summarizer = new Summarizer(opened);

        return _ -> summarizer.refresh();
    });
    private final ReadOnlyObjectProperty<List<ImageFile>> embedded =
            derive("Reading images", List.of(), opened -> new EmbeddedImages(opened)::update);
    private final ReadOnlyObjectProperty<Optional<DebugKind>> debugKindWritten =
            derive("Counting", Optional.empty(), opened -> new WrittenDebugKind(opened)::update);
    private final ReadOnlyObjectProperty<MemoryIndex.Overview> memory =
            derive("Replaying the mappings", MemoryIndex.Overview.EMPTY, opened -> new MemoryIndex(opened)::update);
    private final ObjectProperty<View> upperTab = new SimpleObjectProperty<>(View.OVERVIEW);
    private final ObjectProperty<View> lowerTab = new SimpleObjectProperty<>(View.EVENTS);
    private final BooleanProperty lowerTabsShown = new SimpleBooleanProperty();
    private final BooleanProperty reading = new SimpleBooleanProperty();
    private final BooleanProperty live = new SimpleBooleanProperty();

    private final BooleanBinding incomplete = live.or(reading);
    private final Map<String, Integer> tracedBySymbol = new HashMap<>();
    private KernelJoin join = new KernelJoin(List.of());
    private List<ImageFile> binaries = List.of();
    private List<Path> binaryPaths = List.of();
    private List<Path> tracePaths = List.of();
    private String traceName = "";
    private @Nullable Trace replayed;
    private long seenRevision;
    private final Checker checker = new Checker(this);

    public Workspace() {
        embedded.subscribe((_, _) -> gatherFiles());
    }

    public Jobs jobs() {
        return jobs;
    }

    /** The findings of what is open. */
    public Checker checker() {
        return checker;
    }

    /** Reads and changes the selection. */
    public Selector selection() {
        return selector;
    }

    /** The open trace; an empty one if there is none. It may still be growing. */
    public Trace trace() {
        return trace.get();
    }

    /** The run that findings and saved launches are of: the open trace, or the one that it is a replay of. */
    public Trace recording() {
        return replayed != null ? replayed : trace();
    }

    /** Whether buffers' values can be read, now or at a hold. */
    public boolean hasValues() {
        return isLive() || !recording().savedLaunches().isEmpty();
    }

    /** Changes when another trace is opened. The selection has been cleared by then. */
    public ReadOnlyObjectProperty<Trace> traceProperty() {
        return trace.getReadOnlyProperty();
    }

    /** Changes, a few times a second at most, when the trace has grown, and after another has been opened. */
    public ReadOnlyLongProperty revision() {
        return revision.getReadOnlyProperty();
    }

    /** The open binaries, then the images embedded in the trace. */
    public ReadOnlyObjectProperty<List<ImageFile>> files() {
        return files.getReadOnlyProperty();
    }

    /** The images of all {@link #files()}. */
    public List<DeviceImage> images() {
        return files.get().stream().flatMap(file -> file.images().stream()).toList();
    }

    /** The file that an open image came from. */
    public @Nullable ImageFile fileOf(DeviceImage image) {
        return files.get().stream()
                .filter(file -> file.images().contains(image))
                .findFirst()
                .orElse(null);
    }

    /** Finds the trace's kernels in the open images. */
    public KernelJoin join() {
        return join;
    }

    /** An image's kernel's id in the trace, or {@link Events#NONE}. */
    int tracedKernelOf(Kernel kernel) {
        return tracedBySymbol.getOrDefault(kernel.name().symbol(), Events.NONE);
    }

    /** What the open trace is called; empty if there is none. */
    public String traceName() {
        return traceName;
    }

    /** Whether nothing is open. */
    public boolean isEmpty() {
        return traceName.isEmpty() && files.get().isEmpty();
    }

    /** The address that the Memory tab is to look up, as it was typed; empty if there is none. */
    public StringProperty soughtAddress() {
        return soughtAddress;
    }

    /** The files on disk that are open. */
    public List<Path> paths() {
        return Stream.concat(binaryPaths.stream(), tracePaths.stream()).toList();
    }

    /** The folders in which the open program's source may be. */
    public List<Path> sourceFolders() {
        return SourceFinder.foldersOf(trace(), paths());
    }

    /** Those of the {@link #paths()} that the trace is read from. */
    public List<Path> tracePaths() {
        return tracePaths;
    }

    /** Those of the {@link #paths()} that are binaries. */
    public List<Path> binaryPaths() {
        return binaryPaths;
    }

    /** A launched kernel's mode: the one it was reported with, or else the one in its image. The host plugin has none, although it calls every launch generic. */
    public Optional<ExecMode> modeOf(Summary.Kernel launched) {
        List<ImageKernel> compiled = join.match(launched.kernel()).kernels();
        boolean ranOnHost = launched.mode().equals(Optional.of(ExecMode.Known.GENERIC))
                && (compiled.stream().anyMatch(found -> found.image().format() == ImageFormat.HOST_ELF)
                        || launched.threads()
                                .filter(range -> range.max() < SMALLEST_WARP)
                                .isPresent());
        return ranOnHost
                ? Optional.empty()
                : launched.mode()
                        .or(() -> compiled.stream()
                                .findFirst()
                                .map(found -> found.kernel().execMode()));
    }

    /** The trace's buffers, and the index of their mappings. */
    public ReadOnlyObjectProperty<MemoryIndex.Overview> memory() {
        return memory;
    }

    /** The trace's totals. */
    public ReadOnlyObjectProperty<Summary> summary() {
        return summary;
    }

    /** The DebugKind that the runtime was last seen to write to a device; null where that cannot be seen. */
    public ObservableValue<@Nullable DebugKind> debugKindWritten() {
        return debugKindWritten.map(written -> written.orElse(null));
    }

    /** The function trace, cut into launches. */
    public ReadOnlyObjectProperty<CallTraces> calls() {
        return calls;
    }

    /** The last failure as one sentence, shown until it is dismissed; empty if there is none. */
    public StringProperty complaint() {
        return complaint;
    }

    /** Whether the trace is that of a program that is still running. */
    public boolean isLive() {
        return live.get();
    }

    public BooleanProperty liveProperty() {
        return live;
    }

    /** Whether the trace's files are still being read, so that its totals are not yet the whole. */
    public BooleanProperty reading() {
        return reading;
    }

    /** Whether more events are to come, so that the trace's end means nothing yet. */
    public ObservableBooleanValue incomplete() {
        return incomplete;
    }

    /** While this is true, what {@link #derive} gives stays as it is, so that a log's first rows are drawn alone. */
    BooleanProperty indexesWait() {
        return indexesWait;
    }

    /** Brings a tab to the front, and its group into sight. */
    public void show(View view) {
        frontTab(view.isBelow()).set(view);
        if (view.isBelow()) {
            lowerTabsShown.set(true);
        }
    }

    /** Whether the lower group of tabs is in sight. */
    public BooleanProperty lowerTabsShown() {
        return lowerTabsShown;
    }

    /** The tab in front in the lower group, or in the upper one. */
    public ObjectProperty<View> frontTab(boolean below) {
        return below ? lowerTab : upperTab;
    }

    /**
     * A value computed in the background that follows the trace. For each trace that is opened the value goes back to
     * {@code empty} and {@code indexer} makes the work; that work runs again, never twice at once, as the trace grows.
     */
    public <T> ReadOnlyObjectProperty<T> derive(String title, T empty, Function<Trace, Jobs.Work<T>> indexer) {
        ReadOnlyObjectWrapper<T> value = new ReadOnlyObjectWrapper<>(empty);
        Refresher<T> refresher = new Refresher<>(jobs, title, value::set);
        trace.subscribe(opened -> {
            value.set(empty);
            refresher.restart(indexer.apply(opened));
        });
        Runnable refresh = () -> {
            if (!indexesWait.get()) {
                refresher.refresh();
            }
        };
        revision.subscribe((_, _) -> refresh.run());
        indexesWait.subscribe((_, _) -> refresh.run());
        return value.getReadOnlyProperty();
    }

    /** Replaces the trace. {@code paths} are the files it is read from. */
    public void setTrace(Trace opened, String name, List<Path> paths) {
        setTrace(opened, opened, name, paths);
    }

    /** As the other, with the {@link #recording()}. */
    public void setTrace(Trace opened, Trace recording, String name, List<Path> paths) {
        replayed = recording.equals(opened) ? null : recording;
        selector.clear();
        tracedBySymbol.clear();
        traceName = name;
        tracePaths = List.copyOf(paths);
        reading.set(false);
        indexesWait.set(false);
        trace.set(opened);
        announceGrowth();
    }

    /** Replaces the open binaries. */
    void setBinaries(List<ImageFile> opened, List<Path> paths) {
        binaries = List.copyOf(opened);
        binaryPaths = List.copyOf(paths);
        gatherFiles();
    }

    private void gatherFiles() {
        List<ImageFile> opened =
                Stream.concat(binaries.stream(), embedded.get().stream()).toList();
        Selection selected = selector.get();
        List<DeviceImage> images =
                opened.stream().flatMap(file -> file.images().stream()).toList();
        if (selected.image() != null && !images.contains(selected.image())) {
            selector.clear();
        }
        join = new KernelJoin(images);
        joinKernels();
        files.set(opened);
        if (selected.event() != Events.NONE) {
            selector.event(selected.event());
        }
    }

    /** Tells the views if the trace has grown. The frame calls it a few times a second. */
    public void poll() {
        if (trace().revision() != seenRevision) {
            announceGrowth();
        }
    }

    private void announceGrowth() {
        seenRevision = trace().revision();
        joinKernels();
        revision.set(revision.get() + 1);
    }

    private void joinKernels() {
        tracedBySymbol.clear();
        for (int id = 0; id < trace().kernels().size(); id++) {
            for (ImageKernel found : join.match(trace().kernels().get(id)).kernels()) {
                tracedBySymbol.putIfAbsent(found.kernel().name().symbol(), id);
            }
        }
    }

    /** Of the whole trace. */
    public ReadOnlyObjectProperty<TimeProfile> timeProfile() {
        return timeProfile;
    }

    /** What was dragged over in the timeline, if anything. */
    public ObjectProperty<@Nullable TimeRange> timeRange() {
        return timeRange;
    }
}
