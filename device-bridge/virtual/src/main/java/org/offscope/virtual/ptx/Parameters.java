package org.offscope.virtual.ptx;

import java.util.Arrays;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** Loads and stores of parameters, which live in the frame's slots. */
public final class Parameters {
    private Parameters() {}

    static Operation access(
            Operands operands, Declaration variable, Operand.Name name, Type type, int[] values, boolean store) {
        int size = type.bytes();
        operands.require(!store
                || !operands.routine.function.kernel()
                || !operands.routine.function.parameters().contains(variable));
        boolean whole = store && name.offset() == 0 && (long) size * values.length >= variable.bytes();
        int[] slots = operands.slots(name, whole);
        operands.require(
                name.offset() >= 0 && name.offset() <= (long) slots.length * Long.BYTES - (long) size * values.length);
        if (whole && values.length == 1) {
            return Formulas.move(slots[0], values[0]);
        }
        Operation[] steps = new Operation[values.length];
        Arrays.setAll(steps, i -> element(slots, (int) name.offset() + i * size, type, values[i], store));
        return steps.length == 1
                ? steps[0]
                : wave -> {
                    for (Operation step : steps) {
                        step.execute(wave);
                    }
                };
    }

    private static Operation element(int[] slots, int offset, Type type, int value, boolean store) {
        int low = slots[offset / Long.BYTES];
        int shift = offset % Long.BYTES * Byte.SIZE;
        int unused = Long.SIZE - type.bits();
        if (shift <= unused) {
            return store
                    ? insert(low, value, shift, 0, type.truncate(-1) << shift)
                    : Formulas.field(
                            value, low, unused - shift, unused, type.bits() == Long.SIZE ? -1 : Formulas.keptOf(type));
        }
        // Packed structures may put a value across two slots.
        int high = slots[offset / Long.BYTES + 1];
        if (!store) {
            return wave -> Lanes.map(wave, value, low, high, (x, y) -> type.extend(x >>> shift | y << -shift));
        }
        Operation first = insert(low, value, shift, 0, -1L << shift);
        Operation second = insert(high, value, 0, Long.SIZE - shift, type.truncate(-1) >>> -shift);
        return wave -> {
            first.execute(wave);
            second.execute(wave);
        };
    }

    private static Operation insert(int slot, int value, int left, int right, long changed) {
        return wave -> Lanes.map(wave, slot, slot, value, (old, x) -> old ^ ((old ^ (x << left >>> right)) & changed));
    }
}
