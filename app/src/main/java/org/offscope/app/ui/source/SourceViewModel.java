package org.offscope.app.ui.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.ReadOnlyIntegerWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.Kernel;
import org.offscope.image.KernelName;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.source.SourceFile;
import org.offscope.trace.source.SourceFinder;
import org.offscope.trace.summary.Summary;

/** The source file in view, which follows the stop and the selection, and what there is to say of its lines. */
final class SourceViewModel {
    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<List<String>> names = new ReadOnlyObjectWrapper<>(List.of());
    private final ObjectProperty<@Nullable String> name = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<Optional<SourceFile>> file = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Map<Integer, Long>> launches = new ReadOnlyObjectWrapper<>(Map.of());
    private final ReadOnlyIntegerWrapper line = new ReadOnlyIntegerWrapper();
    private final ReadOnlyIntegerWrapper stopLine = new ReadOnlyIntegerWrapper();
    private final ReadOnlyObjectWrapper<LineNotes> notes = new ReadOnlyObjectWrapper<>(LineNotes.NONE);
    private final ObservableValue<@Nullable Stop> stop;
    private final Map<String, Path> located = new HashMap<>();
    private final Refresher<Optional<SourceFile>> reading;
    private String locatedFor = "";

    /** Whether the stop has moved since the selection last did. */
    private boolean followsStop;

    SourceViewModel(Workspace workspace, ObservableValue<@Nullable Stop> stop) {
        this.workspace = workspace;
        this.stop = stop;
        reading = new Refresher<>(workspace.jobs(), "Reading the source", this::show);
        name.subscribe((_, _) -> read());
        workspace.traceProperty().subscribe((_, _) -> {
            if (!workspace.traceName().endsWith(locatedFor)) {
                located.clear();
            }
            name.set(null);
        });
        workspace.summary().subscribe((_, _) -> gather());
        workspace.files().subscribe((_, _) -> filesChanged());
        gather();
        workspace.selection().property().subscribe(_ -> {
            followsStop = false;
            follow();
        });
        stop.subscribe(now -> {
            followsStop = now != null;
            follow();
        });
        workspace.checker().findings().subscribe((_, _) -> show(file.get()));
    }

    /** The files that kernels are in, as the compiler named them. */
    ReadOnlyObjectProperty<List<String>> names() {
        return names.getReadOnlyProperty();
    }

    ObjectProperty<@Nullable String> name() {
        return name;
    }

    /** Whether the named file is still being looked for. */
    ReadOnlyBooleanProperty searching() {
        return reading.busy();
    }

    /** Empty while the named file cannot be found. */
    ReadOnlyObjectProperty<Optional<SourceFile>> file() {
        return file.getReadOnlyProperty();
    }

    /** By line. */
    ReadOnlyObjectProperty<Map<Integer, Long>> launches() {
        return launches.getReadOnlyProperty();
    }

    /** The selection's line in this file, or 0. */
    ReadOnlyIntegerProperty line() {
        return line.getReadOnlyProperty();
    }

    /** The stop's line in this file, or 0. */
    ReadOnlyIntegerProperty stopLine() {
        return stopLine.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<LineNotes> notes() {
        return notes.getReadOnlyProperty();
    }

    /** Shows {@code chosen} for the named file, and looks for the other files around it, until another program is opened. */
    void locate(Path chosen) {
        String wanted = Objects.requireNonNullElse(name.get(), String.valueOf(chosen.getFileName()));
        located.put(wanted, chosen);
        locatedFor = workspace.traceName();
        name.set(wanted);
        gather();
        read();
    }

    /** The kernel whose directive is on a line, or else the line itself, for a breakpoint. */
    TracedKernel kernelAt(int number) {
        return workspace.trace().kernels().stream()
                .filter(kernel -> lineHere(kernel) == number)
                .findFirst()
                .orElse(new TracedKernel(
                        null, new SourceLocation(Objects.requireNonNullElse(name.get(), ""), number, 0)));
    }

    /** Selects the first launch made from a line, if there is one. */
    void pickLine(int number) {
        workspace.summary().get().kernels().stream()
                .filter(kernel -> lineHere(kernel.kernel()) == number && number != line.get())
                .findFirst()
                .ifPresent(kernel -> workspace.selection().event(kernel.firstLaunch()));
    }

    /** Lets go of a file that only the earlier binaries named. */
    private void filesChanged() {
        gather();
        String shown = name.get();
        if (shown != null && names.get().stream().noneMatch(known -> sameFile(known, shown))) {
            name.set(names.get().isEmpty() ? null : names.get().getFirst());
            follow();
        }
    }

    private void gather() {
        TreeSet<String> all = new TreeSet<>(located.keySet());
        workspace.recording().kernels().stream()
                .map(this::placeOf)
                .filter(Objects::nonNull)
                .forEach(place -> all.add(place.file()));
        workspace.images().stream()
                .flatMap(image -> image.kernels().stream())
                .map(SourceViewModel::placeOf)
                .filter(Objects::nonNull)
                .forEach(place -> all.add(place.file()));
        // A log names a file without its folders, and an image with them.
        for (String path : List.copyOf(all)) {
            for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
                all.remove(path.substring(slash + 1));
            }
        }
        List<String> distinct = List.copyOf(all);
        names.set(distinct);
        if (name.get() == null && !distinct.isEmpty()) {
            name.set(distinct.getFirst());
        }
        count();
    }

