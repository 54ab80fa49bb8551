package org.offscope.live.virtual;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.offscope.live.HeldLaunch;
import org.offscope.live.scope.LaunchScope;
import org.offscope.trace.Trace;
import org.offscope.trace.source.Symbols;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.Launch;

/** The device's memory around the saved launches of a recording. It serves one reader at a time. */
public final class SavedMemory implements AutoCloseable {
    private static final long SLICE_INSTRUCTIONS = 1 << 24;

    private final Trace trace;
    private final Symbols symbols;
    private final MappingCursor cursor = new MappingCursor();
    private @Nullable SavedLaunches saved;
    private int indexed;

    /** A launch that has not run. It holds until the next is asked for. */
    public record Before(Launch launch, HeldLaunch held, LaunchScope scope) {
        /** Runs it on one core, so that races come out the same each time. {@code report} is called now and then. */
        public void run(Runnable report) {
            try (KernelRun run = new KernelRun(launch, _ -> {})) {
                run.useCores(1);
                while (run.advance(SLICE_INSTRUCTIONS) == KernelRun.Progress.RUNNING) {
                    report.run();
                }
            }
        }
    }

    public SavedMemory(Trace trace) {
        this.trace = trace;
        symbols = new Symbols(trace);
    }

    public Trace trace() {
        return trace;
    }

    /** {@code event} is a key of the trace's saved launches, which may have grown since the last call. */
    public Before before(int event) throws IOException {
        if (saved == null || event >= indexed) {
            close();
            indexed = trace.events().size();
            saved = new SavedLaunches(trace);
        }
        Launch launch = saved.restore(event);
        long number = saved.numberOf(event);
        HeldLaunch held = History.memoryOf(launch, trace, event, cursor);
        return new Before(launch, held, new LaunchScope(held, symbols, () -> number));
    }

    @Override
    public void close() {
        if (saved != null) {
            saved.close();
            saved = null;
        }
    }
}
