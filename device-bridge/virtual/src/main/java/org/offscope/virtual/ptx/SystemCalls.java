package org.offscope.virtual.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Map;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/** The functions that a driver supplies to PTX. Lanes call them one after another, and blocks in their order. */
final class SystemCalls {
    private static final Map<String, Integer> ARGUMENTS =
            Map.of("vprintf", 2, "malloc", 1, "free", 1, "__assertfail", 5);

    @FunctionalInterface
    private interface Call {
        long of(Wave wave, int lane, long[] arguments);
    }

    private SystemCalls() {}

    static boolean provides(String name) {
        return ARGUMENTS.containsKey(name);
    }

    static Operation decode(String name, int[] arguments, int[] results, Operands operands) {
        if (!provides(name)) {
            throw Operands.undefined(name);
        }
        operands.require(arguments.length == ARGUMENTS.getOrDefault(name, 0));
        operands.effect = Effect.VISIBLE;
        int d = results.length == 0 ? operands.layout.reserve(false) : results[0];
        Call call = switch (name) {
            case "vprintf" -> SystemCalls::print;
            case "malloc" -> SystemCalls::allocate;
            case "free" -> SystemCalls::free;
            default -> SystemCalls::failAssertion;
        };
        return wave -> {
            wave.block.awaitEarlierBlocks();
            long[] values = new long[arguments.length];
            Lanes.forEach(wave, lane -> {
                Arrays.setAll(values, i -> wave.registers[arguments[i]][lane]);
                wave.registers[d][lane] = call.of(wave, lane, values);
            });
        };
    }

    private static long print(Wave wave, int lane, long[] arguments) {
        Printf printf = new Printf(wave, lane, arguments[1]);
        print(wave, printf.format(arguments[0]));
        return printf.argumentsUsed();
    }

    private static void print(Wave wave, String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        wave.block.tell(listener -> listener.printed(bytes));
    }

    private static long allocate(Wave wave, int lane, long[] arguments) {
        Allocation block = wave.block.grid.memory().allocate(Region.Kind.HEAP, "", arguments[0]);
        return block == null ? 0 : block.address;
    }

    private static long free(Wave wave, int lane, long[] arguments) {
        if (arguments[0] != 0 && !wave.block.grid.memory().release(Region.Kind.HEAP, arguments[0])) {
            throw new Trap(
                    Fault.Kind.WILD_POINTER,
                    "free was given 0x%x, which is not a live block from malloc".formatted(arguments[0]),
                    null,
                    lane);
        }
        return 0;
    }

    private static long failAssertion(Wave wave, int lane, long[] arguments) {
        Printf texts = new Printf(wave, lane, 0);
        print(
                wave,
                "%s:%d: %s: Assertion `%s' failed.\n"
                        .formatted(
                                texts.string(arguments[1]),
                                (int) arguments[2],
                                texts.string(arguments[3]),
                                texts.string(arguments[0])));
        throw new Trap(Fault.Kind.TRAP, "an assertion failed", null, lane);
    }
}
