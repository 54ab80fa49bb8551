package org.offscope.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.VirtualDevice;
import org.offscope.trace.Run;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Interruption;
import org.offscope.trace.recording.RecordedState;
import org.offscope.virtual.Stops;

/**
 * A program under the debugger. Any thread may call it. Only {@link #start}, {@link #attach}, {@link #await}, {@link
 * #kernels}, {@link #saveRecording} and {@link HeldLaunch} can take long; the commands return at once.
 *
 * {@snippet :
 * try (Session session = Session.start(LaunchRequest.of(List.of("./saxpy")))) {
 *     session.awaitStop(); // Held before image load.
 *     session.next();
 *     session.awaitStop();
 *     HeldLaunch launch = session.heldLaunch();
 *     byte[] y = launch.read(launch.variable("y"), Mapping.Side.DEVICE, 0, 16);
 * }
 * }
 */
public final class Session implements AutoCloseable {
    private final Target target;
    private final Follower follower;
    private final Controller controller;
    private final @Nullable LaunchRequest request;
    private final @Nullable VirtualDevice device;
    private final Map<Breakpoint, Integer> numbers = new HashMap<>();
    private volatile @Nullable DebugKind wanted;

    private Session(Target target, @Nullable LaunchRequest request, @Nullable VirtualDevice device) {
        this.device = device;
        this.target = target;
        this.request = request;
        wanted = request == null ? null : request.debugKind();
        follower = new Follower(
                target.recording(),
                request == null ? "process " + target.pid() : request.command().getFirst());
        controller = new Controller(target, follower, request == null ? List.of() : request.breakpoints());
        if (device != null) {
            device.debugger().addListener(controller::kernelStopped);
            controller.addListener(state -> {
                if (state instanceof SessionState.Detached) {
                    device.debugger().release();
                }
            });
            device.serve(follower::current);
        }
        controller.start();
    }

    /** Starts a program. If that fails, the exception's message is one sentence for the user. */
    public static Session start(LaunchRequest request) throws IOException {
        return start(request, false);
    }

    /** As {@link #start}, with the signals of {@link Recorder#runInForeground}. */
    public static Session startInForeground(LaunchRequest request) throws IOException {
        return start(request, true);
    }

    private static Session start(LaunchRequest request, boolean foreground) throws IOException {
        VirtualDevice device = VirtualDevice.openFor(request);
        try {
            return new Session(
                    Launcher.start(device == null ? request : device.request(), true, foreground), request, device);
        } catch (IOException failure) {
            if (device != null) {
                device.close();
            }
            throw failure;
        }
    }

    /** Joins a process for which {@link #isUnderAgent} holds. It runs on, and its trace fills from its start. */
    public static Session attach(long pid) throws IOException {
        return attach(pid, false);
    }

    /** As {@link #attach(long)}; with {@code hold}, the first launch that the session sees is held. */
    public static Session attach(long pid, boolean hold) throws IOException {
        Target target = Target.attach(pid);
        target.control().set(Control.STEP, hold);
        target.control().set(Control.PAUSED, false);
        return new Session(target, null, null);
    }

    /** Whether a process has the agent in it. Fails if there is no such process or it is another user's. */
    public static boolean isUnderAgent(long pid) throws IOException {
        return Target.findControl(pid) != null;
    }

    /** The program's process id. */
    public long pid() {
        return target.pid();
    }

    /** The events so far. It grows while the program runs, is complete at every hold, and outlives the session. */
    public Trace trace() {
        return follower.trace();
    }

    /** Where the program stands. */
    public SessionState state() {
        return controller.state();
    }

    /** Tells a listener the present state and then each new one, in order, from any thread. It must not block. */
    public void addListener(Consumer<SessionState> listener) {
        controller.addListener(listener);
    }

    /** Waits for a state, or for the last one that this session will have. */
    public SessionState await(Predicate<SessionState> wantedState) throws InterruptedException {
        return controller.await(wantedState);
    }

    /** Waits until the program is held, has ended or is detached. */
    public SessionState awaitStop() throws InterruptedException {
        return await(state -> !(state instanceof SessionState.Starting || state instanceof SessionState.Running));
    }

    /** Runs on to the next breakpoint. */
    public void resume() throws DebuggerException {
        if (isInKernel()) {
            requireKernelDebugger().resume();
        } else {
            controller.resume(false, false);
        }
    }

    /** Runs on to the next launch of any kernel. */
    public void next() throws DebuggerException {
        if (isInKernel()) {
            controller.pause();
            requireKernelDebugger().resume();
        } else {
            controller.resume(true, false);
        }
    }

    /** From a hold at a launch, runs the kernel and holds again with its data still mapped. */
    public void finish() throws DebuggerException {
        if (isInKernel()) {
            requireKernelDebugger().finish();
        } else {
            controller.resume(false, true);
        }
    }

