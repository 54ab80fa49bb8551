package org.offscope.live.virtual;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.HeldLaunch;
import org.offscope.live.scope.LaunchScope;
import org.offscope.trace.Capture;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.input.Input;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.trace.recording.ReplayTrace;
import org.offscope.trace.report.Subject;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.check.Sanitizer;
import org.offscope.virtual.inspect.Watch;

/** Runs saved launches of a recording again, each from its own saved memory, with no program or runtime. */
public final class Replay {
    private final Trace original;
    private final List<Integer> launches;
    private final ReplayTrace result;
    private final KernelDebugger debugger = new KernelDebugger();
    private final AtomicReference<@Nullable Destination> wanted = new AtomicReference<>();
    private volatile boolean cancelled;
    private volatile long @Nullable [] blocks;

    /** What checked the latest launch, if that ran to its end. */
    private @Nullable Checked checked;

    private record Checked(int event, Memory memory, Sanitizer sanitizer) {}

    private record Destination(int event, @Nullable Watch watch) {}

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

    /** Runs only these blocks of each launch. They are in order, and count from 0. */
    public void runOnly(long[] chosen) {
        blocks = chosen.clone();
    }

    /** Makes {@link #run} return soon. */
    public void cancel() {
        cancelled = true;
    }

    /** Runs the launches and copies what they print to {@code output}. Returns whether none faulted or differed from a GPU's captured result. */
    public boolean run(OutputStream output) throws IOException {
        boolean succeeded = true;
        try (SavedLaunches saved = new SavedLaunches(original)) {
            Deque<Integer> left = new ArrayDeque<>(launches);
            while (!left.isEmpty() || wanted.get() != null) {
                Destination destination = wanted.getAndSet(null);
                if (destination != null) {
                    left = new ArrayDeque<>(
                            original.savedLaunches().tailMap(destination.event).keySet());
                    succeeded = true;
                }
                try {
                    succeeded &= runOne(saved, left.remove(), destination, output);
                } catch (InterruptedIOException stopped) {
                    if (cancelled || wanted.get() == null) {
                        throw stopped;
                    }
                }
            }
        } catch (InterruptedIOException _) {
            result.add(new DeviceRecord.Notice("The replay was stopped before its end."));
        } finally {
            result.finish();
        }
        return succeeded;
    }

    /** Internal: leaves what is running for a saved launch, and stops there: at its entry, or where a watch says. {@link #run} may be called again for it. */
    public void goTo(int event, @Nullable Watch watch) {
        wanted.set(new Destination(event, watch));
    }

    /** Internal: whether {@link #goTo} has yet to be obeyed. */
    public boolean hasDestination() {
        return wanted.get() != null;
    }

    private boolean runOne(SavedLaunches saved, int event, @Nullable Destination destination, OutputStream output)
            throws IOException {
        Launch launch = saved.restore(event);
        Program program = launch.kernel().program();
        DebugKind kind = debugger.debugKind();
        if (kind != null) {
            program.setDebugKind(kind);
        }
        Host host = new Host(event, output);
        Execution execution = new Execution(launch, saved.numberOf(event), debugger, host);
        result.beginLaunch(event);
        boolean succeeded;
        try {
            program.debugKind().ifPresent(actual -> result.add(new DeviceRecord.DebugKindSeen(actual.bits())));
            if (destination == null) {
                execution.stopIfNamed();
            } else {
                debugger.stopAtNextEntry(destination.watch == null);
                Optional.ofNullable(destination.watch).ifPresent(execution::runTo);
            }
            if (blocks != null) {
                execution.runOnly(blocks);
            }
            Sanitizer sanitizer = debugger.sanitizes() ? sanitizerFor(event, program.memory()) : null;
            checked = null;
            if (sanitizer != null) {
                result.add(new DeviceRecord.Sanitized());
                execution.sanitize(sanitizer);
            }
            succeeded = execution.complete().isEmpty();
            succeeded = succeeded && agreesWithHardware(launch, event, saved.numberOf(event));
            checked = sanitizer == null ? null : new Checked(event, program.memory(), sanitizer);
        } finally {
            // Left open, a launch that the user stopped would be reported as a crash.
            result.endLaunch();
        }
        host.catchUp();
        return succeeded;
    }

    private boolean agreesWithHardware(Launch launch, int event, long number) throws IOException {
        Optional<Capture> capture = original.captureOf(event).filter(Capture::hasResult);
        if (capture.isEmpty() || blocks != null) {
            return true;
        }
        HeldLaunch held = History.memoryOf(launch, original, event, debugger.mappings);
        HardwareResult.Verdict verdict = new HardwareResult(
                        capture.get(),
                        launch.kernel().program().memory(),
                        new LaunchScope(held, debugger.symbolsOf(original), () -> number))
                .compare();
        result.add(new DeviceRecord.Note("The replay of launch %d of %s %s"
                .formatted(number, held.kernel().label(), verdict.sentence())));
        return verdict.agrees();
    }

    /** Which bytes have values is known from the allocations and copies since the launch before, and from that launch if it was just checked. */
    private Sanitizer sanitizerFor(int launch, Memory memory) {
        Events events = original.events();
        int process = original.addressSpaceOf(launch);
        int before = launch - 1;
        while (before >= 0 && (events.kind(before) != EventKind.LAUNCH || original.addressSpaceOf(before) != process)) {
            before--;
        }
        Sanitizer sanitizer = checked != null && checked.event == before && checked.memory.equals(memory)
                ? checked.sanitizer
                : memory.newSanitizer();
        for (int event = before + 1; event < launch; event++) {
            long address = events.get(Column.DEVICE_ADDRESS, event);
            switch (original.addressSpaceOf(event) == process ? events.kind(event) : EventKind.NOTE) {
                case ALLOCATE -> sanitizer.allocated(address);
                case COPY_TO_DEVICE, COPY_ON_DEVICE -> sanitizer.written(address, events.get(Column.BYTES, event));
                default -> {}
            }
        }
        return sanitizer;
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
            if (cancelled || hasDestination()) {
                throw new InterruptedIOException();
            }
        }

        @Override
        public long[] stack() {
            return new long[0];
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
