package org.offscope.virtual.gfx9;

import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** The vector ALU's instructions on whole numbers and bits. */
final class IntegerOperations {
    private IntegerOperations() {}

    private static long u(long word) {
        return word & Registers.WORD;
    }

    /** {@code carry} is null if there is none, or nothing reads it. */
    static Operation decode(Mnemonic mnemonic, Vector v, @Nullable Scalar carry, boolean saturates) {
        String name = mnemonic.verb() + "_" + mnemonic.result();
        if (saturates) {
            return v.of(saturating(mnemonic));
        }
        Operation plain = switch (name) {
            case "mov_b32", "mov_b64", "accvgpr_read_b32", "accvgpr_write_b32", "accvgpr_mov_b32" ->
                wave -> v.map(wave, a -> a);
            case "cndmask_b32" -> wave -> v.map(wave, (a, b, c) -> a ^ ((a ^ b) & -c));
            case "add_u32", "add_i32", "add_co_u32", "add_u16", "add_i16" -> wave -> v.map(wave, (a, b) -> a + b);
            case "sub_u32", "sub_i32", "sub_co_u32", "sub_u16", "sub_i16" -> wave -> v.map(wave, (a, b) -> a - b);
            case "subrev_u32", "subrev_co_u32", "subrev_u16" -> wave -> v.map(wave, (a, b) -> b - a);
            case "addc_co_u32", "add3_u32" -> wave -> v.map(wave, (a, b, c) -> a + b + c);
            case "subb_co_u32" -> wave -> v.map(wave, (a, b, c) -> a - b - c);
            case "subbrev_co_u32" -> wave -> v.map(wave, (a, b, c) -> b - a - c);
            case "and_b32" -> wave -> v.map(wave, (a, b) -> a & b);
            case "or_b32" -> wave -> v.map(wave, (a, b) -> a | b);
            case "xor_b32" -> wave -> v.map(wave, (a, b) -> a ^ b);
            case "lshlrev_b32" -> wave -> v.map(wave, (a, b) -> b << (a & 31));
            case "lshrrev_b32" -> wave -> v.map(wave, (a, b) -> u(b) >>> (a & 31));
            case "ashrrev_i32" -> wave -> v.map(wave, (a, b) -> b << Integer.SIZE >> (Integer.SIZE + (a & 31)));
            case "lshlrev_b64" -> wave -> v.map(wave, (a, b) -> b << a);
            case "lshrrev_b64" -> wave -> v.map(wave, (a, b) -> b >>> a);
            case "ashrrev_i64" -> wave -> v.map(wave, (a, b) -> b >> a);
            case "lshl_add_u32" -> wave -> v.map(wave, (a, b, c) -> (a << (b & 31)) + c);
            case "lshl_add_u64" -> wave -> v.map(wave, (a, b, c) -> (a << (b & 7)) + c);
            case "mul_lo_u32", "mul_lo_u16" -> wave -> v.map(wave, (a, b) -> a * b);
            case "mul_hi_u32" ->
                mnemonic.source().equals("u32")
                        ? wave -> v.map(wave, (a, b) -> (u(a) * u(b)) >>> Integer.SIZE)
                        : v.of(formula(mnemonic));
            case "mad_u64" -> wave -> v.map(wave, (a, b, c) -> u(a) * u(b) + c);
            case "mad_i64" -> wave -> v.map(wave, (a, b, c) -> (long) (int) a * (int) b + c);
            default -> v.of(formula(mnemonic));
        };
        if (carry == null) {
            return plain;
        }
        ToLongFunction<Wave> carries = switch (name) {
            case "add_co_u32" -> wave -> v.where(wave, (a, b, _) -> (u(a) + u(b)) << 31);
            case "addc_co_u32" -> wave -> v.where(wave, (a, b, c) -> (u(a) + u(b) + c) << 31);
            case "sub_co_u32" -> wave -> v.where(wave, (a, b, _) -> u(a) - u(b));
            case "subrev_co_u32" -> wave -> v.where(wave, (a, b, _) -> u(b) - u(a));
            case "subb_co_u32" -> wave -> v.where(wave, (a, b, c) -> u(a) - u(b) - c);
            case "subbrev_co_u32" -> wave -> v.where(wave, (a, b, c) -> u(b) - u(a) - c);
            case "mad_u64" -> wave -> v.where(wave, (a, b, c) -> Long.compareUnsigned(u(a) * u(b) + c, c));
            default -> wave -> v.where(wave, (a, b, c) -> (long) (int) a * (int) b + c);
        };
        return wave -> {
            long lanes = carries.applyAsLong(wave);
            plain.execute(wave);
            carry.write(wave, lanes);
        };
    }

    /** What extends a value of a type, such as {@code i24}, to 64 bits. */
    static LongUnaryOperator widening(String type) {
        int unused = Long.SIZE - Integer.parseInt(type.substring(1));
        return type.startsWith("i") ? value -> value << unused >> unused : value -> value << unused >>> unused;
    }

