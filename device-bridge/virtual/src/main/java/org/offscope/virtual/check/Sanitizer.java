package org.offscope.virtual.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.HostMemory;
import org.offscope.virtual.Launch;
import org.offscope.virtual.exec.Flow;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** Follows one device's memory from launch to launch, and gives each launch its checkers. It is for one thread at a time. */
public final class Sanitizer {
    final AddressSpace memory;

    /** The kinds of issue and the instructions that have been reported. */
    final Set<List<Object>> reported = new HashSet<>();

    /** What {@link Speculation} has said of loads. */
    final IdentityHashMap<Flow, Boolean> speculative = new IdentityHashMap<>();

    /** Null where the host is not there to compare with. */
    @Nullable
    HostMemory host;

    /** Counts the launches from 1, and the stretches of them in which nothing orders any accesses. */
    int launch;

    int interval = 1;

    /** What was accessed before this interval races with nothing. */
    int firstInterval;

    /** Whether a NaN is still worth reporting: none has been, and no bad value that it may have come from. */
    boolean wantsNan = true;

    private final Map<LoadedImage, RuntimeMemory> runtimes = new HashMap<>();

    /** All that the memory holds by now counts as having values. */
    public Sanitizer(AddressSpace memory) {
        this.memory = memory;
        memory.allocations().forEach(each -> each.shadow = null);
    }

    /** Has what kernels read compared with the host's memory. */
    public void compareWith(HostMemory wanted) {
        host = wanted;
    }

    /** The buffer that begins here has no values yet. Any other counts as having all. */
    public void allocated(long address) {
        Optional.ofNullable(memory.holding(address, 0)).ifPresent(buffer -> buffer.shadow = new Shadow(buffer, false));
    }

    /** The host has written these bytes, other than by copying its own mapped memory. */
    public void written(long address, long bytes) {
        Shadow shadow = shadowOf(address, bytes);
        if (shadow != null) {
            shadow.define(address, bytes);
            Optional.ofNullable(shadow.copy).ifPresent(copy -> copy.part(address, bytes));
        }
    }

    /** A map clause or an update has copied these bytes. The largest copy tells where a buffer lies on the host, as the runtime also sends single pointers. */
    public void copied(long address, long hostAddress, long bytes, boolean toDevice) {
        Shadow shadow = shadowOf(address, bytes);
        if (toDevice) {
            written(address, bytes);
        }
        if (shadow != null && host != null) {
            if (shadow.copy == null
                    || (shadow.copy.toHost != hostAddress - address && bytes > shadow.copy.witnessBytes)) {
                shadow.copy = new HostCopy(shadow, hostAddress - address, bytes);
            }
            if (shadow.copy.toHost == hostAddress - address) {
                shadow.copy.agree(address, bytes);
            }
        }
    }

    /** A {@code declare target} variable began the same on both sides, unless a copy has been made since. */
    public void declared(long address, long hostAddress, long bytes) {
        Shadow shadow = shadowOf(address, bytes);
        if (shadow != null
                && shadow.copy == null
                && host != null
                && shadow.memory.writtenPages().isEmpty()) {
            copied(address, hostAddress, bytes, false);
        }
    }

    private @Nullable Shadow shadowOf(long address, long bytes) {
        Allocation in = memory.holding(address, bytes);
        return in == null ? null : in.shadow instanceof Shadow known ? known : new Shadow(in, true);
    }

    /** For when accesses are made again, after steps were undone. */
    public void forgetAccesses() {
        firstInterval = ++interval;
    }

    /** The checkers of a launch that has not begun. {@code stopping} hears of the lane whose instruction is about to be interrupted. */
    public Observer observe(Launch next, LoadedImage image, Reporter reporter, ObjIntConsumer<Wave> stopping) {
        launch++;
        if (interval > Integer.MAX_VALUE / 2) {
            memory.allocations()
                    .forEach(each -> Optional.ofNullable((Shadow) each.shadow)
                            .ifPresent(shadow -> Arrays.fill(shadow.stamps, null)));
            interval = 1;
        }
        forgetAccesses();
        RuntimeMemory runtime = runtimes.computeIfAbsent(image, RuntimeMemory::new);
        CheckedLaunch checked = new CheckedLaunch(this, next, runtime, reporter, stopping);
        return new Checkers(checked);
    }
}
