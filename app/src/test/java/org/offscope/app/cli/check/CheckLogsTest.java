package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import org.offscope.trace.findings.Rule;
import tools.jackson.databind.JsonNode;

class CheckLogsTest {
    private static final String INFO = "omptarget device 0 info: ";

    /** A GPU's log up to two launches, with 4,096 bytes of u mapped at 0x7f0000100000. */
    private static final String TWO_LAUNCHES =
            INFO + "Entering OpenMP data region with being_mapper at a.c:5:1 with 1 arguments:\n"
                    + INFO + "to(u[0:n])[4096] \n"
                    + INFO
                    + "Creating new map entry with HstPtrBase=0x0000550000001000, HstPtrBegin=0x0000550000001000, TgtAllocBegin=0x00007f0000100000, TgtPtrBegin=0x00007f0000100000, Size=4096, DynRefCount=1, HoldRefCount=0, Name=u[0:n]\n"
                    + launch("first", 64, "SPMD") + launch("second", 64, "SPMD");

    private static String launch(String function, int blocks, String mode) {
        return "\"PluginInterface\" device 0 info: Launching kernel __omp_offloading_1_2_" + function + "_l9 with "
                + blocks + " blocks and 128 threads in " + mode + " mode\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            logs/llvm13-bug_present-all.log                    | proven not-present b[0:n]
            logs/llvm19-bug_present-quiet.log                  | proven not-present
            logs/llvm15-bug_extension-all.log                  | proven mapping-extension a[0:100]
            logs/gcc12-bug_extension-quiet.log                 | proven mapping-extension
            logs/llvm19-bug_leak-mask13.log                    | proven never-released scratch[0:n]
            logs/llvm19-bug_redundant-mask32.log               | suspected round-trip state[0:n];suspected duplicate-transfer table[0:n]
            logs/llvm22-bug_crash-all.log                      | suspected unfinished-operation
            field-logs/llvm16-wrong-architecture.log           | proven wrong-architecture
            field-logs/flang22-amdgpu-fault-ansi.log           | suspected device-fault layers
            field-logs/llvm14-cuda-function-tracing-crash.log  | suspected device-fault
            field-logs/rocm7-kernel-trace-ci-fault.log         | proven device-fault;proven register-spill
            function-traces/user-assert-llvm16.txt             | proven device-assertion
            function-traces/stock-runaway-llvm16.txt           | proven runaway-indent
            images/llvm14-gfx908-modes.exe                     | proven generic-mode
            """)
    void eachBugGetsItsFindingAndNoOther(String file, String expected) {
        assertThat(Checked.of(Fixtures.path(file)).grave()).containsExactly(expected.split(";"));
    }

    @Test
    void cleanLogsOfTheHostPluginGetNoWarningAndNoKernelFinding() throws IOException {
        try (Stream<Path> all = Files.list(Fixtures.path("logs"))) {
            List<Path> clean = all.filter(file -> file.toString().matches(".*-(saxpy|jacobi|nowait|tiny).*\\.log"))
                    .toList();
            assertThat(clean).hasSizeGreaterThan(5).allSatisfy(file -> {
                Checked checked = Checked.of(file);
                assertThat(checked.grave()).isEmpty();
                assertThat(checked.rules()).doesNotContain("generic-mode", "underfilled-grid");
            });
        }
    }

    @Property(tries = 60, seed = "7")
    void cleanLogCutAnywhereProvesNothingGrave(@ForAll @IntRange(min = 1, max = 1000) int permille) throws IOException {
        String whole = Files.readString(Fixtures.path("logs/llvm22-jacobi-all.log"));
        assertThat(Checked.ofText(whole.substring(0, whole.length() * permille / 1000))
                        .grave())
                .isSubsetOf("suspected unfinished-operation");
    }

    @Test
    void withoutContentsNoVariableIsCalledLost() {
        JsonNode lost = Checked.of(Fixtures.path("logs/llvm16-bug_stale_host-mask40.log"))
                .only("lost-result");
        assertThat(Checked.text(lost, "variable")).isEmpty();
        assertThat(Checked.text(lost, "fix")).contains("--contents");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0x7f0000100010 | 16 bytes into the device copy of u[0:n]
            0x7f0000101008 | 8 bytes past the end of u[0:n] (4.0 KiB), mapped at a.c:5
            0x7f00000ffff8 | 8 bytes before the start of u[0:n]
            0x550000001008 | in the host's copy of u[0:n]
            0x550000900000 | looks like host memory that was never mapped
            (nil)          | null pointer
            """)
    void faultAddressIsJoinedToItsBuffer(String address, String expected) {
        String fault = "Memory access fault by GPU node-1 (Agent handle: 0x1) on address " + address
                + ". Reason: Page not present.\n";
        Checked checked = Checked.ofText(TWO_LAUNCHES + fault);
        assertThat(checked.message("device-fault")).contains(expected, "not certain", "second:9, first:9");
    }

