package org.offscope.virtual.gfx9;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;

/** Gives an instruction of the vector ALU its operands, with the modifiers of its sources and its result. */
final class VectorOperations {
    private static final int PRESERVE = 2;
    private static final int EXTEND = 1;

    private VectorOperations() {}

    /** {@code isCarryUsed} may be false where nothing reads the instruction's second result. */
    static Operation decode(Instruction instruction, boolean isCarryUsed) {
        Mnemonic mnemonic = Mnemonic.of(instruction.name());
        if (instruction.form() == Instruction.Form.DPP) {
            throw Trap.unsupported("DPP");
        } else if (LaneOperations.has(mnemonic)) {
            return LaneOperations.decode(instruction, mnemonic);
        } else if (mnemonic.verb().startsWith("pk_")) {
            return packed(instruction, Mnemonic.of(instruction.name().replace("pk_", "")));
        }
        List<Source> sources = sourcesOf(instruction, mnemonic);
        Operand target = instruction.targets().getFirst();
        if (mnemonic.verb().startsWith("cmp")) {
            return Comparisons.decode(mnemonic, new Vector(sources, Registers.RESULT, 0, Long.SIZE), Scalar.of(target));
        }
        int register = Registers.numberOf(target);
        int bits = target.words() > 1 ? Long.SIZE : Mnemonic.bitsOf(mnemonic.result());
        boolean keepsHalf = instruction.encoding() == Encoding.VOP3
                && instruction.form() == Instruction.Form.ONLY
                && bits == Short.SIZE
                && !mnemonic.verb().contains("legacy");
        int part = instruction.form() == Instruction.Form.SDWA
                ? instruction.field(40, 3)
                : keepsHalf ? 4 + instruction.field(14, 1) : Instruction.WHOLE_WORD;
        boolean scales = mnemonic.result().startsWith("f") && (instruction.clamps() || instruction.factor() != 1);
        boolean isDirect = part == Instruction.WHOLE_WORD && !scales && bits != Short.SIZE;
        Vector vector = isDirect
                ? Vector.into(register, target.words(), sources.toArray(Source[]::new))
                : new Vector(sources, Registers.RESULT, 0, Long.SIZE);
        Scalar carry = instruction.targets().size() > 1 && isCarryUsed
                ? Scalar.of(instruction.targets().getLast())
                : null;
        Operation operation = mnemonic.isReal()
                ? RealOperations.decode(mnemonic, vector, carry)
                : IntegerOperations.decode(mnemonic, vector, carry, instruction.clamps());
        return isDirect
                ? operation
                : then(
                        operation,
                        finish(
                                register,
                                bits,
                                scales ? scaling(instruction, mnemonic.result()) : LongUnaryOperator.identity(),
                                part,
                                keepsHalf ? PRESERVE : instruction.field(43, 2)));
    }

    private static List<Source> sourcesOf(Instruction instruction, Mnemonic mnemonic) {
        List<Source> sources = new ArrayList<>();
        boolean endsWithMask = mnemonic.verb().matches("cndmask|addc_co|subb(rev)?_co");
        for (int i = 0; i < instruction.sources().size(); i++) {
            Operand each = instruction.sources().get(i);
            sources.add(
                    endsWithMask && i == 2
                            ? Source.ofMask(Scalar.of(each), i)
                            : Source.of(instruction, i, mnemonic.typeOf(each, i)));
        }
        if (accumulates(mnemonic)) {
            sources.add(Source.of(instruction.targets().getFirst(), mnemonic.result(), 2));
        }
        return sources;
    }

    /** Whether its target is its last source too. */
    static boolean accumulates(Mnemonic mnemonic) {
        return mnemonic.verb().matches("f?mac");
    }

    private static Operation then(Operation first, Operation second) {
        return wave -> {
            first.execute(wave);
            second.execute(wave);
        };
    }

    private static LongUnaryOperator scaling(Instruction instruction, String type) {
        Real real = Real.of(type);
        double factor = instruction.factor();
        boolean clamps = instruction.clamps();
        return bits -> {
            double value = real.from(bits) * factor;
            return real.bits(!clamps ? value : value > 0 ? Math.min(value, 1) : 0);
        };
    }

    /** Moves a result of so many bits to a part of its register. {@code others} says what becomes of the rest of that. */
    private static Operation finish(int register, int bits, LongUnaryOperator scaling, int part, int others) {
        int size = part == Instruction.WHOLE_WORD ? bits : part < 4 ? Byte.SIZE : Short.SIZE;
        int lowest = part == Instruction.WHOLE_WORD ? 0 : part % 4 * size;
        int pair = Registers.pairOf(register);
        int shift = Registers.shiftOf(register);
        long changed = part != Instruction.WHOLE_WORD && others == PRESERVE
                ? -1L >>> -size << lowest
                : bits == Long.SIZE ? -1 : Registers.WORD;
        long kept = part != Instruction.WHOLE_WORD && others == EXTEND ? -1 : -1L >>> -size;
        return wave -> {
            long[] results = wave.registers[Registers.RESULT];
            long[] to = wave.registers[pair];
            Lanes.forEach(
                    wave,
                    i -> to[i] ^=
                            (to[i] ^ (scaling.applyAsLong(results[i]) << -size >> -size & kept) << lowest << shift)
                                    & changed << shift);
        };
    }

    /** Each half of the result is that of the plain instruction, on the halves that the sources give to it. */
    private static Operation packed(Instruction instruction, Mnemonic plain) {
        int bits = Mnemonic.bitsOf(plain.result());
        if (instruction.encoding() != Encoding.VOP3P || (instruction.clamps() && plain.isReal())) {
            throw Trap.unsupported("");
        }
        List<Operation> halves = new ArrayList<>();
        for (int half = 0; half < 2; half++) {
            List<Source> sources = new ArrayList<>();
            for (int i = 0; i < instruction.sources().size(); i++) {
                // A move takes the lower element from its first source, and the upper from its second.
                int index = plain.verb().equals("mov") ? half : i;
                boolean isUpper =
                        instruction.takesUpper(index, half == 1 && !plain.verb().equals("mov"));
                Operand operand = instruction.sources().get(index);
                Source whole = Source.of(operand, plain.source(), i);
                sources.add((isUpper ? whole.field(bits, bits, false, i) : whole)
                        .withSign(bits, false, instruction.bit((half == 0 ? 61 : 8) + index), i));
            }
            Vector vector = new Vector(sources, Registers.RESULT, half * bits, bits);
            halves.add(
                    plain.isReal()
                            ? RealOperations.decode(plain, vector, null)
                            : IntegerOperations.decode(plain, vector, null, instruction.clamps()));
        }
        return then(
                then(halves.getFirst(), halves.getLast()),
                finish(
                        Registers.numberOf(instruction.targets().getFirst()),
                        2 * bits,
                        LongUnaryOperator.identity(),
                        Instruction.WHOLE_WORD,
                        0));
    }
}
