package org.offscope.live.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.live.testing.Toolchain;

class DoctorTest {
    @TempDir
    static Path libraries;

    @BeforeAll
    static void buildStandIns() throws IOException, InterruptedException {
        String source = Toolchain.ROOT.resolve("fixtures/drivers/drivers.c").toString();
        Path cuda = libraries.resolve(Driver.CUDA.library());
        Process compiler = new ProcessBuilder(
                        "cc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", source, "-o", cuda.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(compiler.getInputStream()).isEmpty();
        assertThat(compiler.waitFor()).isZero();
        Files.copy(cuda, libraries.resolve(Driver.HSA.library()));
    }

    private static List<String> examine(Driver driver, String behaviour) throws IOException, InterruptedException {
        Duration patience = Duration.ofSeconds(behaviour.equals("hang") ? 2 : 60);
        return driver.examine(patience, Map.of("LD_LIBRARY_PATH", libraries.toString(), "STAND_IN", behaviour)).stream()
                .map(check -> check.subject() + " | " + check.result())
                .toList();
    }

    @Test
    void listsCudaDevices() throws Exception {
        assertThat(examine(Driver.CUDA, ""))
                .containsExactly(
                        "CUDA | The driver for CUDA 12.4: programs built for the GPUs below can run on them.",
                        "CUDA 0 | Stand-in 10, sm_80, 81920 MiB",
                        "CUDA 1 | Stand-in 11, sm_86, 24576 MiB");
    }

    @Test
    void listsHsaGpusAndNotTheProcessor() throws Exception {
        assertThat(examine(Driver.HSA, "")).hasSize(2).endsWith("HSA 0 | Stand-in MI, gfx90a, wavefronts of 64");
    }

    @ParameterizedTest
    @CsvSource({
        "HSA, empty, finds no GPU",
        "CUDA, fail, cuInit failed with error 100 (no device is detected)",
        "HSA, fail, hsa_init failed with error 100 (no device is detected)",
        "CUDA, crash, libcuda.so.1 crashed",
        "HSA, exit, or ended the process that asked it (status 3)",
        "CUDA, hang, gave no answer in 2 s"
    })
    void aDriverThatMisbehavesIsDescribed(Driver driver, String behaviour, String words) throws Exception {
        assertThat(examine(driver, behaviour)).singleElement().asString().contains(words);
    }

    @Test
    void findsARuntimeOnTheLibraryPathOnceForAllItsNames(@TempDir Path folder) throws IOException {
        Path runtime = Files.createFile(folder.resolve("libomptarget.so.21.1"));
        Files.createSymbolicLink(folder.resolve("libomptarget.so"), runtime);

        assertThat(new Installations(Map.of("LD_LIBRARY_PATH", "/absent::" + folder)).runtimes())
                .filteredOn(
                        check -> check.result().contains(folder.getFileName().toString()))
                .extracting(Check::subject)
                .containsExactly("LLVM 21");
    }

    @Test
    void llvmsLinkNamedLibgompIsNotGcc(@TempDir Path folder) throws IOException {
        Path llvm = Files.createDirectory(folder.resolve("llvm"));
        Path gcc = Files.createDirectory(folder.resolve("gcc"));
        Files.createSymbolicLink(llvm.resolve("libgomp.so.1"), Files.createFile(llvm.resolve("libomp.so.5")));
        Files.createSymbolicLink(gcc.resolve("libgomp.so.1"), Files.createFile(gcc.resolve("libgomp.so.1.0.0")));

        assertThat(new Installations(Map.of("LD_LIBRARY_PATH", llvm + ":" + gcc)).runtimes())
                .filteredOn(check -> check.result().startsWith(folder.toString()))
                .map(check -> check.subject() + " " + check.result().split(",", 2)[0])
                .containsExactly("GCC " + gcc.resolve("libgomp.so.1"));
    }

    @Test
    void namesABrokenCompilerAndTheLackOfAny(@TempDir Path folder) throws Exception {
        Map<String, String> environment = Map.of("PATH", folder.toString());
        assertThat(new Installations(environment).compilers())
                .extracting(Check::subject)
                .containsExactly("None");

        Path broken = Files.createFile(folder.resolve("clang-17"));
        Files.createFile(folder.resolve("clang-format"));
        assertThat(new Installations(environment).compilers())
                .containsExactly(new Check("clang-17", broken + " does not run."));
    }
}
