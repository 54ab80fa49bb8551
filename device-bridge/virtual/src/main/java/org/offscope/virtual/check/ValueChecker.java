package org.offscope.virtual.check;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/**
 * Finds reads of bytes that nobody wrote, and of bytes that the host has changed since it sent them. Such a read only taints its register.
 * It is an issue when that decides a branch or an address, or is computed into something that leaves the thread. A stale value is one
 * already when it is copied there. A read with any written byte counts as sound, since the rest may be padding.
 */
final class ValueChecker implements Checker {
    private final CheckedLaunch launch;
    private final LocalShadow[] locals;
    private final IdentityHashMap<Flow, Place> places = new IdentityHashMap<>();
    private final TaintedFrame.Use use = this::used;

    ValueChecker(CheckedLaunch launch) {
        this.launch = launch;
        locals = new LocalShadow[(int) Math.ceilDiv(launch.launch.block().count(), launch.runtime.lanes)];
        Arrays.setAll(locals, _ -> new LocalShadow());
    }

    @Override
    public void started(Block block) {
        Shadow shared = block.shared.shadow instanceof Shadow known ? known : new Shadow(block.shared, true);
        shared.defined = shared.defined != null ? shared.defined : new Bits(block.shared.region());
        shared.defined.fill(AddressSpace.SHARED, block.grid.sharedBytes(), false);
        for (LocalShadow each : locals) {
            each.clear();
        }
    }

    @Override
    public void entered(Wave wave) {
        Frame frame = wave.frame();
        Frame caller = frame.caller();
        locals[wave.index].open(wave.mask, frame);
        if (caller != null && caller.follower != null) {
            int[] arguments = caller.code.flowAt(frame.callSite()).sources;
            int[] parameters = frame.code.parameterSlots();
            for (int i = 0; i < Math.min(arguments.length, parameters.length); i++) {
                TaintedFrame.put(frame, parameters[i], wave.mask, TaintedFrame.get(caller, arguments[i]), use);
            }
        }
    }

    @Override
    public void accessedFrame(Wave wave, Access access, int offset, int element, int bytes) {
        inLocal(wave, access, wave.mask, offset, element, bytes);
    }

    void accessedLocal(Wave wave, Access access, long lanes, long[] addresses, long offset, int bytes) {
        for (long left = lanes; left != 0; ) {
            int first = Long.numberOfTrailingZeros(left);
            long at = addresses[first] + offset - Accesses.localAddress(wave, first);
            long same = 0;
            for (long rest = left; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                same |= addresses[lane] - addresses[first] == (lane - first) * AddressSpace.SPACING ? rest & -rest : 0;
            }
            if (locals[wave.index].covers(at, bytes) && at < wave.frame().localTop()) {
                inLocal(wave, access, same, (int) at, offset, bytes);
            }
            left &= ~same;
        }
    }

    /** {@code element} is how far into its vector the access lies. */
    private void inLocal(Wave wave, Access access, long lanes, int at, long element, int bytes) {
        LocalShadow local = locals[wave.index];
        if (access != Access.LOAD) {
            local.write(lanes, at, bytes, access == Access.STORE ? stored(wave, element, bytes) : null);
            return;
        }
        long unwritten = local.unwritten(at, bytes) & lanes;
        Taint taint = Taint.within(local.taintAt(at, bytes), lanes);
        if (unwritten != 0) {
            int lane = Long.numberOfTrailingZeros(unwritten);
            taint = Taint.either(
                    taint,
                    begin(Issue.Kind.UNINITIALIZED, wave, unwritten, Accesses.localAddress(wave, lane) + at, bytes));
        }
        load(wave, lanes, element, bytes, taint);
    }

    /** Of a value in several registers, all must be bad. The others may be the member beside some padding. */
    private static @Nullable Taint stored(Wave wave, long element, int bytes) {
        if (wave.frame().follower == null) {
            return null;
        }
        Flow flow = CheckedLaunch.flowOf(wave);
        int[] slots = flow.slotsAt(flow.sources, element, bytes);
        return Taint.within(
                TaintedFrame.get(wave.frame(), slots[0]),
                Taint.lanesOf(TaintedFrame.get(wave.frame(), slots[slots.length - 1])));
    }

    private void load(Wave wave, long lanes, long element, int bytes, @Nullable Taint taint) {
        if (taint != null) {
            Flow flow = CheckedLaunch.flowOf(wave);
            for (int slot : flow.slotsAt(flow.targets, element, bytes)) {
                TaintedFrame.put(wave.frame(), slot, lanes, taint, use);
            }
        }
    }