    /** Steps the chosen thread of a stopped kernel. From any other hold, it runs to the next kernel's first instruction. */
    public void step(Stops.Step step) throws DebuggerException {
        KernelDebugger kernels = requireKernelDebugger();
        if (isInKernel()) {
            kernels.step(step);
            return;
        }
        if (state() instanceof SessionState.Held) {
            kernels.stopAtNextEntry();
        }
        controller.resume(false, false);
    }

    /** The controls of the virtual device, if the program runs on it. */
    public Optional<KernelDebugger> kernelDebugger() {
        return Optional.ofNullable(device).map(VirtualDevice::debugger);
    }

    /** As {@link #kernelDebugger}, but a refusal on a native device. */
    public KernelDebugger requireKernelDebugger() throws DebuggerException {
        return kernelDebugger()
                .orElseThrow(() -> new DebuggerException(
                        "only the virtual device can look into a kernel; start the program with --device virtual."));
    }

    /** What the virtual device has to say that is not among the trace's notices. */
    public List<String> deviceMessages() {
        return device == null
                ? List.of()
                : device.messages().stream()
                        .filter(message -> !trace().notices().contains(message))
                        .toList();
    }

    private boolean isInKernel() {
        return state() instanceof SessionState.HeldInKernel;
    }

    /** Holds a running program at its next launch, or on the virtual device in a running kernel. */
    public void pause() throws DebuggerException {
        controller.pause();
        kernelDebugger().ifPresent(KernelDebugger::pause);
    }

    /** Lets the program run on by itself. A recording that the user named goes on; a private one pauses. */
    public void detach() {
        controller.detach();
    }

    /** Kills the program and the processes it started. */
    public void kill() {
        if (!target.hasEnded()) {
            target.recording().mark(Interruption.KILLED);
            ProcessHandle.of(pid()).ifPresent(program -> {
                List<ProcessHandle> descendants = program.descendants().toList();
                program.destroyForcibly();
                descendants.forEach(ProcessHandle::destroyForcibly);
            });
        }
    }

    /** The breakpoints, in the order they were set. */
    public List<Breakpoint> breakpoints() {
        return controller.breakpoints();
    }

    /** A breakpoint's number, from 1. It stays the same when others are deleted. */
    public int numberOf(Breakpoint breakpoint) {
        synchronized (numbers) {
            breakpoints().forEach(set -> numbers.putIfAbsent(set, numbers.size() + 1));
            numbers.putIfAbsent(breakpoint, numbers.size() + 1);
            return numbers.get(breakpoint);
        }
    }

    /** Replaces the breakpoints, whether the program is held or running. */
    public void setBreakpoints(List<Breakpoint> breakpoints) {
        controller.setBreakpoints(breakpoints);
        kernelDebugger().ifPresent(kernels -> kernels.setBreakpoints(breakpoints));
    }

    /** The kernels that the program has registered so far. */
    public List<TracedKernel> kernels() {
        return follower.ask(RecordedState::kernels);
    }

    /** The arguments and memory of the launch that the program is held at or after. */
    public HeldLaunch heldLaunch() throws DebuggerException {
        return controller.heldLaunch();
    }

    /** The last value asked for here, or else the one in the program's environment. */
    public DebugKind debugKindAsked() {
        DebugKind asked = wanted;
        for (Run run : trace().runs()) {
            asked = asked != null ? asked : run.debugKindAsked();
        }
        return asked != null ? asked : DebugKind.NONE;
    }

    /** The value last seen to be written to a device. Most runtimes do not let it be seen. */
    public Optional<DebugKind> debugKindObserved() {
        return Optional.ofNullable(follower.debugKindWritten());
    }

    /** Asks for a DebugKind. One that needs a restart changes nothing now and is kept for {@link #restartRequest}. */
    public DebugKindChange setDebugKind(DebugKind kind) {
        wanted = kind;
        DebugKindChange change = controller.setDebugKind(kind);
        kernelDebugger().ifPresent(kernels -> kernels.setDebugKind(kind));
        boolean writable = device != null && !(state() instanceof SessionState.Exited);
        return writable && change == DebugKindChange.NEEDS_RESTART ? DebugKindChange.WRITTEN : change;
    }

    /** Sentences to show before a DebugKind is switched on for this program's images; mostly none. It reads them. */
    public List<String> cautions(DebugKind kind) {
        // The virtual device repairs the trace that runs away.
        DebugKind unrepaired = device == null ? kind : kind.with(DebugBit.FUNCTION_TRACING, false);
        return Cautions.ofImages(trace().images(), unrepaired);
    }

    /** This run again, with the present breakpoints and DebugKind; empty for an attached program. */
    public Optional<LaunchRequest> restartRequest() {
        return Optional.ofNullable(request)
                .map(original -> original.withDebugKind(wanted).withBreakpoints(breakpoints()));
    }

    /** Saves everything recorded so far, at any time before {@link #close}. */
    public void saveRecording(Path file) throws IOException {
        target.recording().saveTo(file, target.hasEnded());
    }

    /** Detaches from a program that is still there, and discards a private recording. It never kills, but a
     * program loses its virtual device. */
    @Override
    public void close() throws IOException {
        try (device) {
            controller.close();
        }
    }
}
