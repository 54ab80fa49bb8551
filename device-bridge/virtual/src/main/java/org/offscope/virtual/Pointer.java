package org.offscope.virtual;

import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;

/** An address operand. Pointers into shared memory may have only 32 bits, so their window is put back. */
record Pointer(int slot, long offset, long keptBits, long window) {
    static Pointer of(Operands operands, int index, boolean shared) {
        if (!(operands.get(index) instanceof Operand.Address(Operand base))) {
            throw operands.malformed();
        }
        return to(operands, base, shared);
    }

    static Pointer to(Operands operands, Operand base, boolean shared) {
        Declaration variable = operands.variable(base);
        boolean register = variable != null && variable.space() == Declaration.Space.REG;
        long offset = register && base instanceof Operand.Name name ? name.offset() : 0;
        long keptBits = shared ? 0xffffffffL : -1;
        return new Pointer(
                operands.source(base, Type.U64), offset, keptBits, Memory.addressOf(Memory.SHARED) & ~keptBits);
    }

    long address(long[] r) {
        return ((r[slot] + offset) & keptBits) | window;
    }
}
