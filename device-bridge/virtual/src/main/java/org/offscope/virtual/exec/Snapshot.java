package org.offscope.virtual.exec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The state of a block at one moment, as what it takes to put that back in place. Global memory is not part of it. */
public final class Snapshot {
    private static final int ARRAY_HEADER_BYTES = 48;

    private final List<Runnable> restorers = new ArrayList<>();
    private final Set<Object> kept = new HashSet<>();
    private long bytes;

    public Snapshot(Block block) {
        block.save(this);
    }

    /** About how much memory it takes. */
    public long bytes() {
        return bytes;
    }

    public void restore() {
        restorers.forEach(Runnable::run);
    }

    void onRestore(Runnable restorer) {
        restorers.add(restorer);
    }

    void keep(long[]... arrays) {
        for (long[] array : arrays) {
            long[] copy = array.clone();
            bytes += (long) copy.length * Long.BYTES + ARRAY_HEADER_BYTES;
            onRestore(() -> System.arraycopy(copy, 0, array, 0, copy.length));
        }
    }

    /** For registers that several frames may share. */
    void keepOnce(long[][] registers) {
        if (kept.add(registers)) {
            keep(registers);
        }
    }

    /** With its callers. */
    void keep(Frame frame) {
        for (Frame each = frame; each != null && kept.add(each); each = each.caller) {
            each.save(this);
        }
    }
}
