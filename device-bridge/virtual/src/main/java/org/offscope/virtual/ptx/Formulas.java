package org.offscope.virtual.ptx;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** Makes operations from formulas on extended values. That costs calls for each lane, so frequent instructions do without. */
final class Formulas {
    private Formulas() {}

    static Operation of(Operands operands, Type type, LongUnaryOperator formula) {
        int d = operands.target();
        int a = operands.source(1, type);
        return wave -> Lanes.map(wave, d, a, x -> formula.applyAsLong(type.extend(x)));
    }

    static Operation of(Operands operands, Type type, LongBinaryOperator formula) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        return wave -> Lanes.map(wave, d, a, b, (x, y) -> formula.applyAsLong(type.extend(x), type.extend(y)));
    }

    /** The third value is often of another type, and is passed as it is. */
    static Operation of(Operands operands, Type type, Lanes.OfThree formula) {
        return of(operands, type, 3, false, formula);
    }

    /** For a formula of one to three values. With {@code pair}, each register holds two values of the type. */
    static Operation of(Operands operands, Type type, int sources, boolean pair, Lanes.OfThree formula) {
        int d = operands.target();
        Type written = pair ? Type.B64 : type;
        int a = operands.source(1, written);
        int b = operands.source(Math.min(2, sources), written);
        int c = operands.source(sources, written);
        Lanes.OfThree one = (x, y, z) -> formula.apply(type.extend(x), type.extend(y), z);
        Lanes.OfThree whole = pair ? twice(type, one) : one;
        return wave -> Lanes.map(wave, d, a, b, c, whole);
    }

    static Lanes.OfThree twice(Type half, Lanes.OfThree formula) {
        int bits = half.bits();
        return (x, y, z) ->
                half.truncate(formula.apply(x, y, z)) | formula.apply(x >>> bits, y >>> bits, z >>> bits) << bits;
    }

    static Operation move(int d, int a) {
        return wave -> Lanes.copy(wave.mask, wave.registers[a], wave.registers[d]);
    }

    /** Shifts left, then right with the sign, and keeps some bits. Most conversions and constant shifts are that. */
    static Operation field(int d, int a, int left, int right, long kept) {
        if (left == 0 && right == 0 && kept == -1) {
            return move(d, a);
        }
        return wave -> Lanes.map(wave, d, a, x -> (x << left >> right) & kept);
    }

    /** The bits that stay of a value that was extended by its sign. */
    static long keptOf(Type type) {
        return type.isSigned() ? -1 : type.truncate(-1);
    }
}
