package org.offscope.virtual.exec;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Fault;
import org.offscope.virtual.KernelListener;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.ThreadStatus;
import org.offscope.virtual.memory.Allocation;

/** A block that is running: its waves, whose turn it is, and its shared memory. A worker uses one for block after block. */
public final class Block {
    private static final int DEADLOCK_GROUPS_SHOWN = 8;

    public final Grid grid;
    public final Allocation shared;

    /** Null for none. */
    public @Nullable Observer observer;

    /** Its place in the grid, and the sizes of both, along x, y and z, as registers that nothing writes. */
    public final long[][] ids = new long[3][];

    public final long[][] threadCounts = new long[3][];
    public final long[][] blockCounts = new long[3][];

    final Scheduler scheduler;
    final Wave[] waves;
    final Barriers barriers;
    final Calls calls = new Calls(this);

    /** Of all the blocks that it has been, counted for each lane. */
    long instructions;

    long liveWaves;
    long runnable;
    long waitedNanos;

    @Nullable
    Fault fault;

    private long index;
    private long ticks;
    private boolean isOldest;
    private boolean isToStop;
    private int hazards;

    /** The waves that are yet to have their turn in this round. */
    private long pending;

    /** While it is watched, the first wave that may have the next instruction. */
    private int cursor;

    Block(Scheduler scheduler, Grid grid) {
        this.scheduler = scheduler;
        this.grid = grid;

        shared = grid.memory().newSharedMemory(grid.sharedBytes());
        waves = new Wave[(int) Math.ceilDiv(grid.threads().count(), grid.lanes())];
        Arrays.setAll(waves, wave -> new Wave(this, wave));
        barriers = new Barriers(this, waves.length);
        Arrays.setAll(ids, _ -> new long[grid.lanes()]);
        Arrays.setAll(threadCounts, axis -> Lanes.uniform(grid.lanes(), Grid.size(grid.threads(), axis)));
        Arrays.setAll(blockCounts, axis -> Lanes.uniform(grid.lanes(), Grid.size(grid.blocks(), axis)));
    }

    public long index() {
        return index;
    }

    /** Stands in for the device's clocks: it rises whenever it is read. */
    public long tick() {
        return ++ticks;
    }

    /** Those that have threads which have not exited. */
    public long liveWaves() {
        return liveWaves;
    }

    public List<Wave> waves() {
        return List.of(waves);
    }

    /** Where a thread stands; null once it has exited. */
    public @Nullable Strand strandOf(int thread) {
        return waves[thread / grid.lanes()].strandOf(thread % grid.lanes());
    }

    /** The wave whose turn is next, if any can run. */
    public @Nullable Wave nextWave() {
        long candidates = pending != 0 ? pending : runnable;
        Wave next = candidates == 0 ? null : waves[Long.numberOfTrailingZeros(candidates)];
        if (next != null) {
            next.prepare();
        }
        return next;
    }

    /** Waits until all earlier blocks have ended. An instruction whose order among blocks matters calls it before it does anything. */
    public void awaitEarlierBlocks() {
        if (!isOldest) {
            scheduler.awaitEarlierThan(this);
            isOldest = true;
        }
    }

    /** Has the listener told something, in the order of the blocks. */
    public void tell(Consumer<KernelListener> news) {
        awaitEarlierBlocks();
        scheduler.tell(news);
    }

    public boolean hasEnded() {
        return liveWaves == 0;
    }

    void start(long number) {
        index = number;
        ticks = 0;
        pending = 0;
        isOldest = false;
        liveWaves = -1L >>> -waves.length;
        runnable = liveWaves;
        barriers.reset();
        if (shared.hasChanged()) {
            shared.clear();
        }
        for (int axis = 0; axis < ids.length; axis++) {
            long id = Grid.size(grid.blocks(), axis) == 1 ? 0 : Grid.coordinate(number, grid.blocks(), axis);
            if (ids[axis][0] != id) {
                Arrays.fill(ids[axis], id);
            }
        }
        if (observer != null) {
            observer.started(this);
        }
        try {
            for (Wave wave : waves) {
                wave.start((int) grid.threads().count() - wave.thread(0));
                grid.start().accept(wave);
            }
        } catch (Trap trap) {
            fault = new Fault(
                    trap.kind,
                    trap.detail,
                    new ThreadId(index, 0),
                    grid.kernel().placeAt(0),
                    null);
        }
    }

    /** Runs about so many instructions. Returns true if a tripwire stopped it, or the watcher, which is asked before each. */
    boolean run(long budget, @Nullable Predicate<Wave> watcher) {
        long limit = instructions + budget;
        Wave wave = waves[0];
        try {
            while (instructions < limit && !isToStop && (pending != 0 || beginRound())) {
                if (watcher == null) {
                    wave = waves[Long.numberOfTrailingZeros(pending)];
                    wave.takeTurn();
                    pending &= pending - 1;
                    continue;
                }
                wave = nextInStep();
                if (watcher.test(wave)) {
                    return true;
                }
                cursor = wave.index + 1;
                pending &= wave.step() ? ~(1L << wave.index) : -1;
            }
        } catch (Trap trap) {
            fault = faultOf(wave, trap);
            wave.rewind();
        } catch (Interruption interruption) {
            wave.rewind();
            return interruption.isStop();
        }
        boolean stopped = isToStop && fault == null;
        isToStop = false;
        return stopped;
    }

