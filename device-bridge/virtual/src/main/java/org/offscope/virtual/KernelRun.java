package org.offscope.virtual;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.KernelState.ThreadState;
import org.offscope.virtual.check.Reporter;
import org.offscope.virtual.check.Sanitizer;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Grid;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Scheduler;
import org.offscope.virtual.exec.Strand;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.memory.AddressSpace;

/**
 * One launch in progress. It uses all cores, and a kernel without races gives the same result every time, however it is
 * sliced or stepped. Races within a block come out the same every time too. It is for one thread at a time.
 *
 * {@snippet :
 * KernelRun run = new KernelRun(launch, System.out::writeBytes);
 * while (run.advance(1_000_000) == KernelRun.Progress.RUNNING) {}
 * }
 */
public final class KernelRun implements AutoCloseable {
    /** Why {@link #advance} returned. */
    public enum Progress {
        /** The budget is used up. */
        RUNNING,
        AT_BREAKPOINT,
        STEPPED,
        FAULTED,
        ENDED
    }

    /** The most instructions between two deliveries to the listener. */
    private static final long SLICE = 1 << 25;

    private final Launch launch;
    private final KernelListener listener;
    private final AddressSpace memory;
    private final Stops stops;
    private @Nullable ThreadId traced;
    private long @Nullable [] blocks;
    private @Nullable Observer observer;
    private @Nullable Sanitizer sanitizer;
    private int cores = Runtime.getRuntime().availableProcessors();
    private @Nullable Scheduler scheduler;
    private boolean closed;

    /** The launch must be {@linkplain Launch#isValid() valid}. */
    public KernelRun(Launch launch, KernelListener listener) {
        this.launch = launch;
        this.listener = listener;
        memory = launch.kernel().program().memory().space;
        stops = new Stops(launch.kernel().program().sourceMap());
    }

    /** What is being run. */
    public Launch launch() {
        return launch;
    }

    /** Where it stops, and which thread is looked at. */
    public Stops stops() {
        return stops;
    }

    /** Tells the listener of one thread's calls. Like the next three, it counts only before the run begins. */
    public void traceCalls(ThreadId thread) {
        traced = thread;
    }

    /** Runs only these blocks, which are in order and begin with one of the grid. */
    public void runOnly(long[] chosen) {
        blocks = chosen.clone();
        stops.choose(new ThreadId(chosen[0], 0));
    }

    /** Runs blocks on at most so many cores. */
    public void useCores(int most) {
        cores = most;
    }

    /** Internal: has every access checked. */
    public void sanitize(Sanitizer sanitizer, Reporter reporter) {
        this.sanitizer = sanitizer;
        observer = sanitizer.observe(launch, launch.kernel().program().linked, reporter, stops::stopBefore);
    }

    void observe(Observer wanted) {
        observer = wanted;
    }

    /** How many instructions all threads have executed, counting those whose guard was false. */
    public long instructions() {
        return scheduler().instructions();
    }

    /** Why it could not go on, once it has faulted. */
    public Optional<Fault> fault() {
        return Optional.ofNullable(scheduler().fault());
    }

    /** The first of each kind of thing that it went on from, although a GPU would not have. */
    public List<Fault> hazards() {
        return scheduler().hazards();
    }

    /** The threads of the earliest block that has not ended, and the details of the {@linkplain Stops#chosen() chosen one}. */
    public KernelState state() {
        Block block = scheduler().block();
        Kernel kernel = launch.kernel();
        List<ThreadState> threads = IntStream.range(0, (int) launch.block().count())
                .mapToObj(thread -> stateOf(stops.strandOf(block, thread)))
                .toList();
        return new KernelState(
                kernel.symbol(),
                launch.grid().count(),
                block.index(),
                threads,
                stops.chosen(),
                stack(block),
                kernel.program().linked.sharedValues(block),
                kernel.entry.indentionLevel(block),
                instructions());
    }

