package org.offscope.virtual.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/**
 * Finds accesses that nothing orders, whatever order this run has given them. Each granule of memory keeps two stamps: the first for its
 * last plain write, and the second for another access. Until there is such a write, the first has a second reader.
 *
 * <p>A stamp has, from its highest bits: the interval, the thread, the site, the granule's bytes that were accessed, and the kind.
 */
final class RaceChecker implements Checker {
    private static final int WRITES = 1;
    private static final int ATOMIC = 2;
    private static final int KIND = 3;
    private static final int BYTES_SHIFT = 2;
    private static final long BYTES = 0xffL << BYTES_SHIFT;
    private static final int SITE_SHIFT = 10;
    private static final int MOST_SITES = 1 << 12;
    private static final int THREAD_SHIFT = 22;
    private static final long THREAD = 0x3ffL << THREAD_SHIFT;
    private static final int INTERVAL_SHIFT = 32;

    /** By kind, a bit for each kind that it can race with. */
    private static final int[] RIVALS = {0b1010, 0b1111, 0b0010, 0b0011};

    private static final Issue.Action[] ACTIONS = {
        Issue.Action.READ, Issue.Action.WRITE, Issue.Action.ATOMIC_READ, Issue.Action.ATOMIC_WRITE
    };

    /** An instruction, with the locks that are held there. */
    private record Site(Flow flow, long locks) {}

    private record Instruction(Code code, int index, Place place) {}

    private final CheckedLaunch launch;
    private final Ordering ordering;
    private final Map<Site, Integer> numbers = new HashMap<>();
    private final IdentityHashMap<Flow, Integer> unlocked = new IdentityHashMap<>();
    private final List<Site> sites = new ArrayList<>();
    private final List<Instruction> instructions = new ArrayList<>();

    /** The sites that have a race already, and those that have written the same value. */
    private final BitSet racing = new BitSet();

    private final BitSet agreeing = new BitSet();

    RaceChecker(CheckedLaunch launch, Ordering ordering) {
        this.launch = launch;
        this.ordering = ordering;
    }

