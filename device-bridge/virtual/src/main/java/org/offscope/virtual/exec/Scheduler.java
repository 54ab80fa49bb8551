package org.offscope.virtual.exec;

import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Fault;
import org.offscope.virtual.KernelListener;
import org.offscope.virtual.ThreadId;

/**
 * Runs the blocks of a grid on all cores, with the outcome of running them one after another. Blocks that do not race can
 * tell their order only through atomics, the heap and printing, and before the first of those a block waits for all
 * earlier ones to end. It is for one thread at a time.
 */
public final class Scheduler {
    /** Why {@link #advance} returned. */
    public enum Outcome {
        PAUSED,
        STOPPED,
        FAULTED,
        ENDED
    }

    /** Instructions between two looks at the budget. So many also run before a second worker is worth waking. */
    private static final long QUOTA = 1 << 17;

    private static final long IDLE = Long.MAX_VALUE;
    private static final int SPINS = 200;
    private static final long YIELDING_NANOS = 2_000_000;

    /** Workers that together get less done than so many cores mostly wait for each other. */
    private static final double WORTHWHILE_CORES = 1.15;

    private static final ExecutorService HELPERS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("offscope-blocks-", 0).factory());

    private static final class Worker {
        final Block block;

        /** At most the number of the block that it runs, or {@link #IDLE}. */
        volatile long position = IDLE;

        Worker(Block block) {
            this.block = block;
        }
    }

    final @Nullable ThreadId traced;

    /** Puts a debugger's operations in the place of some of a function's. Any worker may call it. */
    BiConsumer<Code, Operation[]> tripwires = (_, _) -> {};

    private final Grid grid;
    private final int cores;
    private final long @Nullable [] chosen;
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicLong nextBlock = new AtomicLong();
    private final AtomicLong budgetLeft = new AtomicLong();
    private final Queue<Consumer<KernelListener>> news = new ArrayDeque<>();
    private final Map<Fault.Kind, Fault> hazards = new EnumMap<>(Fault.Kind.class);
    private volatile boolean pausing;
    private volatile boolean anyFaulted;
    private volatile @Nullable Block stopped;
    private Block shown;
    private boolean usesOneCore;
    private @Nullable Observer observer;

    /** The count of instructions up to which one worker runs alone. */
    private long aloneUntil = QUOTA;

    /** Begins the first block. {@code traced} is the thread whose calls the listener hears, or null. {@code chosen} has the blocks to run in their order, or is null for all. */
    public Scheduler(
            Grid grid, int cores, @Nullable Observer observer, @Nullable ThreadId traced, long @Nullable [] chosen) {
        this.observer = observer;
        this.chosen = chosen;
        this.grid = grid;
        this.traced = traced;
        this.cores = traced != null || grid.pace() == Grid.Pace.EACH_LANE
                ? 1
                : (int) Math.min(cores, grid.blocks().count());
        shown = new Block(this, grid);
        shown.observer = observer;
        workers.add(new Worker(shown));
        claim(workers.getFirst());
    }

    /** With {@code oneCore}, no later block runs ahead of one that a tripwire stops. */
    public void setTripwires(BiConsumer<Code, Operation[]> wanted, boolean oneCore) {
        tripwires = wanted;
        usesOneCore = oneCore;
        for (Worker worker : workers) {
            worker.block.calls.renewTripwires();
        }
    }

    /** Null for none. */
    public void setObserver(@Nullable Observer wanted) {
        observer = wanted;
    }

    /** The earliest block that has not ended, or else the last. */
    public Block block() {
        return shown;
    }

    public long instructions() {
        long sum = 0;
        for (Worker worker : workers) {
            sum += worker.block.instructions;
        }
        return sum;
    }

    public @Nullable Fault fault() {
        return shown.fault;
    }

    /** The first of each kind of thing that the kernel went on from, although a GPU would not. */
    public synchronized List<Fault> hazards() {
        return List.copyOf(hazards.values());
    }

    /** Passes on what the kernel has had to tell since the last call. */
    public void deliver(KernelListener listener) {
        while (!news.isEmpty()) {
            news.remove().accept(listener);
        }
    }

    /** Runs about so many instructions. With a watcher, which can stop it before any of them, it uses one core. */
    public Outcome advance(long budget, @Nullable Predicate<Wave> watcher) {
        long limit = instructions() + budget;
        while (true) {
            Worker oldest = oldest();
            if (oldest == null) {
                workers.forEach(worker -> shown = worker.block.index() > shown.index() ? worker.block : shown);
                return Outcome.ENDED;
            }
            shown = oldest.block;
            long done = instructions();
            if (shown.fault != null || done >= limit) {
                return shown.fault != null ? Outcome.FAULTED : Outcome.PAUSED;
            }
            shown.observer = observer;
            if (watcher == null
                    && observer == null
                    && !usesOneCore
                    && cores > 1
                    && done >= aloneUntil
                    && shown.index() + 1 < grid.blocks().count()) {
                runOnAllCores(limit - done);
                Block tripped = stopped;
                if (tripped != null) {
                    shown = tripped;
                    stopped = null;
                    return Outcome.STOPPED;
                }
            } else if (shown.run(Math.min(QUOTA, limit - done), watcher)) {
                return Outcome.STOPPED;
            } else if (shown.hasEnded()) {
                oldest.position = IDLE;
            }
        }
    }

    /** Gives the blocks' shared memory back. */
    public void close() {
        workers.forEach(worker -> grid.memory().discard(worker.block.shared));
    }

    private @Nullable Worker oldest() {
        Worker oldest = workers.getFirst();
        for (Worker worker : workers) {
            oldest = worker.position < oldest.position ? worker : oldest;
        }
        return oldest.position != IDLE || claim(oldest) ? oldest : null;
    }

    private boolean claim(Worker worker) { // Until it knows its number, it may be the earliest.
        if (worker.position == IDLE) {
            worker.position = -1;
        }
        long turn = anyFaulted ? IDLE : nextBlock.getAndIncrement();
        long number = chosen == null ? turn : turn < chosen.length ? chosen[(int) turn] : IDLE;
        boolean exists = number < grid.blocks().count();
        worker.position = exists ? number : IDLE;
        if (exists) {
            worker.block.start(number);
        }
        return exists;
    }

    private void runOnAllCores(long budget) {
        while (workers.size() < cores) {
            workers.add(new Worker(new Block(this, grid)));
        }
        budgetLeft.set(budget);
        long start = System.nanoTime();
        List<CompletableFuture<Void>> helpers = workers.stream()
                .skip(1)
                .map(worker -> CompletableFuture.runAsync(() -> work(worker), HELPERS))
                .toList();
        try {
            work(workers.getFirst());
        } finally {
            join(helpers);
            pausing = false;
        }
        double waiting = (double) workers.stream()
                        .mapToLong(worker -> worker.block.waitedNanos)
                        .sum()
                / (System.nanoTime() - start);
        aloneUntil = cores - waiting < WORTHWHILE_CORES ? instructions() + 4 * budget : 0;
    }

    private static void join(List<CompletableFuture<Void>> helpers) {
        try {
            CompletableFuture.allOf(helpers.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof UncheckedIOException hostGone ? hostGone : failure;
        }
    }

    private void work(Worker worker) {
        Block block = worker.block;
        block.observer = null;
        worker.block.waitedNanos = 0;
        long counted = block.instructions;
        try {
            while (!pausing && (!block.hasEnded() || claim(worker))) {
                if (block.fault != null) {
                    anyFaulted = true;
                    awaitEarlierThan(block);
                    break;
                }
                if (block.run(QUOTA, null)) {
                    stopped = block;
                    break;
                }
                if (block.instructions - counted >= QUOTA) {
                    if (budgetLeft.addAndGet(counted - block.instructions) <= 0) {
                        break;
                    }
                    counted = block.instructions;
                }
            }
        } catch (Interruption _) { // Its fault counts only if no earlier block has one.
        } finally { // One that has run out of blocks lets the others finish theirs.
            if (worker.position != IDLE) {
                pausing = true;
            }
            worker.position = block.hasEnded() ? IDLE : worker.position;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time, where cores are fewer than workers.
    void awaitEarlierThan(Block block) {
        long start = 0;
        for (int tries = 0; isBehindAnother(block); tries++) {
            start = tries == 0 ? System.nanoTime() : start;
            if (pausing) {
                throw Interruption.pause();
            } else if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(System.nanoTime() - start < YIELDING_NANOS ? 0 : YIELDING_NANOS / 10);
                Thread.yield();
            }
        }
        block.waitedNanos += start == 0 ? 0 : System.nanoTime() - start;
    }

    private boolean isBehindAnother(Block block) {
        for (int i = 0; i < workers.size(); i++) {
            if (workers.get(i).position < block.index()) {
                return true;
            }
        }
        return false;
    }

    void tell(Consumer<KernelListener> each) {
        news.add(each);
    }

    synchronized void addHazard(Fault hazard) {
        hazards.merge(
                hazard.kind(),
                hazard,
                BinaryOperator.minBy(
                        Comparator.comparingLong(each -> each.thread().block())));
    }
}
