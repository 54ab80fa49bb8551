package org.offscope.virtual.ptx;

import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/** The read-only registers that tell a thread who and where it is. Each is given as what fills a slot with it. */
final class SpecialRegisters {
    private static final int CYCLES_OF_A_TICK = 1024;

    private SpecialRegisters() {}

    /** Those that change while a function runs. */
    static @Nullable IntFunction<Operation> clock(String name) {
        return switch (name) {
            case "%clock", "%clock64", "%globaltimer", "%globaltimer_lo" ->
                uniform(wave -> wave.block.tick() * CYCLES_OF_A_TICK);
            case "%clock_hi", "%globaltimer_hi" ->
                uniform(wave -> (wave.block.tick() * CYCLES_OF_A_TICK) >>> Integer.SIZE);
            default -> null;
        };
    }

    static @Nullable IntFunction<Operation> named(String name) {
        int dot = name.indexOf('.');
        if (dot >= 0) {
            int axis = name.length() == dot + 2 ? "xyz".indexOf(name.charAt(dot + 1)) : -1;
            return axis < 0 ? null : alongAxis(name.substring(0, dot), axis);
        }
        return switch (name) {
            case "%laneid" -> byLane(lane -> lane);
            case "%warpid" -> uniform(wave -> wave.index);
            case "%nwarpid" -> uniform(_ -> 64);
            case "%smid" -> uniform(wave -> wave.block.index() % 2);
            case "%nsmid" -> uniform(_ -> 2);
            case "WARP_SZ" -> uniform(wave -> wave.lanes);
            case "%lanemask_eq" -> byLane(lane -> 1L << lane);
            case "%lanemask_lt" -> byLane(lane -> (1L << lane) - 1);
            case "%lanemask_le" -> byLane(lane -> (2L << lane) - 1);
            case "%lanemask_ge" -> byLane(lane -> -1L << lane);
            case "%lanemask_gt" -> byLane(lane -> -2L << lane);
            case "%dynamic_smem_size" -> uniform(wave -> wave.block.grid.dynamicSharedBytes());
            case "%total_smem_size" -> uniform(wave -> wave.block.grid.sharedBytes());
            default -> null;
        };
    }

    private static @Nullable IntFunction<Operation> alongAxis(String name, int axis) {
        return switch (name) {
            case "%tid" -> slot -> wave -> wave.registers[slot] = wave.threadIds[axis];
            case "%ctaid" -> slot -> wave -> wave.registers[slot] = wave.block.ids[axis];
            case "%ntid" -> slot -> wave -> wave.registers[slot] = wave.block.threadCounts[axis];
            case "%nctaid" -> slot -> wave -> wave.registers[slot] = wave.block.blockCounts[axis];
            default -> null;
        };
    }

    private static IntFunction<Operation> uniform(ToLongFunction<Wave> formula) {
        return slot -> wave -> {
            long value = formula.applyAsLong(wave);
            Lanes.map(wave, slot, slot, _ -> value);
        };
    }

    private static IntFunction<Operation> byLane(IntToLongFunction formula) {
        long[] values = IntStream.range(0, FrameLayout.LANES).mapToLong(formula).toArray();
        return slot -> wave -> wave.registers[slot] = values;
    }
}
