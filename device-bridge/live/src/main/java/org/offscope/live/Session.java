package org.offscope.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.live.virtual.VirtualDevice;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Interruption;
import org.offscope.trace.recording.RecordedState;

/**
 * A program under the debugger, on a native device or on the virtual one.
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
public final class Session extends DebugTarget {
    private final AgentLink target;
    private final RecordingFollower follower;
    private final HoldController controller;
    private final @Nullable LaunchRequest request;
    private final @Nullable VirtualDevice device;

    private Session(AgentLink target, @Nullable LaunchRequest request, @Nullable VirtualDevice device) {
        super(
                new SessionState.Starting(),
                device == null ? null : device.debugger(),
                request == null ? null : request.debugKind());
        this.device = device;
        this.target = target;
        this.request = request;

        follower = new RecordingFollower(
                target.recording(),
                request == null ? "process " + target.pid() : request.command().getFirst());
        controller = new HoldController(this, target, follower);
        if (request != null && !request.breakpoints().isEmpty()) {
            setBreakpoints(request.breakpoints());
        }
        if (device != null) {
            device.debugger().addListener(this::kernelStopped);
            device.serve(follower::current);
        }
        controller.start();
    }

    /** Starts a program. If that fails, the exception's message is one sentence for the user. */
    public static Session start(LaunchRequest request) throws IOException {
        return start(request, Launcher.Use.DEBUG, false);
    }

    /** As {@link #start}, with the signals of {@link Recorder#runInForeground}. */
    public static Session startInForeground(LaunchRequest request) throws IOException {
        return start(request, Launcher.Use.DEBUG, true);
    }

    /** As {@link #start} or {@link #startInForeground}, but the program does not get this process's standard input. */
    public static Session startForPrompt(LaunchRequest request, boolean foreground) throws IOException {
        return start(request, Launcher.Use.PROMPT, foreground);
    }

    private static Session start(LaunchRequest request, Launcher.Use use, boolean foreground) throws IOException {
        VirtualDevice device = VirtualDevice.openFor(request);
        try {
            return new Session(
                    Launcher.start(device == null ? request : device.request(), use, foreground), request, device);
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
        AgentLink target = AgentLink.attach(pid);
        target.control().set(Control.STEP, hold);
        target.control().set(Control.PAUSED, false);
        return new Session(target, null, null);
    }

    /** Whether a process has the agent in it. Fails if there is no such process or it is another user's. */
    public static boolean isUnderAgent(long pid) throws IOException {
        return AgentLink.findControl(pid) != null;
    }

    /** The program's process id. */
    public long pid() {
        return target.pid();
    }

    @Override
    public Trace trace() {
        return follower.trace();
    }

    /** What the virtual device has to say that is not among the trace's notices. */
    public List<String> deviceMessages() {
        return device == null
                ? List.of()
                : device.messages().stream()
                        .filter(message -> !trace().notices().contains(message))
                        .toList();
    }

    /** Lets the program run on by itself. A recording that the user named goes on; a private one pauses. */
    @Override
    public synchronized void detach() {
        controller.detach();
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case STEP -> device != null;
            case SAVE -> true;
            case RESTART -> request != null;
            case REWIND -> false;
        };
    }

    @Override
    synchronized void leaveHold(boolean holdAfterKernel) throws DebuggerException {
        controller.resume(holdAfterKernel);
    }

    @Override
    void holdNextLaunch(boolean wanted) {
        target.control().set(Control.STEP, wanted);
    }

    @Override
    synchronized @Nullable HeldLaunch launchOfHold() {
        return controller.heldLaunch();
    }

    @Override
    void breakpointsChanged() {
        if (isInControl()) {
            target.control().increment(Control.GENERATION);
        }
    }

    @Override
    DebugKindChange applyDebugKind(DebugKind kind) {
        return controller.setDebugKind(kind);
    }

    @Override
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

    @Override
    public List<TracedKernel> kernels() {
        return follower.ask(RecordedState::kernels);
    }

    @Override
    public Optional<DebugKind> debugKindObserved() {
        return Optional.ofNullable(follower.debugKindWritten());
    }

    @Override
    public Optional<LaunchRequest> restartRequest() {
        return Optional.ofNullable(request)
                .map(original -> original.withDebugKind(debugKindSet()).withBreakpoints(breakpoints()));
    }

    @Override
    public void saveRecording(Path file) throws IOException {
        target.recording().saveTo(file, target.hasEnded());
    }

    /** Detaches from a program that is still there, and discards a private recording. It never kills, but a
     * program loses its virtual device. */
    @Override
    public void close() throws IOException {
        try (device) {
            synchronized (this) {
                controller.close();
            }
        }
    }
}
