package org.offscope.virtual;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.KernelRun.Progress;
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

    private final Map<Routine, Boolean> stopsInFunction = new HashMap<>();
    private final Map<SourceLine, Boolean> stopsAtLine = new HashMap<>();
    private @Nullable Breakpoints breakpoints;
    private ThreadId chosen = ThreadId.FIRST;

    private @Nullable Step step;
    /** The chosen thread and where it stood, from its first turn in this step. */
    private @Nullable DeviceThread stepping;

    private @Nullable SourceLine startLine;
    private int startDepth;
    private boolean stopsAtOnce;

    Stops() {}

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
        breakpoints = wanted;
        stopsInFunction.clear();
        stopsAtLine.clear();
    }

    /** Stops after a step of the chosen thread; null cancels that. */
    public void setStep(@Nullable Step wanted) {
        step = wanted;
        stepping = null;
        stopsAtOnce = false;
    }

    /** Stops before the chosen thread's next instruction. */
    public void stopAtOnce() {
        setStep(Step.INSTRUCTION);
        stopsAtOnce = true;
    }

    boolean isWatching() {
        return breakpoints != null || step != null;
    }

    Progress beforeTurn(DeviceThread thread) {
        boolean isChosen = thread.index == chosen.thread() && thread.block.index == chosen.block();
        if (step != null && hasStepped(step, thread, isChosen)) {
            step = null;
            markArrivals(thread);
            return Progress.STEPPED;
        }
        // During a step, the many other threads that follow would otherwise take the debugger away from this one.
        if (breakpoints != null && arrivesAtBreakpoint(breakpoints, thread) && (step == null || isChosen)) {
            step = null;
            chosen = thread.id();
            markArrivals(thread);
            return Progress.AT_BREAKPOINT;
        }
        return Progress.RUNNING;
    }

    private boolean hasStepped(Step kind, DeviceThread thread, boolean isChosen) {
        if (stepping == null) {
            if (isChosen) {
                stepping = thread;
                startLine = thread.frame.routine.placeAt(thread.next).source();
                startDepth = thread.frame.depth;
            }
            return isChosen && (stopsAtOnce || (thread.next == 0 && startDepth == 0 && !thread.frame.entrySeen));
        }
        if (!isChosen) {
            return stepping.status == ThreadStatus.EXITED
                    || (kind == Step.INSTRUCTION && stepping.status != ThreadStatus.RUNNING);
        }
        int depth = thread.frame.depth;
        SourceLine line = thread.frame.routine.sourceAt(thread.next);
        boolean onAnotherLine = line != null && !line.equals(startLine);
        return switch (kind) {
            case INSTRUCTION -> true;
            case LINE -> onAnotherLine;
            case OVER -> onAnotherLine && depth <= startDepth;
            case OUT -> depth < startDepth;
        };
    }

    private boolean arrivesAtBreakpoint(Breakpoints wanted, DeviceThread thread) {
        Frame frame = thread.frame;
        boolean enters = thread.next == 0 && !frame.entrySeen && frame.depth > 0;
        SourceLine line = frame.routine.sourceAt(thread.next);
        SourceLine newLine = line == null || line.equals(frame.lineSeen) ? null : line;
        markArrival(thread);
        return (enters
                        && stopsInFunction.computeIfAbsent(
                                frame.routine, routine -> wanted.functions().test(routine.function.name())))
                || (newLine != null && stopsAtLine.computeIfAbsent(newLine, wanted.lines()::test));
    }

    /** The threads that stand at one instruction together make one stop, not one each. */
    private static void markArrivals(DeviceThread stopped) {
        for (DeviceThread thread : List.of(stopped.block.threads)) {
            if (thread.next == stopped.next && thread.frame.routine.equals(stopped.frame.routine)) {
                markArrival(thread);
            }
        }
    }

    private static void markArrival(DeviceThread thread) {
        SourceLine line = thread.frame.routine.sourceAt(thread.next);
        thread.frame.entrySeen = true;
        if (line != null) {
            thread.frame.lineSeen = line;
        }
    }
}
