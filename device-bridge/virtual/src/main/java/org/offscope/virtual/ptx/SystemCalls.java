package org.offscope.virtual.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Map;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Printf;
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
        InMemory values = new InMemory(wave, lane, arguments[1]);
        print(wave, Printf.format(values.stringAt(arguments[0], -1), values));
        return values.used;
    }

    /** Each lies at the next address that is aligned to its size. */
    private static final class InMemory implements Printf.Arguments {
        private final Wave wave;
        private final int lane;
        private long next;
        int used;

        InMemory(Wave wave, int lane, long first) {
            this.wave = wave;
            this.lane = lane;
            next = first;
        }

        @Override
        public long number(int bytes) {
            long address = (next + bytes - 1) & -bytes;
            next = address + bytes;
            used++;
            return Accesses.loadOne(wave, lane, address, bytes);
        }

        @Override
        public String string(int most) {
            return stringAt(number(Long.BYTES), most);
        }

        String stringAt(long address, int most) {
            if (address == 0) {
                return "(null)";
            }
            StringBuilder text = new StringBuilder();
            while (text.length() != most && Accesses.loadOne(wave, lane, address + text.length(), 1) != 0) {
                text.append((char) (Accesses.loadOne(wave, lane, address + text.length(), 1) & 0xff));
            }
            return text.toString();
        }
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
        InMemory texts = new InMemory(wave, lane, 0);
        print(
                wave,
                "%s:%d: %s: Assertion `%s' failed.\n"
                        .formatted(
                                texts.stringAt(arguments[1], -1),
                                (int) arguments[2],
                                texts.stringAt(arguments[3], -1),
                                texts.stringAt(arguments[0], -1)));
        throw new Trap(Fault.Kind.TRAP, "an assertion failed", null, lane);
    }
}