    private void follow() {
        SourceLocation place = selectedPlace();
        if (place != null && !isShown(place)) {
            name.set(names.get().stream()
                    .filter(known -> sameFile(known, place.file()))
                    .findFirst()
                    .orElse(place.file()));
        } else {
            show(file.get());
        }
    }

    private @Nullable SourceLocation stoppedPlace() {
        Stop now = stop.getValue();
        return now == null ? null : new SourceLocation(now.file(), now.line(), 0);
    }

    private @Nullable SourceLocation selectedPlace() {
        if (followsStop) {
            return stoppedPlace();
        }
        int event = workspace.selection().get().event();
        SourceLocation place = event == Events.NONE ? null : placeOf(event);
        TracedKernel kernel = workspace.selection().anyKernel();
        return place == null && kernel != null ? placeOf(kernel) : place;
    }

    /** The directive that an event is part of. A call's own location is in the runtime, not in the program. */
    private @Nullable SourceLocation placeOf(int event) {
        Trace trace = workspace.trace();
        for (int at = event; at != Events.NONE; at = trace.events().id(Column.PARENT, at)) {
            SourceLocation place = trace.locationOf(at);
            if (place != null && place.line() > 0 && trace.events().kind(at) != EventKind.CALL) {
                return place;
            }
        }
        return null;
    }

    private @Nullable SourceLocation placeOf(TracedKernel kernel) {
        if (kernel.location() != null) {
            return kernel.location();
        }
        List<ImageKernel> found = workspace.join().match(kernel).kernels();
        return found.isEmpty() ? null : placeOf(found.getFirst().kernel());
    }

    private static @Nullable SourceLocation placeOf(Kernel kernel) {
        String path = kernel.environment() == null ? null : kernel.environment().sourceFile();
        return path == null ? null : new SourceLocation(path, kernel.name().line(), 0);
    }

    /** A kernel built without -g has a line and no file; it counts as here if that line holds a target directive. */
    private int lineHere(TracedKernel kernel) {
        SourceLocation place = placeOf(kernel);
        if (place != null) {
            return isShown(place) ? place.line() : 0;
        }
        KernelName named = kernel.name();
        boolean fits = named != null
                && file.get()
                        .filter(source -> source.startsTargetRegion(named.line()))
                        .isPresent();
        return named != null && fits ? named.line() : 0;
    }

    private boolean isShown(SourceLocation place) {
        String shown = name.get();
        return shown != null && sameFile(shown, place.file());
    }

    private static boolean sameFile(String one, String other) {
        return one.equals(other) || one.endsWith("/" + other) || other.endsWith("/" + one);
    }

    private void count() {
        Map<Integer, Long> counts = new HashMap<>();
        for (Summary.Kernel kernel : workspace.summary().get().kernels()) {
            counts.merge(lineHere(kernel.kernel()), kernel.launches(), Long::sum);
        }
        launches.set(counts);
    }

    private void read() {
        String wanted = name.get();
        if (wanted == null) {
            reading.stop();
            file.set(Optional.empty());
            return;
        }
        Path chosen = located.get(wanted);
        List<Path> folders = folders();
        List<Path> programs = Stream.concat(
                        workspace.binaryPaths().stream(), SourceFinder.programsOf(workspace.recording()).stream())
                .distinct()
                .toList();
        reading.restart(_ -> read(
                chosen != null
                        ? Optional.of(chosen)
                        : SourceFinder.find(wanted, folders)
                                .or(() -> programs.stream()
                                        .flatMap(program -> SourceFinder.findAsCompiled(wanted, program).stream())
                                        .findFirst())));
    }

    private void show(Optional<SourceFile> read) {
        file.set(read);
        count();
        Stop now = Optional.ofNullable(stoppedPlace())
                .filter(this::isShown)
                .map(_ -> stop.getValue())
                .orElse(null);
        stopLine.set(now == null ? 0 : now.line());
        notes.set(new LineNotes(
                now == null
                        ? Map.of()
                        : LineNotes.valuesOf(read.map(SourceFile::lines).orElse(List.of()), now),
                LineNotes.findingsOf(
                        workspace.checker().findings().get(),
                        workspace.checker().trace(),
                        this::isShown)));
        SourceLocation place = selectedPlace();
        TracedKernel kernel = workspace.selection().anyKernel();
        if (place != null) {
            line.set(isShown(place) ? place.line() : 0);
        } else {
            line.set(kernel != null ? lineHere(kernel) : 0);
        }
    }

    private static Optional<SourceFile> read(Optional<Path> path) throws IOException {
        return path.isPresent() ? Optional.of(SourceFile.read(path.get())) : Optional.empty();
    }

    private List<Path> folders() {
        List<Path> folders = new ArrayList<>();
        located.values().forEach(path -> folders.add(path.resolveSibling("")));
        folders.addAll(workspace.sourceFolders());
        return folders.stream().distinct().toList();
    }
}
