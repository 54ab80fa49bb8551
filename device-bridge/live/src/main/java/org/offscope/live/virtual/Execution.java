package org.offscope.live.virtual;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Breakpoint;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.virtual.KernelStop.Reason;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.Violation;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.virtual.Fault;
import org.offscope.virtual.KernelListener;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Place;
import org.offscope.virtual.Stops;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.ThreadStatus;
import org.offscope.virtual.check.Sanitizer;
import org.offscope.virtual.inspect.Watch;
import org.offscope.virtual.source.SourceLine;

/** Runs one launch in slices. Between them it passes on output and records, and obeys the debugger. */
final class Execution implements KernelListener {
    static final String REPAIR = "Repaired: this device runtime resets the depth of its function trace inside a traced"
            + " call, which on a GPU makes the indent run away. The virtual device skipped that one store.";

    private static final long SLICE_INSTRUCTIONS = 1 << 24;
    private static final int MOST_CALLS = 100_000;

    private final KernelRun run;
    private final long number;
    private final KernelDebugger debugger;
    private final DeviceHost host;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final List<DeviceRecord> records = new ArrayList<>();
    private final Map<String, String> labels = new HashMap<>();
    private List<Breakpoint> breakpoints = List.of();
    private List<Watchpoint> watchpoints = List.of();
    private @Nullable Watch destination;
    private @Nullable LaunchScope scope;

    /** What to say at the next stop. */
    private @Nullable String remark;

    private boolean isToStepBack;
    private boolean hasReportedFault;
    private @Nullable LaunchContext context;
    private volatile @Nullable HeldLaunch heldLaunch;
    private int calls;
    private long hostcalls;
    private boolean repaired;
    private boolean stopsAtEnd;
    private boolean finishing;

    /** {@code number} says which launch of its kernel this is, from 1. */
    Execution(Launch launch, long number, KernelDebugger debugger, DeviceHost host) {
        this.run = new KernelRun(launch, this);
        this.number = number;
        this.debugger = debugger;
        this.host = host;
        if (!host.isLive()) { // Then even a race between blocks comes out the same in every replay.
            run.useCores(1);
        }
    }

    KernelRun run() {
        return run;
    }

    /** The launch's arguments and memory; null before its first stop. */
    @Nullable
    HeldLaunch heldLaunch() {
        return heldLaunch;
    }

    long number() {
        return number;
    }

    /** Has every access checked. A debugger stops at what is found, unless the run is on its way to somewhere else. */
    void sanitize(Sanitizer sanitizer) {
        run.sanitize(
                sanitizer,
                new ViolationReport(
                        run.launch(),
                        () -> {
                            context();
                            return scope();
                        },
                        this::context,
                        sentence -> records.add(new DeviceRecord.Notice(sentence)),
                        violation -> {
                            records.add(new DeviceRecord.Violated(violation));
                            boolean stops = !debugger.isReleased()
                                    && !finishing
                                    && violation.kind() != Violation.Kind.SAME_VALUE;
                            remark = stops ? violation.describe() : remark;
                            return stops;
                        }));
    }

    /** Tells a sanitizer where the image's {@code declare target} variables lie on the host. */
    void declareGlobals(Sanitizer sanitizer) throws IOException {
        context();
        scope().mappings().stream()
                .filter(Mapping::global)
                .forEach(global -> sanitizer.declared(global.deviceAddress(), global.hostAddress(), global.bytes()));
    }

    /** Leaves the other blocks out, and says what that means. */
    void runOnly(long[] blocks) throws DebuggerException {
        long all = run.launch().grid().count();
        long count = LongStream.of(blocks).filter(block -> block < all).count();
        if (count == 0) {
            throw new DebuggerException(
                    "a launch has only blocks 0 to %d, and none of those was chosen.".formatted(all - 1));
        }
        run.runOnly(blocks);
        if (count < all) {
            records.add(new DeviceRecord.Note(
                    ("Only %d of %d blocks ran. What the others write is missing, races with them go unseen,"
                                    + " a reduction across teams does not finish, and nothing is compared with a GPU's result.")
                            .formatted(count, all)));
        }
    }

