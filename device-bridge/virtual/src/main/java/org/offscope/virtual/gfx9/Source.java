package org.offscope.virtual.gfx9;

import java.util.stream.LongStream;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** What a vector instruction reads. A value of 32 bits lies {@link #shift} bits up in its entry, and the bits above it are undefined. */
final class Source {
    private static final long[] NUMBERS = LongStream.range(0, Registers.LANES).toArray();

    private enum Kind {
        REGISTER,
        CONSTANT,
        SCALAR,
        MASK,
        MODIFIED
    }

    final int shift;
    private final Kind kind;
    private final int slot;
    private long[] constants = {};
    private Scalar scalar = Scalar.VCC;
    private Source plain = this;
    private int left;
    private int right;
    private long kept = -1;
    private long flipped;

    private Source(Kind kind, int slot, int shift) {
        this.kind = kind;
        this.slot = slot;
        this.shift = shift;
    }

    /** {@code position} tells an instruction's sources apart. */
    static Source of(Operand operand, String type, int position) {
        int register = Registers.numberOf(operand);
        if (operand.isVector()) {
            if (operand.words() > 1 && register % 2 != 0) {
                throw Trap.unsupported("an unaligned pair of registers");
            }
            return ofRegister(register);
        }
        Source source = new Source(register < 0 ? Kind.CONSTANT : Kind.SCALAR, Registers.FIRST_SOURCE + position, 0);
        source.scalar = Scalar.of(operand, type);
        source.constants = Lanes.uniform(
                register < 0 ? Registers.LANES : 0,
                Scalar.constantOf(operand, type).orElse(0));
        return source;
    }

    static Source ofRegister(int register) {
        return new Source(Kind.REGISTER, Registers.pairOf(register), Registers.shiftOf(register));
    }

    /** 1 for the lanes whose bit is set in a scalar, and 0 for the others. */
    static Source ofMask(Scalar mask, int position) {
        Source source = new Source(Kind.MASK, Registers.FIRST_SOURCE + position, 0);
        source.scalar = mask;
        return source;
    }

    /** With the selection, the absolute value and the sign that the instruction asks for. */
    static Source of(Instruction instruction, int index, String type) {
        Source plain = of(instruction.sources().get(index), type, index);
        int bits = Mnemonic.bitsOf(type);
        int part = bits == Short.SIZE && instruction.encoding() == Encoding.VOP3 && instruction.bit(11 + index)
                ? 5
                : instruction.selection(index);
        Source selected = part == Instruction.WHOLE_WORD
                ? plain
                : part < 4
                        ? plain.field(part * Byte.SIZE, Byte.SIZE, instruction.isSignExtended(index), index)
                        : plain.field((part - 4) * Short.SIZE, Short.SIZE, instruction.isSignExtended(index), index);
        return selected.withSign(bits, instruction.isAbsolute(index), instruction.isNegated(index), index);
    }

    Source field(int lowest, int bits, boolean isSigned, int position) {
        Source source = modified(position);
        source.left = Long.SIZE - shift - lowest - bits;
        source.right = Long.SIZE - bits;
        source.kept = isSigned ? -1 : -1L >>> -bits;
        return source;
    }

    Source withSign(int bits, boolean isAbsolute, boolean isNegated, int position) {
        if (!isAbsolute && !isNegated) {
            return this;
        }
        Source source = modified(position);
        source.right = shift;
        source.kept = isAbsolute ? ~(1L << (bits - 1)) : -1;
        source.flipped = isNegated ? 1L << (bits - 1) : 0;
        return source;
    }

    private Source modified(int position) {
        Source source = new Source(Kind.MODIFIED, Registers.FIRST_SOURCE + position, 0);
        source.plain = this;
        return source;
    }

    long[] read(Wave wave) {
        return kind == Kind.REGISTER ? wave.registers[slot] : kind == Kind.CONSTANT ? constants : compute(wave);
    }

    private long[] compute(Wave wave) {
        long[] to = wave.registers[slot];
        if (kind == Kind.MODIFIED) {
            long[] from = plain.read(wave);
            int up = left;
            int down = right;
            long and = kept;
            long xor = flipped;
            Lanes.forEach(wave, i -> to[i] = (from[i] << up >> down & and) ^ xor);
        } else if (kind == Kind.MASK) {
            long mask = scalar.read(wave);
            Lanes.forEach(wave, i -> to[i] = mask >>> NUMBERS[i] & 1);
        } else {
            long value = scalar.read(wave);
            Lanes.forEach(wave, i -> to[i] = value);
        }
        return to;
    }
}