    /** Null in the runtime's own functions, and for a read that has been reported. */
    private @Nullable Taint begin(Issue.Kind kind, Wave wave, long lanes, long address, int bytes) {
        Code code = wave.frame().code;
        int lane = Long.numberOfTrailingZeros(lanes);
        if ((code.sourceAt(wave.pc() - 1) == null && !launch.runtime.isGcc)
                || launch.wasReported(kind, code, wave.pc() - 1)) {
            return null;
        }
        Place place = places.computeIfAbsent(CheckedLaunch.flowOf(wave), _ -> CheckedLaunch.placeOf(wave));
        Issue issue = new Issue(
                kind,
                new Issue.Access(new ThreadId(wave.block.index(), wave.thread(lane)), place, Issue.Action.READ),
                null,
                address,
                bytes,
                launch.variableAt(wave, lane, address),
                false);
        return new Taint(lanes, 0, new Taint.Origin(issue, code, wave.pc() - 1));
    }

    private void used(Taint taint, Wave wave, Issue.Action action) {
        report(taint, wave, action, false);
        launch.stopIfAsked();
    }

    private void report(Taint taint, Wave wave, Issue.Action action, boolean isUpdate) {
        Issue read = taint.origin().issue();
        int lane = Long.numberOfTrailingZeros(taint.lanes());
        launch.sanitizer.wantsNan = false;
        launch.report(
                new Issue(
                        read.kind(),
                        read.access(),
                        CheckedLaunch.accessOf(wave, lane, action),
                        read.address(),
                        read.bytes(),
                        read.named(),
                        isUpdate),
                taint.origin().code(),
                taint.origin().index(),
                wave,
                lane);
    }

    @Override
    public void check(
            Wave wave, Flow flow, Access access, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        // An exchange does not depend on what it finds, and a lock's first state is the runtime's affair.
        boolean reads = access == Access.LOAD
                || flow.order == Flow.Order.ACCUMULATING
                || (access == Access.ATOMIC && flow.order == Flow.Order.ATOMIC);
        Taint found = reads
                ? Taint.either(
                        unwritten(wave, shadow, lanes, addresses, offset, bytes),
                        stale(wave, shadow, lanes, addresses, offset, bytes))
                : null;
        if (access == Access.LOAD) {
            load(wave, lanes, offset, bytes, found);
            return;
        }
        Taint taint = access == Access.ATOMIC ? Taint.compute(found) : Taint.within(stored(wave, offset, bytes), lanes);
        long copied = 0;
        if (taint != null && (taint.computed() != 0 || taint.origin().issue().kind() == Issue.Kind.STALE)) {
            report(
                    taint,
                    wave,
                    Issue.Action.RESULT,
                    shadow.memory.holds(taint.origin().issue().address(), 1));
        } else {
            copied = Taint.lanesOf(taint);
        }
        write(shadow, lanes, addresses, offset, bytes);
        for (; copied != 0; copied &= copied - 1) {
            shadow.undefine(addresses[Long.numberOfTrailingZeros(copied)] + offset, bytes);
        }
    }

    private static void write(Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        Bits defined = shadow.defined;
        HostCopy copy = shadow.copy;
        for (long rest = defined == null ? 0 : lanes; rest != 0; rest &= rest - 1) {
            Objects.requireNonNull(defined).set(addresses[Long.numberOfTrailingZeros(rest)] + offset, bytes);
        }
        for (long rest = copy == null ? 0 : lanes; rest != 0; rest &= rest - 1) {
            Objects.requireNonNull(copy).written(addresses[Long.numberOfTrailingZeros(rest)] + offset, bytes);
        }
    }

    private @Nullable Taint unwritten(Wave wave, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        Bits defined = shadow.defined;
        if (defined == null) {
            return null;
        }
        long bad = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            bad |= defined.any(addresses[Long.numberOfTrailingZeros(rest)] + offset, bytes) ? 0 : rest & -rest;
        }
        return bad == 0
                ? null
                : begin(
                        Issue.Kind.UNINITIALIZED,
                        wave,
                        bad,
                        addresses[Long.numberOfTrailingZeros(bad)] + offset,
                        bytes);
    }

    private @Nullable Taint stale(Wave wave, Shadow shadow, long lanes, long[] addresses, long offset, int bytes) {
        HostCopy copy = shadow.copy;
        HostMemory host = launch.sanitizer.host;
        if (copy == null || host == null || copy.isAllFresh(launch.sanitizer.launch)) {
            return null;
        }
        long bad = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            bad |= copy.isStale(
                            addresses[Long.numberOfTrailingZeros(rest)] + offset, bytes, launch.sanitizer.launch, host)
                    ? rest & -rest
                    : 0;
        }
        long address = bad == 0 ? 0 : addresses[Long.numberOfTrailingZeros(bad)] + offset;
        if (bad != 0 && !launch.reporter.isMapped(address, address + copy.toHost)) {
            shadow.copy = null;
            return null;
        }
        return bad == 0 ? null : begin(Issue.Kind.STALE, wave, bad, address, bytes);
    }
}
