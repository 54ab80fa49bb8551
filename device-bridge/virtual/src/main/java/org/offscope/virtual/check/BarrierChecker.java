package org.offscope.virtual.check;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/**
 * Finds a barrier that some threads of a team pass by. The device counts threads, not places, so they then meet at different barriers, or
 * one side has exited. Only threads that have used the program's memory since the last barrier count: the runtime parks the others itself.
 */
final class BarrierChecker implements Checker {
    private final CheckedLaunch launch;

    /** By wave, the lanes that have used such memory since they last passed a barrier. */
    private final long[] working;

    /** The first of those that waits at the block's barrier, with a number for the calls that led it there. */
    private Issue.@Nullable Access waiting;

    private long waitingPath;
    private @Nullable ThreadId gone;

    BarrierChecker(CheckedLaunch launch) {
        this.launch = launch;
        working = new long[(int) Math.ceilDiv(launch.launch.block().count(), launch.runtime.lanes)];
    }

    @Override
    public void started(Block block) {
        passedBarrier(block, 0, -1);
    }

    @Override
    public void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        working[wave.index] |= shadow.base == AddressSpace.SHARED && launch.runtime.usersShared.isEmpty() ? 0 : lanes;
    }

    /** A team's main thread has the last warp to itself, and barriers of its own. */
    private long workersOf(Wave wave, long lanes) {
        boolean isMain = wave.index == working.length - 1
                && wave.index > 0
                && (Long.bitCount(wave.live() | lanes) == 1 || (wave.isLockstep && working[wave.index] == 1));
        return isMain || launch.runtime.isGcc ? 0 : lanes & working[wave.index];
    }

    @Override
    public void arriving(Wave wave, int barrier) {
        long workers = barrier == 0 ? workersOf(wave, wave.mask) : 0;
        if (workers == 0) {
            return;
        }
        int lane = Long.numberOfTrailingZeros(workers);
        long path = wave.pc();
        for (Frame frame = wave.frame(); frame != null; frame = frame.caller()) {
            path = path * 1_000_003 + (frame.caller() == null ? 0 : frame.callSite());
        }
        if (waiting == null) {
            waiting = CheckedLaunch.accessOf(wave, lane, Issue.Action.WAIT);
            waitingPath = path;
        }
        // In lockstep, a wave takes its masked lanes through the barrier with it.
        long passing = workersOf(wave, wave.together() & ~wave.mask);
        gone = passing == 0 ? gone : new ThreadId(wave.block.index(), wave.thread(Long.numberOfTrailingZeros(passing)));
        if (gone != null) {
            report(wave, lane, new Issue.Access(gone, waiting.place(), Issue.Action.PASS));
        } else if (path != waitingPath) {
            report(wave, lane, CheckedLaunch.accessOf(wave, lane, Issue.Action.WAIT));
        }
    }

    @Override
    public void exited(Wave wave, long lanes) {
        long workers = workersOf(wave, lanes);
        if (workers != 0 && gone == null) {
            gone = new ThreadId(wave.block.index(), wave.thread(Long.numberOfTrailingZeros(workers)));
            if (waiting != null) {
                report(
                        wave,
                        Long.numberOfTrailingZeros(workers),
                        new Issue.Access(gone, waiting.place(), Issue.Action.PASS));
            }
        }
    }

    private void report(Wave wave, int lane, Issue.Access other) {
        launch.report(
                new Issue(Issue.Kind.PARTIAL_BARRIER, Objects.requireNonNull(waiting), other, 0, 0, null, false),
                wave.block.grid.kernel(),
                0,
                wave,
                lane);
    }

    @Override
    public void passedBarrier(Block block, int barrier, long waves) {
        for (int wave = 0; wave < working.length; wave++) {
            working[wave] &= (waves >>> wave & 1) == 0 ? -1 : 0;
        }
        waiting = null;
        gone = null;
    }
}
