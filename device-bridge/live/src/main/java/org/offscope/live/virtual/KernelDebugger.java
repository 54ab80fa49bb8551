package org.offscope.live.virtual;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.live.Breakpoint;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.virtual.KernelStop.Reason;
import org.offscope.trace.Trace;
import org.offscope.trace.source.Symbols;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.Stops;
import org.offscope.virtual.ThreadId;

/** The controls of a virtual device. Any thread may call it, and the commands return at once. */
public final class KernelDebugger {
    private static final long CHECK_HOST_MILLIS = 100;

    final MappingCursor mappings = new MappingCursor();

    private final List<Consumer<Optional<KernelStop>>> listeners = new CopyOnWriteArrayList<>();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicBoolean pauseWanted = new AtomicBoolean();
    private final AtomicBoolean entryWanted = new AtomicBoolean();
    private volatile List<Breakpoint> breakpoints = List.of();
    private volatile List<Watchpoint> watchpoints = List.of();
    private volatile @Nullable Symbols symbols;
    private volatile @Nullable DebugKind debugKind;
    private volatile @Nullable ThreadId callTrace;
    private volatile boolean released;
    private volatile boolean sanitizes;
    private volatile @Nullable Held held;

    private record Held(Execution execution, KernelStop stop) {}

    KernelDebugger() {}

    /** Where a kernel stands, if one stands still. */
    public Optional<KernelStop> stop() {
        return Optional.ofNullable(held).map(Held::stop);
    }

    /** Tells a listener {@link #stop()} now and at each change, from any thread. It must not block. */
    public synchronized void addListener(Consumer<Optional<KernelStop>> listener) {
        listeners.add(listener);
        listener.accept(stop());
    }

    /** From the next launch on. */
    public void setDebugKind(DebugKind kind) {
        debugKind = kind;
    }

    /** The thread whose calls are recorded, if any. */
    public Optional<ThreadId> callTrace() {
        return Optional.ofNullable(callTrace);
    }

    /** From the next launch on; null for none. */
    public void setCallTrace(@Nullable ThreadId thread) {
        callTrace = thread;
    }

    /** From the next launch on, checks every access and stops at what it finds. For a program it must be set before the start. */
    public void setSanitizing(boolean wanted) {
        sanitizes = wanted;
    }

    boolean sanitizes() {
        return sanitizes;
    }

    boolean isReleased() {
        return released;
    }

    /** Replaces the breakpoints, also in a kernel that is running. */
    public void setBreakpoints(List<Breakpoint> all) {
        breakpoints = List.copyOf(all);
    }

    /** Internal: the watchpoints, in the order they were set. */
    public List<Watchpoint> watchpoints() {
        return watchpoints;
    }

    /** Internal: replaces the watchpoints, also in a kernel that is running. */
    public void setWatchpoints(List<Watchpoint> all) {
        watchpoints = List.copyOf(all);
    }

    /** Stops the next launch before its first instruction. */
    public void stopAtNextEntry() {
        stopAtNextEntry(true);
    }

    /** As {@link #stopAtNextEntry()}, or takes that back. */
    public void stopAtNextEntry(boolean wanted) {
        entryWanted.set(wanted);
    }

    /** Stops a kernel that is running, if one is. */
    public void pause() {
        pauseWanted.set(running.get() > 0 && held == null);
    }

    /** Never stops again. */
    public void release() {
        released = true;
    }

    /** Lets the stopped kernel run on. After a fault, the program gets the driver's error. */
    public synchronized void resume() throws DebuggerException {
        requireHeld();
        enter(null);
    }

    /** Runs to the kernel's end, past all breakpoints, and stops there. */
    public synchronized void finish() throws DebuggerException {
        requireHeld().execution().finish();
        enter(null);
    }

    /** Steps the chosen thread. From a kernel's end, it runs to the start of the next. */
    public synchronized void step(Stops.Step step) throws DebuggerException {
        Held now = requireHeld();
        if (now.stop().reason() == Reason.FAULT) {
            throw new DebuggerException(
                    "a kernel cannot step past its fault; 'continue' hands the error to the program.");
        }
        now.execution().step(step, now.stop().state());
        entryWanted.set(now.stop().reason() == Reason.END);
        enter(null);
    }

    /** Undoes the latest step, for all threads and their memory. */
    public synchronized void stepBack() throws DebuggerException {
        requireHeld().execution().stepBack();
        enter(null);
    }

    /** Internal: something done with a kernel that stands still, which is the {@code number}th launch of it. */
    @FunctionalInterface
    public interface Inspection<T> {
        T of(KernelRun run, long number) throws IOException;
    }

