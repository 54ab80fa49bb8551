package org.offscope.live.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.image.dwarf.DataType;

class ExpressionTest {
    private static final DataType MATRIX = new DataType.Array(new DataType.Array(DataType.INT, 1, 3, 4), 0, 2, 12);
    private static final DataType RECORD = new DataType.Struct(
            "record",
            24,
            () -> List.of(new DataType.Member("m", MATRIX, 0, 0), new DataType.Member("low", DataType.INT, 32, 2)));

    /** The ints 1 to 6, seen as {@code r}, whose {@code m} is Fortran's {@code m(1:3, 0:1)}, and through the pointer {@code p}. */
    private static final class Six implements Scope {
        private final MemorySegment memory = MemorySegment.ofArray(new int[] {1, 2, 3, 4, 5, 6});

        @Override
        public Optional<Term> find(String name) {
            return Optional.ofNullable(Map.of(
                            "r",
                            Term.place(RECORD, () -> 0),
                            "p",
                            Term.value(DataType.Pointer.to(DataType.INT), () -> 4),
                            "gone",
                            Term.absent("gone", DataType.INT, "optimised out"))
                    .get(name));
        }

        @Override
        public Optional<DataType> type(String name) {
            return Optional.of(RECORD).filter(type -> type.name().equals(name));
        }

        @Override
        public String unknown(String name) {
            return "no " + name;
        }

        @Override
        public long load(long address, int bytes) throws IOException {
            if (address < 0 || address > memory.byteSize() - bytes) {
                throw new IOException("outside");
            }
            long[] word = {-1};
            MemorySegment.copy(memory, address, MemorySegment.ofArray(word), 0, bytes);
            return word[0];
        }

        @Override
        public void store(long address, int bytes, long value) {
            MemorySegment.copy(MemorySegment.ofArray(new long[] {value}), 0, memory, address, bytes);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            1 + 2 * 3 - 7 / 2 % 2      => 6
            -1 < 1u                    => false
            -1 < 1l                    => true
            2147483647 + 1             => -2147483648
            0xffffffff + 1             => 0
            1 << 2 + 1 | 010           => 8
            7 / 2.0f + 1d0             => 4.5
            0.1f == 0.1                => false
            (unsigned char)-191        => 65 'A'
            (int)-2.9 + (bool)0.5      => -1
            (double)18446744073709551615 => 1.8446744073709552E19
            0 && 1 / 0 || !0           => true
            1.lt.2 .AND. .not. 3 /= 3  => true
            isnan(0.0 / 0) ? abs(-3) : 2 => 3
            *p + p[1] * *(2 + p)       => 14
            &p[3] - p                  => 3
            p[1:3]                     => {3, 4, 5}
            r                          => {m = {{1, 2, 3}, {4, 5, 6}}, low = -2}
            R%M(3, 1) + 10 * r%m(1, 0) => 16
            r%m(2:3, :)                => {{2, 3}, {5, 6}}
            r%m(2, :)                  => {2, 5}
            ((struct record *)(p - 1))->m[1][2] => 5
            gone + 1                   => <optimised out>
            """)
    void evaluatesAsCAndFortranDo(String expression, String value) throws IOException {
        assertThat(Expression.parse(expression).print(new Six())).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            q        => no q
            r.x      => has no member 'x'
            r + 1    => a number or pointer is needed
            r%m(0, 0) => index 0 is outside the array, which has 1 to 3
            p[2:]    => needs its end
            p[0.5]   => an integer is needed
            1.5 % 2  => needs integers
            (what *)p => no type 'what'
            1 2      => column 3
            99999999999999999999 => fits 64 bits
            """)
    void aMistakeIsNamed(String expression, String complaint) {
        assertThatThrownBy(() -> Expression.parse(expression).print(new Six())).hasMessageContaining(complaint);
    }

    @Test
    void anAssignmentConvertsAndKeepsItsNeighbours() throws IOException {
        Six scope = new Six();
        Expression.parse("r.low").assign(Expression.parse("5"), scope);
        Expression.parse("p[1]").assign(Expression.parse("-7.9"), scope);

        assertThat(Expression.parse("p[-1:4]").print(scope)).isEqualTo("{1, 1, -7, 4}");
    }

    /** Java's ints and doubles are C's. */
    @Property(seed = "1", tries = 300)
    void agreesWithJava(@ForAll @IntRange int a, @ForAll @IntRange int b, @ForAll @IntRange(min = 1, max = 31) int c)
            throws IOException {
        String expression = "(A * B - C) / C ^ -A % C | A >> C & ~B << C"
                .replace("A", "" + a)
                .replace("B", "" + b)
                .replace("C", "" + c);

        assertThat(Expression.parse(expression).print(new Six()))
                .isEqualTo(String.valueOf((((a * b - c) / c) ^ (-a % c)) | ((a >> c) & (~b << c))));
        assertThat(Expression.parse("%d / (float)%d + %d".formatted(a, c, b)).print(new Six()))
                .isEqualTo(String.valueOf(a / (float) c + (float) b));
    }

    @Property(seed = "1", tries = 3000)
    void anyTextHasAValueOrASentence(@ForAll long seed) {
        List<String> parts = List.of(
                "r",
                "p",
                "m",
                "gone",
                "1",
                "-3",
                "2.5",
                "9999999999",
                "(",
                ")",
                "(",
                ")",
                "[",
                "]",
                ":",
                ",",
                ".",
                "->",
                "%",
                "*",
                "&",
                "?",
                "==",
                "<<",
                "/",
                "int",
                "void",
                "record",
                "abs",
                "é");
        Random random = new Random(seed);
        String text = random.ints(1 + random.nextInt(8), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining(" "));

        Throwable failure = catchThrowable(() -> Expression.parse(text).print(new Six()));

        assertThat(failure == null || failure instanceof IOException)
                .as(text + ": " + failure)
                .isTrue();
    }

    @Test
    void nestingIsLimited() {
        assertThatThrownBy(() -> Expression.parse("(".repeat(9000))).hasMessageContaining("more than 200 parts");
    }
}
