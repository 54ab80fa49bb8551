package org.offscope.virtual.gfx9;

import java.util.Arrays;
import org.offscope.image.gfx9.Operand;

/**
 * A wave's register file, which all its calls share. The first array holds the scalar registers. Each later one holds a pair of vector
 * registers for every lane, since an operand of 64 bits is always such a pair. A pair is made when a function that uses it is entered.
 */
final class Registers {
    static final int LANES = 64;
    static final long WORD = 0xffffffffL;

    /** Places among the scalars, after those that have numbers. */
    static final int SCC = 128;

    static final int INDEX = 129;
    static final int STACK_POINTER = 32;

    /** Arrays for use within one instruction: three for sources, one for a result and one for addresses. */
    static final int FIRST_SOURCE = 1;

    static final int RESULT = 4;
    static final int ADDRESSES = 5;

    /** How a {@link Flow} numbers the registers: the scalars, and from these on the vector and accumulator registers. */
    static final int FIRST_VECTOR = 256;

    static final int FIRST_ACCUMULATOR = 512;
    static final int COUNT = 768;

    /** The upper halves of flat pointers into LDS and scratch, as on the hardware. */
    static final long SHARED_APERTURE = 0x1_0000;

    static final long PRIVATE_APERTURE = 0x2_0000;

    private static final int FIRST_PAIR = 6;
    private static final long[] UNUSED = {};

    private Registers() {}

    static long[][] create() {
        long[][] file = new long[pairOf(COUNT)][];
        Arrays.setAll(file, slot -> slot == 0 ? new long[INDEX + 1] : slot <= FIRST_PAIR ? new long[LANES] : UNUSED);
        return file;
    }

    static void provide(long[][] file, int[] pairs) {
        for (int pair : pairs) {
            file[pair] = file[pair].length == 0 ? new long[LANES] : file[pair];
        }
    }

    /** The first register of an operand; -1 if it is none. */
    static int numberOf(Operand operand) {
        return switch (operand.kind()) {
            case SCALAR -> operand.number();
            case VECTOR -> FIRST_VECTOR + operand.number();
            case ACCUMULATOR -> FIRST_ACCUMULATOR + operand.number();
            case SPECIAL -> operand.number() == Operand.SCC ? SCC : -1;
            case CONSTANT, ABSENT -> -1;
        };
    }

    static int pairOf(int register) {
        return FIRST_PAIR + (register - FIRST_VECTOR) / 2;
    }

    static int shiftOf(int register) {
        return register % 2 * Integer.SIZE;
    }

    /** Any register's 32 bits; 0 for one that no code has used. */
    static long word(long[][] file, int register, int lane) {
        if (register < FIRST_VECTOR) {
            return register < file[0].length ? file[0][register] : 0;
        }
        long[] pair = register < COUNT ? file[pairOf(register)] : UNUSED;
        return pair.length == 0 ? 0 : pair[lane] >>> shiftOf(register) & WORD;
    }

    static void setWord(long[][] file, int register, int lane, long value) {
        long[] pair = file[pairOf(register)];
        pair[lane] ^= (pair[lane] ^ value << shiftOf(register)) & WORD << shiftOf(register);
    }

    static long scalarPair(long[][] file, int first) {
        return file[0][first] | file[0][first + 1] << Integer.SIZE;
    }

    static void setScalarPair(long[][] file, int first, long value) {
        file[0][first] = value & WORD;
        file[0][first + 1] = value >>> Integer.SIZE;
    }
}
