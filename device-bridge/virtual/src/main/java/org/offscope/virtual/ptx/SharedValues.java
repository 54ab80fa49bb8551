package org.offscope.virtual.ptx;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.KernelState.Value;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.memory.AddressSpace;

/** Shows a block's shared variables, and other values of PTX's types, to people. */
final class SharedValues {
    private static final int ELEMENTS_SHOWN = 64;

    private SharedValues() {}

    static Value of(Block block, String name, String typeName, Type type, long address, int elements) {
        int shown = Math.min(elements, ELEMENTS_SHOWN);
        String text = IntStream.range(0, shown)
                .mapToLong(i -> load(block, address + (long) i * type.bytes(), type.bytes()))
                .mapToObj(bits -> type == Type.B8 ? HexFormat.of().toHexDigits((byte) bits) : format(type, bits))
                .collect(Collectors.joining(type == Type.B8 ? " " : ", "));
        return new Value(name, typeName, shown < elements ? text + " ..." : text);
    }

    static long load(Block block, long address, int size) {
        long[] word = new long[1];
        MemorySegment.copy(
                block.shared.contents(), address - AddressSpace.SHARED, MemorySegment.ofArray(word), 0, size);
        return word[0];
    }

    static String typeOf(Declaration variable) {
        return variable.type().spelling() + (variable.elements() == 1 ? "" : "[" + variable.elements() + "]");
    }

    /** PTX does not say whether bits are signed or an address: small values read best as signed, large ones in hex. */
    static String format(Type type, long bits) {
        if (type == Type.PRED) {
            return String.valueOf((bits & 1) != 0);
        } else if (type.isFloat()) {
            return type == Type.F64 ? String.valueOf(type.toDouble(bits)) : String.valueOf((float) type.toDouble(bits));
        }
        int unused = Long.SIZE - type.bits();
        long signed = bits << unused >> unused;
        return signed == (int) signed ? Long.toString(signed) : "0x" + Long.toHexString(bits);
    }
}
