package org.offscope.virtual.ptx;

import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** Logic, shifts and bit fields. */
final class BitOperations {
    private BitOperations() {}

    static Operation logic(Opcode opcode, Operands operands) {
        if (opcode.name.equals("lop3")) {
            return ofFour(opcode, operands, opcode.takeType(Type.B32));
        } else if (opcode.name.equals("shf")) {
            return withAmount(opcode, operands, opcode.takeType(Type.B32));
        } else if (opcode.name.startsWith("sh")) {
            return shift(opcode, operands);
        }
        Type type = opcode.takeType(Type.PRED, Type.B16, Type.B32, Type.B64);
        if (type == Type.PRED) {
            return onPredicates(opcode, operands);
        } else if (opcode.name.equals("cnot")) {
            return Formulas.of(operands, type, a -> a == 0 ? 1 : 0);
        }
        int d = operands.target();
        int a = operands.source(1, type);
        int b = opcode.name.equals("not") ? operands.layout.constant(-1) : operands.source(2, type);
        return switch (opcode.name) {
            case "and" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> x & y);
            case "or" -> wave -> Lanes.map(wave, d, a, b, (x, y) -> x | y);
            default -> wave -> Lanes.map(wave, d, a, b, (x, y) -> x ^ y);
        };
    }

    private static Operation onPredicates(Opcode opcode, Operands operands) {
        opcode.require(!opcode.name.equals("cnot"));
        int p = operands.target(operands.get(0), true);
        Operands.Condition a = operands.condition(operands.get(1));
        Operands.Condition b = operands.condition(opcode.name.equals("not") ? new Operand.Whole(1) : operands.get(2));
        return switch (opcode.name) {
            case "and" -> wave -> Operands.setPredicate(wave, p, a.lanes(wave) & b.lanes(wave));
            case "or" -> wave -> Operands.setPredicate(wave, p, a.lanes(wave) | b.lanes(wave));
            default -> wave -> Operands.setPredicate(wave, p, a.lanes(wave) ^ b.lanes(wave));
        };
    }

    private static Operation shift(Opcode opcode, Operands operands) {
        boolean left = opcode.name.equals("shl");
        Type type = opcode.takeType(Opcode.DATA);
        opcode.require(Opcode.BITS.contains(type) || (!left && Opcode.INTEGERS.contains(type)));
        int d = operands.target();
        int a = operands.source(1, type);
        int unused = Long.SIZE - type.bits();
        long kept = Formulas.keptOf(type);
        Long known = operands.literal(2);
        if (known != null && known >= 0 && known < type.bits()) {
            int by = known.intValue();
            return left
                    ? Formulas.field(d, a, by, 0, -1)
                    : Formulas.field(d, a, unused, unused + by, type.isSigned() ? -1 : kept >>> by);
        }
        int b = operands.source(2, Type.U32);
        if (left) {
            return wave -> Lanes.map(wave, d, a, b, (x, y) -> isWholeShift(y) ? 0 : x << y);
        }
        return type.isSigned()
                ? wave -> Lanes.map(
                        wave, d, a, b, (x, y) -> x << unused >> unused >> (isWholeShift(y) ? Long.SIZE - 1 : y))
                : wave -> Lanes.map(wave, d, a, b, (x, y) -> isWholeShift(y) ? 0 : (x & kept) >>> y);
    }

    static Operation fields(Opcode opcode, Operands operands) {
        Type type = switch (opcode.name) {
            case "bfe", "bfind" -> opcode.takeType(Type.U32, Type.U64, Type.S32, Type.S64);
            case "szext" -> opcode.takeType(Opcode.WORDS);
            case "prmt", "bmsk" -> opcode.takeType(Type.B32);
            default -> opcode.takeType(Type.B32, Type.B64);
        };
        return switch (opcode.name) {
            case "popc" -> Formulas.of(operands, type, a -> Long.bitCount(a));
            case "clz" ->
                Formulas.of(operands, type, a -> (long) Long.numberOfLeadingZeros(a) - Long.SIZE + type.bits());
            case "brev" -> Formulas.of(operands, type, a -> Long.reverse(a) >>> (Long.SIZE - type.bits()));
            case "bfind" -> findHighest(operands, type, opcode.take("shiftamt"));
            case "bfe" -> extractField(operands, type);
            case "bfi" -> ofFour(opcode, operands, type);
            case "prmt" -> Formulas.of(operands, type, (a, b, c) -> permute(b << 32 | a, c));
            default -> withAmount(opcode, operands, type);
        };
    }

    private static Operation extractField(Operands operands, Type type) {
        Long start = operands.literal(2);
        Long length = operands.literal(3);
        if (start == null || length == null || start < 0 || length <= 0 || length > type.bits() - start) {
            return Formulas.of(operands, type, (a, b, c) -> extract(type, a, (int) b & 0xff, (int) c & 0xff));
        }
        return Formulas.field(
                operands.target(),
                operands.source(1, type),
                (int) (Long.SIZE - start - length),
                (int) (Long.SIZE - length),
                type.isSigned() ? -1 : lowBits(length));
    }

    /** Java takes a shift's amount modulo the width, where PTX shifts everything out. */
    private static boolean isWholeShift(long amount) {
        return ((int) amount & -Long.SIZE) != 0;
    }

    private static long lowBits(long count) {
        return count >= Long.SIZE ? -1 : (1L << count) - 1;
    }

    private static Operation findHighest(Operands operands, Type type, boolean asShift) {
        return Formulas.of(operands, type, a -> {
            int position = Long.SIZE - 1 - Long.numberOfLeadingZeros(type.isSigned() && a < 0 ? ~a : a);
            return asShift && position >= 0 ? type.bits() - 1 - position : position;
        });
    }

    private static long extract(Type type, long value, int start, int length) {
        int available = Math.clamp(type.bits() - (long) start, 0, length);
        long field = (value >> start) & lowBits(available);
        int highest = Math.min(start + length, type.bits()) - 1;
        boolean negative = type.isSigned() && length > 0 && ((value >> highest) & 1) != 0;
        return negative ? field | ~lowBits(available) : field;
    }

    private static Operation ofFour(Opcode opcode, Operands operands, Type type) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = operands.source(3, type);
        int e = operands.source(4, type);
        boolean inserts = opcode.name.equals("bfi");
        return wave -> {
            long[][] r = wave.registers;
            Lanes.forEach(
                    wave,
                    i -> r[d][i] = inserts
                            ? insert(r[a][i], r[b][i], r[c][i] & 0xff, r[e][i] & 0xff)
                            : lookUp(r[a][i], r[b][i], r[c][i], r[e][i]));
        };
    }

    private static long insert(long field, long into, long start, long length) {
        long mask = start >= Long.SIZE ? 0 : lowBits(length) << start;
        return (into & ~mask) | ((field << start) & mask);
    }

    private static long lookUp(long a, long b, long c, long truthTable) {
        long result = 0;
        for (int row = 0; row < 8; row++) {
            if (((truthTable >> row) & 1) != 0) {
                result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
            }
        }
        return result;
    }

    private static long permute(long bytes, long selectors) {
        long result = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            long selector = selectors >> (4 * i);
            long chosen = (byte) (bytes >> ((selector & 7) * Byte.SIZE));
            result |= (((selector & 8) != 0 ? chosen >> 7 : chosen) & 0xff) << (i * Byte.SIZE);
        }
        return result;
    }

    private static Operation withAmount(Opcode opcode, Operands operands, Type type) {
        boolean clamp = opcode.requireOneOf("clamp", "wrap").equals("clamp");
        return switch (opcode.name) {
            case "bmsk" -> Formulas.of(operands, type, (a, b) -> lowBits(amount(b, clamp)) << amount(a, clamp));
            case "szext" -> Formulas.of(operands, type, (a, b) -> extract(type, a, 0, amount(b, clamp)));
            default ->
                opcode.requireOneOf("l", "r").equals("l")
                        ? Formulas.of(operands, type, (a, b, c) -> (b << 32 | a) << amount(c, clamp) >>> 32)
                        : Formulas.of(operands, type, (a, b, c) -> (b << 32 | a) >>> amount(c, clamp));
        };
    }

    private static int amount(long register, boolean clamp) {
        return (int) (clamp ? Math.min(Type.U32.extend(register), Integer.SIZE) : register & 31);
    }
}
