package org.offscope.app.ui.stepping;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.live.Breakpoints;
import org.offscope.app.ui.live.Debugger;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.live.debug.Inspector;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.source.SourceFile;
import org.offscope.trace.source.SourceFinder;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;
import org.offscope.virtual.source.SourceLine;

/** The latest stop, the call that is looked at, and its source. */
final class StepViewModel {
    /** A source file as the compiler named it; it has no lines if it was not found. */
    record Source(String name, List<String> lines) {}

    private final Workspace workspace;
    private final Breakpoints breakpoints;
    private final ReadOnlyObjectWrapper<@Nullable KernelStop> shown = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<List<KernelState.Value>> registers = new ReadOnlyObjectWrapper<>(List.of());
    private final ReadOnlyObjectWrapper<@Nullable SourceLine> line = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<Source> source = new ReadOnlyObjectWrapper<>(new Source("", List.of()));
    private final Refresher<Source> reading;
    private String wantedFile = "";

    StepViewModel(Workspace workspace, Debugger debugger) {
        this.workspace = workspace;
        this.breakpoints = debugger.breakpoints();
        reading = new Refresher<>(workspace.jobs(), "Reading the source", source::set);
        debugger.target().subscribe((_, _) -> {
            shown.set(null);
            wantedFile = ""; // The file may have been edited between two runs.
        });
        // The last stop stays in view while the kernel runs, so that a step does not make the panes flash.
        debugger.stop().subscribe(stop -> {
            if (stop != null) {
                shown.set(stop);
                look(stop.state().stack().stream().map(KernelState.Call::place).toList(), null);
            }
        });
    }

    ReadOnlyObjectProperty<@Nullable KernelStop> shown() {
        return shown.getReadOnlyProperty();
    }

    /** Those of the call that is looked at. */
    ReadOnlyObjectProperty<List<KernelState.Value>> registers() {
        return registers.getReadOnlyProperty();
    }

    /** That call's line, or that of the nearest caller that has one. */
    ReadOnlyObjectProperty<@Nullable SourceLine> line() {
        return line.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Source> source() {
        return source.getReadOnlyProperty();
    }

    /** Looks at the first of some frames, which are innermost first. */
    void lookAt(List<Inspector.Frame> frames) {
        look(
                frames.stream()
                        .flatMap(frame -> Stream.ofNullable(frame.place()))
                        .toList(),
                frames.isEmpty() ? null : frames.getFirst().line());
    }

    boolean hasBreakpoint(int number) {
        return !breakpoints.on(placeAt(number)).isEmpty();
    }

    void toggleBreakpoint(int number) {
        breakpoints.toggle(placeAt(number));
    }

    private TracedKernel placeAt(int number) {
        return new TracedKernel(null, new SourceLocation(source.get().name(), number, 0));
    }

    private void look(List<Place> places, @Nullable SourceLine own) {
        KernelStop stop = shown.get();
        List<KernelState.Call> stack =
                stop == null || places.isEmpty() ? List.of() : stop.state().stack();
        registers.set(stack.stream()
                .filter(call -> call.place().ptxLine() == places.getFirst().ptxLine())
                .findFirst()
                .map(KernelState.Call::registers)
                .orElse(List.of()));
        SourceLine found = own != null
                ? own
                : places.stream()
                        .flatMap(place -> Stream.ofNullable(place.source()))
                        .findFirst()
                        .orElse(null);
        line.set(found);
        if (found != null && !found.file().equals(wantedFile)) {
            wantedFile = found.file();
            List<Path> folders = workspace.sourceFolders();
            reading.restart(_ -> {
                Optional<Path> path = SourceFinder.find(found.file(), folders);
                return new Source(
                        found.file(),
                        path.isPresent() ? SourceFile.read(path.get()).lines() : List.of());
            });
        }
    }
}
