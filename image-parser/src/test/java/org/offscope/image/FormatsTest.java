package org.offscope.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases beyond the expected JSON of the fixtures, which the command's own test compares. */
class FormatsTest {
    private static final String PTX = "llvm19-sm80-bare.ptx";

    @ParameterizedTest
    @CsvSource({
        "llvm19-gfx90a-modes-dwarf.exe, ;modes.c;",
        "llvm19-sm90-modes-debug.exe, ;unknown;unknown;0;0;;",
        "llvm19-sm75-bounds-cuda12.cubin, ;unknown;unknown;0;0;;",
        "llvm18-gfx90a-bounds.o, ;unknown;unknown;0;0;;",
        "more/llvm19-gfx1030-modes-relocatable.o, ;modes.c;",
        "llvm19-sm80-bare.ptx, ;unknown;unknown;0;0;;"
    })
    void environmentPointersAreFollowedInEveryFormat(String file, String location) {
        KernelEnvironment environment = Samples.image(file).kernels().getLast().environment();

        assertThat(environment.sourceLocation()).startsWith(location);
        assertThat(environment.ident().field("sourceLength").value())
                .isEqualTo(environment.sourceLocation().length());
        assertThat(environment.dynamic().field("debugIndentionLevel").size()).isEqualTo(2);
    }

    @Test
    void structureBytesAreThoseAtItsOffsetInTheImage() {
        DeviceImage image = Samples.image("llvm19-gfx90a-modes-dwarf.exe");
        Structure structure = image.kernels().getFirst().environment().structure();

        MemorySegment inImage =
                image.bytes().asSlice(structure.placement().imageOffset().orElseThrow(), 48);

        assertThat(structure.toArray()).isEqualTo(inImage.toArray(ValueLayout.JAVA_BYTE));
        assertThat(structure.fieldAt(9).name()).isEqualTo("maxThreads");
        assertThat(structure.fieldAt(3)).isNull();
    }

    @Test
    void newerLayoutIsShownRawAndNotMisread() {
        Kernel kernel = Samples.kernel(editedPtx("_kernel_environment[6]", "_kernel_environment[7]"), "fill:8");

        assertThat(kernel.execMode().id()).isEqualTo("unknown");
        assertThat(kernel.environment().structure().fields()).isEmpty();
        assertThat(kernel.environment().structure().toArray()).hasSize(56).startsWith(0, 0, 2);
    }

    @Test
    void newerModeKeepsItsValue() {
        long firstWord = 4295098368L;
        DeviceImage image = editedPtx("{" + firstWord, "{" + (firstWord + (7 << 16)));

        assertThat(Samples.kernel(image, "fill:8").execMode()).isEqualTo(new ExecMode.Unknown(9));
    }

    @ParameterizedTest
    @CsvSource({"3, 1", "5, 3"})
    void developmentLayoutsAreKnownBySize(int words, int identWord) {
        String[] values = Collections.nCopies(words, "0").toArray(String[]::new);
        values[0] = Integer.toString(3 << 16);
        values[identWord] = "generic(__unnamed_2)";
        String text = new String(Samples.bytes(PTX), StandardCharsets.UTF_8)
                .replaceAll(
                        "_kernel_environment\\[6].*",
                        "_kernel_environment[" + words + "] = {" + String.join(",", values) + "};");

        Kernel kernel = Samples.kernel(
                Samples.read(text.getBytes(StandardCharsets.UTF_8)).images().getFirst(), "fill:8");

        assertThat(kernel.execMode()).isEqualTo(ExecMode.Known.GENERIC_SPMD);
        assertThat(kernel.environment().sourceLocation()).isEqualTo(";unknown;unknown;0;0;;");
    }

    @Test
    void ptxSavedOnWindowsReadsTheSame() {
        String text = "\uFEFF" + new String(Samples.bytes(PTX), StandardCharsets.UTF_8).replace("\n", "\r\n");

        assertThat(Samples.read(text.getBytes(StandardCharsets.UTF_8))
                        .images()
                        .getFirst()
                        .kernels())
                .map(Kernel::kernarg)
                .isEqualTo(Samples.image(PTX).kernels().stream()
                        .map(Kernel::kernarg)
                        .toList());
    }

    @Test
    void logThatQuotesPtxIsNotAnImage() {
        String log = "Loading:\n---\n" + new String(Samples.imageBytes("gcc12-sm80-modes.exe"), StandardCharsets.UTF_8);
        MemorySegment bytes = MemorySegment.ofArray(log.getBytes(StandardCharsets.UTF_8));

        assertThat(ImageReader.recognises(bytes)).isFalse();
        assertThatThrownBy(() -> ImageReader.read(bytes, "log")).isInstanceOf(MalformedImageException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "llvm18-x86-templates.exe",
                "llvm14-gfx908-modes.exe",
                "llvm16-sm80-modes-jit.exe",
                "gcc12-sm80-modes.exe"
            })
    void imageWithoutItsHostFileHasTheSameKernels(String file) {
        DeviceImage alone = Samples.read(Samples.imageBytes(file)).images().getFirst();

        assertThat(alone.target()).isEqualTo(Samples.image(file).target());
        assertThat(labels(alone)).isNotEmpty().isEqualTo(labels(Samples.image(file)));
    }

