package org.offscope.virtual.ptx;

import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/** An address operand. Pointers into shared memory may have only 32 bits, so their upper half is put back. */
record Pointer(int slot, long displacement, boolean shared) {
    private static final long LOW_HALF = 0xffffffffL;

    static Pointer of(Operands operands, int index, boolean shared) {
        if (!(operands.get(index) instanceof Operand.Address(Operand base))) {
            throw operands.malformed();
        }
        return to(operands, base, shared);
    }

    static Pointer to(Operands operands, Operand base, boolean shared) {
        Declaration variable = operands.variable(base);
        if (variable != null
                && variable.space() == Declaration.Space.REG
                && base instanceof Operand.Name(String name, long offset)) {
            return new Pointer(operands.source(new Operand.Name(name, 0), Type.U64), offset, shared);
        }
        return new Pointer(operands.source(base, Type.U64), 0, false);
    }

    /** Each lane's address, but for {@link #offset}. It may be the wave's scratch array. */
    long[] bases(Wave wave) {
        return shared ? complete(wave) : wave.registers[slot];
    }

    long offset() {
        return shared ? 0 : displacement;
    }

    /** Each lane's whole address, in the wave's scratch array. */
    long[] complete(Wave wave) {
        long[] from = wave.registers[slot];
        long[] to = wave.scratch;
        long added = displacement;
        long kept = shared ? LOW_HALF : -1;
        long upper = AddressSpace.SHARED & ~kept;
        Lanes.forEach(wave, i -> to[i] = ((from[i] + added) & kept) | upper);
        return to;
    }
}
