package org.offscope.virtual.gfx9;

import java.util.Locale;

/** The floating-point types. A double holds any value of each. */
enum Real {
    F16(-14),
    F32(Float.MIN_EXPONENT),
    F64(Double.MIN_EXPONENT);

    private final double leastNormal;

    Real(int leastExponent) {
        leastNormal = Math.scalb(1.0, leastExponent);
    }

    static Real of(String type) {
        return valueOf(type.toUpperCase(Locale.ROOT));
    }

    double from(long bits) {
        return switch (this) {
            case F16 -> Float.float16ToFloat((short) bits);
            case F32 -> Float.intBitsToFloat((int) bits);
            case F64 -> Double.longBitsToDouble(bits);
        };
    }

    long bits(double value) {
        return switch (this) {
            case F16 -> Float.floatToFloat16((float) value);
            case F32 -> Float.floatToRawIntBits((float) value);
            case F64 -> Double.doubleToRawLongBits(value);
        };
    }

    /** The bit of {@code v_cmp_class}: the two NaNs, and then from minus to plus infinity. */
    int classOf(long bits) {
        double value = from(bits);
        if (Double.isNaN(value)) {
            return (int) (bits >>> (this == F16 ? 9 : this == F32 ? 22 : 51)) & 1;
        }
        double size = Math.abs(value);
        int rank = size == 0 ? 0 : size < leastNormal ? 1 : Double.isFinite(size) ? 2 : 3;
        return Math.copySign(1, value) < 0 ? 5 - rank : 6 + rank;
    }
}
