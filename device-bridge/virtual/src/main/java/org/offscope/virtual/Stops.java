package org.offscope.virtual;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.KernelRun.Progress;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Strand;
import org.offscope.virtual.exec.Wave;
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

    private final Map<Code, Boolean> stopsInFunction = new HashMap<>();
    private final Map<SourceLine, Boolean> stopsAtLine = new HashMap<>();
    private @Nullable Breakpoints breakpoints;
    private ThreadId chosen = ThreadId.FIRST;

    private @Nullable Step step;
    private Progress reason = Progress.RUNNING;

    /** Whether the chosen thread has had an instruction in this step, and where it stood then. */
    private boolean stepping;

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
        stepping = false;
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

    /** Why it stopped last. */
    Progress reason() {
        return reason;
    }

    boolean stopsBefore(Wave wave) {
        int lane = chosen.thread() - wave.thread(0);
        long own = wave.block.index() == chosen.block() && lane >= 0 && lane < wave.lanes ? wave.mask & 1L << lane : 0;
        if (step != null && hasStepped(step, wave, own != 0)) {
            return stop(wave, Progress.STEPPED);
        }
        long arriving = breakpoints == null ? 0 : arrivingAt(breakpoints, wave);
        // During a step, the many other threads that follow would otherwise take the debugger away from this one.
        long stopping = step == null ? arriving : arriving & own;
        if (stopping != 0) {
            chosen = new ThreadId(wave.block.index(), wave.thread(Long.numberOfTrailingZeros(stopping)));
            return stop(wave, Progress.AT_BREAKPOINT);
        }
        return false;
    }

    /** The threads that stand at one instruction together make one stop, not one each. */
    private boolean stop(Wave stopped, Progress why) {
        step = null;
        reason = why;
        for (Wave wave : stopped.block.waves()) {
            if (wave.mask != 0 && wave.pc() == stopped.pc() && wave.frame().code.equals(stopped.frame().code)) {
                markArrival(wave);
            }
        }
        return true;
    }

    private boolean hasStepped(Step kind, Wave wave, boolean isChosen) {
        Frame frame = wave.frame();
        if (!stepping) {
            if (isChosen) {
                stepping = true;
                startLine = frame.code.placeAt(wave.pc()).source();
                startDepth = frame.depth();
            }
            return isChosen && (stopsAtOnce || (wave.pc() == 0 && startDepth == 0 && frame.entriesSeen == 0));
        } else if (!isChosen) {
            Strand own = wave.block.index() == chosen.block() ? wave.block.strandOf(chosen.thread()) : null;
            return own == null || (kind == Step.INSTRUCTION && own.status() != ThreadStatus.RUNNING);
        }
        SourceLine line = frame.code.sourceAt(wave.pc());
        boolean onAnotherLine = line != null && !line.equals(startLine);
        return switch (kind) {
            case INSTRUCTION -> true;
            case LINE -> onAnotherLine;
            case OVER -> onAnotherLine && frame.depth() <= startDepth;
            case OUT -> frame.depth() < startDepth;
        };
    }

    /** The active lanes that enter a function or a line with a breakpoint. */
    private long arrivingAt(Breakpoints wanted, Wave wave) {
        Frame frame = wave.frame();
        long entering = wave.pc() == 0 && frame.depth() > 0 ? wave.mask & ~frame.entriesSeen : 0;
        if (entering != 0
                && !stopsInFunction.computeIfAbsent(
                        frame.code, code -> wanted.functions().test(code.symbol()))) {
            entering = 0;
        }
        long onNewLine = markArrival(wave);
        SourceLine line = frame.code.sourceAt(wave.pc());
        return onNewLine != 0 && line != null && stopsAtLine.computeIfAbsent(line, wanted.lines()::test)
                ? entering | onNewLine
                : entering;
    }

    /** Returns the active lanes that were on another line before. */
    private static long markArrival(Wave wave) {
        Frame frame = wave.frame();
        frame.entriesSeen |= wave.mask;
        SourceLine line = frame.code.sourceAt(wave.pc());
        return line == null ? 0 : frame.linesSeen().arrive(line, wave.mask);
    }
}