    /** Has a replay stop where a watch says. */
    void runTo(Watch watch) {
        destination = watch;
        run.stops().setWatches(List.of(watch));
    }

    /** Has a replay stop at its entry if a breakpoint names this launch. */
    void stopIfNamed() throws IOException {
        try {
            if (KernelBreakpoints.atLaunch(debugger.breakpoints(), launch().kernel(), number, true, this::scope)) {
                debugger.stopAtNextEntry();
            }
        } catch (IOException failure) {
            debugger.stopAtNextEntry();
            remark = KernelBreakpoints.explain(failure);
        }
    }

    void stepBack() throws DebuggerException {
        if (!run.stops().canStepBack()) {
            throw new DebuggerException(
                    "there is no step to undo. 'step back' undoes the steps since the last 'continue', unless one ended its block or used the device's malloc.");
        }
        isToStepBack = true;
    }

    void finish() {
        finishing = true;
        stopsAtEnd = true;
    }

    void step(Stops.Step step, KernelState state) throws DebuggerException {
        boolean live = state.threads().stream().anyMatch(thread -> thread.status() != ThreadStatus.EXITED);
        if (live && state.thread(state.chosen()).status() == ThreadStatus.EXITED) {
            throw new DebuggerException(
                    state.chosen().label() + " has exited; choose another with 'thread BLOCK THREAD'.");
        }
        run.stops().setStep(step);
        stopsAtEnd = true;
    }

    /** Runs to the end, and returns the fault if that was one. */
    Optional<Fault> complete() throws IOException {
        if (debugger.launchBegins()) {
            run.stops().stopAtOnce();
        }
        try (run) {
            debugger.callTrace().ifPresent(this::traceCalls);
            while (slice()) {
                host.catchUp();
            }
            return run.fault();
        } catch (UncheckedIOException hostGone) {
            throw hostGone.getCause();
        } finally {
            debugger.launchEnded();
        }
    }

    private void traceCalls(ThreadId thread) {
        Launch launch = run.launch();
        boolean exists = thread.block() < launch.grid().count()
                && thread.thread() < launch.block().count();
        run.traceCalls(thread);
        records.add(new DeviceRecord.Note(
                exists
                        ? "The interpreter's call trace follows " + thread.label() + "."
                        : "This launch has no call trace, as it has no " + thread.label() + "."));
    }

    /** Returns whether there is more to run. */
    private boolean slice() throws IOException {
        if (isToStepBack) {
            isToStepBack = false;
            run.stepBack();
            hold(Reason.STEP, null);
            return true;
        }
        arm();
        KernelRun.Progress progress = run.advance(SLICE_INSTRUCTIONS);
        if (progress == KernelRun.Progress.ENDED) {
            addHazards();
        }
        flush();
        switch (progress) {
            case AT_BREAKPOINT -> hold(destination == null ? Reason.BREAKPOINT : Reason.STEP, null);
            case STEPPED -> hold(Reason.STEP, null);
            case FAULTED -> report(run.fault().orElseThrow());
            case ENDED -> {
                if (stopsAtEnd) {
                    hold(Reason.END, null);
                }
            }
            case RUNNING -> {
                if (debugger.takePause()) {
                    run.chooseRunningThread();
                    hold(Reason.PAUSE, null);
                }
            }
        }
        return isToStepBack || (progress != KernelRun.Progress.ENDED && progress != KernelRun.Progress.FAULTED);
    }

    /** Follows changes of the debugger's breakpoints and watchpoints. */
    private void arm() throws IOException {
        boolean isDeaf = finishing || destination != null;
        List<Breakpoint> wanted = isDeaf ? List.of() : debugger.breakpoints();
        if (!wanted.equals(breakpoints)) {
            breakpoints = wanted;
            run.stops()
                    .setTripwires(KernelBreakpoints.within(
                            wanted, launch().kernel(), number, run.launch().kernel(), this::scope));
        }
        List<Watchpoint> watched = isDeaf ? List.of() : debugger.armedWatchpoints();
        if (!watched.equals(watchpoints)) {
            watchpoints = watched;
            context();
            List<Watch> watches = new ArrayList<>();
            for (Watchpoint each : watched) {
                Optional.ofNullable(each.in(run, scope(), said -> remark = said))
                        .ifPresent(watches::add);
            }
            run.stops().setWatches(watches);
        }
    }

