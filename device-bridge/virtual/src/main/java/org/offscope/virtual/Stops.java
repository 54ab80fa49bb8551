package org.offscope.virtual;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.KernelRun.Progress;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Scheduler;
import org.offscope.virtual.exec.Strand;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.inspect.SourceMap;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.inspect.StepLog;
import org.offscope.virtual.inspect.Tripwires;
import org.offscope.virtual.inspect.Watch;
import org.offscope.virtual.inspect.Watches;
import org.offscope.virtual.source.SourceLine;

/** Decides where a run stops. The other threads keep their turns during a step, so stopping never changes a result. */
public final class Stops {
    /** How far a step takes the chosen thread. */
    public enum Step {
        /** To another source line, also in a function that it calls. */
        LINE,
        /** To another source line of this function or a caller. */
        OVER,
        /** Back into the caller. */
        OUT,
        INSTRUCTION
    }

    /** Where a run is to stop. A predicate is asked once for each function or line that is reached. */
    public record Breakpoints(Predicate<String> functions, Predicate<SourceLine> lines) {}

    private final SourceMap image;
    private final Watches watches = new Watches(this::stopBefore);
    private final StepLog log = new StepLog();
    private final Listener listener = new Listener();
    private List<Tripwires.Breakpoint> breakpoints = List.of();
    private boolean areArmed = true;
    private ThreadId chosen = ThreadId.FIRST;
    private @Nullable Step step;
    private Progress reason = Progress.RUNNING;

    /** Where the latest stop was made; null once the run has gone on. */
    private @Nullable Stop stop;

    /** Whether the step has begun, whether the chosen thread has had an instruction in it, and where it stood then. */
    private boolean isLogged;

    private boolean stepping;
    private @Nullable SourceLine startLine;
    private long startDepth;
    private boolean stopsAtOnce;

    /** The block at whose first instruction a stop was made. */
    private long enteredBlock = -1;

    /** {@code written} is the write that it follows, and {@code failure} why a condition could not be evaluated. */
    private record Stop(
            Wave wave,
            boolean isForAllWaves,
            Watches.@Nullable Hit written,
            @Nullable IOException failure) {}

    Stops(SourceMap image) {
        this.image = image;
    }

    /** The thread that steps and is shown. A breakpoint or a fault chooses its own. */
    public ThreadId chosen() {
        return chosen;
    }

    /** Chooses the thread that steps follow. */
    public void choose(ThreadId thread) {
        chosen = thread;
    }

    /** Null for none, which is the fastest. */
    public void setBreakpoints(@Nullable Breakpoints wanted) {
        setTripwires(
                wanted == null ? List.of() : List.of(new Tripwires.Breakpoint(wanted.functions, wanted.lines, null)));
    }

    /** Internal: as {@link #setBreakpoints}, with conditions. */
    public void setTripwires(List<Tripwires.Breakpoint> wanted) {
        breakpoints = List.copyOf(wanted);
        areArmed = false;
    }

    /** Internal. A stop for a watch counts as one at a breakpoint. */
    public void setWatches(List<? extends Watch> wanted) {
        watches.set(wanted);
    }

    /** Why the condition of the breakpoint that it stands at could not be evaluated, if it could not. */
    public Optional<IOException> failure() {
        return Optional.ofNullable(stop).map(Stop::failure);
    }

    /** Stops after a step of the chosen thread; null cancels that. */
    public void setStep(@Nullable Step wanted) {
        step = wanted;
        isLogged = false;
        stepping = false;
        stopsAtOnce = false;
    }

    /** Stops before the chosen thread's next instruction. */
    public void stopAtOnce() {
        setStep(Step.INSTRUCTION);
        isLogged = true;
        stopsAtOnce = true;
    }

    /** Runs about so many instructions. {@code other} is an observer besides the debugger's, or null. */
    Progress advance(Scheduler scheduler, long budget, @Nullable Observer other) {
        prepare(scheduler);
        scheduler.setObserver(
                Observer.of(Stream.of(watches.isEmpty() ? null : watches, step == null ? null : log, other)
                        .filter(Objects::nonNull)
                        .toList()));
        reason = Progress.RUNNING;
        return switch (scheduler.advance(budget, step != null || watches.needsSteps() ? this::stopsBefore : null)) {
            case PAUSED -> Progress.RUNNING;
            case STOPPED -> settle();
            case FAULTED -> Progress.FAULTED;
            case ENDED -> Progress.ENDED;
        };
    }

    private void prepare(Scheduler scheduler) {
        if (!areArmed) {
            areArmed = true;
            scheduler.setTripwires(
                    new Tripwires(image, breakpoints, listener),
                    breakpoints.stream().anyMatch(each -> each.condition() == null));
        }
        if (step == null) {
            log.clear();
        } else if (!isLogged) {
            isLogged = true;
            log.begin(scheduler.block(), chosen);
        }
        if (stop != null) {
            leave(stop);
        }
        stop = null;
    }

