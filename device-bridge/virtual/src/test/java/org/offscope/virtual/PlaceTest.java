package org.offscope.virtual;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceTest {
    @ParameterizedTest
    @CsvSource({
        "__omp_offloading_fe00_512262_main_l46, kernel main:46",
        "__omp_offloading_fe00_512262_main_l46_debug__, the body of kernel main:46",
        "__omp_offloading_fe00_512262_main_l15_debug___omp_outlined_debug__, an outlined part of kernel main:15",
        "__omp_offloading_fe00_512262_main_l15_omp_outlined, an outlined part of kernel main:15",
        "__omp_offloading_fe00_512262_my_debug__sum_l9_debug__, the body of kernel my_debug__sum:9",
        "main$_omp_fn$0$impl, the body of kernel main",
        "__omp_outlined___debug__1, an outlined part",
        "fib, fib"
    })
    void aPartOfAKernelGoesByTheKernelsFunctionAndLine(String symbol, String label) {
        assertThat(new Place(symbol, "ret", 0, null, false).describe()).isEqualTo(label);
    }
}