    @Test
    void hostObjectBuiltWithLtoKeepsItsImageInBitcode() {
        DeviceImage image = Samples.image("more/llvm19-gfx90a-modes-hostlto.o");

        assertThat(image.label()).isEqualTo("gfx90a llvm-bitcode");
        assertThat(labels(image)).containsExactly("saxpy:12", "serial_then_parallel:19", "rows:31");
    }

    @Test
    void cudaBitcodeMarksKernelsByAnnotation() {
        assertThat(labels(Samples.image("more/clang19-sm80-annotated.bc"))).containsExactly("k");
    }

    @Test
    void relocatableCubinHasSectionsWithoutBytes() {
        DeviceImage image = Samples.image("more/llvm14-sm80-modes.o");

        assertThat(image.globals())
                .filteredOn(global -> global.name().equals("counter"))
                .extracting(Global::size, global -> global.placement().storage())
                .containsExactly(tuple(8L, Placement.Storage.ZERO_FILLED));
        assertThat(image.globals()).map(Global::name).doesNotContain("_param");
    }

    @Test
    void largeAlignedParametersAgreeBetweenCubinAndPtx() {
        List<DeviceImage> images =
                Samples.read(Samples.bytes("more/cuda13-sm90a-large.fatbin")).images();

        assertThat(images).map(DeviceImage::label).containsExactlyInAnyOrder("sm_90a cubin", "sm_90a ptx");
        assertThat(images)
                .allSatisfy(image -> assertThat(
                                Samples.kernel(image, "big").kernarg().arguments())
                        .extracting(KernelArgument::offset, KernelArgument::size)
                        .containsExactly(tuple(0, 4), tuple(4, 8000), tuple(8016, 16), tuple(8032, 8)));
    }

    @Test
    void gccVariableTableGivesOnlyTheProgramsVariables() {
        assertThat(Samples.image("gcc12-gfx906-modes.exe").globals())
                .extracting(
                        Global::name, Global::size, global -> global.placement().section())
                .containsExactlyInAnyOrder(
                        tuple("scale", 4L, ".data"), tuple("table", 32L, ".data"), tuple("counter", 8L, ".bss"));
    }

    @Test
    void offloadBinaryVersion2HoldsSeveralImages() {
        byte[] wrapper =
                Samples.offloadBinary(2, Samples.bytes(PTX), new byte[0], Samples.bytes("synthetic-no-loop.hsaco"));

        assertThat(Samples.read(wrapper).images()).map(DeviceImage::arch).containsExactly("sm_80", "gfx942");
    }

    @Test
    void firstCompressedBundlesUsedZlibAndGaveNoSize() throws IOException {
        byte[] bundle = Samples.bytes("hip16-multi-args-v4.bundle");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(Samples.view(new byte[20])
                .put("CCOB".getBytes(StandardCharsets.US_ASCII))
                .putInt(1)
                .putInt(bundle.length)
                .array());
        try (OutputStream packed = new DeflaterOutputStream(out)) {
            packed.write(bundle);
        }

        assertThat(Samples.read(out.toByteArray()).images())
                .map(image -> image.target().id())
                .containsExactly("gfx1030", "gfx90a:xnack+");
    }

    @Test
    void imageBeyondTwoGigabytesIsFound(@TempDir Path folder) throws IOException {
        byte[] host = Samples.bytes("llvm19-gfx90a-modes-dwarf.exe");
        long image = Samples.indexOf(host, "\u0010\u00ff\u0010\u00ad", 0);
        long gap = 3L << 30;
        ByteBuffer moved = Samples.view(host.clone());
        for (int header = (int) moved.getLong(40); header < host.length; header += 64) {
            if (moved.getLong(header + 24) == image) {
                moved.putLong(header + 24, image + gap);
            }
        }
        Path sparse = folder.resolve("huge");
        try (FileChannel out = FileChannel.open(sparse, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            out.write(moved, 0);
            out.write(ByteBuffer.wrap(host), gap);
        }

        DeviceImage found = ImageReader.read(sparse).images().getFirst();

        assertThat(found.origin().offset()).isGreaterThan(gap);
        assertThat(found.kernels()).hasSize(3);
    }

    private static DeviceImage editedPtx(String old, String replacement) {
        String text = new String(Samples.bytes(PTX), StandardCharsets.UTF_8).replace(old, replacement);
        return Samples.read(text.getBytes(StandardCharsets.UTF_8)).images().getFirst();
    }

    private static List<String> labels(DeviceImage image) {
        return image.kernels().stream().map(kernel -> kernel.name().label()).toList();
    }
}
