package org.offscope.virtual.check;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** Sorts each access by the memory that its lanes reach, and passes it on to the checkers of a launch. */
final class Checkers implements Observer {
    private final CheckedLaunch launch;
    private final Ordering ordering;
    private final RaceChecker races;
    private final ValueChecker values;
    private final NanChecker nans;
    private final BoundsChecker bounds;
    private final BarrierChecker barriers;

    Checkers(CheckedLaunch launch) {
        this.launch = launch;
        ordering = new Ordering(launch);
        races = new RaceChecker(launch, ordering);
        values = new ValueChecker(launch);
        nans = new NanChecker(launch);
        bounds = new BoundsChecker(launch);
        barriers = new BarrierChecker(launch);
    }

    @Override
    public void started(Block block) {
        ordering.started(block);
        values.started(block);
        barriers.started(block);
    }

    @Override
    public void entered(Wave wave) {
        values.entered(wave);
    }

    @Override
    public void accessedFrame(Wave wave, Access access, int offset, int element, int bytes) {
        values.accessedFrame(wave, access, offset, element, bytes);
    }

    @Override
    public void accessed(
            Wave wave, Access access, @Nullable Allocation first, long[] addresses, long offset, int bytes) {
        Flow flow = CheckedLaunch.flowOf(wave);
        if (flow.order != Flow.Order.PLAIN) {
            ordering.accessed(wave, access, first, addresses, offset, bytes);
        }
        if (flow.pointer >= 0 && (first == null || first.address == AddressSpace.SHARED)) {
            bounds.accessed(wave, access, first, addresses, offset, bytes);
        }
        Allocation in = first;
        for (long left = wave.mask; left != 0; ) {
            long address = addresses[Long.numberOfTrailingZeros(left)] + offset;
            in = left == wave.mask ? in : Accesses.find(wave.block, address);
            Shadow shadow = in == null ? null : launch.shadowOf(in, address, wave);
            long lanes = in == null
                    ? localLanes(wave, left, addresses, offset)
                    : lanesIn(wave, in, left, addresses, offset, bytes);
            if (shadow != null) {
                check(wave, flow, access, shadow, lanes, addresses, offset, bytes);
            } else if (in == null) {
                values.accessedLocal(wave, access, lanes, addresses, offset, bytes);
            } else if (access != Access.LOAD && bytes == Long.BYTES) {
                exemptTargets(wave, flow, in, lanes, address);
            }
            left &= ~(lanes | Long.lowestOneBit(left));
        }
        if (access != Access.LOAD && ordering.anyLocks()) {
            ordering.unlock(wave, flow, addresses, offset);
        }
        launch.stopIfAsked();
    }

    private void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        values.check(wave, flow, access, shadow, lanes, addresses, offset, bytes);
        races.check(wave, flow, access, shadow, lanes, addresses, offset, bytes);
        nans.check(wave, flow, access, shadow, lanes, addresses, offset, bytes);
        barriers.check(wave, flow, access, shadow, lanes, addresses, offset, bytes);
    }

    private static long lanesIn(Wave wave, Allocation in, long among, long[] addresses, long offset, int bytes) {
        long toOffset = offset - in.address;
        long highest = in.limit() - bytes;
        long misaligned = bytes - 1L;
        if (Lanes.joinBits(
                        wave,
                        i -> (addresses[i] + toOffset)
                                | (highest - (addresses[i] + toOffset))
                                | -((addresses[i] + offset) & misaligned))
                >= 0) {
            return among;
        }
        long lanes = 0;
        for (long rest = among; rest != 0; rest &= rest - 1) {
            long address = addresses[Long.numberOfTrailingZeros(rest)] + offset;
            lanes |= in.holds(address, bytes) && (address & misaligned) == 0 ? rest & -rest : 0;
        }
        return lanes;
    }

    private static long localLanes(Wave wave, long among, long[] addresses, long offset) {
        long lanes = 0;
        for (long rest = among; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            lanes |= Accesses.ownerOf(addresses[lane] + offset) == wave.thread(lane) ? rest & -rest : 0;
        }
        return lanes;
    }

    /** The blocks of the heap that the runtime keeps its threads' states in are its own too. */
    private void exemptTargets(Wave wave, Flow flow, Allocation in, long lanes, long address) {
        boolean leads = in.address == AddressSpace.SHARED
                ? launch.runtime.leadsToHeap(address)
                : in.region().kind() == Region.Kind.HEAP;
        for (long rest = leads ? lanes : 0; rest != 0; rest &= rest - 1) {
            Allocation target = launch.sanitizer.memory.holding(
                    CheckedLaunch.valueOf(
                            wave, flow.sources[flow.sources.length - 1], Long.numberOfTrailingZeros(rest)),
                    1);
            if (target != null && target.region().kind() == Region.Kind.HEAP) {
                new Shadow(target, true).isExempt = true;
            }
        }
    }

    @Override
    public void fenced(Wave wave, boolean wholeDevice) {
        ordering.fenced(wave, wholeDevice);
    }

    @Override
    public void synchronised(Wave wave, long lanes) {
        ordering.synchronised(wave, lanes);
    }

    @Override
    public void arriving(Wave wave, int barrier) {
        barriers.arriving(wave, barrier);
        launch.stopIfAsked();
    }

    @Override
    public void passedBarrier(Block block, int barrier, long waves) {
        ordering.passedBarrier(block, barrier, waves);
        barriers.passedBarrier(block, barrier, waves);
    }

    @Override
    public void exited(Wave wave, long lanes) {
        barriers.exited(wave, lanes);
    }
}
