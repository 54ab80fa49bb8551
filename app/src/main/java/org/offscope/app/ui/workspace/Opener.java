package org.offscope.app.ui.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import org.offscope.app.shared.UserText;
import org.offscope.image.ImageFile;
import org.offscope.image.ImageReader;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;

/**
 * Reads files into the workspace. Binaries replace the open binaries, and logs and recordings the open trace, so a log
 * can be opened after its binary and the other way round.
 */
public final class Opener {
    private record Sorted(List<ImageFile> binaries, List<Path> binaryPaths, List<Input> traces) {}

    private final Workspace workspace;
    private final Consumer<Runnable> beforeReplacing;
    private final Consumer<List<Path>> onOpened;
    private Job opening = Job.NONE;
    private Job reading = Job.NONE;

    /**
     * @param beforeReplacing runs what it is given if the open trace may go
     * @param onOpened hears of the files that were opened
     */
    public Opener(Workspace workspace, Consumer<Runnable> beforeReplacing, Consumer<List<Path>> onOpened) {
        this.workspace = workspace;
        this.beforeReplacing = beforeReplacing;
        this.onOpened = onOpened;
        workspace.traceProperty().subscribe((_, _) -> reading.cancel());
    }

    /** Opens files of any kind. If one cannot be opened, what is open stays. */
    public void openFiles(List<Path> files) {
        open(_ -> Input.ofAll(files, System.in));
    }

    /** Opens text from the clipboard as a log. */
    public void openText(String text) {
        open(_ -> List.of(Input.ofText("pasted text", text)));
    }

    /** Opens what {@code inputs} gives. */
    public void open(Jobs.Work<List<Input>> inputs) {
        open(inputs, onOpened, () -> {});
    }

    /** Opens temporary files, of which nobody hears but {@code then}. */
    public void openOnce(Jobs.Work<List<Input>> inputs, Runnable then) {
        open(inputs, _ -> {}, then);
    }

    private void open(Jobs.Work<List<Input>> inputs, Consumer<List<Path>> listener, Runnable then) {
        workspace.complaint().set("");
        opening.cancel();
        opening = workspace.jobs().submit("Opening", progress -> sort(inputs.run(progress), progress), sorted -> {
            Runnable showing = () -> {
                show(sorted, listener);
                then.run();
            };
            if (sorted.traces().isEmpty()) {
                showing.run();
            } else {
                beforeReplacing.accept(showing);
            }
        });
    }

    private void show(Sorted sorted, Consumer<List<Path>> listener) {
        if (!sorted.binaries().isEmpty()) {
            workspace.setBinaries(sorted.binaries(), sorted.binaryPaths());
        }
        if (!sorted.traces().isEmpty()) {
            read(sorted.traces());
        }
        List<Path> paths = Stream.concat(sorted.binaryPaths().stream(), pathsOf(sorted.traces()).stream())
                .toList();
        if (!paths.isEmpty()) {
            listener.accept(paths);
        }
    }

    private static List<Path> pathsOf(List<Input> inputs) {
        return inputs.stream().flatMap(input -> input.path().stream()).toList();
    }

    /** Closes everything, and stops following a growing log. */
    public void closeAll() {
        workspace.complaint().set("");
        opening.cancel();
        workspace.setTrace(new TraceBuilder().trace(), "", List.of());
        workspace.setBinaries(List.of(), List.of());
    }

    private static Sorted sort(List<Input> inputs, Progress progress) throws IOException {
        Sorted sorted = new Sorted(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Input input : inputs) {
            progress.report(0, 0);
            if (input.kind() == Input.Kind.BINARY) {
                sorted.binaries().add(ImageReader.read(input.bytes(), shortName(input)));
                input.path().ifPresent(sorted.binaryPaths()::add);
            } else {
                sorted.traces().add(input);
            }
        }
        return sorted;
    }

    private static String shortName(Input input) {
        return UserText.fileName(input.name());
    }

    private void read(List<Input> inputs) {
        TraceBuilder builder = new TraceBuilder();
        String name = shortName(inputs.getFirst()) + (inputs.size() > 1 ? " and " + (inputs.size() - 1) + " more" : "");
        workspace.setTrace(builder.trace(), name, pathsOf(inputs));
        workspace.reading().set(true);
        workspace.indexesWait().set(true);
        Runnable caughtUp = () -> {
            if (builder.trace().equals(workspace.trace())) {
                workspace.poll();
                workspace.indexesWait().set(false);
                workspace.reading().set(false);
            }
        };
        reading = workspace
                .jobs()
                .submit("Reading " + name, progress -> follow(inputs, builder, progress, caughtUp), _ -> {}, caughtUp);
    }

    private Trace follow(List<Input> inputs, TraceBuilder builder, Progress progress, Runnable onCaughtUp)
            throws IOException {
        AtomicBoolean begun = new AtomicBoolean();
        AtomicBoolean caughtUp = new AtomicBoolean();
        try {
            TraceLoader.follow(inputs, builder, (done, total) -> {
                boolean all = total > 0 && done == total;
                if (!caughtUp.getAndSet(all) && all) {
                    Platform.runLater(onCaughtUp);
                }
                if (!all && builder.trace().events().size() > 0 && !begun.getAndSet(true)) {
                    FirstDrawing.await(workspace);
                }
                progress.report(done, total);
            });
        } catch (CancellationException cancelled) {
            if (!caughtUp.get()) {
                builder.notice("Reading was cancelled, so everything here covers only the start of the input.");
                builder.publish();
            }
            throw cancelled;
        }
        return builder.trace();
    }
}
