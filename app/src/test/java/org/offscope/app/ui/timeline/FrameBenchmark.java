package org.offscope.app.ui.timeline;

import static org.offscope.app.ui.FrameTimer.onFx;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.image.WritableImage;
import org.offscope.app.ui.FrameTimer;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;
import org.offscope.trace.memory.Variable;

/**
 * Times the Timeline tab's frames; {@code scripts/bench-frames} runs it. A frame is a change of view, CSS, layout and
 * rendering the whole tab in software.
 */
public final class FrameBenchmark {
    private static final int EVENTS = 10_000_000;
    private static final int WIDTH = 1600;
    private static final int HEIGHT = 600;

    private final Workspace workspace = new Workspace();
    private final TimelineView view = new TimelineView(workspace);
    private final TimelineViewModel model = view.model();
    private final Scene scene = new Scene(view, WIDTH, HEIGHT);
    private final WritableImage image = new WritableImage(WIDTH, HEIGHT);
    private final FrameTimer timer = new FrameTimer();

    private FrameBenchmark() {
        Theme.start(Settings.Look.LIGHT);
        Theme.style(scene);
    }

    /** Measures the named logs and recordings as one trace, or else two simulated runs. Exits 1 if over budget. */
    public static void main(String[] files) throws Exception {
        Platform.startup(() -> {});
        FrameBenchmark benchmark = onFx(FrameBenchmark::new);
        System.out.printf("%d x %d pixels, %d frames each%n", WIDTH, HEIGHT, FrameTimer.FRAMES);
        if (files.length > 0) {
            TraceBuilder builder = new TraceBuilder();
            TraceLoader.load(Input.ofAll(Stream.of(files).map(Path::of).toList(), System.in), builder, Progress.NONE);
            benchmark.measure(String.join(" ", files), builder.trace(), false);
        } else {
            benchmark.measure("Simulated, 1 thread, event order", new SimulatedRun(1, 1).growTo(EVENTS), true);
            benchmark.measure("Simulated, 4 ranks of 2 threads, time", new SimulatedRun(4, 2).growTo(EVENTS), false);
        }
        System.exit(benchmark.timer.conclude() ? 0 : 1);
    }

    private void measure(String title, Trace trace, boolean inOrder) throws Exception {
        long start = System.nanoTime();
        FrameTimer.change(workspace, () -> {
            workspace.setTrace(trace, title, List.of());
            model.prefersOrder().set(inOrder);
        });
        System.out.printf(
                "%n%s: %,d events, indexed in %.1f s%n",
                title, trace.events().size(), (System.nanoTime() - start) / 1e9);
        timer.printHeadings();
        Stretch whole = onFx(model.camera::whole);
        double average = whole.span() / trace.events().size();
        IntConsumer zoom =
                frame -> model.camera.show(Camera.around(whole.middle(), whole.span() / Math.pow(1.06, frame)));
        timer.frames(drawn(zoom)); // To warm the compiler up.
        report("zoom from everything to a few", zoom);
        for (int events : new int[] {5_000_000, 50_000, 1_000, 150}) {
            double span = Math.min(whole.span() / 2, events * average);
            IntConsumer pan =
                    frame -> model.camera.show(Camera.around(whole.middle() + span * (frame % 20 - 10) / 20, span));
            report(String.format(Locale.ROOT, "pan over %,d events", events), pan);
        }
        List<Variable> variables = onFx(() -> workspace.memory().get().variables());
        if (!variables.isEmpty()) {
            FrameTimer.change(
                    workspace,
                    () -> workspace
                            .selection()
                            .buffer(variables.getFirst().buffers().getFirst()));
            report("zoom with a buffer lit", zoom);
        }
    }

    private IntConsumer drawn(IntConsumer change) {
        return change.andThen(_ -> scene.snapshot(image));
    }

    private void report(String title, IntConsumer change) throws Exception {
        timer.report(title, drawn(change));
    }
}