    /** Internal: the kernel cannot move on meanwhile. */
    public synchronized <T> T inspect(Inspection<T> inspection) throws IOException {
        Execution execution = requireHeld().execution();
        try {
            T result = inspection.of(execution.run(), execution.number());
            execution.run().flush();
            return result;
        } catch (UncheckedIOException hostGone) {
            throw new DebuggerException("the program is no longer held.", hostGone);
        }
    }

    /** Chooses the thread that is shown and stepped. */
    public synchronized KernelStop choose(ThreadId thread) throws DebuggerException {
        Held now = requireHeld();
        KernelStop before = now.stop();
        if (!before.state().has(thread)) {
            throw new DebuggerException("this launch has blocks 0 to %d with threads 0 to %d."
                    .formatted(
                            before.state().blocks() - 1,
                            before.state().threads().size() - 1));
        }
        KernelRun run = now.execution().run();
        run.stops().choose(thread);
        KernelStop after = new KernelStop(before.reason(), run.state(), before.fault(), before.remark());
        enter(new Held(now.execution(), after));
        return after;
    }

    /** Reads the start of a mapped buffer or device variable while a kernel stands still. */
    public byte[] read(String variable, int bytes) throws IOException {
        HeldLaunch launch = heldLaunch();
        return launch.read(launch.variable(variable), Mapping.Side.DEVICE, 0, bytes);
    }

    /** Writes into what {@link #read} reads. */
    public void write(String variable, long offset, byte[] bytes) throws IOException {
        HeldLaunch launch = heldLaunch();
        launch.write(launch.variable(variable), Mapping.Side.DEVICE, offset, bytes);
    }

    /** The arguments and memory of the kernel that stands still. */
    public HeldLaunch heldLaunch() throws DebuggerException {
        return Objects.requireNonNull(requireHeld().execution().heldLaunch());
    }

    KernelMemory.Access accessTo(Execution execution) {
        return new KernelMemory.Access() {
            @Override
            public Object lock() {
                return KernelDebugger.this;
            }

            @Override
            public void check() throws DebuggerException {
                if (!isHeld(execution)) {
                    throw new DebuggerException("the program is no longer held.");
                }
            }
        };
    }

    Symbols symbolsOf(Trace recording) {
        Symbols known = symbols;
        known = known != null && known.trace().equals(recording) ? known : new Symbols(recording);
        symbols = known;
        return known;
    }

    /** As {@link #stop()}, but a refusal if no kernel stands still. */
    public KernelStop requireStop() throws DebuggerException {
        return requireHeld().stop();
    }

    private Held requireHeld() throws DebuggerException {
        Held now = held;
        if (now == null) {
            throw new DebuggerException(
                    "no kernel is stopped; 'step' enters one, and 'break' takes a line or function in one.");
        }
        return now;
    }

    private void enter(@Nullable Held next) {
        held = next;
        listeners.forEach(listener -> listener.accept(stop()));
        notifyAll();
    }

    @Nullable
    DebugKind debugKind() {
        return debugKind;
    }

    List<Breakpoint> breakpoints() {
        return released ? List.of() : breakpoints;
    }

    List<Watchpoint> armedWatchpoints() {
        return released ? List.of() : watchpoints;
    }

    /** Returns whether the launch is to stop at its entry. */
    boolean launchBegins() {
        running.incrementAndGet();
        return entryWanted.getAndSet(false);
    }

    void launchEnded() {
        running.decrementAndGet();
        pauseWanted.set(false);
    }

    boolean takePause() {
        return pauseWanted.getAndSet(false);
    }

    /** Blocks the device's thread until the stop is over, or its host is gone. Stops of several processes take turns. */
    void hold(Execution execution, KernelStop stop, DeviceHost host) throws IOException {
        try {
            while (!released && !offer(new Held(execution, stop))) {
                host.catchUp();
            }
            while (!released && staysHeld(execution)) {
                host.catchUp();
            }
        } catch (InterruptedException _) {
            throw new InterruptedIOException();
        } finally {
            forget(execution);
        }
    }

    private synchronized boolean offer(Held wanted) throws InterruptedException {
        if (held != null) {
            pauseBriefly();
            return false;
        }
        enter(wanted);
        return true;
    }

    private synchronized boolean staysHeld(Execution execution) throws InterruptedException {
        if (isHeld(execution)) {
            pauseBriefly();
        }
        return isHeld(execution);
    }

    @SuppressWarnings("WaitNotInLoop") // The loops are in hold, which must leave the lock between waits.
    private void pauseBriefly() throws InterruptedException {
        wait(CHECK_HOST_MILLIS);
    }

    private boolean isHeld(Execution execution) {
        Held now = held;
        return now != null && now.execution().equals(execution);
    }

    private synchronized void forget(Execution execution) {
        if (isHeld(execution)) {
            enter(null);
        }
    }
}
