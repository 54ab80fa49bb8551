package org.offscope.virtual.ptx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.offscope.virtual.exec.ControlFlow;

/** Finds the slots that a function may read before it has written them. */
final class Liveness {
    private final int[][] successors;
    private final List<int[]> reads = new ArrayList<>();
    private final List<int[]> writes = new ArrayList<>();

    Liveness(int[][] successors) {
        this.successors = successors;
    }

    /** Takes the next instruction. */
    void add(BitSet read, BitSet written) {
        reads.add(slotsIn(read));
        writes.add(slotsIn(written));
    }

    private static int[] slotsIn(BitSet set) {
        int[] slots = new int[set.cardinality()];
        for (int i = 0, slot = -1; i < slots.length; i++) {
            slot = set.nextSetBit(slot + 1);
            slots[i] = slot;
        }
        return slots;
    }

    /** Goes backwards through the code until what is live at its joins stays the same. */
    BitSet atEntry() {
        BitSet joins = ControlFlow.joins(successors);
        BitSet[] atJoins = new BitSet[successors.length];
        joins.stream().forEach(join -> atJoins[join] = new BitSet());
        BitSet live = new BitSet();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int at = successors.length - 1; at >= 0; at--) {
                stepBack(at, live, atJoins);
                if (joins.get(at) && !live.equals(atJoins[at])) {
                    atJoins[at].or(live);
                    changed = true;
                }
            }
        }
        return live;
    }

    private void stepBack(int at, BitSet live, BitSet[] atJoins) {
        boolean fallsThrough = false;
        for (int next : successors[at]) {
            fallsThrough |= next == at + 1;
        }
        if (!fallsThrough) {
            live.clear();
        }
        for (int next : successors[at]) {
            if (next != at + 1) {
                live.or(atJoins[next]);
            }
        }
        for (int slot : writes.get(at)) {
            live.clear(slot);
        }
        for (int slot : reads.get(at)) {
            live.set(slot);
        }
    }
}
