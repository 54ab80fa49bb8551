package org.offscope.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelNameTest {
    private static final Pattern LLVM =
            Pattern.compile("__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l(\\d{1,9})(?:_(\\d{1,9}))?");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        __omp_offloading_fe00_22e01e_saxpy_l12                          | saxpy:12
        __omp_offloading_fe00_22e01e_level_l3_l34_1                     | level_l3:34 #1
        __omp_offloading_fe00_1__ZN4grid5Field6smoothEv_l19             | grid::Field::smooth:19
        __omp_offloading_fe00_1__ZN4grid8scale_l2IfLi16EEEvPT_S1__l8    | grid::scale_l2<float, 16>:8
        __omp_offloading_fe00_1__ZN12_GLOBAL__N_14stepEi_l3             | (anonymous namespace)::step:3
        __omp_offloading_fe00_1__ZNK1VclEi_l3                           | V::operator():3
        __omp_offloading_fe00_1__ZltI1VEbRKT_S3__l4                     | operator< <V>:4
        __omp_offloading_fe00_1__QMsolverPsweep_l40                     | solver::sweep:40
        __omp_offloading_fe00_1__QMsolverFsweepPinner_l44               | solver::sweep::inner:44
        __omp_offloading_fe00_1__QQmain_l7                              | main:7
        __omp_offloading_fe00_1_f_l2                                    | f:2
        __solver_MOD_sweep._omp_fn.2                                    | solver::sweep #2
        nvkernel_erode_F1L63_2                                          | erode:63
        nvkernel_lattice_stream__F1L77_2_                               | lattice_stream:77
        nvkernel__Z4stepi_F1L9_1                                        | step:9
        sweep$solver_$ck_L40_3                                          | solver::sweep:40
        axpy_$ck_L12_1_cce$noloop$form                                  | axpy:12
        __omp_offloading_1_2_main_l7_cce$noloop$form                    | main:7
        saxpy$_omp_fn$0                                                 | saxpy
        _Z7reverseILi64EEvPf                                            | reverse<64>
        _Znot_a_name                                                    | _Znot_a_name
        """)
    void labelIsShortAndDemangled(String symbol, String label) {
        assertThat(KernelName.parse(symbol).label()).isEqualTo(label);
    }

    @Test
    void demangledKeepsTheParameters() {
        assertThat(KernelName.parse("_Z7reverseILi64EEvPf").demangled()).isEqualTo("void reverse<64>(float*)");
    }

    @Property(seed = "3", tries = 5000)
    void agreesWithTheDocumentedPattern(@ForAll @Chars({'_', 'l', '1', 'a'}) @StringLength(max = 9) String tail) {
        String symbol = "__omp_offloading_8_f_" + tail;
        Matcher expected = LLVM.matcher(symbol);

        KernelName name = KernelName.parse(symbol);

        assertThat(name.function()).isEqualTo(expected.matches() ? expected.group(1) : null);
        assertThat(name.line()).isEqualTo(expected.matches() ? Integer.parseInt(expected.group(2)) : 0);
    }

    @Test
    void nameThatWouldExpandToTerabytesStaysMangled() {
        assertThat(KernelName.parse(doubling(2)).demangled())
                .isEqualTo("f(A<int>, A<A<int>, A<int> >, A<A<A<int>, A<int> >, A<A<int>, A<int> > >)");
        assertThat(KernelName.parse(doubling(35)).demangled()).isEqualTo(doubling(35));
    }

    /** Each parameter is a template that takes the one before it twice. */
    private static String doubling(int times) {
        return IntStream.range(0, times)
                .mapToObj(i -> "S_I" + ("S" + Integer.toString(i, 36).toUpperCase(Locale.ROOT) + "_").repeat(2) + "E")
                .collect(Collectors.joining("", "_Z1f1AIiE", ""));
    }
}