    /** For an observer: stops once the present instruction is complete, if that is a visible one or a watcher is asked. */
    public void stopAfterInstruction() {
        isToStop = true;
    }

    /** Lets the other waves catch up with a stopped one, as far as nobody can tell that they went ahead of their turn. */
    public void gatherAt(Wave stopped) {
        for (Wave wave : waves) {
            try {
                while ((pending >>> wave.index & 1) != 0 && isOnItsWay(wave, stopped)) {
                    pending &= wave.step() ? ~(1L << wave.index) : -1;
                }
            } catch (Trap | Interruption _) {
                wave.rewind(); // It happens again in the wave's turn.
            }
        }
    }

    private static boolean isOnItsWay(Wave wave, Wave stopped) {
        wave.prepare();
        return !wave.standsWith(stopped) && !wave.isAtVisibleInstruction();
    }

    void save(Snapshot into) {
        long[] numbers = {instructions, liveWaves, runnable, ticks, pending, cursor};
        byte[] sharedBytes = shared.contents().toArray(ValueLayout.JAVA_BYTE);
        barriers.save(into);
        for (Wave wave : waves) {
            wave.save(into);
        }
        into.onRestore(() -> {
            instructions = numbers[0];
            liveWaves = numbers[1];
            runnable = numbers[2];
            ticks = numbers[3];
            pending = numbers[4];
            cursor = (int) numbers[5];
            fault = null;
            shared.contents().copyFrom(MemorySegment.ofArray(sharedBytes));
            calls.forgetUnused();
        });
    }

    private boolean beginRound() {
        if (runnable == 0 && liveWaves != 0) {
            fault = deadlock();
        }
        pending = runnable;
        cursor = 0;

        return pending != 0;
    }

    /**
     * For a debugger the waves go in step through what nobody else can see, so that they reach a line together. The visible
     * instructions keep their order.
     */
    private Wave nextInStep() {
        for (int i = 0; i < waves.length; i++) {
            Wave wave = waves[(cursor + i) % waves.length];
            if ((pending >>> wave.index & 1) != 0) {
                wave.prepare();
                if (!wave.isAtVisibleInstruction()) {
                    return wave;
                }
            }
        }
        return waves[Long.numberOfTrailingZeros(pending)];
    }

    void exited(Wave wave, long lanes) {
        if (observer != null) {
            observer.exited(wave, lanes);
        }
        liveWaves &= wave.live == 0 ? ~(1L << wave.index) : -1;
        barriers.exited(wave);
    }

    boolean isNewHazard(Fault.Kind kind) {
        return (hazards >>> kind.ordinal() & 1) == 0;
    }

    /** Notes something that the wave goes on from, although a GPU would not. */
    void addHazard(Wave wave, Trap trap) {
        hazards |= 1 << trap.kind.ordinal();
        scheduler.addHazard(faultOf(wave, trap));
    }

    private Fault faultOf(Wave wave, Trap trap) {
        ThreadId thread = new ThreadId(index, wave.thread(trap.lane < 0 ? wave.firstLane() : trap.lane));
        Place place = new Strand(wave.frame, wave.pc - 1, wave.mask).nearestSourcePlace();
        return new Fault(trap.kind, trap.detail, thread, place, trap.access);
    }

    private Fault deadlock() {
        Map<String, List<Integer>> groups = new TreeMap<>();
        Fault first = null;
        for (int thread = 0; thread < grid.threads().count(); thread++) {
            Strand strand = strandOf(thread);
            if (strand != null) {
                Place place = strand.nearestSourcePlace();
                String where =
                        strand.status == ThreadStatus.AT_BARRIER ? "at barrier " + strand.barrier() : "for their warp";
                groups.computeIfAbsent(where + " " + place.where(), _ -> new ArrayList<>())
                        .add(thread);
                first = first != null
                        ? first
                        : new Fault(Fault.Kind.DEADLOCK, "", new ThreadId(index, thread), place, null);
            }
        }
        String detail = groups.entrySet().stream()
                .limit(DEADLOCK_GROUPS_SHOWN)
                .map(group -> group.getValue().size() + " from thread "
                        + group.getValue().getFirst() + " wait " + group.getKey())
                .collect(Collectors.joining("; ", "no thread can run: ", ""));
        return new Fault(
                Fault.Kind.DEADLOCK, detail, Objects.requireNonNull(first).thread(), first.place(), null);
    }
}
