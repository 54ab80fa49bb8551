package org.offscope.virtual.exec;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.ThreadStatus;

/**
 * The lanes of a wave that are not active, and which go next. The deepest call goes first, and in one call the lowest
 * rank, so those that are ahead wait to be rejoined. Lanes that spin yield for a while: those they wait for may be ahead.
 */
final class Strands {
    static final int NO_LIMIT = Integer.MAX_VALUE;

    private static final int SHORTEST_YIELD = 16;
    private static final int LONGEST_YIELD = 1 << 24;
    private static final int POLLS_OF_A_SPIN = 3;

    /** A loop of plain loads is taken for a spin after so many turns. */
    private static final int TURNS_OF_A_SPIN = 1 << 15;

    private final Strand[] parked;
    private int count;
    private int yieldTurns;
    private int yieldTurnsLeft;
    private int turnsAlone;
    private long lastPoll;
    private long pollBefore;
    private int repeatedPolls;

    Strands(int lanes) {
        parked = new Strand[lanes];
    }

    void reset() {
        count = 0;
        yieldTurns = SHORTEST_YIELD;
        yieldTurnsLeft = 0;
        turnsAlone = 0;
        lastPoll = 0;
        pollBefore = 0;
        repeatedPolls = 0;
    }

    boolean isEmpty() {
        return count == 0;
    }

    List<Strand> all() {
        return Arrays.asList(parked).subList(0, count);
    }

    void add(Strand strand) {
        parked[count++] = strand;
    }

    /** Removes the strand that is to run, joined by all that stand where it does. Null if all wait or have yielded. */
    @Nullable
    Strand take(boolean inLaneOrder) {
        Strand best = null;
        for (int i = 0; i < count; i++) {
            Strand each = parked[i];
            if (isReady(each) && (best == null || goesBefore(each, best, inLaneOrder))) {
                best = each;
            }
        }
        long lanes = 0;
        for (int i = count - 1; best != null && i >= 0; i--) {
            Strand each = parked[i];
            if (isReady(each) && each.pc == best.pc && each.frame.equals(best.frame)) {
                yieldTurns = lanes == 0 ? yieldTurns : SHORTEST_YIELD;
                lanes |= each.lanes;
                parked[i] = parked[--count];
            }
        }
        if (best != null) {
            best.lanes = lanes;
            turnsAlone = 0;
            if (inLaneOrder && best.frame.code.visible[best.pc]) {
                putBackLaterLanes(best);
            }
        }
        return best;
    }

    /** Those that come after a lane of another strand. */
    private void putBackLaterLanes(Strand taken) {
        long others = 0;
        for (int i = 0; i < count; i++) {
            others |= isReady(parked[i]) ? parked[i].lanes : 0;
        }
        long later = taken.lanes & -Long.lowestOneBit(others);
        if (later != 0) {
            add(new Strand(taken.frame, taken.pc, later));
            taken.lanes &= ~later;
        }
    }

    private static boolean isReady(Strand strand) {
        return strand.status == ThreadStatus.RUNNING && !strand.yielded;
    }

    private static boolean goesBefore(Strand a, Strand b, boolean inLaneOrder) {
        if (inLaneOrder) {
            return Long.numberOfTrailingZeros(a.lanes) < Long.numberOfTrailingZeros(b.lanes);
        }
        return a.frame.depth != b.frame.depth ? a.frame.depth > b.frame.depth : a.rank() < b.rank();
    }

    /** The rank at which the active lanes of a frame have caught up with others. */
    int limitIn(Frame frame) {
        int limit = NO_LIMIT;
        for (int i = 0; i < count; i++) {
            Strand each = parked[i];
            if (each.frame.equals(frame) && isReady(each)) {
                limit = Math.min(limit, each.rank());
            }
        }
        return limit;
    }

    /** Returns whether any had yielded. */
    boolean endYields() {
        boolean any = false;
        for (int i = 0; i < count; i++) {
            any |= parked[i].yielded;
            parked[i].yielded = false;
        }
        yieldTurnsLeft = 0;
        return any;
    }

    /** The active lanes have read a value that another thread may change. */
    void polled(int pc, long value) {
        long poll = value * 31 + pc;
        repeatedPolls = poll == lastPoll || poll == pollBefore ? repeatedPolls + 1 : 0;
        pollBefore = lastPoll;
        lastPoll = poll;
    }

    /** Counts a turn of the active lanes, and returns whether they are to yield. */
    boolean spins() {
        if (repeatedPolls < POLLS_OF_A_SPIN && ++turnsAlone < TURNS_OF_A_SPIN) {
            return false;
        }
        repeatedPolls = 0;
        yieldTurnsLeft = yieldTurns;
        yieldTurns = Math.min(2 * yieldTurns, LONGEST_YIELD);
        return true;
    }

    /** Counts a turn, and returns whether that ended the yields. */
    boolean yieldExpires() {
        return yieldTurnsLeft > 0 && --yieldTurnsLeft == 0 && endYields();
    }

    /** Returns whether any waited there. */
    boolean leaveBarrier(int barrier, long outcome, boolean yield) {
        boolean any = false;
        for (int i = 0; i < count; i++) {
            Strand each = parked[i];
            if (each.status == ThreadStatus.AT_BARRIER && each.waitsFor == barrier) {
                each.complete(outcome);
                each.yielded = yield;
                any = true;
            }
        }
        return any;
    }

    /** Lets those go on that have met all the live lanes that they named. They may stand at different instructions. */
    void completeMeetings(long live, boolean yield) {
        for (Strand first : all()) {
            if (first.status == ThreadStatus.AWAITING_WARP) {
                long needed = first.waitsFor & live;
                List<Strand> group = all().stream()
                        .filter(each -> each.status == ThreadStatus.AWAITING_WARP && (each.waitsFor & live) == needed)
                        .toList();
                if (group.stream().mapToLong(each -> each.lanes).sum() == needed) {
                    for (Strand each : group) {
                        each.complete(needed);
                        each.yielded = yield;
                    }
                }
            }
        }
    }

    void save(Snapshot into) {
        List<Strand> saved = all().stream().map(Strand::copy).toList();
        saved.forEach(strand -> into.keep(strand.frame));
        long[] numbers = {yieldTurns, yieldTurnsLeft, turnsAlone, lastPoll, pollBefore, repeatedPolls};
        into.onRestore(() -> {
            count = 0;
            saved.forEach(this::add);
            yieldTurns = (int) numbers[0];
            yieldTurnsLeft = (int) numbers[1];
            turnsAlone = (int) numbers[2];
            lastPoll = numbers[3];
            pollBefore = numbers[4];
            repeatedPolls = (int) numbers[5];
        });
    }
}
