package org.offscope.live;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.virtual.Replay;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.query.WrittenDebugKind;
import org.offscope.virtual.inspect.Watch;

/** A replay under the debugger. It starts held before its first launch, and holds a launch at its first instruction. */
public final class ReplayTarget extends DebugTarget {
    private static final Logger LOG = System.getLogger(ReplayTarget.class.getName());

    private final Trace original;
    private final Replay replay;
    private final OutputStream output;
    private boolean isRunning;

    /** Whether it has run to its end, from where only {@link #goTo} starts it again. */
    private boolean hasRun;

    private volatile @Nullable IOException failure;
    private volatile boolean killed;
    private volatile boolean isDetached;

    /** {@code launches} are keys of the original's {@link Trace#savedLaunches()}. What they print goes to {@code output}. */
    public ReplayTarget(Trace original, List<Integer> launches, OutputStream output) {
        this(original, new Replay(original, launches), output);
    }

    private ReplayTarget(Trace original, Replay replay, OutputStream output) {
        super(new SessionState.HeldBeforeLoad(), replay.debugger(), null);
        this.original = original;
        this.replay = replay;
        this.output = output;
        replay.debugger().addListener(this::kernelStopped);
    }

    /** Before it starts: see {@link Replay#runOnly}. */
    public void runOnly(long[] blocks) {
        replay.runOnly(blocks);
    }

    /** Its status is 1 if a kernel faulted, and empty if it did not reach its end. */
    private void run() {
        OptionalInt status = OptionalInt.empty();
        try {
            boolean succeeded = replay.run(output);
            status = killed ? status : OptionalInt.of(succeeded ? 0 : 1);
        } catch (IOException cause) {
            failure = cause;
        } catch (RuntimeException | OutOfMemoryError cause) {
            LOG.log(Level.DEBUG, "The replay failed", cause);
            failure = new DebuggerException("the replay failed: " + cause, cause);
        } finally {
            ended(status);
        }
    }

    private synchronized void ended(OptionalInt status) {
        isRunning = false;
        if (replay.hasDestination() && !killed && failure == null) {
            start();
        } else {
            hasRun = true;
            enter(new SessionState.Exited(status));
        }
        if (killed || failure != null) {
            end();
        }
    }

    private synchronized void start() {
        if (!isRunning && !hasRun) {
            isRunning = true;
            Thread.ofPlatform().daemon().name("offscope-replay").start(this::run);
        }
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.STEP || (ability == Ability.REWIND && !killed && !isDetached);
    }

    @Override
    public Trace recording() {
        return original;
    }

    @Override
    public synchronized void goTo(int event, @Nullable Watch watch) throws DebuggerException {
        if (!can(Ability.REWIND) || failure != null) {
            throw refusal("the replay has been left");
        }
        replay.goTo(event, watch);
        hasRun = false;
        enter(new SessionState.Running());
        start();
    }

    @Override
    public Trace trace() {
        return replay.trace();
    }

    @Override
    public List<TracedKernel> kernels() {
        return original.kernels();
    }

    @Override
    public void kill() {
        killed = true;
        replay.cancel();
        start();
    }

    @Override
    public synchronized void detach() {
        if (isInControl()) {
            isDetached = true;
            enter(new SessionState.Detached());
            start();
        }
    }

    @Override
    public Optional<DebugKind> debugKindObserved() {
        return new WrittenDebugKind(trace()).update(Progress.NONE);
    }

    @Override
    public void saveRecording(Path file) throws DebuggerException {
        throw new DebuggerException("a replay cannot be saved; its recording can be replayed again.");
    }

    @Override
    public Optional<LaunchRequest> restartRequest() {
        return Optional.empty();
    }

    /** Stops the replay. It fails if the replay did, as on a damaged launch. */
    @Override
    public void close() throws IOException {
        kill();
        IOException cause = failure;
        failure = null;
        if (cause != null) {
            throw cause;
        }
    }

    @Override
    synchronized void leaveHold(boolean holdAfterKernel) throws DebuggerException {
        if (!(state() instanceof SessionState.HeldBeforeLoad)) {
            throw refusal("the replay is not held");
        }
        enter(new SessionState.Running());
        start();
    }

    @Override
    void holdNextLaunch(boolean wanted) {
        replay.debugger().stopAtNextEntry(wanted);
    }

    @Override
    @Nullable
    HeldLaunch launchOfHold() {
        return null;
    }

    @Override
    void breakpointsChanged() {}

    @Override
    DebugKindChange applyDebugKind(DebugKind kind) {
        return DebugKindChange.WRITTEN;
    }
}
