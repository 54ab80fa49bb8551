package org.offscope.virtual.exec;

import java.util.Arrays;

/** The barriers of a block. They count whole waves, and a wave has arrived when all that is left of it has. */
public final class Barriers {
    public static final int COUNT = 16;

    /** For a barrier without a number of threads. */
    public static final int EVERYONE = -1;

    private final Block block;

    /** By barrier and then by wave. */
    private final long[][] arrivedLanes;

    private final long[] arrivedWaves = new long[COUNT];
    private final int[] expected = new int[COUNT];

    /** As a {@link Meeting} gets them. */
    private final long[] outcomes = new long[COUNT];

    /** The barriers that somebody has arrived at. */
    private int inUse;

    Barriers(Block block, int waves) {
        this.block = block;
        arrivedLanes = new long[COUNT][waves];
    }

    void reset() {
        while (inUse != 0) {
            int barrier = Integer.numberOfTrailingZeros(inUse);
            Arrays.fill(arrivedLanes[barrier], 0);
            arrivedWaves[barrier] = 0;
            outcomes[barrier] = 0;
            inUse &= inUse - 1;
        }
    }

    void arrive(Wave wave, long lanes, int barrier, int threads, long votes) {
        arrivedLanes[barrier][wave.index] |= lanes;
        expected[barrier] = threads;
        outcomes[barrier] += ((long) Long.bitCount(lanes) << Integer.SIZE) + Long.bitCount(votes & lanes);
        inUse |= 1 << barrier;
        count(wave, barrier);
    }

    /** Nobody waits for lanes that have exited. */
    void exited(Wave wave) {
        for (int rest = inUse; rest != 0; rest &= rest - 1) {
            count(wave, Integer.numberOfTrailingZeros(rest));
        }
    }

    private void count(Wave wave, int barrier) {
        long lanes = arrivedLanes[barrier][wave.index];
        if (lanes != 0 && (wave.live & ~lanes) == 0) {
            arrivedWaves[barrier] |= 1L << wave.index;
        }
        long waves = arrivedWaves[barrier];
        boolean complete = expected[barrier] == EVERYONE
                ? (block.liveWaves & ~waves) == 0
                : Long.bitCount(waves) * wave.lanes >= expected[barrier];
        if (complete && waves != 0) {
            release(barrier, waves);
        }
    }

    private void release(int barrier, long waves) {
        if (block.observer != null) {
            block.observer.passedBarrier(block, barrier, waves);
        }
        for (long rest = waves; rest != 0; rest &= rest - 1) {
            int index = Long.numberOfTrailingZeros(rest);
            arrivedLanes[barrier][index] = 0;
            block.waves[index].leaveBarrier(barrier, outcomes[barrier]);
        }
        arrivedWaves[barrier] = 0;
        outcomes[barrier] = 0;
    }

    void save(Snapshot into) {
        int savedInUse = inUse;
        int[] savedExpected = expected.clone();
        into.keep(arrivedLanes);
        into.keep(arrivedWaves, outcomes);
        into.onRestore(() -> {
            inUse = savedInUse;
            System.arraycopy(savedExpected, 0, expected, 0, COUNT);
        });
    }
}
