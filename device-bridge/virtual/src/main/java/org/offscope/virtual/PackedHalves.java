package org.offscope.virtual;

import java.util.Set;
import java.util.stream.IntStream;
import org.offscope.image.ptx.Type;

/** The {@code f16x2} instructions, which do to both halves of a word what their {@code f16} forms do to one. */
final class PackedHalves {
    private static final Set<String> NAMES =
            Set.of("add", "sub", "mul", "fma", "neg", "abs", "min", "max", "tanh", "ex2", "set", "setp");

    private PackedHalves() {}

    /** Whether it is such an instruction; if so, it now reads as its form for one half. */
    static boolean narrow(Opcode opcode) {
        return NAMES.contains(opcode.name) && opcode.replace("f16x2", "f16");
    }

    static Operation twice(Operation single, Opcode opcode, Operands operands) {
        boolean predicates = opcode.name.equals("setp");
        int[] targets = operands.targetPair();
        // A comparison's third source is a predicate, which serves both halves.
        int[] sources = IntStream.range(1, opcode.name.startsWith("set") ? 3 : operands.count())
                .map(index -> operands.source(index, Type.F16))
                .toArray();
        return (thread, r) -> {
            long[] whole = IntStream.of(sources).mapToLong(slot -> r[slot]).toArray();
            single.execute(thread, r);
            long low = r[targets[0]];
            fill(r, sources, whole, Short.SIZE);
            single.execute(thread, r);
            long high = r[targets[0]];
            fill(r, sources, whole, 0);
            r[targets[1]] = high;
            r[targets[0]] = predicates ? low : high << Short.SIZE | Type.F16.truncate(low);
        };
    }

    private static void fill(long[] registers, int[] slots, long[] values, int shift) {
        for (int i = 0; i < slots.length; i++) {
            registers[slots[i]] = values[i] >>> shift;
        }
    }
}
