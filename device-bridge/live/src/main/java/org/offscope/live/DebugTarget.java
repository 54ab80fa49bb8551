package org.offscope.live;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.live.debug.Inspector;
import org.offscope.live.virtual.KernelBreakpoints;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.KernelStop;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.trace.Run;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.virtual.Stops;
import org.offscope.virtual.inspect.Watch;

/**
 * What a debugger works on: a native program, a program on the virtual device, or a replay. Clients ask what it {@link
 * #can} do, never which it is. Any thread may call it. Commands return at once; only {@link #await}, {@link #kernels},
 * {@link #cautions}, {@link #saveRecording} and {@link HeldLaunch} can take long.
 */
public abstract class DebugTarget implements AutoCloseable {
    /** What only some targets can do. */
    public enum Ability {
        /** Stop inside kernels, and step through them. */
        STEP,
        /** Save its run as a recording. */
        SAVE,
        /** Start again from a {@link #restartRequest}. */
        RESTART,
        /** Go to any launch of its recording. */
        REWIND
    }

    private final @Nullable KernelDebugger device;
    private final List<Consumer<SessionState>> listeners = new CopyOnWriteArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private @Nullable Inspector inspector;
    private volatile @Nullable String remark;
    private volatile SessionState state;
    private volatile List<Breakpoint> breakpoints = List.of();
    private volatile @Nullable DebugKind debugKind;

    /** Another thread may be held at a launch while a kernel stops, and is shown again afterwards. */
    private SessionState outsideKernel;

    private boolean over;

    DebugTarget(SessionState first, @Nullable KernelDebugger device, @Nullable DebugKind debugKind) {
        this.debugKind = debugKind;
        state = first;
        outsideKernel = first;
        this.device = device;
    }

    /** Whether it can do that. What it cannot do is refused with a sentence. */
    public abstract boolean can(Ability ability);

    /** The events so far. It grows while the target runs, is complete at every hold, and outlives the target. */
    public abstract Trace trace();

    /** The kernels that are known so far. */
    public abstract List<TracedKernel> kernels();

    /** Ends the run at once. */
    public abstract void kill();

    /** Lets it run on by itself. */
    public abstract void detach();

    /** The value last seen to be written to a device. Most runtimes do not let it be seen. */
    public abstract Optional<DebugKind> debugKindObserved();

    /** Saves everything recorded so far, at any time before {@link #close}. */
    public abstract void saveRecording(Path file) throws IOException;

    /** This run again, with the present breakpoints and DebugKind. */
    public abstract Optional<LaunchRequest> restartRequest();

    @Override
    public abstract void close() throws IOException;

    /** Leaves a hold that is not in a kernel. */
    abstract void leaveHold(boolean holdAfterKernel) throws DebuggerException;

    /** Asks for a hold at the next launch of any kernel, or takes that back. */
    abstract void holdNextLaunch(boolean wanted);

    /** The launch of a hold that is not in a kernel, or null. */
    abstract @Nullable HeldLaunch launchOfHold();

    abstract void breakpointsChanged();

    abstract DebugKindChange applyDebugKind(DebugKind kind);

    /** The run whose launches it holds: its own {@link #trace}, or the one that it replays. */
    public Trace recording() {
        return trace();
    }

    /** Internal: its variables and calls. */
    public synchronized Inspector inspector() {
        inspector = inspector != null ? inspector : new Inspector(this);
        return inspector;
    }

    /** Internal: runs a saved launch of the {@link #recording}, and stops at its entry or where a watch says. */
    public void goTo(int event, @Nullable Watch watch) throws DebuggerException {
        throw new DebuggerException(
                "only a replay can go to another launch; record with --device virtual, and use 'offscope replay --console FILE'.");
    }

    /** A sentence on the hold at a launch, if its breakpoint's condition could not be evaluated. */
    public Optional<String> remark() {
        return Optional.ofNullable(remark).filter(_ -> state instanceof SessionState.HeldAtLaunch);
    }

    /** Whether a breakpoint holds the {@code number}th launch of a kernel. It may read the program's memory. */
    boolean isWanted(HeldLaunch launch, long number) {
        remark = null;
        try {
            return KernelBreakpoints.atLaunch(
                    breakpoints,
                    launch.kernel(),
                    number,
                    device != null,
                    () -> inspector().scopeOf(launch, number));
        } catch (IOException failure) {
            remark = KernelBreakpoints.explain(failure);
            return true;
        }
    }

    /** Where it stands. */
    public SessionState state() {
        return state;
    }

    /** Tells a listener the present state and then each new one, in order, from any thread. It must not block. */
    public synchronized void addListener(Consumer<SessionState> listener) {
        listeners.add(listener);
        listener.accept(state);
    }

    /** Waits for a state, or for the last one that this target will have. */
    public synchronized SessionState await(Predicate<SessionState> wanted) throws InterruptedException {
        while (!over && !wanted.test(state)) {
            wait();
        }
        return state;
    }

    /** Waits until it is held, has ended or is detached. */
    public SessionState awaitStop() throws InterruptedException {
        return await(now -> !now.isRunning());
    }

    /** Runs on to the next breakpoint. */
    public void resume() throws DebuggerException {
        if (isInKernel()) {
            requireKernelDebugger().resume();
        } else {
            leaveHold(false);
        }
    }

    /** Runs on to the next launch of any kernel. */
    public void next() throws DebuggerException {
        requireHeld();
        holdNextLaunch(true);
        resume();
    }