    @Override
    public void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        boolean isShared = shadow.base == AddressSpace.SHARED;
        shadow.granuleShift = shadow.granuleShift != 0 ? shadow.granuleShift : bytes == Long.BYTES && !isShared ? 3 : 2;
        int kind = access == Access.LOAD ? 0 : WRITES;
        kind |= flow.order == Flow.Order.PLAIN ? 0 : ATOMIC;
        long floor =
                (long) Math.max(launch.sanitizer.firstInterval, isShared ? ordering.blockStart : 0) << INTERVAL_SHIFT;
        long common = (long) launch.sanitizer.interval << INTERVAL_SHIFT | (long) wave.thread(0) << THREAD_SHIFT | kind;
        if (access == Access.ATOMIC || ordering.anyLocks()) {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                boolean onlyReads = flow.order == Flow.Order.ACCUMULATING
                        && CheckedLaunch.valueOf(wave, flow.sources[0], lane) << -(bytes * Byte.SIZE) == 0;
                stampEach(
                        wave,
                        shadow,
                        rest & -rest,
                        addresses,
                        offset,
                        bytes,
                        floor,
                        (onlyReads ? common & ~WRITES : common)
                                | (long) siteOf(
                                                wave,
                                                new Site(flow, ordering.locks[ordering.actorOf(wave.thread(lane))]))
                                        << SITE_SHIFT);
            }
        } else {
            Integer site = unlocked.get(flow);
            if (site == null) {
                site = siteOf(wave, new Site(flow, 0));
                unlocked.put(flow, site);
            }
            stampEach(wave, shadow, lanes, addresses, offset, bytes, floor, common | (long) site << SITE_SHIFT);
        }
    }

    /** Those past the limit share the last number, and are not reported. */
    private int siteOf(Wave wave, Site site) {
        return sites.size() == MOST_SITES - 1
                ? numbers.getOrDefault(site, MOST_SITES - 1)
                : numbers.computeIfAbsent(site, _ -> {
                    sites.add(site);
                    instructions.add(new Instruction(wave.frame().code, wave.pc() - 1, CheckedLaunch.placeOf(wave)));
                    return sites.size() - 1;
                });
    }

    private void stampEach(
            Wave wave, Shadow shadow, long lanes, long[] addresses, long offset, int bytes, long floor, long common) {
        int shift = shadow.granuleShift;
        int granule = 1 << shift;
        long covered = ((1L << Math.min(bytes, granule)) - 1) << BYTES_SHIFT;
        int rivals = RIVALS[(int) common & KIND];
        boolean isPlainWrite = (common & KIND) == WRITES;
        long blockFloor = (long) ordering.blockStart << INTERVAL_SHIFT;
        for (int part = 0; part < bytes; part += granule) {
            long toOffset = offset + part - shadow.base;
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long at = addresses[lane] + toOffset;
                long[] page = shadow.stamps[(int) (at >>> Shadow.PAGE_SHIFT)];
                page = page != null ? page : newPage(shadow, (int) (at >>> Shadow.PAGE_SHIFT));
                int index = ((int) at & (Shadow.PAGE_BYTES - 1)) >>> shift << 1;
                long first = page[index];
                long second = page[index + 1];
                long stamp = common + ((long) lane << THREAD_SHIFT) | covered << (at & (granule - 1));
                if ((first >= floor && (rivals >>> (first & KIND) & 1) != 0)
                        || (second >= floor && (rivals >>> (second & KIND) & 1) != 0)) {
                    examine(
                            wave,
                            lane,
                            stamp,
                            first < floor ? 0 : first,
                            second < floor ? 0 : second,
                            addresses,
                            offset,
                            bytes);
                }
                if (isPlainWrite) {
                    page[index] = joined(stamp, first);
                } else if (second < floor) {
                    page[index + 1] = stamp;
                } else if (first < floor || second >= blockFloor) {
                    keep(page, index, stamp, first < floor, second >= blockFloor);
                }
            }
        }
    }

    private static long[] newPage(Shadow shadow, int page) {
        long bytes = Math.min(Shadow.PAGE_BYTES, shadow.end() - shadow.startOf(page));
        long[] made = new long[2 * (int) ((bytes >>> shadow.granuleShift) + 1)];
        shadow.stamps[page] = made;
        return made;
    }

    /** One instruction of a thread may cover a granule a part at a time. */
    private static long joined(long stamp, long before) {
        return ((stamp ^ before) & ~BYTES) == 0 ? stamp | before : stamp;
    }

    /** Where both stamps are in use, it keeps those that are likeliest to meet a race: of two threads, and of another than the last writer. */
    private void keep(long[] page, int index, long stamp, boolean isFirstFree, boolean isOfThisBlock) {
        long first = page[index];
        long second = page[index + 1];
        boolean isOwn = isOfThisBlock && ((second ^ stamp) & THREAD) == 0;
        if (isOwn && (second & WRITES) <= (stamp & WRITES)) {
            page[index + 1] = joined(stamp, second);
        } else if (isFirstFree) {
            page[index] = stamp;
        } else if (intervalOf(second) <= ordering.knownToAll
                || ((first & KIND) == WRITES && ((first ^ second) & THREAD) == 0 && !isOwn)
                || (stamp & WRITES) > (second & WRITES)) {
            page[index + 1] = stamp;
        } else if ((first & KIND) != WRITES
                && intervalOf(first) <= ordering.knownToAll
                && intervalOf(first) >= ordering.blockStart) {
            page[index] = stamp;
        }
    }

    private static int intervalOf(long stamp) {
        return (int) (stamp >>> INTERVAL_SHIFT);
    }

    private static int threadOf(long stamp) {
        return (int) ((stamp & THREAD) >>> THREAD_SHIFT);
    }

    private static int siteOf(long stamp) {
        return (int) (stamp >>> SITE_SHIFT) & (MOST_SITES - 1);
    }

    /** A race with a read says more than one between two writes, so that is looked for first. */
    private void examine(
            Wave wave, int lane, long stamp, long first, long second, long[] addresses, long offset, int bytes) {
        long other = isUnordered(stamp, second) && !isSpeculative(second)
                ? second
                : isUnordered(stamp, first) && !isSpeculative(first) ? first : 0;
        if (other == 0
                || racing.get(siteOf(stamp))
                || Math.max(siteOf(stamp), siteOf(other)) == MOST_SITES - 1
                || isSpeculative(stamp)) {
            return;
        }
        int thread = threadOf(stamp);
        Issue.Kind kind;
        if ((sites.get(siteOf(stamp)).locks & sites.get(siteOf(other)).locks) != 0) {
            if (!ordering.hasForcedLock[ordering.actorOf(thread)] || intervalOf(other) < ordering.blockStart) {
                return;
            }
            kind = Issue.Kind.BROKEN_LOCK;
        } else if (ordering.isAfterAcquire(
                ordering.actorOf(thread), ordering.actorOf(threadOf(other)), intervalOf(other))) {
            return;
        } else {
            kind = (stamp & KIND) == WRITES
                            && (other & KIND) == WRITES
                            && !isUnordered(stamp, second)
                            && writesTheSame(wave, lane, stamp, other, addresses, offset, bytes)
                    ? Issue.Kind.SAME_VALUE
                    : Issue.Kind.RACE;
        }
        BitSet told = kind == Issue.Kind.RACE ? racing : agreeing;
        if (!told.get(siteOf(stamp))) {
            told.set(siteOf(stamp));
            long writer = (stamp & WRITES) != 0 ? stamp : other;
            long rival = writer == stamp ? other : stamp;
            boolean isUpdate = (second != 0 && isSpeculative(second) && (other & WRITES) != 0)
                    || LongStream.of(first, second)
                            .anyMatch(each -> each != 0
                                    && (each & WRITES) == 0
                                    && ((each ^ writer) & THREAD) == 0
                                    && (each & writer & BYTES) != 0
                                    && ((rival & WRITES) != 0 || siteOf(rival) == siteOf(each))
                                    && ordering.blockOf(intervalOf(each)) == ordering.blockOf(intervalOf(writer)));
            long address = addresses[lane] + offset;
            Issue.Access earlier = new Issue.Access(
                    new ThreadId(ordering.blockOf(intervalOf(other)), threadOf(other)),
                    instructions.get(siteOf(other)).place,
                    ACTIONS[(int) other & KIND]);
            launch.report(
                    new Issue(
                            kind,
                            CheckedLaunch.accessOf(wave, lane, ACTIONS[(int) stamp & KIND]),
                            earlier,
                            address,
                            bytes,
                            launch.variableAt(wave, lane, address),
                            isUpdate),
                    wave.frame().code,
                    wave.pc() - 1,
                    wave,
                    lane);
        }
    }

    private boolean isSpeculative(long stamp) {
        if ((stamp & KIND) != 0 || siteOf(stamp) == MOST_SITES - 1) {
            return false;
        }
        Instruction load = instructions.get(siteOf(stamp));
        return launch.sanitizer.speculative.computeIfAbsent(
                sites.get(siteOf(stamp)).flow, _ -> Speculation.mayGoUnused(load.code, load.index));
    }

    private boolean isUnordered(long stamp, long other) {
        if (other == 0 || (stamp & other & BYTES) == 0 || (RIVALS[(int) stamp & KIND] >>> (other & KIND) & 1) == 0) {
            return false;
        }
        int thread = threadOf(stamp);
        boolean isSame = ordering.actorOf(thread) == ordering.actorOf(threadOf(other));
        return intervalOf(other) < ordering.blockStart
                || !(isSame || ordering.isAfterBarrier(thread, threadOf(other), intervalOf(other)));
    }

    /** An earlier lane of this very instruction has yet to store its value. */
    private static boolean writesTheSame(
            Wave wave, int lane, long stamp, long other, long[] addresses, long offset, int bytes) {
        int slot = CheckedLaunch.storedSlot(wave, offset, bytes);
        int otherLane = threadOf(other) - wave.thread(0);
        boolean isPending = ((stamp ^ other) & ~THREAD) == 0
                && otherLane >= 0
                && otherLane < lane
                && (wave.mask >>> otherLane & 1) != 0
                && addresses[otherLane] == addresses[lane];
        long theirs = isPending
                ? CheckedLaunch.valueOf(wave, slot, otherLane)
                : Probe.load(wave.block, addresses[lane] + offset, bytes);
        return (theirs ^ CheckedLaunch.valueOf(wave, slot, lane)) << -(bytes * Byte.SIZE) == 0;
    }
}
