package org.offscope.virtual;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One launch in progress. Blocks run one after another, and the threads of a block take turns of one instruction, so
 * a run is the same every time, however it is sliced or stepped. It is for one thread at a time.
 *
 * {@snippet :
 * KernelRun run = new KernelRun(launch, System.out::writeBytes);
 * while (run.advance(1_000_000) == KernelRun.Progress.RUNNING) {}
 * }
 */
public final class KernelRun {
    /** Why {@link #advance} returned. */
    public enum Progress {
        /** The budget is used up. */
        RUNNING,
        AT_BREAKPOINT,
        STEPPED,
        FAULTED,
        ENDED
    }

    private final Launch launch;
    private final KernelListener listener;
    private final Stops stops = new Stops();
    private @Nullable ThreadId traced;
    private Block block;
    private boolean blockStarted;
    private DeviceThread[] round = {};
    private int turn;
    private long instructions;
    private @Nullable Fault fault;
    private boolean ended;

    /** The launch must be {@linkplain Launch#isValid() valid}. */
    public KernelRun(Launch launch, KernelListener listener) {
        this.launch = launch;
        this.listener = listener;
        block = new Block(launch, listener, 0, 0);
    }

    /** What is being run. */
    public Launch launch() {
        return launch;
    }

    /** Where it stops, and which thread is looked at. */
    public Stops stops() {
        return stops;
    }

    /** Tells the listener of one thread's calls, from its start. */
    public void traceCalls(ThreadId thread) {
        traced = thread;
    }

    /** How many instructions all threads have executed, counting those whose guard was false. */
    public long instructions() {
        return instructions + turn;
    }

    /** Why it could not go on, once it has faulted. */
    public Optional<Fault> fault() {
        return Optional.ofNullable(fault);
    }

    /** The threads as they stand, and the details of the {@linkplain Stops#chosen() chosen one}. */
    public KernelState state() {
        return new Inspection(block, stops.chosen()).state(instructions());
    }

    /** If the chosen thread is not running, chooses the one whose turn it is. */
    public void chooseRunningThread() {
        ThreadId chosen = stops.chosen();
        boolean runs = chosen.block() == block.index && block.threads[chosen.thread()].status == ThreadStatus.RUNNING;
        if (!runs && turn < round.length) {
            stops.choose(round[turn].id());
        }
    }

    /** Runs about {@code budget} instructions, or to the next stop. */
    public Progress advance(long budget) {
        long limit = instructions + Math.min(budget, Long.MAX_VALUE / 2);
        while (fault == null && !ended) {
            if (turn == round.length) {
                beginRound();
                continue;
            }
            if (instructions >= limit) {
                return Progress.RUNNING;
            }
            try {
                Progress stop = stops.isWatching() ? watchRound() : runRounds(limit);
                if (stop != Progress.RUNNING) {
                    return stop;
                }
            } catch (Trap trap) {
                round[turn].next--;
                fail(round[turn], trap);
            }
        }
        return ended ? Progress.ENDED : Progress.FAULTED;
    }

    /** The loop that nearly all time is spent in. */
    private Progress runRounds(long limit) {
        DeviceThread[] threads = round;
        int i = turn;
        try {
            while (true) {
                for (; i < threads.length; i++) {
                    DeviceThread thread = threads[i];
                    thread.operations[thread.next++].execute(thread, thread.registers);
                }
                if (instructions >= limit || !block.repeatRound()) {
                    return Progress.RUNNING;
                }
                instructions += i;
                i = 0;
            }
        } finally {
            turn = i;
        }
    }

    private Progress watchRound() {
        for (; turn < round.length; turn++) {
            DeviceThread thread = round[turn];
            Progress stop = stops.beforeTurn(thread);
            if (stop != Progress.RUNNING) {
                return stop;
            }
            thread.operations[thread.next++].execute(thread, thread.registers);
        }
        return Progress.RUNNING;
    }

    private void beginRound() {
        instructions += turn;
        turn = 0;
        if (!blockStarted) {
            startBlock();
        }
        round = block.nextRound();
        if (round.length > 0) {
            return;
        }
        List<DeviceThread> waiting = Arrays.stream(block.threads)
                .filter(thread -> thread.status != ThreadStatus.EXITED)
                .toList();
        if (!waiting.isEmpty()) {
            fail(waiting.getFirst(), new Trap(Fault.Kind.DEADLOCK, describeWaits(waiting)));
        } else if (block.index + 1 == launch.grid().count()) {
            ended = true;
        } else {
            block = new Block(launch, listener, block.index + 1, block.rounds);
            blockStarted = false;
        }
    }

    private void startBlock() {
        blockStarted = true;
        List<Kernel.Parameter> parameters = launch.kernel().parameters();
        for (DeviceThread thread : block.threads) {
            thread.traced = thread.id().equals(traced);
            try {
                thread.start(parameters);
            } catch (Trap trap) {
                fail(thread, trap);
                return;
            }
        }
    }

    private void fail(DeviceThread thread, Trap trap) {
        Place place = Inspection.nearestSourcePlace(thread);
        String detail = trap.detail;
        if (trap.access != null) {
            String opcode =
                    thread.frame.routine.function.body().get(thread.position()).opcode();
            detail = Stream.of("st.", "atom.", "red.").anyMatch(opcode::startsWith) ? "write" : "read";
        }
        fault = new Fault(trap.kind, detail, thread.id(), place, trap.access);
        stops.choose(thread.id());
    }

    private static String describeWaits(List<DeviceThread> waiting) {
        Map<String, List<DeviceThread>> groups = waiting.stream()
                .collect(Collectors.groupingBy(
                        thread -> (thread.status == ThreadStatus.AT_BARRIER
                                        ? "at barrier " + thread.waitsFor
                                        : "for their warp")
                                + " " + Inspection.nearestSourcePlace(thread).where(),
                        TreeMap::new,
                        Collectors.toList()));
        return "no thread can run: "
                + groups.entrySet().stream()
                        .limit(8)
                        .map(group -> group.getValue().size() + " from thread "
                                + group.getValue().getFirst().index + " wait " + group.getKey())
                        .collect(Collectors.joining("; "));
    }
}
