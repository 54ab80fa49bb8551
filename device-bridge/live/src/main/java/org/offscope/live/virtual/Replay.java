package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.offscope.image.DebugKind;
import org.offscope.live.DebuggerException;
import org.offscope.trace.EventKind;
import org.offscope.trace.Progress;
import org.offscope.trace.SavedLaunchBytes;
import org.offscope.trace.Trace;
import org.offscope.trace.input.Input;
import org.offscope.trace.query.EventSearch;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.trace.recording.ReplayTrace;
import org.offscope.trace.report.Subject;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.SavedLaunch;

/** Runs saved launches of a recording again, each from its own saved memory, with no program or runtime. */
public final class Replay {
    private final Trace original;
    private final List<Integer> launches;
    private final ReplayTrace result;
    private final KernelDebugger debugger = new KernelDebugger();
    private volatile boolean cancelled;

    /** {@code launches} are keys of the original's {@link Trace#savedLaunches()}. */
    public Replay(Trace original, List<Integer> launches) {
        this.original = original;
        this.launches = List.copyOf(launches);
        this.result = new ReplayTrace(original);
    }

    /** Reads a recording. */
    public static Trace read(Path file) throws IOException {
        return Subject.load(List.of(Input.of(file)), Progress.NONE).trace();
    }

    /** A trace's launch events in order, saved or not. */
    public static List<Integer> launchesOf(Trace trace) {
        return IntStream.range(0, trace.events().size())
                .filter(event -> trace.events().kind(event) == EventKind.LAUNCH)
                .boxed()
                .toList();
    }

    /** It grows while {@link #run} runs. */
    public Trace trace() {
        return result.trace();
    }

    /** Without a DebugKind set here, each launch has the one that it was recorded with. */
    public KernelDebugger debugger() {
        return debugger;
    }

    /** Makes {@link #run} return soon. */
    public void cancel() {
        cancelled = true;
    }

    /** Runs the launches and copies what they print to {@code output}. Returns whether none faulted. */
    public boolean run(OutputStream output) throws IOException {
        boolean succeeded = true;
        try {
            for (int event : launches) {
                succeeded &= runOne(event, new Host(event, output));
            }
        } catch (InterruptedIOException _) {
            result.add(new DeviceRecord.Notice("The replay was stopped before its end."));
        } finally {
            result.finish();
        }
        return succeeded;
    }

    private boolean runOne(int event, Host host) throws IOException {
        Launch launch = restore(event);
        Program program = launch.kernel().program();
        DebugKind wanted = debugger.debugKind();
        if (wanted != null) {
            program.setDebugKind(wanted);
        }
        long number = EventSearch.launchNumber(original, event);
        if (KernelBreakpoints.atLaunch(
                debugger.breakpoints(), OpenLaunch.of(original, event).kernel(), number)) {
            debugger.stopAtNextEntry();
        }
        result.beginLaunch(event);
        program.debugKind().ifPresent(kind -> result.add(new DeviceRecord.DebugKindSeen(kind.bits())));
        boolean succeeded;
        try (Memory _ = program.memory()) {
            succeeded = new Execution(launch, number, debugger, host).complete().isEmpty();
        } finally {
            // Left open, a launch that the user stopped would be reported as a crash.
            result.endLaunch();
        }
        host.catchUp();
        return succeeded;
    }

    private Launch restore(int event) throws DebuggerException {
        SavedLaunchBytes saved = Objects.requireNonNull(original.savedLaunches().get(event));
        try {
            return SavedLaunch.restore(
                    saved.image().toArray(JAVA_BYTE), saved.state().toArray(JAVA_BYTE));
        } catch (IOException failure) {
            throw new DebuggerException(
                    "a saved launch is damaged or from a newer Offscope; record the program again.", failure);
        }
    }

    private final class Host implements DeviceHost {
        private final int event;
        private final OutputStream output;

        Host(int event, OutputStream output) {
            this.event = event;
            this.output = output;
        }

        @Override
        public void print(byte[] bytes) throws IOException {
            result.print(bytes);
            output.write(bytes);
        }

        @Override
        public void record(DeviceRecord record) {
            result.add(record);
        }

        @Override
        public void catchUp() throws IOException {
            result.publish();
            if (cancelled) {
                throw new InterruptedIOException();
            }
        }

        @Override
        public LaunchContext context() {
            return new LaunchContext(original, event);
        }

        @Override
        public boolean isLive() {
            return false;
        }

        /** What a kernel used of it was saved with the launch. */
        @Override
        public boolean hasUnifiedMemory() {
            return false;
        }

        @Override
        public boolean isFirstOfItsKind(Fault hazard) {
            return true;
        }
    }
}
