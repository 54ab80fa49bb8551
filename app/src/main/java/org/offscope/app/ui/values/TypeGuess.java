package org.offscope.app.ui.values;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.offscope.live.ValueType;

/** Infers how to read a buffer from its first bytes: the first type under which they all look like ordinary numbers. */
final class TypeGuess {
    /** Enough to judge by. */
    static final int BYTES = 4096;

    private static final double LARGEST_FLOAT = 1e12;
    private static final double LARGEST_DOUBLE = 1e100;

    private TypeGuess() {}

    static ValueType of(long size, byte[] start) {
        if (size % Integer.BYTES != 0) {
            return ValueType.U8;
        }
        ByteBuffer bytes = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN);
        int pairs = start.length / Long.BYTES;
        boolean wide = size % Long.BYTES == 0;
        boolean floats =
                all(start.length / Float.BYTES, i -> isOrdinary(bytes.getFloat(i * Float.BYTES), LARGEST_FLOAT));
        // The upper half of a round double is an ordinary float too.
        boolean lowerHalvesEmpty = all(pairs, i -> bytes.getInt(i * Long.BYTES) == 0);
        if (floats && !(wide && lowerHalvesEmpty)) {
            return ValueType.F32;
        } else if (wide && all(pairs, i -> isOrdinary(bytes.getDouble(i * Long.BYTES), LARGEST_DOUBLE))) {
            return ValueType.F64;
        }
        return wide && all(pairs, i -> bytes.getLong(i * Long.BYTES) == bytes.getInt(i * Long.BYTES))
                ? ValueType.I64
                : ValueType.I32;
    }

    private static boolean all(int count, IntPredicate test) {
        return IntStream.range(0, count).allMatch(test);
    }

    /** A NaN counts, since finding one is often why a buffer is looked at. */
    private static boolean isOrdinary(double value, double largest) {
        return value == 0 || !Double.isFinite(value) || (Math.abs(value) > 1 / largest && Math.abs(value) < largest);
    }
}
