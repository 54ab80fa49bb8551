package org.offscope.virtual;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each family of instructions on seeded values, against what the PTX specification says in numbers of any size. */
class InstructionPropertiesTest {
    private static final List<String> MODES = List.of("rn", "rz", "rm", "rp");
    private static final Map<String, IntPredicate> ORDERS = Map.of(
            "eq",
            c -> c == 0,
            "ne",
            c -> c != 0,
            "lt",
            c -> c < 0,
            "le",
            c -> c <= 0,
            "gt",
            c -> c > 0,
            "ge",
            c -> c >= 0);

    /** A whole warp and part of one, which take different paths through the code. */
    private static final int THREADS = 52;

    private record Whole(boolean signed, int bits) {
        static Whole named(String name) {
            return new Whole(name.charAt(0) == 's', Integer.parseInt(name.substring(1)));
        }

        BigInteger of(long register) {
            BigInteger plain = BigInteger.valueOf(register).mod(ONE.shiftLeft(bits));
            return signed && plain.testBit(bits - 1) ? plain.subtract(ONE.shiftLeft(bits)) : plain;
        }

        long clamp(BigInteger value) {
            BigInteger top = ONE.shiftLeft(signed ? bits - 1 : bits);
            return value.min(top.subtract(ONE))
                    .max(signed ? top.negate() : ZERO)
                    .longValue();
        }
    }

    /** Often at an edge, and with rubbish above the bits that count. */
    private static long sample(Random random, int bits) {
        long value = switch (random.nextInt(4)) {
            case 0 -> random.nextLong(-3, 4);
            case 1 -> (1L << random.nextInt(bits)) + random.nextLong(-1, 2);
            case 2 -> random.nextInt(70);
            default -> random.nextLong();
        };
        return bits == Long.SIZE ? value : value ^ random.nextLong() << bits;
    }

    private static void check(
            String statements, int bits, ToLongFunction<Random> sampler, ToLongFunction<long[]> expected)
            throws IOException {
        Random random = new Random(statements.hashCode());
        long[][] inputs = Stream.generate(() -> LongStream.generate(() -> sampler.applyAsLong(random))
                        .limit(3)
                        .toArray())
                .limit(THREADS)
                .toArray(long[][]::new);
        long[] results = Bench.apply(statements, inputs);
        for (int i = 0; i < THREADS; i++) {
            assertThat(results[i] << -bits >>> -bits)
                    .as("%s of %x %x %x", statements, inputs[i][0], inputs[i][1], inputs[i][2])
                    .isEqualTo(expected.applyAsLong(inputs[i]) << -bits >>> -bits);
        }
    }

    private static void checkTwo(String name, String typeName, int bits, BinaryOperator<BigInteger> formula)
            throws IOException {
        Whole type = Whole.named(typeName);
        check(
                name + "." + typeName + " %d, %a, %b",
                bits,
                random -> sample(random, type.bits()),
                in -> formula.apply(type.of(in[0]), type.of(in[1])).longValue());
    }

    private static long bitByBit(int bits, IntPredicate isSet) {
        return IntStream.range(0, bits)
                .filter(isSet)
                .mapToLong(bit -> 1L << bit)
                .sum();
    }

