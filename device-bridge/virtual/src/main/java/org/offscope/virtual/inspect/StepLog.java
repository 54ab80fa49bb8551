package org.offscope.virtual.inspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Snapshot;
import org.offscope.virtual.exec.Wave;

/** What it takes to undo the latest steps: for each, the block as it was, and the global memory that was overwritten since. */
public final class StepLog implements Observer {
    private static final long MOST_BYTES =
            Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 4);
    private static final int BYTES_OF_A_WRITE = 40;

    private record Overwritten(long address, int bytes, long value) {}

    /** {@code landmarks} are what no step can take back. */
    private record Step(
            Block block, List<Long> landmarks, Snapshot snapshot, ThreadId chosen, List<Overwritten> overwritten) {
        long bytes() {
            return snapshot.bytes() + (long) BYTES_OF_A_WRITE * overwritten.size();
        }
    }

    private final Deque<Step> steps = new ArrayDeque<>();
    private long bytes;

    public void begin(Block block, ThreadId chosen) {
        steps.push(new Step(block, landmarksOf(block), new Snapshot(block), chosen, new ArrayList<>()));
        grow(steps.element().bytes());
    }

    private static List<Long> landmarksOf(Block block) {
        return List.of(
                block.index(),
                block.grid.memory().nextAddress(),
                block.grid.memory().heapUsed());
    }

    private void grow(long more) {
        bytes += more;
        while (bytes > MOST_BYTES) {
            bytes -= steps.removeLast().bytes();
        }
    }

    public void clear() {
        steps.clear();
        bytes = 0;
    }

    @Override
    public boolean hearsEachWrite() {
        return true;
    }

    @Override
    public void storing(Wave wave, int lane, long address, int size, long value) {
        if (!steps.isEmpty() && Accesses.ownerOf(address) < -1) {
            // A word may hang over the end of its region.
            int there = Probe.reaches(wave.block, address, size) ? size : 1;
            for (long at = address;
                    at < address + size && Probe.reaches(wave.block, at, there) && !steps.isEmpty();
                    at += there) {
                steps.element().overwritten.add(new Overwritten(at, there, Probe.load(wave.block, at, there)));
                grow(BYTES_OF_A_WRITE);
            }
        }
    }

    /** Not if it ended its block, or used the device's heap. */
    public boolean canUndo() {
        Step last = steps.peek();
        return last != null && !last.block.hasEnded() && last.landmarks.equals(landmarksOf(last.block));
    }

    /** Returns the thread that made the step. */
    public ThreadId undo() {
        Step last = steps.pop();
        bytes -= last.bytes();
        last.overwritten.reversed().forEach(each -> Probe.store(last.block, each.address, each.bytes, each.value));
        last.snapshot.restore();
        return last.chosen;
    }
}
