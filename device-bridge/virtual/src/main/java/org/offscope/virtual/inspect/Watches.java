package org.offscope.virtual.inspect;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Interruption;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Observer.Access;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Strand;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/** Tells a run's watches of their writes. */
public final class Watches implements Observer {
    /** A write, with the lanes that made it and the instruction that they were at. */
    public record Hit(Watch watch, Write write, Wave wave, int lane, Strand from) {}

    private final ObjIntConsumer<Wave> stopping;
    private final List<Hit> hits = new ArrayList<>();
    private List<? extends Watch> all = List.of();

    /** The wave that was stopped before its write, and is not to be again. */
    private @Nullable Wave excused;

    /** {@code stopping} hears of the lane that is stopped before its write. */
    public Watches(ObjIntConsumer<Wave> stopping) {
        this.stopping = stopping;
    }

    public void set(List<? extends Watch> wanted) {
        all = List.copyOf(wanted);
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** A run does not pause by itself after a write to local memory, and must go an instruction at a time. */
    public boolean needsSteps() {
        return all.stream().anyMatch(watch -> StackFrame.isPrivate(watch.address()));
    }

    /** Those of the latest instruction that asked for a stop. */
    public List<Hit> takeHits() {
        List<Hit> taken = List.copyOf(hits);
        hits.clear();
        return taken;
    }

    @Override
    public boolean hearsEachWrite() {
        return true;
    }

    @Override
    public void accessed(Wave wave, Access access, @Nullable Allocation in, long[] addresses, long offset, int bytes) {
        if (wave.equals(excused)) {
            excused = null;
            return;
        }
        for (int i = 0; i < all.size(); i++) {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                if (overlaps(all.get(i), addresses[lane] + offset, bytes)
                        && all.get(i)
                                .stopsBefore(
                                        new ThreadId(wave.block.index(), wave.thread(lane)),
                                        new Strand(wave.frame(), wave.pc() - 1, wave.mask).usersPlace(),
                                        access != Access.LOAD)) {
                    excused = wave;
                    stopping.accept(wave, lane);
                    throw Interruption.stop();
                }
            }
        }
    }

    private static boolean overlaps(Watch watch, long address, int bytes) {
        return address < watch.address() + watch.bytes() && watch.address() < address + bytes;
    }

    @Override
    public void storing(Wave wave, int lane, long address, int bytes, long value) {
        for (int i = 0; i < all.size(); i++) {
            if (overlaps(all.get(i), address, bytes)) {
                tell(all.get(i), wave, lane, address, bytes, value);
            }
        }
    }

    private void tell(Watch watch, Wave wave, int lane, long address, int bytes, long value) {
        byte[] before = new byte[watch.bytes()];
        byte[] after = new byte[watch.bytes()];
        for (int i = 0; i < before.length; i++) {
            long at = watch.address() + i;
            before[i] = Probe.reaches(wave.block, at, 1) ? (byte) Probe.load(wave.block, at, 1) : 0;
            after[i] =
                    at >= address && at < address + bytes ? (byte) (value >>> ((at - address) * Byte.SIZE)) : before[i];
        }
        Strand from = new Strand(wave.frame(), wave.pc() - 1, wave.mask);
        Write write = new Write(
                new ThreadId(wave.block.index(), wave.thread(lane)),
                from.nearestSourcePlace(),
                MemorySegment.ofArray(before),
                MemorySegment.ofArray(after));
        if (watch.written(write)) {
            hits.add(new Hit(watch, write, wave, lane, from));
            wave.block.stopAfterInstruction();
        }
    }
}
