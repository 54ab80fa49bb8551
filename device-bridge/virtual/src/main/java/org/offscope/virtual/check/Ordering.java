package org.offscope.virtual.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/**
 * What orders the accesses of a launch. Time goes in intervals, and a new one begins with each block, barrier, release and acquire.
 * Where it has to simplify, it takes accesses to be ordered, so that it may miss a race and never makes one up.
 */
final class Ordering implements Observer {
    /** The channels of atomics with fences. A lock's is its address. */
    private static final long DEVICE = 0;

    private static final long BLOCK = 1;

    private final Sanitizer clock;
    private final int lanes;
    private final int threads;
    /** The bits of a thread's number that tell actors apart. GCC runs one OpenMP thread in a whole warp, and its atomics in the first lane. */
    private final int actorBits;

    /** The first interval of each block so far. */
    private int[] blockStarts = new int[64];

    private int blocks;
    int blockStart;

    /** Up to this interval, all of the block's accesses come before what any of its threads does now. */
    int knownToAll;

    /** The same for what one wave knows of another, after barriers that only some have passed. */
    private final int[][] known;

    /** When each thread last met others of its warp. */
    private final int[] metAt;

    private final Map<Long, Channel> channels = new HashMap<>();

    /** By wave, the lanes that have fenced for the device and for the block, and those that have used an atomic. */
    private final long[][] fenced;

    private final long[] talked;

    /** By thread, a bit for each lock that it holds, and whether it went on without having got one. */
    final long[] locks;

    final boolean[] hasForcedLock;
    private final Map<Long, Integer> lockNumbers = new HashMap<>();

    /** One block's releases: each thread's last, and up to when the block's barriers had made the others' accesses known to one. */
    private static final class Releases {
        final Map<Integer, Integer> byThread = new HashMap<>();
        int covered;
    }

    private static final class Channel {
        final Map<Integer, Releases> byBlock = new HashMap<>();

        /** In the running block: each thread's last acquire, the last of any, and the last that a barrier has passed on. */
        final Map<Integer, Integer> acquired = new HashMap<>();

        int latest;
        int passedOn;
    }

    /** The channels that the running block has acquired. */
    private final Map<Long, Channel> heard = new HashMap<>();

    Ordering(CheckedLaunch launch) {
        clock = launch.sanitizer;
        lanes = launch.runtime.lanes;
        actorBits = launch.runtime.isGcc ? -lanes : -1;
        threads = (int) launch.launch.block().count();
        int waves = Math.ceilDiv(threads, lanes);
        known = new int[waves][waves];
        metAt = new int[threads];
        fenced = new long[2][waves];
        talked = new long[waves];
        locks = new long[threads];
        hasForcedLock = new boolean[threads];
    }

    @Override
    public void started(Block block) {
        knownToAll = clock.interval;
        blockStart = ++clock.interval;
        blockStarts = blocks < blockStarts.length ? blockStarts : Arrays.copyOf(blockStarts, 2 * blocks);
        blockStarts[blocks++] = blockStart;
        Arrays.fill(fenced[0], 0);
        Arrays.fill(fenced[1], 0);
        Arrays.fill(talked, 0);
        heard.values().forEach(channel -> {
            channel.acquired.clear();
            channel.latest = 0;
            channel.passedOn = 0;
        });
        heard.clear();
        if (anyLocks()) {
            Arrays.fill(locks, 0);
        }
    }

    /** The number of the block that an interval of this launch is in. */
    int blockOf(int interval) {
        int found = Arrays.binarySearch(blockStarts, 0, blocks, interval);
        return found >= 0 ? found : -found - 2;
    }

    /** A wave that has exited has arrived at every later barrier. */
    @Override
    public void passedBarrier(Block block, int barrier, long waves) {
        if ((block.liveWaves() & ~waves) == 0) {
            knownToAll = clock.interval;
        } else {
            int[] joined = new int[known.length];
            for (int wave = 0; wave < known.length; wave++) {
                for (int other = 0; ((waves | ~block.liveWaves()) >>> wave & 1) != 0 && other < known.length; other++) {
                    joined[other] = Math.max(joined[other], other == wave ? clock.interval : known[wave][other]);
                }
            }
            for (long rest = waves; rest != 0; rest &= rest - 1) {
                known[Long.numberOfTrailingZeros(rest)] = joined;
            }
        }
        passOn();
    }

    @Override
    public void synchronised(Wave wave, long group) {
        for (long rest = group; rest != 0; rest &= rest - 1) {
            metAt[wave.thread(Long.numberOfTrailingZeros(rest))] = clock.interval;
        }
        passOn();
    }

    private void passOn() {
        if (!heard.isEmpty()) {
            heard.values().forEach(channel -> channel.passedOn = channel.latest);
        }
        clock.interval++;
    }