    /** The launch's variables for the device's own threads, once its context is known. */
    private synchronized LaunchScope scope() {
        LaunchContext known = Objects.requireNonNull(context);
        scope = scope != null
                ? scope
                : new LaunchScope(
                        memory(known, new KernelMemory.Access() {}), debugger.symbolsOf(known.trace()), () -> number);
        return scope;
    }

    private HeldLaunch memory(LaunchContext known, KernelMemory.Access access) {
        return new KernelMemory(run.launch(), known, debugger.mappings, host.isLive() ? host : null, access)
                .heldLaunch();
    }

    private LaunchContext context() throws IOException {
        if (context == null) {
            host.catchUp();
            context = host.context();
        }
        return context;
    }

    private OpenLaunch launch() throws IOException {
        return context().launch(run.launch().kernel().symbol());
    }

    private void addHazards() throws IOException {
        for (Fault hazard : run.hazards()) {
            if (host.isFirstOfItsKind(hazard)) {
                records.add(new DeviceRecord.Hazard(
                        FaultReport.ofHazard(hazard, run.launch().kernel().symbol(), context())));
            }
        }
    }

    private void report(Fault fault) throws IOException {
        Failure failure = FaultReport.of(fault, run.launch().kernel().symbol(), context(), host.hasUnifiedMemory());
        if (!hasReportedFault) {
            hasReportedFault = true;
            host.record(new DeviceRecord.Failed(failure));
        }
        hold(Reason.FAULT, failure.report());
    }

    private void hold(Reason reason, @Nullable String fault) throws IOException {
        run.stops().setStep(null);
        stopsAtEnd = false;
        finishing = false;
        host.catchUp();
        if (destination != null) {
            destination = null;
            run.stops().setWatches(List.of());
        }
        if (heldLaunch == null) {
            heldLaunch = memory(context(), debugger.accessTo(this));
        }
        KernelStop plain = new KernelStop(reason, run.state(), fault);
        String failure = run.stops().failure().map(KernelBreakpoints::explain).orElse(null);
        String said = failure != null
                ? plain.describe() + "\n" + failure
                : remark == null || reason == Reason.BREAKPOINT ? remark : plain.describe() + "\n" + remark;
        remark = null;
        debugger.hold(this, new KernelStop(reason, plain.state(), fault, said), host);
    }

    private void flush() throws IOException {
        for (DeviceRecord record : records) {
            host.record(record);
        }
        records.clear();
        if (output.size() > 0) {
            host.print(output.toByteArray());
            output.reset();
        }
    }

    @Override
    public void printed(byte[] text) {
        output.writeBytes(text);
    }

    @Override
    public void called(int depth, String symbol, @Nullable SourceLine callSite) {
        if (calls < MOST_CALLS) {
            String label = labels.computeIfAbsent(symbol, Place::labelOf);
            records.add(new DeviceRecord.Call(
                    depth, label, callSite == null ? "" : callSite.file(), callSite == null ? 0 : callSite.line()));
            if (++calls == MOST_CALLS) {
                records.add(new DeviceRecord.Notice(
                        "The interpreter's call trace of a launch ends after its first 100,000 calls."));
            }
        }
    }

    @Override
    public void calledHost(long block, int wave, int service, long lanes, long[] payload) {
        if (++hostcalls <= MOST_CALLS) {
            records.add(new DeviceRecord.CalledHost(new Fact.Hostcall(
                    block, wave, service, lanes, LongStream.of(payload).boxed().toList())));
        } else if (hostcalls == MOST_CALLS + 1) {
            records.add(new DeviceRecord.Notice("Only the first 100,000 hostcalls of a launch are kept as events."));
        }
    }

    @Override
    public void repairedTraceDepth() {
        if (!repaired) {
            repaired = true;
            records.add(new DeviceRecord.Notice(REPAIR));
        }
    }
}