    @Test
    void faultInReleasedMemorySaysWhoReleasedIt() {
        assertThat(Checked.of(Fixtures.path("field-logs/flang22-amdgpu-fault-ansi.log"))
                        .message("device-fault"))
                .contains("12,288 bytes into the device copy of layers", "already released at snowpack.f90:96");
    }

    @Test
    void outOfMemoryNamesTheRequestAndTheHolders() {
        String failure = INFO + "Entering OpenMP kernel at a.c:30:1 with 1 arguments:\n" + INFO
                + "tofrom(big[0:m])[68719476736] \n"
                + "\"PluginInterface\" error: Failure to allocate device memory: Error in cuMemAlloc[Host|Managed]: out of memory\n"
                + "a.c:30:1: omptarget fatal error 1: failure of target construct while offloading is mandatory\n";
        assertThat(Checked.ofText(TWO_LAUNCHES + failure).message("out-of-memory"))
                .contains("big[0:m], 64.0 GiB", "u[0:n] at a.c:5");
    }

    @Test
    void genericModeCountsOnlyOnceTheLogShowsAGpu() {
        String generic = launch("serial", 4, "Generic");
        assertThat(Checked.ofText(generic).rules()).isEmpty();
        assertThat(Checked.ofText(launch("loop", 256, "SPMD") + generic).rules())
                .containsExactly("generic-mode", "underfilled-grid");
    }

    @Test
    void imagesGiveTheirNotes() {
        assertThat(Checked.of(Fixtures.path("images/llvm19-sm90-modes-debug.exe"))
                        .rules())
                .contains("tracing-unavailable");
        assertThat(Checked.of(Fixtures.path("images/hip15-gfx906-args-v3.hsaco"))
                        .rules())
                .containsOnly("hostcall-offset");
        assertThat(Checked.of(Fixtures.path("images/llvm16-gfx90a-hostcall.exe"))
                        .rules())
                .doesNotContain("hostcall-offset");
        assertThat(Checked.of(Fixtures.path("images/llvm13-x86-modes.exe")).rules())
                .isEmpty();
    }

    @Test
    void ranksShareOneFinding() {
        Path log = Fixtures.path("logs/llvm19-bug_leak-mask13.log");
        JsonNode leak = Checked.of(log, log).only("never-released");
        assertThat(leak.get("count").asInt()).isEqualTo(6);
        assertThat(leak.get("bytes").asInt()).isEqualTo(6 * 4096);
    }

    @Test
    void pageDrawsBothRangesOfAnExtensionAndCitesLines() {
        assertThat(Outcome.of("check", Fixtures.path("logs/llvm15-bug_extension-all.log"))
                        .out())
                .contains("error: mapping-extension: a[0:100] at bug_extension.c:20 (proven)")
                .contains("|" + "#".repeat(20) + ".".repeat(20) + "| mapped a[0:50] at bug_extension.c:13")
                .contains("|" + "#".repeat(40) + "| asked a[0:100] at bug_extension.c:20")
                .containsPattern("Line \\d+ +The first mapping");
    }

    @Test
    void failOnGatesAtItsSeverity() {
        Path warnings = Fixtures.path("logs/llvm19-bug_leak-mask13.log");
        assertThat(Outcome.of("check", warnings).status()).isZero();
        assertThat(Outcome.of("check", "--fail-on", "error", warnings).status()).isZero();
        assertThat(Outcome.of("check", "--fail-on", "warning", warnings).status())
                .isEqualTo(1);
        assertThat(Outcome.of("check", "--fail-on", "bad", warnings).status()).isEqualTo(2);
        assertThat(Outcome.of("check", "missing.log").status()).isEqualTo(2);
    }

    @Test
    void manualHasAnEntryForEachRule() throws IOException {
        String manual = Files.readString(Fixtures.ROOT.resolve("docs/findings.md"));
        assertThat(Rule.values()).allSatisfy(rule -> assertThat(manual).contains("### " + rule.id() + "\n"));
    }
}
