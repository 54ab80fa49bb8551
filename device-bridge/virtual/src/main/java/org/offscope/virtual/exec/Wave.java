package org.offscope.virtual.exec;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.ThreadStatus;

/** Up to 64 threads of a block, whose active lanes execute each instruction together. */
public final class Wave {
    /** A turn without a visible instruction ends after so many stretches, as the wave may be in an endless loop. */
    private static final int TURN_STRETCHES = 256;

    public final Block block;
    public final int index;
    public final int lanes;
    public final LocalMemory local;

    /** Each lane's place in the block, along x, y and z. */
    public final long[][] threadIds = new long[3][];

    /** What each lane has brought to a {@link #meet meeting}. */
    public final long[] contributions;

    /** For use within one instruction. */
    public final long[] scratch;

    /** The active lanes' frame's, by register and then by lane. */
    public long[][] registers = {};

    /** The active lanes. Code in lockstep sets it, perhaps to none, or to lanes that have no thread. */
    public long mask;

    public final boolean isLockstep;

    /** Whether a debugger has stopped the active lanes at their next instruction already, so that its tripwire lets them pass. */
    public boolean isExcused;

    final long everyLane;
    long live;
    int pc;

    @SuppressWarnings("NullAway.Init") // A wave starts in its kernel's frame.
    Frame frame;

    private final Strands strands;
    private final boolean independentLanes;

    /** Whether all its lanes wait or have exited. */
    private boolean isIdle = true;

    /** At this rank the active lanes have caught up with others. */
    private int limit;

    private int turnLeft;

    /** The last of the instructions that are being executed in one go, and are counted already. */
    private int stretchEnd;

    private boolean hasContributions;

    Wave(Block block, int index) {
        this.block = block;
        this.index = index;
        lanes = block.grid.lanes();
        everyLane = -1L >>> -lanes;
        independentLanes = block.grid.pace() == Grid.Pace.EACH_LANE;
        isLockstep = block.grid.pace() == Grid.Pace.LOCKSTEP;
        local = new LocalMemory(lanes);
        strands = new Strands(lanes);
        contributions = new long[lanes];
        scratch = new long[lanes];
        for (int axis = 0; axis < threadIds.length; axis++) {
            threadIds[axis] = new long[lanes];
            for (int lane = 0; lane < lanes; lane++) {
                threadIds[axis][lane] = Grid.coordinate(thread(lane), block.grid.threads(), axis);
            }
        }
    }

    /** A lane's number in the block. */
    public int thread(int lane) {
        return index * lanes + lane;
    }

    public int firstLane() {
        return Long.numberOfTrailingZeros(mask) & (Long.SIZE - 1);
    }

    /** What an instruction counts for. */
    private int weight() {
        return Math.max(1, Long.bitCount(mask));
    }

    /** The lanes that go with the active ones to a barrier or an exit. */
    public long together() {
        return isLockstep ? live : mask;
    }

    /** Those that have not exited. */
    public long live() {
        return live;
    }

    public Frame frame() {
        return frame;
    }

    /** Within an operation, the instruction after it; otherwise the one that is next. */
    public int pc() {
        return pc;
    }

    /** Whether the active lanes of both are at one instruction. */
    public boolean standsWith(Wave other) {
        return !isIdle && pc == other.pc && frame.code.equals(other.frame.code);
    }

    /** Whether a tripwire lies before the active lanes. */
    public boolean isAtTripwire() {
        return !frame.operations[pc].equals(frame.code.operations[pc]);
    }

    /** Where a lane stands; null once it has exited. */
    public @Nullable Strand strandOf(int lane) {
        if (isLockstep) {
            return (live >>> lane & 1) == 0
                    ? null
                    : inLockstep(lane, isIdle ? strands.all().getFirst() : new Strand(frame, pc, mask));
        } else if ((mask >>> lane & 1) != 0) {
            return new Strand(frame, pc, mask);
        }
        return strands.all().stream()
                .filter(strand -> strand.has(lane))
                .findFirst()
                .orElse(null);
    }

    /** A lane that was masked off before a call is still in the caller. */
    private static Strand inLockstep(int lane, Strand whole) {
        if (whole.has(lane)) {
            return whole;
        }
        Frame own = whole.frame;
        int position = whole.position();
        for (; own.caller != null && (own.lanes >>> lane & 1) == 0; own = own.caller) {
            position = own.callSite();
        }
        Strand masked = new Strand(own, position + 1, 1L << lane);
        masked.status = ThreadStatus.MASKED_OFF;
        return masked;
    }

