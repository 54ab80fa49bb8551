package org.offscope.virtual.gfx9;

import java.util.OptionalLong;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** An operand that is the same for all lanes. Writing EXEC changes the wave's active lanes. */
final class Scalar {
    static final Scalar VCC = new Scalar(Operand.VCC, true, 0);
    static final Scalar EXEC = new Scalar(Operand.EXEC, true, 0);

    /** -1 for a constant. */
    private final int register;

    private final boolean isWide;
    private final long constant;

    private Scalar(int register, boolean isWide, long constant) {
        this.register = register;
        this.isWide = isWide;
        this.constant = constant;
    }

    /** {@code type} is what a constant is to be, such as {@code f32}. */
    static Scalar of(Operand operand, String type) {
        if (operand.isVector()
                || (Registers.numberOf(operand) < 0 && constantOf(operand, type).isEmpty())) {
            throw Trap.unsupported("its operand");
        }
        return new Scalar(
                Registers.numberOf(operand),
                operand.words() > 1,
                constantOf(operand, type).orElse(0));
    }

    static Scalar of(Operand operand) {
        return of(operand, operand.words() > 1 ? "b64" : "b32");
    }

    static OptionalLong constantOf(Operand operand, String type) {
        boolean isAperture = operand.kind() == Operand.Kind.SPECIAL
                && (operand.number() == Operand.SHARED_BASE || operand.number() == Operand.PRIVATE_BASE);
        if (isAperture) {
            long upper =
                    operand.number() == Operand.SHARED_BASE ? Registers.SHARED_APERTURE : Registers.PRIVATE_APERTURE;
            return OptionalLong.of(operand.words() > 1 ? upper << Integer.SIZE : 0);
        }
        return operand.kind() == Operand.Kind.CONSTANT
                ? OptionalLong.of(operand.bits(type))
                : operand.kind() == Operand.Kind.ABSENT ? OptionalLong.of(0) : OptionalLong.empty();
    }

    /** A value of 32 bits comes without a sign. */
    long read(Wave wave) {
        return register < 0
                ? constant
                : isWide ? Registers.scalarPair(wave.registers, register) : wave.registers[0][register];
    }

    void write(Wave wave, long value) {
        if (isWide) {
            Registers.setScalarPair(wave.registers, register, value);
        } else {
            wave.registers[0][register] = value & Registers.WORD;
        }
        if (register >= Operand.EXEC) {
            wave.mask = EXEC.read(wave);
        }
    }
}