    private static boolean bit(long value, long index) {
        return (value >>> index & 1) != 0;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s16", "u16", "s32", "u32", "s64", "u64"})
    void integerArithmetic(String name) throws IOException {
        Whole type = Whole.named(name);
        int bits = type.bits();
        ToLongFunction<Random> values = random -> sample(random, bits);
        checkTwo("add", name, bits, BigInteger::add);
        checkTwo("sub", name, bits, BigInteger::subtract);
        checkTwo("min", name, bits, BigInteger::min);
        checkTwo("max", name, bits, BigInteger::max);
        checkTwo("mul.lo", name, bits, BigInteger::multiply);
        checkTwo("mul.hi", name, bits, (a, b) -> a.multiply(b).shiftRight(bits));
        if (bits < Long.SIZE) {
            checkTwo("mul.wide", name, 2 * bits, BigInteger::multiply);
        }
        ToLongFunction<Random> divisors = random -> values.applyAsLong(random) | 1L << random.nextInt(bits);
        check(
                "div." + name + " %d, %a, %b",
                bits,
                divisors,
                in -> type.of(in[0]).divide(type.of(in[1])).longValue());
        check(
                "rem." + name + " %d, %a, %b",
                bits,
                divisors,
                in -> type.of(in[0]).remainder(type.of(in[1])).longValue());
        check(
                "mad.hi." + name + " %d, %a, %b, %c",
                bits,
                values,
                in -> type.of(in[0]).multiply(type.of(in[1])).shiftRight(bits).longValue() + in[2]);
        check(
                "sad." + name + " %d, %a, %b, %c",
                bits,
                values,
                in -> type.of(in[0]).subtract(type.of(in[1])).abs().longValue() + in[2]);
        check(
                "and.b32 %b, %b, 127; shr." + name + " %d, %a, %b",
                bits,
                values,
                in -> type.of(in[0]).shiftRight((int) in[1] & 127).longValue());
        check(
                "shr." + name + " %d, %a, 5",
                bits,
                values,
                in -> type.of(in[0]).shiftRight(5).longValue());
        for (var order : ORDERS.entrySet()) {
            check(
                    "setp." + order.getKey() + "." + name + " %p, %a, %b; selp.u32 %d, 1, 0, %p",
                    32,
                    values,
                    in -> order.getValue().test(type.of(in[0]).compareTo(type.of(in[1]))) ? 1 : 0);
        }
    }

    @Test
    void carriesJoinWordsIntoWideNumbers() throws IOException {
        String split = "mov.b64 {%a, %c}, %a; mov.b64 {%b, %d}, %b; ";
        check(
                split + "add.cc.u32 %a, %a, %b; addc.u32 %c, %c, %d; mov.b64 %d, {%a, %c}",
                64,
                random -> sample(random, 64),
                in -> in[0] + in[1]);
        check(
                split + "sub.cc.u32 %a, %a, %b; subc.u32 %c, %c, %d; mov.b64 %d, {%a, %c}",
                64,
                random -> sample(random, 64),
                in -> in[0] - in[1]);
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void bits(int bits) throws IOException {
        String name = "b" + bits;
        Whole type = Whole.named(name);
        ToLongFunction<Random> values = random -> sample(random, bits);
        checkTwo("and", name, bits, BigInteger::and);
        checkTwo("or", name, bits, BigInteger::or);
        checkTwo("xor", name, bits, BigInteger::xor);
        check(
                "and.b32 %b, %b, 127; shl." + name + " %d, %a, %b",
                bits,
                values,
                in -> type.of(in[0]).shiftLeft((int) in[1] & 127).longValue());
        check("popc." + name + " %d, %a", 32, values, in -> type.of(in[0]).bitCount());
        check(
                "clz." + name + " %d, %a",
                32,
                values,
                in -> (long) bits - type.of(in[0]).bitLength());
        check(
                "bfind.s" + bits + " %d, %a",
                32,
                values,
                in -> new Whole(true, bits).of(in[0]).bitLength() - 1L);
        check("brev." + name + " %d, %a", bits, values, in -> bitByBit(bits, i -> bit(in[0], bits - 1L - i)));
        check(
                "bfe.u" + bits + " %d, %a, %b, %c",
                bits,
                values,
                in -> bitByBit(
                        bits, i -> i < (in[2] & 255) && (in[1] & 255) + i < bits && bit(in[0], (in[1] & 255) + i)));
        check(
                "bfe.s" + bits + " %d, %a, 3, 9",
                bits,
                values,
                in -> bitByBit(bits, i -> bit(in[0], 3L + Math.min(i, 8))));
        check(
                "bfi." + name + " %d, %a, %b, %c, 7",
                bits,
                values,
                in -> bitByBit(
                        bits,
                        i -> (i >= (in[2] & 255) && i < (in[2] & 255) + 7)
                                ? bit(in[0], i - (in[2] & 255))
                                : bit(in[1], i)));
        check(
                "lop3.b32 %d, %a, %b, %c, 0xe8",
                32,
                values,
                in -> bitByBit(
                        32, i -> LongStream.of(in).filter(each -> bit(each, i)).count() >= 2));
        check(
                "shf.r.wrap.b32 %d, %a, %b, %c",
                32, values, in -> bitByBit(32, i -> bit(in[(int) (i + (in[2] & 31)) / 32], (i + (in[2] & 31)) % 32)));
    }

    @ParameterizedTest
    @EnumSource
    void floatArithmetic(FloatFormat format) throws IOException {
        for (String mode : format.bits > 16 ? MODES : List.of("rn")) {
            String suffix = "." + mode + "." + format.spelling() + " %d, %a";
            check(
                    "add" + suffix + ", %b",
                    format.bits,
                    format::sample,
                    in -> format.round(format.value(in[0]).add(format.value(in[1])), mode));
            check(
                    "sub" + suffix + ", %b",
                    format.bits,
                    format::sample,
                    in -> format.round(format.value(in[0]).subtract(format.value(in[1])), mode));
            check(
                    "mul" + suffix + ", %b",
                    format.bits,
                    format::sample,
                    in -> format.round(format.value(in[0]).multiply(format.value(in[1])), mode));
            check(
                    "fma" + suffix + ", %b, %c",
                    format.bits,
                    format::sample,
                    in -> format.round(
                            format.value(in[0]).multiply(format.value(in[1])).add(format.value(in[2])), mode));
            if (format.bits > 16) {
                check(
                        "div" + suffix + ", %b",
                        format.bits,
                        format::sample,
                        in -> format.round(
                                ((in[0] ^ in[1]) & format.sign) != 0,
                                q -> format.value(in[0])
                                        .abs()
                                        .compareTo(
                                                q.multiply(format.value(in[1]).abs())),
                                mode));
                check(
                        "sqrt" + suffix,
                        format.bits,
                        random -> format.sample(random) & ~format.sign,
                        in -> format.round(false, root -> format.value(in[0]).compareTo(root.pow(2)), mode));
            }
        }
        check(
                "min." + format.spelling() + " %d, %a, %b",
                format.bits,
                format::sample,
                in -> format.round(format.value(in[0]).min(format.value(in[1])), "rn"));
        for (var order : ORDERS.entrySet()) {
            check(
                    "setp." + order.getKey() + "." + format.spelling() + " %p, %a, %b; selp.u32 %d, 1, 0, %p",
                    32,
                    format::sample,
                    in -> order.getValue().test(format.value(in[0]).compareTo(format.value(in[1]))) ? 1 : 0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "BF16"})
    void pairsAndMixedPrecision(FloatFormat half) throws IOException {
        FloatFormat single = FloatFormat.F32;
        check(
                "mul." + half.spelling() + "x2 %d, %a, %b",
                32,
                random -> half.sample(random) << 16 | half.sample(random),
                in -> half.round(half.value(in[0]).multiply(half.value(in[1])), "rn")
                        | half.round(half.value(in[0] >> 16).multiply(half.value(in[1] >> 16)), "rn") << 16);
        check(
                "cvt.rn." + half.spelling() + "x2.f32 %d, %a, %b",
                32,
                single::sample,
                in -> half.round(single.value(in[0]), "rn") << 16 | half.round(single.value(in[1]), "rn"));
        check(
                "fma.rz.f32." + half.spelling() + " %d, %a, %b, 0.1",
                32,
                half::sample,
                in -> single.round(half.value(in[0]).multiply(half.value(in[1])).add(single.value(0x3dcccccd)), "rz"));
        check(
                "max.f32 %d, %a, %b, %c",
                32,
                single::sample,
                in -> single.round(single.value(in[0]).max(single.value(in[1])).max(single.value(in[2])), "rn"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"})
    void conversionsOfIntegers(String name) throws IOException {
        Whole type = Whole.named(name);
        ToLongFunction<Random> values = random -> sample(random, type.bits());
        for (String other : List.of("s8", "u16", "s32", "u32", "s64", "u64")) {
            Whole to = Whole.named(other);
            check(
                    "cvt." + other + "." + name + " %d, %a",
                    to.bits(),
                    values,
                    in -> type.of(in[0]).longValue());
            check("cvt.sat." + other + "." + name + " %d, %a", to.bits(), values, in -> to.clamp(type.of(in[0])));
        }
        List<RoundingMode> toWhole =
                List.of(RoundingMode.HALF_EVEN, RoundingMode.DOWN, RoundingMode.FLOOR, RoundingMode.CEILING);
        for (FloatFormat format : FloatFormat.values()) {
            for (String mode : MODES) {
                check(
                        "cvt." + mode + "." + format.spelling() + "." + name + " %d, %a",
                        format.bits,
                        values,
                        in -> type.of(in[0]).signum() == 0 ? 0 : format.round(new BigDecimal(type.of(in[0])), mode));
                check(
                        "cvt." + mode + "i." + name + "." + format.spelling() + " %d, %a",
                        type.bits(),
                        format::sample,
                        in -> type.clamp(format.value(in[0])
                                .setScale(0, toWhole.get(MODES.indexOf(mode)))
                                .toBigInteger()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void conversionsOfFloats(FloatFormat from) throws IOException {
        for (FloatFormat to : EnumSet.complementOf(EnumSet.of(from))) {
            for (String mode : to.bits > from.bits ? List.of("") : MODES) {
                check(
                        "cvt" + (mode.isEmpty() ? "." : "." + mode + ".") + to.spelling() + "." + from.spelling()
                                + " %d, %a",
                        to.bits,
                        from::sample,
                        in -> to.round(from.value(in[0]), mode));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s8", "u8", "s16", "u16", "s32", "u32", "u64"})
    void loadsAndStoresInEverySpace(String name) throws IOException {
        Whole type = Whole.named(name);
        int offset = 8 - type.bits() / 8;
        for (String place : List.of(
                "",
                ".shared .b64 s[64]; mov.u64 %at, s; mad.wide.u32 %at, %t, 8, %at; ",
                ".local .b64 l; mov.u64 %at, l; ",
                ".local .b64 l[4]; mov.u64 %at, l; and.b32 %d, %t, 3; mad.wide.u32 %at, %d, 8, %at; ")) {
            String stores = place + "st.u64 [%at], %a; st." + name + " [%at+" + offset + "], %b; ";
            check(
                    stores + "ld." + name + " %d, [%at+" + offset + "]",
                    64,
                    Random::nextLong,
                    in -> type.of(in[1]).longValue());
            check(
                    stores + "ld.u64 %d, [%at]",
                    64,
                    Random::nextLong,
                    in -> bitByBit(64, i -> i < 8 * offset ? bit(in[0], i) : bit(in[1], i - 8L * offset)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s32", "u32", "s64", "u64"})
    void atomics(String name) throws IOException {
        Whole type = Whole.named(name);
        Map<String, BinaryOperator<BigInteger>> updates = Map.of(
                "add",
                BigInteger::add,
                "min",
                BigInteger::min,
                "max",
                BigInteger::max,
                "xor",
                BigInteger::xor,
                "exch",
                (_, b) -> b);
        for (var update : updates.entrySet()) {
            String atom = "atom." + update.getKey() + "." + name + " %d, [%at], %b";
            check(atom, type.bits(), random -> sample(random, type.bits()), in -> in[0]);
            check(
                    atom + "; ld.u64 %d, [%at]",
                    type.bits(),
                    random -> sample(random, type.bits()),
                    in -> update.getValue()
                            .apply(type.of(in[0]), type.of(in[1]))
                            .longValue());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 32})
    void shuffles(int width) throws IOException {
        for (int by : new int[] {0, 1, 5, 31}) {
            // Where a lane reads, as CUDA describes its functions for segments of a width.
            Map<String, IntUnaryOperator> sources = Map.of(
                    "idx",
                    t -> t / width * width + by % width,
                    "up",
                    t -> t % width >= by ? t - by : t,
                    "down",
                    t -> t % width + by < width ? t + by : t,
                    "bfly",
                    t -> (t ^ by) / width <= t / width ? t ^ by : t);
            for (var way : sources.entrySet()) {
                int control = (32 - width) << 8 | (way.getKey().equals("up") ? 0 : 31);
                assertThat(new Bench(
                                        "",
                                        "shfl.sync.%s.b32 %%d, %%t, %d, %d, -1".formatted(way.getKey(), by, control),
                                        64)
                                .results())
                        .as("%s by %d", way.getKey(), by)
                        .containsExactly(IntStream.range(0, 64)
                                .map(way.getValue())
                                .asLongStream()
                                .toArray());
            }
        }
    }
}