    void start(int threads) {
        live = everyLane >>> (lanes - Math.min(lanes, threads));
        mask = live;
        isIdle = false;
        turnLeft = TURN_STRETCHES;
        local.reset();
        strands.reset();
        if (hasContributions) {
            Arrays.fill(contributions, 0);
            hasContributions = false;
        }
        Frame first = block.calls.open(this, block.grid.kernel(), null);
        enter(first, 0);
        block.calls.entered(this);
    }

    /** Runs to the end of its turn. This is the loop that nearly all time is spent in. */
    void takeTurn() {
        prepare();
        if (block.observer != null && !independentLanes) {
            runObserved();
            return;
        } else if (isAlone() && !independentLanes) {
            runAlone();
            return;
        }
        boolean ended;
        do {
            Code code = frame.code;
            int last = code.stretchEnds[pc];
            ended = independentLanes ? step() : runTo(code, last);
        } while (!ended);
    }

    private boolean isAlone() {
        return block.runnable == 1L << index && strands.isEmpty();
    }

    /** Where its turns end makes no difference, until it has company. */
    private void runAlone() {
        for (int left = TURN_STRETCHES; left > 0; left--) {
            Code code = frame.code;
            int last = code.soloEnds[pc];
            turnLeft = TURN_STRETCHES;
            if (runTo(code, last) || !strands.isEmpty()) {
                return;
            }
        }
    }

    /** As the others, with the frame's follower, and with no stretch that goes on past an access. */
    private void runObserved() {
        boolean ended = false;
        for (int left = 4 * TURN_STRETCHES; !ended && (left > 0 || !isAlone()); left--) {
            Frame own = frame;
            int at = pc;
            int last = own.code.stretchEnds[at];
            turnLeft = isAlone() ? TURN_STRETCHES : turnLeft;
            stretchEnd = last;
            block.instructions += (last + 1L - at) * weight();
            do {
                pc = at + 1;
                follow(own, at);
                own.operations[at].execute(this);
            } while (at++ != last);
            ended = endStretch(own.code.visible[last]);
        }
    }

    private void follow(Frame own, int at) {
        Follower follower = own.follower;
        if (follower != null) {
            follower.before(this, at);
        }
    }

    private boolean runTo(Code code, int last) {
        Operation[] operations = frame.operations;
        int at = pc;
        stretchEnd = last;
        block.instructions += (last + 1L - at) * weight();
        do {
            pc = at + 1;
            operations[at].execute(this);
        } while (at++ != last);
        return endStretch(code.visible[last]);
    }

    /** Goes back to before the instruction that has thrown. */
    void rewind() {
        pc--;
        block.instructions -= (stretchEnd + 1L - pc) * weight();
    }

    /** Makes lanes active, if a barrier has left none. */
    void prepare() {
        if (isIdle) {
            reschedule();
        }
    }

    boolean isAtVisibleInstruction() {
        return frame.code.visible[pc] || (turnLeft == 1 && frame.code.stretchEnds[pc] == pc) || independentLanes;
    }

    /** Executes one instruction, and returns whether that ended the turn. */
    boolean step() {
        Code code = frame.code;
        turnLeft = isAlone() ? TURN_STRETCHES : turnLeft;
        int at = pc++;
        stretchEnd = at;
        block.instructions += weight();
        follow(frame, at);
        frame.operations[at].execute(this);
        return independentLanes ? nextInRound() : code.stretchEnds[at] == at && endStretch(code.visible[at]);
    }

    private boolean endStretch(boolean visible) {
        if (isIdle || (limit != Strands.NO_LIMIT && frame.code.ranks[pc] >= limit)) {
            reschedule();
        }
        if (--turnLeft > 0 && !visible && !isIdle) {
            return false;
        }
        turnLeft = TURN_STRETCHES;
        if (!isIdle && !strands.isEmpty()) {
            beFair();
        }
        return true;
    }

    private void beFair() {
        if (strands.spins()) {
            park().yielded = true;
            reschedule();
        } else if (strands.yieldExpires()) {
            reschedule();
        }
    }

    /** Where lanes are independent, each has one instruction in a turn. */
    private boolean nextInRound() {
        if (!isIdle) {
            park().yielded = true;
        }
        if (resume()) {
            return false;
        }
        reschedule();
        return true;
    }