    /** The threads that stand at one instruction together make one stop, not one each. */
    private void leave(Stop made) {
        Watches.Hit written = made.written;
        if (written == null) {
            for (Wave wave : made.isForAllWaves ? made.wave.block.waves() : List.of(made.wave)) {
                wave.isExcused = wave.standsWith(made.wave) && wave.isAtTripwire();
            }
        } else if (step != Step.INSTRUCTION && written.write().thread().equals(chosen)) {
            beginStep(written.from().frame(), written.from().position());
        }
    }

    private Progress settle() {
        for (Watches.Hit hit : watches.takeHits()) {
            if (reason == Progress.RUNNING
                    && hit.watch()
                            .stopsAfter(
                                    hit.write(),
                                    StackFrame.stack(
                                                    image,
                                                    hit.wave(),
                                                    hit.lane(),
                                                    hit.from().frame(),
                                                    hit.from().position(),
                                                    true)
                                            .getFirst())) {
                chosen = hit.write().thread();
                stop(new Stop(hit.wave(), false, hit, null), Progress.AT_BREAKPOINT);
            }
        }
        if (stop != null && reason == Progress.AT_BREAKPOINT && stop.written == null) {
            stop.wave.block.gatherAt(stop.wave);
        }
        return reason;
    }

    /** For an observer that is about to interrupt an instruction. */
    void stopBefore(Wave wave, int lane) {
        listener.tripped(wave, lane, true, null);
    }

    private void stop(Stop made, Progress why) {
        stop = made;
        step = null;
        reason = why;
    }

    /** Where a thread is shown. After a watched write, that is still the instruction which made it. */
    @Nullable
    Strand strandOf(Block block, int thread) {
        Strand strand = block.strandOf(thread);
        return hasJustWritten(block, thread)
                ? Objects.requireNonNull(Objects.requireNonNull(stop).written).from()
                : strand;
    }

    boolean hasJustWritten(Block block, int thread) {
        Watches.Hit written = stop == null ? null : stop.written;
        int lanes = block.grid.lanes();
        return written != null
                && thread / lanes == written.wave().index
                && written.from().has(thread % lanes);
    }

    /** Whether there is a step to undo. Running on ends that, and so does a step that ends its block or uses the heap. */
    public boolean canStepBack() {
        return log.canUndo();
    }

    void stepBack(Block block) {
        chosen = log.undo();
        stop = new Stop(block.waves().get(chosen.thread() / block.grid.lanes()), true, null, null);
    }

    private long chosenLane(Wave wave, long among) {
        int lane = chosen.thread() - wave.thread(0);
        return wave.block.index() == chosen.block() && lane >= 0 && lane < wave.lanes ? among & 1L << lane : 0;
    }

    private boolean stopsBefore(Wave wave) {
        boolean stepped = step != null
                && hasStepped(
                        step, wave, chosenLane(wave, step == Step.INSTRUCTION ? wave.together() : wave.mask) != 0);
        if (stepped) {
            enteredBlock = wave.block.index();
            stop(new Stop(wave, true, null, null), Progress.STEPPED);
        }
        return stepped;
    }

    private void beginStep(Frame frame, int index) {
        stepping = true;
        startLine = frame.code.placeAt(index).source();
        startDepth = depthOf(frame, index);
    }

    /** Inlined calls count too. */
    private long depthOf(Frame frame, int index) {
        return ((long) frame.depth() << Integer.SIZE) + image.of(frame.code).inlinedDepth(index);
    }

    private boolean hasStepped(Step kind, Wave wave, boolean isChosen) {
        Frame frame = wave.frame();
        if (!stepping) {
            if (isChosen) {
                beginStep(frame, wave.pc());
            }
            return isChosen
                    && (stopsAtOnce || (wave.pc() == 0 && frame.depth() == 0 && enteredBlock != wave.block.index()));
        } else if (!isChosen) {
            Strand own = wave.block.index() == chosen.block() ? wave.block.strandOf(chosen.thread()) : null;
            return own == null
                    || (kind == Step.INSTRUCTION
                            && own.status() != ThreadStatus.RUNNING
                            && own.status() != ThreadStatus.MASKED_OFF);
        }
        SourceLine line = frame.code.sourceAt(wave.pc());
        boolean onAnotherLine = line != null
                && !line.equals(startLine)
                && wave.pc() >= image.of(frame.code).entry();
        return switch (kind) {
            case INSTRUCTION -> true;
            case LINE -> onAnotherLine;
            case OVER -> onAnotherLine && depthOf(frame, wave.pc()) <= startDepth;
            case OUT -> depthOf(frame, wave.pc()) < startDepth;
        };
    }

    private final class Listener implements Tripwires.Listener {
        /** During a step, the many other threads that follow would otherwise take the debugger away from this one. */
        @Override
        public long stoppable(Wave wave) {
            return step == null ? wave.mask & wave.live() : chosenLane(wave, wave.mask);
        }

        @Override
        public void tripped(Wave wave, int lane, boolean isConditional, @Nullable IOException failure) {
            chosen = new ThreadId(wave.block.index(), wave.thread(lane));
            stop(new Stop(wave, !isConditional || failure != null, null, failure), Progress.AT_BREAKPOINT);
        }
    }
}
