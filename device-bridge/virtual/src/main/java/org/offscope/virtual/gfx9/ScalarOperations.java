package org.offscope.virtual.gfx9;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;

/** The scalar ALU, apart from branches and calls. */
final class ScalarOperations {
    private static final Pattern NAME = Pattern.compile("s_(.*?)(_saveexec)?(?:_[bi]32)?_([biu])(8|16|32|64)");
    private static final int MEMORY_BASES = 15;
    private static final int MODE = 1;

    /** Round to nearest, with denormals, clamping as DirectX does, and IEEE's NaNs. */
    private static final long USUAL_MODE = 0x3f0;

    private ScalarOperations() {}

    /** Whether it sets SCC. */
    static boolean setsCondition(Instruction instruction) {
        return instruction.encoding().isScalar()
                && instruction
                        .name()
                        .matches(
                                "s_(add|addc|addk|sub|subb|min|max|and|or|xor|andn\\d|orn\\d|nand|nor|xnor|not|lshl\\d?|lshr|ashr|bfe|abs|absdiff|bcnt\\d|cmpk?|bitcmp\\d)_.*");
    }

    static Operation decode(Instruction instruction) {
        Matcher name = NAME.matcher(instruction.name());
        if (!name.matches()) {
            throw Trap.unsupported("");
        }
        String verb = name.group(1);
        String type = name.group(3) + name.group(4);
        List<Scalar> operands = new ArrayList<>(instruction.sources().stream()
                .map(each -> each.words() > 1 ? Scalar.of(each, type.equals("i64") ? type : "b64") : Scalar.of(each))
                .toList());
        Operand first = instruction.targets().isEmpty()
                ? instruction.sources().getFirst()
                : instruction.targets().getFirst();
        Scalar target = Scalar.of(first);
        if (verb.contains("etreg")) {
            return hardwareRegister(instruction, target);
        } else if (instruction.encoding() == Encoding.SOPK) {
            int immediate = instruction.field(0, 16);
            operands = List.of(
                    target,
                    Scalar.of(new Operand(
                            Operand.Kind.CONSTANT,
                            Operand.LITERAL,
                            1,
                            type.startsWith("u") ? immediate : (short) immediate)));
            operands = verb.endsWith("movk") ? operands.reversed() : operands;
        } else if (name.group(2) != null || verb.matches("cmov|bitset\\d")) {
            operands.add(name.group(2) != null ? Scalar.EXEC : target);
        }
        Scalar a = operands.getFirst();
        Scalar b = operands.getLast();
        if (verb.matches("(bit)?cmp.*")) {
            LongBinaryOperator holds = comparison(verb.substring(verb.lastIndexOf('_') + 1), type);
            return wave -> wave.registers[0][Registers.SCC] = holds.applyAsLong(a.read(wave), b.read(wave));
        } else if (verb.matches("movk?")) {
            return wave -> target.write(wave, a.read(wave));
        }
        Lanes.OfThree formula = formula(verb, type);
        if (name.group(2) != null) {
            return wave -> {
                long before = wave.mask;
                Scalar.EXEC.write(wave, formula.apply(a.read(wave), before, 0));
                target.write(wave, before);
                wave.registers[0][Registers.SCC] = wave.mask == 0 ? 0 : 1;
            };
        }
        Lanes.OfThree condition = setsCondition(instruction) ? condition(verb, type, first.words()) : null;
        return wave -> {
            long[] scalars = wave.registers[0];
            long x = a.read(wave);
            long y = b.read(wave);
            long result = formula.apply(x, y, scalars[Registers.SCC]);
            target.write(wave, result);
            if (condition != null) {
                scalars[Registers.SCC] = condition.apply(x, y, result);
            }
        };
    }

    private static long of(boolean holds) {
        return holds ? 1 : 0;
    }

    private static LongBinaryOperator comparison(String relation, String type) {
        LongUnaryOperator x = IntegerOperations.widening(type);
        int last = Mnemonic.bitsOf(type) - 1;
        return switch (relation) {
            case "eq" -> (a, b) -> of(a == b);
            case "lg" -> (a, b) -> of(a != b);
            case "lt" -> (a, b) -> of(x.applyAsLong(a) < x.applyAsLong(b));
            case "le" -> (a, b) -> of(x.applyAsLong(a) <= x.applyAsLong(b));
            case "gt" -> (a, b) -> of(x.applyAsLong(a) > x.applyAsLong(b));
            case "ge" -> (a, b) -> of(x.applyAsLong(a) >= x.applyAsLong(b));
            case "bitcmp0" -> (a, b) -> ~a >>> (b & last) & 1;
            default -> (a, b) -> a >>> (b & last) & 1;
        };
    }