    private Strand park() {
        Strand parked = new Strand(frame, pc, mask);
        strands.add(parked);
        mask = 0;
        isIdle = true;
        return parked;
    }

    private void reschedule() {
        if (!isIdle) {
            park();
        }
        if (!resume() && !(strands.endYields() && resume())) {
            block.runnable &= ~(1L << index);
        }
    }

    private boolean resume() {
        Strand next = strands.take(independentLanes);
        if (next != null) {
            mask = next.lanes;
            isIdle = false;
            enter(next.frame, next.pc);
        }
        return next != null;
    }

    private void enter(Frame entered, int at) {
        frame = entered;
        registers = entered.registers;
        pc = at;
        limit = independentLanes ? Strands.NO_LIMIT : strands.limitIn(entered);
    }

    /** Sends those of the active lanes that are in {@code taken} to an instruction. The others stay active. */
    public void branch(long taken, int target) {
        long going = taken & mask;
        if (going == mask) {
            pc = target;
        } else if (going != 0) {
            Strand parked = new Strand(frame, target, going);
            parked.yielded = independentLanes;
            strands.add(parked);
            mask &= ~going;
            limit = independentLanes ? limit : Math.min(limit, parked.rank());
        }
    }

    public void jump(int target) {
        pc = target;
    }

    /** Enters a function, whose frame the front end then fills. */
    public void call(Code callee) {
        Frame called = block.calls.open(this, callee, frame);
        enter(called, 0);
        block.calls.entered(this);
    }

    /** Whether other lanes are yet to reach the end of this function, and are worth waiting for. */
    public boolean awaitsOthers() {
        return limit != Strands.NO_LIMIT;
    }

    /** Returns to the caller. */
    public void leave() {
        Frame left = frame;
        enter(Objects.requireNonNull(left.caller), left.returnTo);
        block.calls.close(left, isLockstep ? -1 : mask);
    }

    public void exit() {
        for (Frame each = frame; each != null; each = each.caller) {
            block.calls.close(each, isLockstep ? -1 : mask);
        }
        long exited = together();
        live &= ~exited;
        mask = 0;
        isIdle = true;
        if (!strands.isEmpty()) {
            completeMeetings();
        }
        block.exited(this, exited);
    }

    /** Waits for those of some lanes that have not exited. */
    public void meet(long members, Meeting meeting) {
        hasContributions = true;
        if ((members & live & ~mask) == 0) {
            meeting.complete(registers, mask, mask);
            return;
        }
        suspend(ThreadStatus.AWAITING_WARP, members | mask, meeting);
        completeMeetings();
    }

    private void completeMeetings() {
        strands.completeMeetings(live, independentLanes);
    }

    /** Waits at a barrier for a number of threads, or {@link Barriers#EVERYONE}. The lanes in {@code votes} are counted. */
    public void await(int barrier, int threads, long votes, Meeting meeting) {
        long arriving = together();
        if (block.observer != null) {
            block.observer.arriving(this, barrier);
        }
        suspend(ThreadStatus.AT_BARRIER, barrier, meeting);
        block.barriers.arrive(this, arriving, barrier, threads, votes);
    }

    /** Counts the active lanes in at a barrier, without waiting. */
    public void arrive(int barrier, int threads) {
        block.barriers.arrive(this, mask, barrier, threads, 0);
    }

    private void suspend(ThreadStatus status, long waitsFor, Meeting meeting) {
        Strand parked = park();
        parked.status = status;
        parked.waitsFor = waitsFor;
        parked.meeting = meeting;
    }

    void leaveBarrier(int barrier, long outcome) {
        if (strands.leaveBarrier(barrier, outcome, independentLanes)) {
            block.runnable |= 1L << index;
            enter(frame, pc);
        }
    }

    /** The active lanes have read a value that another thread may change. If it stays the same, they are spinning. */
    public void polled(long value) {
        strands.polled(pc, value);
    }

    void save(Snapshot into) {
        Frame savedFrame = frame;
        long[] numbers = {mask, live, pc, limit, turnLeft, isIdle ? 1 : 0};
        into.keep(frame);
        into.keep(contributions);
        local.save(into);
        strands.save(into);
        into.onRestore(() -> {
            frame = savedFrame;
            registers = frame.registers;
            isExcused = false;
            mask = numbers[0];
            live = numbers[1];
            pc = (int) numbers[2];
            limit = (int) numbers[3];
            turnLeft = (int) numbers[4];
            isIdle = numbers[5] != 0;
        });
    }
}
