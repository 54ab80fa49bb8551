package org.offscope.image.gfx9;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.ImageReader;

/** The expected text is what LLVM's own tools print. */
class DecoderTest {
    private static final Pattern LISTED = Pattern.compile("\\t(.*?) *// ([0-9A-F]{12}):.*");
    private static final Pattern NUMBER =
            Pattern.compile("lit\\((0x\\w+)\\)|(?<![\\w.:\\[])(-?\\d+|0x\\p{XDigit}+)(?![\\w.])");

    @TempDir
    Path folder;

    private static String tool(String name) {
        Optional<String> found = IntStream.iterate(22, version -> version >= 19, version -> version - 1)
                .mapToObj(version -> "/usr/bin/" + name + "-" + version)
                .filter(path -> Files.exists(Path.of(path)))
                .findFirst();
        assumeTrue(found.isPresent(), name + " 19 or later is not installed");
        return found.orElseThrow();
    }

    private static List<String> output(String... command) throws IOException {
        try (BufferedReader out = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .inputReader()) {
            return out.lines().toList();
        }
    }

    /** Releases differ in how they spell a number, and name a branch's target where the image has labels. */
    private static String plain(String text) {
        return NUMBER.matcher(text.replaceAll("/\\*.*\\*/", "").replaceAll("(?<=branch\\w{0,7} )\\.?\\w+", "there"))
                .replaceAll(
                        found -> String.valueOf(Long.decode(found.group(1) != null ? found.group(1) : found.group(2))
                                .intValue()));
    }

    static Stream<DeviceImage> images() throws IOException {
        List<DeviceImage> images = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("offscope.root"), "fixtures/images"))) {
            for (Path file : files.filter(each -> Files.exists(Path.of(each + ".expected.json")))
                    .toList()) {
                images.addAll(ImageReader.read(file).images());
            }
        }
        return images.stream()
                .filter(image -> image.format() == ImageFormat.AMDGPU_ELF
                        && Processor.named(image.arch()).isPresent());
    }

    @ParameterizedTest
    @MethodSource("images")
    void everyInstructionOfAnImageReadsAsInObjdump(DeviceImage image) throws IOException {
        Path file = Files.write(folder.resolve("image"), image.bytes().toArray(JAVA_BYTE));
        Map<Long, String> listed = new HashMap<>();
        output(tool("llvm-objdump"), "-dz", file.toString()).stream()
                .map(LISTED::matcher)
                .filter(Matcher::matches)
                .forEach(line -> listed.put(Long.parseLong(line.group(2), 16), line.group(1)));
        MachineCode code = new MachineCode(image.bytes());
        List<Instruction> all = code.functions().stream()
                .flatMap(function -> code.decode(function).stream())
                .toList();

        assertThat(all).isNotEmpty();
        assertThat(all.stream()
                        .filter(each -> !plain(each.text()).equals(plain(listed.getOrDefault(each.address(), ""))))
                        .map(each -> each.text() + " is " + listed.get(each.address()))
                        .limit(9))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v_add_f32_e64 v1, -|v2|, s3 clamp mul:2",
                "v_fma_f64 v[0:1], neg(1.0), s[2:3], -v[4:5] div:2",
                "v_add_u32_sdwa v1, sext(s2), v3 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 src1_sel:DWORD",
                "v_cmp_eq_u16_sdwa s[4:5], v1, v2 src0_sel:BYTE_0 src1_sel:WORD_1",
                "v_mov_b32_dpp v0, v1 row_shr:3 row_mask:0xa bank_mask:0xf bound_ctrl:1",
                "v_pk_fma_f32 v[0:1], v[2:3], s[4:5], v[6:7] op_sel:[0,1,0] op_sel_hi:[1,0,1] neg_lo:[0,0,1]",
                "v_fma_mix_f32 v0, -v1, |v2|, v3 op_sel_hi:[1,0,0]",
                "v_mfma_f32_16x16x4_f32 a[0:3], v0, a1, a[0:3] blgp:1",
                "v_fmamk_f32 v1, v2, 0x12345, v3",
                "v_accvgpr_write_b32 a3, v2",
                "ds_read2st64_b64 a[0:3], v1 offset0:3 offset1:200",
                "scratch_store_dwordx2 v3, v[0:1], s33 offset:-8 sc0 sc1",
                "global_atomic_cmpswap_x2 v[0:1], v2, v[4:7], s[2:3] offset:-16 sc0",
                "s_load_dword s0, s[2:3], s4 offset:0x10",
                "s_getreg_b32 s1, hwreg(HW_REG_SH_MEM_BASES, 16, 16)",
                "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x123",
                "buffer_store_dword v1, v2, s[0:3], 0 offen offset:4"
            })
    void whatLlvmAssemblesComesBack(String text) throws IOException {
        Path source = Files.writeString(folder.resolve("one.s"), text);
        String bytes = output(
                        tool("llvm-mc"),
                        "-triple=amdgcn-amd-amdhsa",
                        "-mcpu=gfx942",
                        "-show-encoding",
                        source.toString())
                .getLast()
                .replaceAll(".*encoding: |0x|[\\[\\],]", "");

        Instruction decoded = Decoder.decode(
                Processor.GFX942,
                ByteBuffer.wrap(HexFormat.of().parseHex(bytes)).order(ByteOrder.LITTLE_ENDIAN),
                0);

        assertThat(decoded.text()).isEqualTo(text);
        assertThat(decoded.bytes()).isEqualTo(bytes.length() / 2);
    }

    @Property(tries = 20_000, seed = "1")
    void anyBitsAreOneOrTwoWordsWithAText(@ForAll Processor processor, @ForAll int low, @ForAll int high) {
        ByteBuffer code = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, low * 0x9e3779b1)
                .putInt(Integer.BYTES, high);

        Instruction decoded = Decoder.decode(processor, code, 0);

        assertThat(decoded.bytes()).isIn(4, 8);
        assertThat(decoded.text()).matches("(\\.long|[a-z]+_\\w+)( .*)?");
    }
}
