package org.offscope.live;

import static org.offscope.live.ControlProtocol.HOLD_AT_LAUNCH;
import static org.offscope.live.ControlProtocol.HOLD_BEFORE_LOAD;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.ControlProtocol.Control;
import org.offscope.live.SessionState.Detached;
import org.offscope.live.SessionState.Exited;
import org.offscope.live.SessionState.HeldAfterKernel;
import org.offscope.live.SessionState.HeldAtLaunch;
import org.offscope.live.SessionState.HeldBeforeLoad;
import org.offscope.live.SessionState.Running;
import org.offscope.live.SessionState.Starting;
import org.offscope.live.virtual.KernelStop;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Interruption;
import org.offscope.trace.recording.OpenLaunch;

/**
 * A session's state machine, with a thread that follows the recording and answers the agent's holds.
 *
 * <p>The agent knows nothing of breakpoints. After they change it holds each kernel's next launch once, and is told the
 * number of that kernel's next launch worth holding. All other launches cost no round trip.
 */
final class Controller {
    private static final long SHORTEST_POLL_NANOS = 100_000;
    private static final long LONGEST_POLL_NANOS = 10_000_000;

    private final Target target;
    private final ControlBlock control;
    private final Follower follower;
    private final Thread poller =
            Thread.ofPlatform().daemon().name("offscope-session").unstarted(this::poll);
    private final List<Consumer<SessionState>> listeners = new ArrayList<>();

    private volatile SessionState state = new Starting();
    private volatile List<Breakpoint> breakpoints;
    private volatile boolean closed;
    private volatile int seenSerial;
    private boolean polling = true;
    private @Nullable Hold hold;
    /** Another thread may be held at a launch while a kernel stops, and is shown again afterwards. */
    private SessionState stateOfHold = state;

    private @Nullable OpenLaunch launch;

    Controller(Target target, Follower follower, List<Breakpoint> breakpoints) {
        this.target = target;
        this.control = target.control();
        this.follower = follower;
        this.breakpoints = breakpoints;
    }

    void start() {
        poller.start();
    }

    SessionState state() {
        return state;
    }

    synchronized void addListener(Consumer<SessionState> listener) {
        listeners.add(listener);
        listener.accept(state);
    }

    synchronized SessionState await(Predicate<SessionState> wanted) throws InterruptedException {
        while (polling && !wanted.test(state)) {
            wait();
        }
        return state;
    }

    List<Breakpoint> breakpoints() {
        return breakpoints;
    }

    synchronized void setBreakpoints(List<Breakpoint> all) {
        breakpoints = List.copyOf(all);
        if (isInControl()) {
            control.increment(Control.GENERATION);
        }
    }

    synchronized void resume(boolean step, boolean holdAfterKernel) throws DebuggerException {
        if (holdAfterKernel && !(state instanceof HeldAtLaunch)) {
            throw refusal("'finish' needs the program held at a launch");
        }
        Hold held = hold;
        if (held == null) {
            throw refusal("the program is not held");
        }
        control.set(Control.STEP, step);
        letGo(held, holdAfterKernel);
        enter(new Running());
        LockSupport.unpark(poller);
    }

    /** Follows the virtual device, which stops kernels by itself. */
    synchronized void kernelStopped(Optional<KernelStop> stop) {
        if (stop.isPresent() && isInControl()) {
            control.set(Control.STEP, false);
            enter(new SessionState.HeldInKernel(stop.get()));
        } else if (state instanceof SessionState.HeldInKernel) {
            enter(hold != null ? stateOfHold : new Running());
        }
    }

    synchronized void pause() throws DebuggerException {
        if (!isInControl()) {
            throw refusal("the program cannot be held");
        }
        control.set(Control.STEP, hold == null);
    }

    synchronized HeldLaunch heldLaunch() throws DebuggerException {
        if (hold == null || launch == null) {
            throw refusal("arguments and memory need the program held at a launch, which 'next' or 'break' does");
        }
        return new HeldLaunch(hold, launch, follower);
    }

    synchronized DebugKindChange setDebugKind(DebugKind kind) {
        if (!isInControl()) {
            return DebugKindChange.NEEDS_RESTART;
        }
        // The agent marks a process as offloading before it reads the value, so this order cannot claim too much.
        control.set(Control.DEBUG_KIND, kind.bits());
        control.increment(Control.DEBUG_KIND_VERSION);
        if (state instanceof HeldBeforeLoad
                || control.isSet(Control.HOLD_BEFORE_LOAD)
                || !control.isSet(Control.OFFLOADED)) {
            return DebugKindChange.BEFORE_LOAD;
        }
        return control.isSet(Control.DEBUG_KIND_WRITABLE) ? DebugKindChange.WRITTEN : DebugKindChange.NEEDS_RESTART;
    }

    synchronized void detach() {
        if (isInControl()) {
            control.set(Control.HOLD_BEFORE_LOAD, false);
            control.set(Control.STEP, false);
            if (control.isSet(Control.PRIVATE_RECORDING)) {
                target.recording().mark(Interruption.DETACHED);
            }
            control.set(Control.PAUSED, control.isSet(Control.PRIVATE_RECORDING));
            forgetHold();
            enter(new Detached());
            control.giveUpControl();
        }
    }