    private static Lanes.OfThree saturating(Mnemonic mnemonic) {
        LongUnaryOperator x = widening(mnemonic.source());
        long most = -1L
                >>> -(Mnemonic.bitsOf(mnemonic.result()) - (mnemonic.result().startsWith("i") ? 1 : 0));
        long least = mnemonic.result().startsWith("i") ? ~most : 0;
        int[] signs = switch (mnemonic.verb()) {
            case "add" -> new int[] {1, 1};
            case "sub" -> new int[] {1, -1};
            case "subrev" -> new int[] {-1, 1};
            default -> throw Trap.unsupported("clamp");
        };
        return (a, b, _) -> Math.clamp(signs[0] * x.applyAsLong(a) + signs[1] * x.applyAsLong(b), least, most);
    }

    private static Lanes.OfThree formula(Mnemonic mnemonic) {
        LongUnaryOperator x = widening(mnemonic.source());
        boolean isSigned = mnemonic.source().startsWith("i");
        return switch (mnemonic.verb()) {
            case "not" -> (a, _, _) -> ~a;
            case "xnor" -> (a, b, _) -> ~(a ^ b);
            case "or3" -> (a, b, c) -> a | b | c;
            case "and_or" -> (a, b, c) -> (a & b) | c;
            case "lshl_or" -> (a, b, c) -> a << (b & 31) | c;
            case "add_lshl" -> (a, b, c) -> (a + b) << (c & 31);
            case "xad" -> (a, b, c) -> (a ^ b) + c;
            case "lshlrev" -> (a, b, _) -> b << (a & 15);
            case "lshrrev", "ashrrev" -> (a, b, _) -> x.applyAsLong(b) >> (a & 15);
            case "min" -> (a, b, _) -> Math.min(x.applyAsLong(a), x.applyAsLong(b));
            case "max" -> (a, b, _) -> Math.max(x.applyAsLong(a), x.applyAsLong(b));
            case "min3" -> (a, b, c) -> Math.min(Math.min(x.applyAsLong(a), x.applyAsLong(b)), x.applyAsLong(c));
            case "max3" -> (a, b, c) -> Math.max(Math.max(x.applyAsLong(a), x.applyAsLong(b)), x.applyAsLong(c));
            case "med3" ->
                (a, b, c) -> Math.clamp(
                        x.applyAsLong(c),
                        Math.min(x.applyAsLong(a), x.applyAsLong(b)),
                        Math.max(x.applyAsLong(a), x.applyAsLong(b)));
            case "mul" -> (a, b, _) -> x.applyAsLong(a) * x.applyAsLong(b);
            case "mul_hi" -> (a, b, _) -> (x.applyAsLong(a) * x.applyAsLong(b)) >> Integer.SIZE;
            case "mad", "mad_legacy" -> (a, b, c) -> x.applyAsLong(a) * x.applyAsLong(b) + c;
            case "bfe" -> (a, b, c) -> field(x.applyAsLong(a), (int) b & 31, (int) c & 31, isSigned);
            case "bfi" -> (a, b, c) -> (a & b) | (~a & c);
            case "bfm" -> (a, b, _) -> ((1L << (a & 31)) - 1) << (b & 31);
            case "bfrev" -> (a, _, _) -> Integer.reverse((int) a);
            case "bcnt" -> (a, b, _) -> Integer.bitCount((int) a) + b;
            case "ffbl" -> (a, _, _) -> (int) a == 0 ? -1 : Long.numberOfTrailingZeros(a);
            case "ffbh" -> (a, _, _) -> firstFromTop(isSigned && (int) a < 0 ? ~a : a, Integer.SIZE);
            case "alignbit" -> (a, b, c) -> (a << Integer.SIZE | u(b)) >>> (c & 31);
            case "alignbyte" -> (a, b, c) -> (a << Integer.SIZE | u(b)) >>> ((c & 3) * Byte.SIZE);
            case "perm" -> (a, b, c) -> permute(a << Integer.SIZE | u(b), c);
            case "sad" -> {
                if (!mnemonic.source().equals("u32")) {
                    throw Trap.unsupported("");
                }
                yield (a, b, c) -> Math.abs(u(a) - u(b)) + c;
            }
            default -> throw Trap.unsupported("");
        };
    }

    /** The bits beyond the value's top are copies of that. */
    static long field(long value, int lowest, int count, boolean isSigned) {
        long shifted = isSigned ? value >> lowest : value >>> lowest;
        return count == 0
                ? 0
                : count >= Long.SIZE ? shifted : isSigned ? shifted << -count >> -count : shifted << -count >>> -count;
    }

    /** How far below the top of so many bits the first set one lies; -1 for none. */
    static long firstFromTop(long value, int bits) {
        return value << -bits == 0 ? -1 : Long.numberOfLeadingZeros(value << -bits);
    }

    private static long permute(long bytes, long selectors) {
        long result = 0;
        for (int at = 0; at < Integer.SIZE; at += Byte.SIZE) {
            int selector = (int) (selectors >>> at) & 0xff;
            long chosen = selector < 8
                    ? bytes >>> (selector * Byte.SIZE)
                    : selector < 12 ? bytes << ((11 - selector) * Short.SIZE) >> 63 : selector == 12 ? 0 : -1;
            result |= (chosen & 0xff) << at;
        }
        return result;
    }
}
