package org.offscope.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected counts are worked out by hand from the limits in NVIDIA's programming guide and AMD's CDNA 2 tables. */
class OccupancyTest {
    @ParameterizedTest
    @CsvSource({
        "sm_80, 256, 32, 0, 64,",
        "sm_80, 256, 64, 0, 32, REGISTERS",
        "sm_80, 128, 150, 0, 12, REGISTERS",
        "sm_80, 256, 32, 49152, 24, SHARED_BYTES",
        "sm_80, 32, 32, 0, 32,",
        "sm_86, 1024, 32, 0, 32,",
        "gfx90a, 256, 64, 0, 32,",
        "gfx90a, 256, 128, 0, 16, VGPRS",
        "gfx90a, 256, 130, 0, 12, VGPRS",
        "gfx90a, 256, 32, 32768, 8, SHARED_BYTES",
        "gfx906, 64, 24, 0, 40,"
    })
    void theScarcestResourceLimitsTheWarps(
            String processor, int threads, long registers, long shared, int warps, @Nullable Resource limit) {
        boolean isAmd = processor.startsWith("gfx");
        Occupancy found = Occupancy.of(
                        new Target(isAmd ? ImageFormat.AMDGPU_ELF : ImageFormat.CUBIN, processor),
                        new Resources(Map.of(
                                isAmd ? Resource.VGPRS : Resource.REGISTERS, registers, Resource.SHARED_BYTES, shared)),
                        threads)
                .orElseThrow();

        assertThat(found.warps()).isEqualTo(warps);
        assertThat(found.limit()).isEqualTo(limit);
    }
}