    /** A fence makes later atomics releases, and earlier ones acquires. */
    @Override
    public void fenced(Wave wave, boolean wholeDevice) {
        fenced[wholeDevice ? 0 : 1][wave.index] |= wave.mask;
        for (long rest = wave.mask & talked[wave.index]; rest != 0; rest &= rest - 1) {
            acquire(wholeDevice ? DEVICE : BLOCK, wave.thread(Long.numberOfTrailingZeros(rest)));
        }
    }

    /** Hears the accesses that are not plain. */
    @Override
    public void accessed(Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {
        if (in == null) {
            return;
        }
        Flow flow = CheckedLaunch.flowOf(wave);
        boolean synchronises = flow.order == Flow.Order.SYNCHRONISING || flow.order == Flow.Order.SWAP;
        talked[wave.index] |= access == Access.STORE ? 0 : wave.mask;
        long fencing = access == Access.LOAD ? 0 : fenced[0][wave.index] | fenced[1][wave.index];
        for (long rest = synchronises ? wave.mask : wave.mask & fencing; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int thread = actorOf(wave.thread(lane));
            long address = addresses[lane] + offset;
            if (flow.order == Flow.Order.SWAP
                    && bytes == Integer.BYTES
                    && (int) CheckedLaunch.valueOf(wave, flow.sources[0], lane) == 0
                    && (int) CheckedLaunch.valueOf(wave, flow.sources[1], lane) == 1) {
                lock(wave, lane, address);
            } else if (!lockNumbers.containsKey(address)) {
                long channel = synchronises || (fenced[0][wave.index] >>> lane & 1) != 0 ? DEVICE : BLOCK;
                release(channel, thread);
                if (synchronises) {
                    acquire(channel, thread);
                }
            }
        }
    }

    /** Every attempt counts, as a thread is not meant to go on before one succeeds. Lanes that try together cannot all do so. */
    private void lock(Wave wave, int lane, long address) {
        int thread = actorOf(wave.thread(lane));
        locks[thread] |= 1L << lockNumbers.computeIfAbsent(address, _ -> lockNumbers.size());
        hasForcedLock[thread] = lane != wave.firstLane()
                || (Probe.reaches(wave.block, address, Integer.BYTES)
                        && (int) Probe.load(wave.block, address, Integer.BYTES) != 0);
        acquire(address, thread);
    }

    boolean anyLocks() {
        return !lockNumbers.isEmpty();
    }

    /** A write of 0 gives a lock back. */
    void unlock(Wave wave, Flow flow, long[] addresses, long offset) {
        for (long rest = flow.order == Flow.Order.ACCUMULATING ? 0 : wave.mask; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            Integer number = locks[actorOf(wave.thread(lane))] == 0 ? null : lockNumbers.get(addresses[lane] + offset);
            if (number != null && (int) CheckedLaunch.valueOf(wave, flow.sources[flow.sources.length - 1], lane) == 0) {
                locks[wave.thread(lane)] &= ~(1L << number);
                release(addresses[lane] + offset, wave.thread(lane));
            }
        }
    }

    /** The thread that takes locks and uses atomics for this one. */
    int actorOf(int thread) {
        return thread & actorBits;
    }

    private void release(long name, int thread) {
        Releases own = channels.computeIfAbsent(name, _ -> new Channel())
                .byBlock
                .computeIfAbsent(blocks - 1, _ -> new Releases());
        own.byThread.put(thread, clock.interval++);
        own.covered = Math.max(
                Math.max(own.covered, knownToAll),
                Math.max(
                        metAt[thread], IntStream.of(known[thread / lanes]).max().orElse(0)));
    }

    private void acquire(long name, int thread) {
        Channel channel = channels.computeIfAbsent(name, _ -> new Channel());
        channel.latest = ++clock.interval;
        channel.acquired.put(thread, channel.latest);
        heard.put(name, channel);
    }

    /** Whether a barrier lies between what another thread did in an interval and what this thread does now. */
    boolean isAfterBarrier(int thread, int other, int interval) {
        return interval >= blockStart
                && (interval <= knownToAll
                        || interval <= known[thread / lanes][other / lanes]
                        || (thread / lanes == other / lanes && interval <= Math.min(metAt[thread], metAt[other])));
    }

    /** Whether a release after it was followed by an acquire that this thread made or knows of. */
    boolean isAfterAcquire(int thread, int other, int interval) {
        for (Map.Entry<Long, Channel> each : heard.entrySet()) {
            Channel channel = each.getValue();
            Releases theirs =
                    each.getKey() == BLOCK && interval < blockStart ? null : channel.byBlock.get(blockOf(interval));
            if (theirs != null
                    && interval <= Math.max(theirs.covered, theirs.byThread.getOrDefault(other, 0))
                    && interval < Math.max(channel.passedOn, channel.acquired.getOrDefault(thread, 0))) {
                return true;
            }
        }
        return false;
    }
}
