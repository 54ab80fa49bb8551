package org.offscope.virtual;

import org.offscope.image.ptx.Type;

/** Logic, shifts and bit fields. */
final class BitOperations {
    private BitOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        Type type = opcode.takeType();
        return switch (opcode.name) {
            case "not" -> Formulas.of(operands, type, a -> ~a);
            case "cnot" -> Formulas.of(operands, type, a -> a == 0 ? 1 : 0);
            case "popc" -> Formulas.of(operands, type, a -> Long.bitCount(a));
            case "clz" ->
                Formulas.of(operands, type, a -> (long) Long.numberOfLeadingZeros(a) - Long.SIZE + type.bits());
            case "brev" -> Formulas.of(operands, type, a -> Long.reverse(a) >>> (Long.SIZE - type.bits()));
            case "bfind" -> findHighest(operands, type, opcode.take("shiftamt"));
            case "bfe" ->
                Formulas.of(
                        operands,
                        type,
                        (a, start, length) -> extract(type, a, (int) start & 0xff, (int) length & 0xff));
            case "bfi", "lop3" -> ofFour(opcode, operands, type);
            case "prmt" -> Formulas.of(operands, type, (a, b, c) -> permute(b << 32 | a, c));
            case "shf", "bmsk", "szext" -> withAmount(opcode, operands, type);
            default -> frequent(opcode, operands, type);
        };
    }

    private static Operation frequent(Opcode opcode, Operands operands, Type type) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        return switch (opcode.name) {
            case "and" -> (_, r) -> r[d] = r[a] & r[b];
            case "or" -> (_, r) -> r[d] = r[a] | r[b];
            case "xor" -> (_, r) -> r[d] = r[a] ^ r[b];
            case "shl" -> (_, r) -> r[d] = isWholeShift(r[b]) ? 0 : r[a] << r[b];
            default ->
                type.isSigned()
                        ? (_, r) -> r[d] = type.extend(r[a]) >> (isWholeShift(r[b]) ? Long.SIZE - 1 : r[b])
                        : (_, r) -> r[d] = isWholeShift(r[b]) ? 0 : type.truncate(r[a]) >>> r[b];
        };
    }

    /** Java takes a shift's amount modulo the width, where PTX shifts everything out. */
    private static boolean isWholeShift(long amount) {
        return Type.U32.extend(amount) >= Long.SIZE;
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
        return opcode.name.equals("bfi")
                ? (_, r) -> r[d] = insert(r[a], r[b], r[c] & 0xff, r[e] & 0xff)
                : (_, r) -> r[d] = lookUp(r[a], r[b], r[c], r[e]);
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
        boolean clamp = opcode.takeOneOf("clamp", "wrap").equals("clamp");
        return switch (opcode.name) {
            case "bmsk" -> Formulas.of(operands, type, (a, b) -> lowBits(amount(b, clamp)) << amount(a, clamp));
            case "szext" -> Formulas.of(operands, type, (a, b) -> extract(type, a, 0, amount(b, clamp)));
            default ->
                opcode.takeOneOf("l", "r").equals("l")
                        ? Formulas.of(operands, type, (a, b, c) -> (b << 32 | a) << amount(c, clamp) >>> 32)
                        : Formulas.of(operands, type, (a, b, c) -> (b << 32 | a) >>> amount(c, clamp));
        };
    }

    private static int amount(long register, boolean clamp) {
        return (int) (clamp ? Math.min(Type.U32.extend(register), Integer.SIZE) : register & 31);
    }
}
