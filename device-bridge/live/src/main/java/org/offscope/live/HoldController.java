package org.offscope.live;

import static org.offscope.live.ControlProtocol.HOLD_AT_LAUNCH;
import static org.offscope.live.ControlProtocol.HOLD_BEFORE_LOAD;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.LockSupport;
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
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.Interruption;
import org.offscope.trace.recording.OpenLaunch;

/**
 * A thread that follows a session's recording and answers the agent's holds. The session's lock guards its state.
 *
 * <p>The agent knows nothing of breakpoints. After they change it holds each kernel's next launch once, and is told the
 * number of that kernel's next launch worth holding. All other launches cost no round trip.
 */
final class HoldController {
    private static final Logger LOG = System.getLogger(HoldController.class.getName());
    private static final long SHORTEST_POLL_NANOS = 100_000;
    private static final long LONGEST_POLL_NANOS = 10_000_000;

    private final DebugTarget session;
    private final AgentLink target;
    private final ControlBlock control;
    private final RecordingFollower follower;
    private final Thread poller =
            Thread.ofPlatform().daemon().name("offscope-session").unstarted(this::poll);

    private volatile boolean closed;
    private volatile int seenSerial;
    private boolean polling = true;
    private @Nullable AgentHold hold;

    private @Nullable OpenLaunch launch;

    /** A hold that was resumed while its thread was still serving a request. */
    private @Nullable AgentHold leaving;

    HoldController(DebugTarget session, AgentLink target, RecordingFollower follower) {
        this.target = target;
        this.control = target.control();
        this.follower = follower;
        this.session = session;
    }

    void start() {
        poller.start();
    }

    void resume(boolean holdAfterKernel) throws DebuggerException {
        if (hold == null) {
            throw session.refusal("the program is not held");
        }
        letGo(hold, holdAfterKernel);
        session.enter(new Running());
        LockSupport.unpark(poller);
    }

    @Nullable
    HeldLaunch heldLaunch() {
        return hold == null || launch == null ? null : new HeldLaunch(launch, new AgentMemory(hold, follower));
    }

    DebugKindChange setDebugKind(DebugKind kind) {
        // The agent marks a process as offloading before it reads the value, so this order cannot claim too much.
        control.set(Control.DEBUG_KIND, kind.bits());
        control.increment(Control.DEBUG_KIND_VERSION);
        if (session.state() instanceof HeldBeforeLoad
                || control.isSet(Control.HOLD_BEFORE_LOAD)
                || !control.isSet(Control.OFFLOADED)) {
            return DebugKindChange.BEFORE_LOAD;
        }
        return control.isSet(Control.DEBUG_KIND_WRITABLE) ? DebugKindChange.WRITTEN : DebugKindChange.NEEDS_RESTART;
    }

    void detach() {
        if (session.isInControl()) {
            control.set(Control.HOLD_BEFORE_LOAD, false);
            control.set(Control.STEP, false);
            if (control.isSet(Control.PRIVATE_RECORDING)) {
                target.recording().mark(Interruption.DETACHED);
            }
            control.set(Control.PAUSED, control.isSet(Control.PRIVATE_RECORDING));
            forgetHold();
            session.enter(new Detached());
            control.giveUpControl();
        }
    }

    void close() throws IOException {
        detach();
        closed = true;
        if (!polling) {
            target.close();
        }
    }

    private void letGo(AgentHold held, boolean holdAfterKernel) {
        long nextStop = launch == null ? 0 : nextStop(launch.kernel(), held.launch + 1);
        held.resume(nextStop, control.get(Control.GENERATION), holdAfterKernel);
        leaving = held.sendResume() ? null : held;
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
        return session.breakpoints().stream()
                .mapToLong(breakpoint -> breakpoint.nextStop(kernel, first))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private void poll() {
        try {
            follow();
        } catch (RuntimeException | OutOfMemoryError | InternalError e) {
            follower.notice("Offscope stopped following the program, which runs on: " + e);
            LOG.log(Level.DEBUG, "The session failed", e);
            session.detach();
            while (!closed && !target.hasEnded()) {
                LockSupport.parkNanos(LONGEST_POLL_NANOS);
            }
        } finally {
            synchronized (session) {
                stopPolling();
            }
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
                receive(new AgentHold(control));
            }
            synchronized (session) {
                watchProgram();
            }
            pause = announced ? SHORTEST_POLL_NANOS : Math.min(LONGEST_POLL_NANOS, pause + pause / 4);
            LockSupport.parkNanos(pause);
        }
        if (!closed) {
            follower.finish();
            Recorder.noticesAtEnd(control).forEach(follower::notice);
        }
    }

    private void watchProgram() {
        if (leaving != null && leaving.sendResume()) {
            leaving = null;
        }

        // A script may go on after the process that it ran was killed in a hold.
        if (hold != null && !AgentLink.isRunning(hold.pid) && hold.pid != target.pid()) {
            forgetHold();
            control.set(Control.HOLD_SERIAL, 0);
            control.set(Control.HOLDER, 0);
            session.enter(new Running());
        }
        boolean pastLoad = control.isSet(Control.OFFLOADED) && !control.isSet(Control.HOLD_BEFORE_LOAD);
        if (session.state() instanceof Starting && pastLoad) {
            session.enter(new Running());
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

    private void receive(AgentHold arrived) {
        seenSerial = arrived.serial;
        long end = target.recording().end();
        while (follower.advance() < end && !closed && !target.hasEnded() && !hasRecordingEnded()) {
            LockSupport.parkNanos(SHORTEST_POLL_NANOS);
        }
        if (!hasRecordingEnded()) {
            OpenLaunch open = follower.ask(recorded -> recorded.openLaunch(arrived.thread));
            boolean wanted = open != null
                    && arrived.reason == HOLD_AT_LAUNCH
                    && session.isWanted(new HeldLaunch(open, new AgentMemory(arrived, follower)), arrived.launch);
            synchronized (session) {
                decide(arrived, open, wanted);
            }
        }
    }

    private void decide(AgentHold arrived, @Nullable OpenLaunch open, boolean wanted) {
        if (!session.isInControl()) {
            return;
        }
        hold = arrived;
        launch = arrived.reason == HOLD_BEFORE_LOAD ? null : open;
        if (arrived.reason == HOLD_BEFORE_LOAD) {
            control.set(Control.HOLD_BEFORE_LOAD, false);
            session.enter(new HeldBeforeLoad());
        } else if (open == null) {
            letGo(arrived, false);
        } else if (arrived.reason != HOLD_AT_LAUNCH) {
            session.enter(new HeldAfterKernel(open.kernel(), arrived.launch, open.event()));
        } else if (control.isSet(Control.STEP) || wanted) {
            control.set(Control.STEP, false);
            session.enter(new HeldAtLaunch(open.kernel(), arrived.launch, open.event()));
        } else {
            letGo(arrived, false);
        }
    }

    private void stopPolling() {
        if (!closed && target.hasEnded()) {
            forgetHold();
            session.enter(new Exited(target.exitStatus()));
        }
        polling = false;
        session.end();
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