    /** Runs the kernel to its end, and holds again with its data still mapped. */
    public void finish() throws DebuggerException {
        if (isInKernel()) {
            requireKernelDebugger().finish();
        } else if (state instanceof SessionState.HeldAtLaunch) {
            leaveHold(true);
        } else {
            throw refusal("'finish' needs the program held at a launch");
        }
    }

    /** Steps the chosen thread of a stopped kernel. From any other hold, it runs to the next kernel's first instruction. */
    public void step(Stops.Step step) throws DebuggerException {
        KernelDebugger kernels = requireKernelDebugger();
        if (isInKernel()) {
            kernels.step(step);
        } else {
            requireHeld();
            kernels.stopAtNextEntry();
            leaveHold(false);
        }
    }

    /** Holds a running target at its next launch, or on the virtual device in a running kernel. */
    public synchronized void pause() throws DebuggerException {
        if (!isInControl()) {
            throw refusal("the program cannot be held");
        }
        holdNextLaunch(!(state instanceof SessionState.Held));
        kernelDebugger().ifPresent(KernelDebugger::pause);
    }

    /** The arguments and memory of the launch that it is held at, in or after. */
    public HeldLaunch heldLaunch() throws DebuggerException {
        HeldLaunch launch = isInKernel() ? requireKernelDebugger().heldLaunch() : launchOfHold();
        if (launch == null) {
            throw refusal("arguments and memory need the program held at a launch, which 'next' or 'break' does");
        }
        return launch;
    }

    /** The controls of the virtual device, if kernels run on it. */
    public Optional<KernelDebugger> kernelDebugger() {
        return Optional.ofNullable(device);
    }

    /** As {@link #kernelDebugger}, but a refusal on a native device. */
    public KernelDebugger requireKernelDebugger() throws DebuggerException {
        return kernelDebugger()
                .orElseThrow(() -> new DebuggerException(
                        "only the virtual device can look into a kernel; start the program with --device virtual."));
    }

    /** The breakpoints, in the order they were set. */
    public List<Breakpoint> breakpoints() {
        return breakpoints;
    }

    /** A breakpoint's number, from 1. It stays the same when others are deleted. */
    public synchronized int numberOf(Breakpoint breakpoint) {
        return numbers.computeIfAbsent(breakpoint, _ -> numbers.size() + 1);
    }

    /** Internal: watchpoints are numbered among the breakpoints. */
    public synchronized int numberOf(Watchpoint watchpoint) {
        return numbers.computeIfAbsent(watchpoint, _ -> numbers.size() + 1);
    }

    /** Replaces the breakpoints, whether it is held or running. */
    public synchronized void setBreakpoints(List<Breakpoint> all) {
        breakpoints = List.copyOf(all);
        all.forEach(this::numberOf);
        kernelDebugger().ifPresent(kernels -> kernels.setBreakpoints(all));
        breakpointsChanged();
    }

    /** The last value asked for here, or else the one that the run began with. */
    public DebugKind debugKindAsked() {
        DebugKind asked = debugKind;
        for (Run run : trace().runs()) {
            asked = asked != null ? asked : run.debugKindAsked();
        }
        return asked != null ? asked : DebugKind.NONE;
    }

    /** Asks for a DebugKind. One that needs a restart changes nothing now and is kept for {@link #restartRequest}. */
    public synchronized DebugKindChange setDebugKind(DebugKind kind) {
        debugKind = kind;
        DebugKindChange change = isInControl() ? applyDebugKind(kind) : DebugKindChange.NEEDS_RESTART;
        kernelDebugger().ifPresent(kernels -> kernels.setDebugKind(kind));
        boolean writable = device != null && !(state instanceof SessionState.Exited);
        return writable && change == DebugKindChange.NEEDS_RESTART ? DebugKindChange.WRITTEN : change;
    }

    /** Sentences to show before a DebugKind is switched on for its images; mostly none. It reads them. */
    public List<String> cautions(DebugKind kind) {
        // The virtual device repairs the trace that runs away.
        return Cautions.ofImages(trace().images(), device == null ? kind : kind.with(DebugBit.FUNCTION_TRACING, false));
    }

    @Nullable
    DebugKind debugKindSet() {
        return debugKind;
    }

    boolean isInControl() {
        return !(state instanceof SessionState.Detached || state instanceof SessionState.Exited);
    }

    DebuggerException refusal(String need) {
        return new DebuggerException(need + " (" + state.describe() + ").");
    }

    private boolean isInKernel() {
        return state instanceof SessionState.HeldInKernel;
    }

    private void requireHeld() throws DebuggerException {
        if (!(state instanceof SessionState.Held)) {
            throw refusal("the program is not held");
        }
    }

    synchronized void enter(SessionState next) {
        outsideKernel = next instanceof SessionState.HeldInKernel ? outsideKernel : next;
        state = next;
        if (device != null && next instanceof SessionState.Detached) {
            device.release();
        }
        listeners.forEach(listener -> listener.accept(next));
        notifyAll();
    }

    /** No further state will follow. */
    synchronized void end() {
        over = true;
        notifyAll();
    }

    /** Follows the virtual device, which stops kernels by itself. */
    synchronized void kernelStopped(Optional<KernelStop> stop) {
        if (stop.isPresent() && isInControl()) {
            holdNextLaunch(false);
            enter(new SessionState.HeldInKernel(stop.get()));
        } else if (isInKernel()) {
            enter(outsideKernel instanceof SessionState.Held ? outsideKernel : new SessionState.Running());
        }
    }
}
