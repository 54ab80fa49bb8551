package org.offscope.image.ptx;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A fundamental type of PTX. */
public enum Type {
    PRED(1),
    B8(8),
    B16(16),
    B32(32),
    B64(64),
    U8(8),
    U16(16),
    U32(32),
    U64(64),
    S8(8),
    S16(16),
    S32(32),
    S64(64),
    F16(16),
    BF16(16),
    F32(32),
    F64(64);

    private static final Map<String, Type> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(Type::spelling, type -> type));

    private final int bits;
    private final boolean signed;

    Type(int bits) {
        this.bits = bits;
        this.signed = name().charAt(0) == 'S';
    }

    /** The type of a name without its dot, or null. */
    public static @Nullable Type named(String name) {
        return BY_NAME.get(name);
    }

    /** Such as {@code u32}. */
    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its width; 1 for a predicate. */
    public int bits() {
        return bits;
    }

    /** The room that it takes in memory. */
    public int bytes() {
        return (bits + 7) / 8;
    }

    /** Whether it is a signed integer. */
    public boolean isSigned() {
        return signed;
    }

    /** Whether it is a floating-point type. */
    public boolean isFloat() {
        return this == F16 || this == BF16 || this == F32 || this == F64;
    }

    /** The value in the low bits of a register, extended by its sign or with zeros. */
    public long extend(long register) {
        int unused = Long.SIZE - bits;
        return signed ? register << unused >> unused : register << unused >>> unused;
    }

    /** The low bits of a register, extended with zeros. */
    public long truncate(long register) {
        return register & (-1L >>> (Long.SIZE - bits));
    }

    /** The number in a register of this floating-point type. */
    public double toDouble(long register) {
        return switch (this) {
            case F16 -> Float.float16ToFloat((short) register);
            case BF16 -> Float.intBitsToFloat((int) register << Short.SIZE);
            case F32 -> Float.intBitsToFloat((int) register);
            default -> Double.longBitsToDouble(register);
        };
    }

    /** The bits of the nearest number of this floating-point type. */
    public long fromDouble(double value) {
        return switch (this) {
            case F16 -> Float.floatToFloat16(roundToOdd(value)) & 0xffffL;
            case BF16 -> Double.isNaN(value) ? 0x7fff : upperHalf(Float.floatToRawIntBits(roundToOdd(value)));
            case F32 -> Float.floatToRawIntBits((float) value) & 0xffffffffL;
            default -> Double.doubleToRawLongBits(value);
        };
    }

    /** Rounded to nearest, and ties to even. */
    private static long upperHalf(int bits) {
        return (Integer.toUnsignedLong(bits) + 0x7fff + (bits >>> Short.SIZE & 1)) >>> Short.SIZE;
    }

    /** An inexact result gets an odd last bit, so that rounding it once more is as good as rounding once. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || Double.isNaN(value) || (Float.floatToRawIntBits(nearest) & 1) != 0) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }
}
