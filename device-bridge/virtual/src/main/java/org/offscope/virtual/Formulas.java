package org.offscope.virtual;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.offscope.image.ptx.Type;

/**
 * Makes operations from formulas on extended values. That costs a second call, so the instructions that inner loops
 * are made of are written out instead.
 */
final class Formulas {
    @FunctionalInterface
    interface OfThree {
        long apply(long a, long b, long c);
    }

    private Formulas() {}

    static Operation of(Operands operands, Type type, LongUnaryOperator formula) {
        int d = operands.target();
        int a = operands.source(1, type);
        return (_, r) -> r[d] = formula.applyAsLong(type.extend(r[a]));
    }

    static Operation of(Operands operands, Type type, LongBinaryOperator formula) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        return (_, r) -> r[d] = formula.applyAsLong(type.extend(r[a]), type.extend(r[b]));
    }

    /** The third value is often of another type, and is passed as it is. */
    static Operation of(Operands operands, Type type, OfThree formula) {
        int d = operands.target();
        int a = operands.source(1, type);
        int b = operands.source(2, type);
        int c = operands.source(3, type);
        return (_, r) -> r[d] = formula.apply(type.extend(r[a]), type.extend(r[b]), r[c]);
    }
}