    /** Of two sources and SCC. A sum keeps the bits above its 32, which give the condition. */
    private static Lanes.OfThree formula(String verb, String type) {
        LongUnaryOperator x = IntegerOperations.widening(type);
        int bits = Mnemonic.bitsOf(type);
        int last = bits - 1;
        boolean isSigned = type.startsWith("i");
        return switch (verb) {
            case "add", "addk" -> (a, b, _) -> x.applyAsLong(a) + x.applyAsLong(b);
            case "sub" -> (a, b, _) -> x.applyAsLong(a) - x.applyAsLong(b);
            case "addc" -> (a, b, carry) -> a + b + carry;
            case "subb" -> (a, b, borrow) -> a - b - borrow;
            case "lshl1_add", "lshl2_add", "lshl3_add", "lshl4_add" -> {
                int count = verb.charAt(4) - '0';
                yield (a, b, _) -> (a << count) + b;
            }
            case "mul", "mulk" -> (a, b, _) -> a * b;
            case "mul_hi" -> (a, b, _) -> (x.applyAsLong(a) * x.applyAsLong(b)) >> Integer.SIZE;
            case "min" -> (a, b, _) -> Math.min(x.applyAsLong(a), x.applyAsLong(b));
            case "max" -> (a, b, _) -> Math.max(x.applyAsLong(a), x.applyAsLong(b));
            case "abs" -> (a, _, _) -> Math.abs((int) a);
            case "absdiff" -> (a, b, _) -> Math.abs((int) (a - b));
            case "cselect", "cmov", "cmovk" -> (a, b, holds) -> holds != 0 ? a : b;
            case "and" -> (a, b, _) -> a & b;
            case "or" -> (a, b, _) -> a | b;
            case "xor" -> (a, b, _) -> a ^ b;
            case "andn2" -> (a, b, _) -> a & ~b;
            case "orn2" -> (a, b, _) -> a | ~b;
            case "andn1" -> (a, b, _) -> ~a & b;
            case "orn1" -> (a, b, _) -> ~a | b;
            case "nand" -> (a, b, _) -> ~(a & b);
            case "nor" -> (a, b, _) -> ~(a | b);
            case "xnor" -> (a, b, _) -> ~(a ^ b);
            case "not" -> (a, _, _) -> ~a;
            case "lshl" -> (a, b, _) -> a << (b & last);
            case "lshr" -> (a, b, _) -> a >>> (b & last);
            case "ashr" -> (a, b, _) -> x.applyAsLong(a) >> (b & last);
            case "bfm" -> (a, b, _) -> ((1L << (a & last)) - 1) << (b & last);
            case "bfe" ->
                (a, b, _) ->
                        IntegerOperations.field(x.applyAsLong(a), (int) b & last, (int) (b >>> 16) & 0x7f, isSigned);
            case "brev" -> (a, _, _) -> Long.reverse(a) >>> -bits;
            case "bcnt1" -> (a, _, _) -> Long.bitCount(a);
            case "bcnt0" -> (a, _, _) -> bits - (long) Long.bitCount(a);
            case "ff1" -> (a, _, _) -> a == 0 ? -1 : Long.numberOfTrailingZeros(a);
            case "ff0" -> (a, _, _) -> Long.bitCount(a) == bits ? -1 : Long.numberOfTrailingZeros(~a);
            case "flbit" ->
                (a, _, _) -> IntegerOperations.firstFromTop(isSigned && x.applyAsLong(a) < 0 ? ~a : a, bits);
            case "sext" -> (a, _, _) -> x.applyAsLong(a);
            case "bitset0" -> (a, b, _) -> b & ~(1L << (a & last));
            case "bitset1" -> (a, b, _) -> b | 1L << (a & last);
            case "pack_ll" -> (a, b, _) -> (a & 0xffff) | b << Short.SIZE;
            case "pack_lh" -> (a, b, _) -> (a & 0xffff) | (b & ~0xffffL);
            case "pack_hh" -> (a, b, _) -> a >>> Short.SIZE | (b & ~0xffffL);
            default -> throw Trap.unsupported("");
        };
    }

    /** Of the two sources and the result. */
    private static Lanes.OfThree condition(String verb, String type, int words) {
        LongUnaryOperator x = IntegerOperations.widening(type);
        return switch (verb.replaceFirst("lshl\\d_", "")) {
            case "add", "addk", "addc", "sub", "subb" -> (_, _, result) -> of(x.applyAsLong(result) != result);
            case "min", "max" -> (_, b, result) -> of(x.applyAsLong(b) != result);
            default -> (_, _, result) -> of(result << -(words * Integer.SIZE) != 0);
        };
    }

    /** Code sets the mode only around a division, which needs no such help here. All other registers read as 0. */
    private static Operation hardwareRegister(Instruction instruction, Scalar target) {
        if (instruction.name().contains("setreg")) {
            if (instruction.field(0, 6) != MODE || instruction.field(6, 5) < 4) {
                throw Trap.unsupported("");
            }
            return _ -> {};
        }
        long value = hardwareValue(instruction);
        return wave -> target.write(wave, value);
    }

    static long hardwareValue(Instruction get) {
        long whole = get.field(0, 6) == MEMORY_BASES
                ? Registers.SHARED_APERTURE | Registers.PRIVATE_APERTURE >>> Short.SIZE
                : get.field(0, 6) == MODE ? USUAL_MODE : 0;
        return IntegerOperations.field(whole, get.field(6, 5), get.field(11, 5) + 1, false);
    }
}
