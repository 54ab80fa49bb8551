package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.live.console.Console;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.EventKind;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.summary.Summary;

/** Flang, unified shared memory, and the stand-in for ROCm, Intel and LLVM after 22. */
@Timeout(120)
class OtherRuntimesTest {
    private static final String ROCM_LAUNCH = "__tgt_rtl_launch_kernel_sync";

    private static LaunchRequest standIn(String launch, int version, String mode, Map<String, String> settings) {
        Path folder = Toolchain.BUILT.resolve("drivers/other");
        Map<String, String> environment = new HashMap<>(Toolchain.sanitizing());
        environment.putAll(settings);
        environment.put("LD_LIBRARY_PATH", folder.toString());
        return LaunchRequest.of(List.of(folder.resolve("twice").toString(), launch, Integer.toString(version), mode))
                .withEnvironment(environment);
    }

    private static LaunchRequest fortran(String build) {
        assumeTrue(
                Files.exists(Toolchain.LLVM22.program("heat-" + build)), "flang-22 is not installed on this machine");
        return Toolchain.LLVM22.request("heat-" + build);
    }

    private static Console heldAtFirstLaunch(Session session) throws Exception {
        session.awaitStop();
        Console console = new Console(session);
        assertThat(console.execute("next")).startsWith("Held at launch 1 of main:");
        return console;
    }

    @ParameterizedTest
    @CsvSource({
        ROCM_LAUNCH + ", SPMD-Big-Jump-Loop, spmd-big-jump-loop",
        ROCM_LAUNCH + ", XTeam-Reductions, xteam-reduction",
        "__tgt_rtl_run_target_team_nd_region, SPMD, spmd"
    })
    void launchIsSeenWithItsGridAndItsLineStaysHidden(String launch, String printedMode, String mode) throws Exception {
        Trace trace = Traces.run(standIn(launch, 3, printedMode, Map.of()));

        Summary.Kernel kernel = Summary.of(trace).kernels().getFirst();
        assertThat(trace.notices()).isEmpty();
        assertThat(Traces.stderr(trace)).isEmpty();
        assertThat(kernel.launches()).isOne();
        assertThat(kernel.nanos()).isPresent();
        assertThat(kernel.mode().orElseThrow().id()).isEqualTo(mode);
        assertThat(kernel.threads()).hasValue(new Summary.Range(64, 64));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LIBOMPTARGET_KERNEL_TRACE | 1  | DEVID: 0 SGN:2 teamsXthrds:(2X64) n:__omp_offloading_1_2_main_l7
            LIBOMPTARGET_INFO         | 1  | omptarget device 0 info: Entering OpenMP kernel at twice.c:7:1 with 1 arguments:
            LIBOMPTARGET_INFO         | 16 | omptarget device 0 info: Launching kernel __omp_offloading_1_2_main_l7 with [2,1,1] blocks and [64,1,1] threads in SPMD mode with tripcount 4
            """)
    void userGetsExactlyTheLinesAskedFor(String variable, String value, String line) throws Exception {
        Trace trace = Traces.run(standIn(ROCM_LAUNCH, 4, "SPMD", Map.of(variable, value)));

        assertThat(Traces.stderr(trace)).isEqualTo(line + "\n");
        assertThat(Traces.launches(trace)).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void launchEnvironmentComesLastAfterLlvm22(int version) throws Exception {
        try (Session session = Session.start(standIn(ROCM_LAUNCH, version, "SPMD", Map.of()))) {
            Console console = heldAtFirstLaunch(session);

            assertThat(console.execute("args")).matches("#0 +y +tofrom +16 bytes .*\n#1 +\\(hidden\\) .*");
            assertThat(Traces.names(session.trace(), EventKind.MAP_ITEM)).containsExactly("y");
        }
    }

    @Test
    void unknownArgumentsPassUntouchedWithANotice() throws Exception {
        Trace trace = Traces.run(standIn(ROCM_LAUNCH, 6, "SPMD", Map.of()));

        assertThat(Traces.stdout(trace)).isEqualTo("version=6 count=2\ny[3]=8\n");
        assertThat(Traces.events(trace, EventKind.MAP_ITEM)).isEmpty();
        assertThat(trace.notices()).singleElement().asString().contains("kernel arguments of version 6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"O0", "O2", "nodebug"})
    void flangsFindingsNameTheArrayAndItsLineAndNoDescriptor(String build) throws Exception {
        Trace trace = Traces.run(fortran(build).withContents(true));

        assertThat(Traces.stdout(trace)).isEqualTo(" 20.0  6.0\n");
        assertThat(Findings.of(trace, List.of(), false, Progress.NONE))
                .map(found -> found.rule().id() + " " + found.variable() + " "
                        + found.location().label())
                .containsExactly("duplicate-transfer source heat.f90:34");
        assertThat(Traces.names(trace, EventKind.ALLOCATE))
                .containsOnly(
                        "u", "descriptor of u", "source", "descriptor of source", "descriptor of v", "b", "b%values");
    }

    @ParameterizedTest
    @ValueSource(strings = {"O0", "O2"})
    void flangsConstructsHaveTheirLines(String build) throws Exception {
        Trace trace = Traces.run(fortran(build));

        assertThat(Traces.events(trace, EventKind.REGION))
                .map(region -> trace.locationOf(region).label().replace("heat.f90:", ""))
                .containsExactly("32", "34", "34", "34", "14", "32", "42");
    }

    @Test
    void printShowsAFortranArraysElements() throws Exception {
        try (Session session = Session.start(fortran("O2"))) {
            Console console = heldAtFirstLaunch(session);

            assertThat(console.execute("print source f64[2]")).isEqualTo("source = 3.0, 3.0");
            console.execute("finish");
            assertThat(console.execute("print u f64[3]")).isEqualTo("u = 4.0, 5.0, 6.0");
        }
    }

    /** Before 16, the program crashes on the host plugin without Offscope too. */
    @ParameterizedTest
    @EnumSource(names = {"LLVM16", "LLVM17", "LLVM18", "LLVM19", "LLVM22"})
    void unifiedSharedMemoryIsReadAndWrittenOnTheHost(Toolchain llvm) throws Exception {
        try (Session session = Session.start(llvm.request("unified"))) {
            Console console = heldAtFirstLaunch(session);

            assertThat(session.heldLaunch().mappings())
                    .allMatch(Mapping::isShared)
                    .map(Mapping::name)
                    .containsExactlyInAnyOrder("bias", "y", "x", "count[0:4]");
            assertThat(console.execute("print y f32[3]")).isEqualTo("y = 0.0, 1.0, 2.0");
            assertThat(console.execute("print bias i32[2]")).isEqualTo("bias = 7, 8");
            console.execute("set y f32[7] 100");
            console.execute("finish");
            assertThat(console.execute("print count i32[2]")).isEqualTo("count = 0, 8");
            console.execute("continue");
            assertThat(Traces.stdout(session.trace())).isEqualTo("y[7]=109\n");
        }
    }
}
