package org.offscope.virtual.gfx9;

import java.util.List;
import java.util.function.ToLongFunction;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Wave;

/** {@code v_cmp} and {@code v_cmpx}, which give a bit for each active lane. */
final class Comparisons {
    /** A relation's place has a bit for each outcome for which it holds: less, equal, greater and unordered. */
    private static final List<String> RELATIONS =
            List.of("f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru");

    private Comparisons() {}

    static Operation decode(Mnemonic mnemonic, Vector v, Scalar result) {
        String relation = mnemonic.verb().substring(mnemonic.verb().indexOf('_') + 1);
        ToLongFunction<Wave> lanes = mnemonic.isReal()
                ? ofReals(relation, Real.of(mnemonic.source()), v)
                : ofWholes(relation, mnemonic.source(), v);
        if (mnemonic.verb().startsWith("cmpx")) {
            return wave -> {
                result.write(wave, lanes.applyAsLong(wave));
                Scalar.EXEC.write(wave, result.read(wave));
            };
        }
        return wave -> result.write(wave, lanes.applyAsLong(wave));
    }

    private static ToLongFunction<Wave> ofReals(String relation, Real r, Vector v) {
        if (relation.equals("class")) {
            return wave -> v.where(wave, (a, b, _) -> b << ~r.classOf(a));
        }
        long outcomes = RELATIONS.indexOf(relation);
        return wave -> v.where(wave, (a, b, _) -> {
            double x = r.from(a);
            double y = r.from(b);
            return outcomes << ~(x < y ? 0 : x == y ? 1 : x > y ? 2 : 3);
        });
    }

    /** The values are moved to the top, where those without a sign get one. */
    private static ToLongFunction<Wave> ofWholes(String relation, String type, Vector v) {
        int up = Long.SIZE - Mnemonic.bitsOf(type);
        long bias = type.startsWith("u") ? Long.MIN_VALUE : 0;
        long negation = relation.matches("eq|ge|le|t") ? -1 : 0;
        return switch (relation) {
            case "f", "t" -> wave -> wave.mask & negation;
            case "ne", "eq" -> wave -> v.where(wave, (a, b, _) -> isNotZero((a ^ b) << up)) ^ (wave.mask & negation);
            case "lt", "ge" ->
                wave -> v.where(wave, (a, b, _) -> isLess(a << up ^ bias, b << up ^ bias)) ^ (wave.mask & negation);
            default ->
                wave -> v.where(wave, (a, b, _) -> isLess(b << up ^ bias, a << up ^ bias)) ^ (wave.mask & negation);
        };
    }

    private static long isNotZero(long value) {
        return value | -value;
    }

    private static long isLess(long a, long b) {
        return (a - b) ^ ((a ^ b) & ((a - b) ^ a));
    }
}
