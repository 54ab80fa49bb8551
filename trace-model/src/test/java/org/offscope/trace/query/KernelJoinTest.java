package org.offscope.trace.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.KernelName;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Traces;
import org.offscope.trace.query.KernelJoin.Basis;

class KernelJoinTest {
    private final List<DeviceImage> images = new ArrayList<>();
    private final KernelJoin join;

    KernelJoinTest() throws IOException {
        for (String file : List.of("llvm13-x86-modes.exe", "llvm19-gfx90a-modes-dwarf.exe")) {
            images.addAll(ImageReader.read(Traces.fixture("images/" + file)).images());
        }
        join = new KernelJoin(images);
    }

    @Test
    void aRebuiltKernelIsFoundByFunctionAndLineWithGpuImagesFirst() {
        KernelJoin.Match match = join.match(new TracedKernel(KernelName.parse("__omp_offloading_1_2_saxpy_l12"), null));

        assertThat(match.basis()).isEqualTo(Basis.FUNCTION_AND_LINE);
        assertThat(match.kernels()).extracting(found -> found.image().arch()).containsExactly("gfx90a", "x86_64");
    }

    @Test
    void theSameSymbolIsNoInference() {
        KernelName name = images.getLast().kernels().getFirst().name();

        assertThat(join.match(new TracedKernel(name, null)).basis()).isEqualTo(Basis.SYMBOL);
    }

    @Test
    void gccsSymbolIsTheSameWithDotsOrDollarSigns() throws IOException {
        List<DeviceImage> ptx =
                ImageReader.read(Traces.fixture("images/gcc12-sm80-modes.exe")).images();
        String onHost = ptx.getFirst().kernels().getFirst().name().symbol().replace('$', '.');

        assertThat(new KernelJoin(ptx)
                        .match(new TracedKernel(KernelName.parse(onHost), null))
                        .basis())
                .isEqualTo(Basis.SYMBOL);
    }

    @Test
    void aLogWithoutNamesIsJoinedByLineUnlessItsFileIsAnother() {
        KernelJoin gpu = new KernelJoin(List.of(images.getLast()));

        KernelJoin.Match match = gpu.match(new TracedKernel(null, new SourceLocation("modes.c", 12, 1)));

        assertThat(match.basis()).isEqualTo(Basis.LINE);
        assertThat(match.kernels().getFirst().kernel().name().label()).isEqualTo("saxpy:12");
        assertThat(gpu.match(new TracedKernel(null, new SourceLocation("other.c", 12, 1)))
                        .kernels())
                .isEmpty();
    }
}