    private static ThreadState stateOf(@Nullable Strand strand) {
        return strand == null
                ? new ThreadState(ThreadStatus.EXITED, 0, null)
                : new ThreadState(strand.status(), strand.barrier(), strand.nearestSourcePlace());
    }

    private @Nullable Strand chosenIn(Block block) {
        return stops.chosen().block() == block.index()
                ? stops.strandOf(block, stops.chosen().thread())
                : null;
    }

    private List<KernelState.Call> stack(Block block) {
        Strand strand = chosenIn(block);
        List<KernelState.Call> calls = new ArrayList<>();
        int position = strand == null ? 0 : strand.position();
        for (Frame frame = strand == null ? null : strand.frame(); frame != null; frame = frame.caller()) {
            calls.add(new KernelState.Call(
                    frame.code.placeAt(position),
                    frame.code.registers(frame, stops.chosen().thread() % block.grid.lanes())));
            position = frame.callSite();
        }
        return List.copyOf(calls);
    }

    /** If the chosen thread is not running, chooses the one whose turn it is. */
    public void chooseRunningThread() {
        Block block = scheduler().block();
        Strand chosen = chosenIn(block);
        Wave next = block.nextWave();
        if (next != null && (chosen == null || chosen.status() != ThreadStatus.RUNNING)) {
            stops.choose(new ThreadId(block.index(), next.thread(next.firstLane())));
        }
    }

    /**
     * Runs about {@code budget} instructions, or to the next stop.
     *
     * @throws UncheckedIOException if the host whose memory it shares is gone
     */
    public Progress advance(long budget) {
        Progress progress = Progress.RUNNING;
        long start = instructions();
        for (long left = budget; progress == Progress.RUNNING && left > 0; left = budget - (instructions() - start)) {
            progress = slice(Math.min(left, SLICE));
            scheduler().deliver(listener);
        }
        if (progress == Progress.FAULTED) {
            stops.choose(fault().orElseThrow().thread());
        }
        return progress;
    }

    private Progress slice(long budget) {
        Progress progress = Progress.RUNNING;
        memory.kernelStarts();
        try {
            progress = stops.advance(scheduler(), budget, observer);
            return progress;
        } finally {
            memory.kernelPauses(progress != Progress.RUNNING);
        }
    }

    /** Undoes the latest step for all threads, if it {@linkplain Stops#canStepBack can}. What was printed stays printed. */
    public void stepBack() {
        stops.stepBack(scheduler().block());
        if (sanitizer != null) {
            sanitizer.forgetAccesses();
        }
        flush();
    }

    /** Gives the host what a debugger has written to its memory. */
    public void flush() {
        memory.kernelStarts();
        memory.kernelPauses(true);
    }

    /** Internal: a thread's calls, innermost first; empty unless it has started and not exited. */
    public List<StackFrame> framesOf(ThreadId thread) {
        Block block = scheduler().block();
        Strand strand = thread.block() == block.index() ? stops.strandOf(block, thread.thread()) : null;
        int lanes = block.grid.lanes();
        return strand == null
                ? List.of()
                : StackFrame.stack(
                        launch.kernel().program().sourceMap(),
                        block.waves().get(thread.thread() / lanes),
                        thread.thread() % lanes,
                        strand.frame(),
                        strand.position(),
                        stops.hasJustWritten(block, thread.thread()));
    }

    private Scheduler scheduler() {
        if (closed) {
            throw new IllegalStateException("the run is closed");
        } else if (scheduler == null) {
            Kernel kernel = launch.kernel();
            Grid grid =
                    kernel.entry.grid(launch, memory, kernel.program().memory().stackLimit(), kernel.independentLanes);
            scheduler = new Scheduler(grid, cores, observer, traced, blocks);
        }
        return scheduler;
    }

    /** Gives its shared memory back, which otherwise stays for as long as the device's memory does. */
    @Override
    public void close() {
        if (scheduler != null && !closed) {
            scheduler.close();
        }
        closed = true;
    }
}