    void close() throws IOException {
        detach();
        synchronized (this) {
            closed = true;
            if (!polling) {
                target.close();
            }
        }
    }

    private boolean isInControl() {
        return !(state instanceof Detached || state instanceof Exited);
    }

    private DebuggerException refusal(String need) {
        return new DebuggerException(need + " (" + state.describe() + ").");
    }

    private void enter(SessionState next) {
        stateOfHold = next instanceof SessionState.HeldInKernel ? stateOfHold : next;
        state = next;
        List.copyOf(listeners).forEach(listener -> listener.accept(next));
        notifyAll();
    }

    private void letGo(Hold held, boolean holdAfterKernel) {
        long nextStop = launch == null ? 0 : nextStop(launch.kernel(), held.launch + 1);
        held.resume(nextStop, control.get(Control.GENERATION), holdAfterKernel);
        forgetHold();
    }

    private void forgetHold() {
        if (hold != null) {
            hold.abandon();
        }
        hold = null;
        launch = null;
    }

    private long nextStop(TracedKernel kernel, long first) {
        return breakpoints.stream()
                .mapToLong(breakpoint -> breakpoint.nextStop(kernel, first))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private void poll() {
        try {
            follow();
        } catch (RuntimeException | OutOfMemoryError | InternalError e) {
            follower.notice("Offscope stopped following the program, which runs on: " + e);
            detach();
            while (!closed && !target.hasEnded()) {
                LockSupport.parkNanos(LONGEST_POLL_NANOS);
            }
        } finally {
            stopPolling();
        }
    }

    private void follow() {
        long pause = SHORTEST_POLL_NANOS;
        while (!closed && !target.hasEnded()) {
            follower.advance();
            // Read once: the agent clears it as a hold ends, and a 0 between two reads would pass for a new hold.
            int serial = control.get(Control.HOLD_SERIAL);
            boolean announced = serial != 0 && serial != seenSerial;
            if (announced) {
                receive(new Hold(control));
            }
            watchProgram();
            pause = announced ? SHORTEST_POLL_NANOS : Math.min(LONGEST_POLL_NANOS, pause + pause / 4);
            LockSupport.parkNanos(pause);
        }
        if (!closed) {
            follower.finish();
            Recorder.noticesAtEnd(control).forEach(follower::notice);
        }
    }

    private synchronized void watchProgram() {
        // A script may go on after the process that it ran was killed in a hold.
        if (hold != null && !Target.isRunning(hold.pid) && hold.pid != target.pid()) {
            forgetHold();
            control.set(Control.HOLD_SERIAL, 0);
            control.set(Control.HOLDER, 0);
            enter(new Running());
        }
        boolean pastLoad = control.isSet(Control.OFFLOADED) && !control.isSet(Control.HOLD_BEFORE_LOAD);
        if (state instanceof Starting && pastLoad) {
            enter(new Running());
        }
        // Holds are understood through the recording, so they end with it.
        if (hasRecordingEnded()) {
            detach();
        }
    }

    private boolean hasRecordingEnded() {
        return follower.isLost()
                || control.isSet(Control.RECORDING_LOST)
                || target.recording().hasStopped();
    }

    private void receive(Hold arrived) {
        seenSerial = arrived.serial;
        long end = target.recording().end();
        while (follower.advance() < end && !closed && !target.hasEnded() && !hasRecordingEnded()) {
            LockSupport.parkNanos(SHORTEST_POLL_NANOS);
        }
        if (!hasRecordingEnded()) {
            decide(arrived, follower.ask(recorded -> recorded.openLaunch(arrived.thread)));
        }
    }

    private synchronized void decide(Hold arrived, @Nullable OpenLaunch open) {
        if (!isInControl()) {
            return;
        }
        hold = arrived;
        launch = arrived.reason == HOLD_BEFORE_LOAD ? null : open;
        if (arrived.reason == HOLD_BEFORE_LOAD) {
            control.set(Control.HOLD_BEFORE_LOAD, false);
            enter(new HeldBeforeLoad());
        } else if (open == null) {
            letGo(arrived, false);
        } else if (arrived.reason != HOLD_AT_LAUNCH) {
            enter(new HeldAfterKernel(open.kernel(), arrived.launch, open.event()));
        } else if (control.isSet(Control.STEP) || nextStop(open.kernel(), arrived.launch) == arrived.launch) {
            control.set(Control.STEP, false);
            enter(new HeldAtLaunch(open.kernel(), arrived.launch, open.event()));
        } else {
            letGo(arrived, false);
        }
    }

    private synchronized void stopPolling() {
        if (!closed && target.hasEnded()) {
            forgetHold();
            enter(new Exited(target.exitStatus()));
        }
        polling = false;
        notifyAll();
        try {
            detach();
            if (closed) {
                target.close();
            }
        } catch (IOException e) {
            follower.notice("The session's files could not be closed: " + e.getMessage());
        }
    }
}
