package org.offscope.app.cli.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.Main;
import org.offscope.app.cli.Outcome;
import org.offscope.live.LaunchRequest;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Processes.Result;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;

/** {@code record} and {@code debug --batch} as processes of their own, since they hand on their streams. */
@Timeout(180)
class RunCommandsTest {
    @TempDir
    Path folder;

    private List<String> offscope() {
        return offscope(folder);
    }

    /** The command that runs Offscope with a folder for its temporary files. */
    static List<String> offscope(Path folder) {
        return List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder,
                "-Doffscope.native=" + System.getProperty("offscope.native"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }

    private ProcessBuilder command(Toolchain toolchain, String options, Object... rest) {
        return Processes.builder(
                folder, toolchain.environment(), offscope(), List.of(options.split(" ")), List.of(rest));
    }

    @Test
    void recordDeliversDebugKindToARealKernel() throws Exception {
        Toolchain llvm = Toolchain.LLVM22;

        Result result = Processes.run(command(
                llvm, "record -o run.offscope --debug-kind assertions,common-issues --", llvm.program("debug_kind")));

        assertThat(result).isEqualTo(new Result(0, "DebugKind=5\n", ""));
        assertThat(Traces.load(folder.resolve("run.offscope"))
                        .runs()
                        .getFirst()
                        .debugKindAsked()
                        .bits())
                .isEqualTo(5);
    }

    @Test
    void recordPassesOnInputBothStreamsAndTheSignal() throws Exception {
        Toolchain llvm = Toolchain.newest();
        Path input = Files.writeString(folder.resolve("input"), "2\n");
        String script = "read -r count && \"$0\" \"$count\" && kill -SEGV $$";

        Result result = Processes.run(command(llvm, "record -o run.offscope sh -c", script, llvm.program("chatter"))
                .redirectInput(input.toFile()));

        assertThat(result).isEqualTo(new Result(139, "kernel 1\nkernel 2\n", "host 1\nhost 2\n"));
        assertThat(Outcome.of("summary", "--json", folder.resolve("run.offscope"))
                        .json()
                        .get("launches")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void recordingShowsItsImagesAndHowItEnded() throws Exception {
        Toolchain llvm = Toolchain.newest();
        Path recording = folder.resolve("run.offscope");

        Processes.run(command(llvm, "record -o run.offscope sh -c", "\"$0\"; exit 3", llvm.program("saxpy")));

        assertThat(Outcome.of("inspect", recording).out()).contains("Kernel saxpy:12");
        assertThat(Outcome.of("summary", recording).out()).containsPattern("Exit status +3");
    }

    @Test
    void recordingWithoutOffloadingSaysSo() {
        Path recording = folder.resolve("run.offscope");

        Outcome.of("record", "-o", recording, "--", "true");

        assertThat(Outcome.of("summary", recording).err()).contains("never called an offload runtime");
        assertThat(Outcome.of("inspect", recording).err()).contains("holds no device image");
    }

    @Test
    void recordingNeverReplacesTheProgramsOwnFiles() throws Exception {
        Path input = Files.writeString(folder.resolve("input"), "precious");

        Outcome outcome = Outcome.of("record", "-o", input, "--", "true", folder + "/./input");

        assertThat(outcome.err()).contains("is the program or one of its arguments");
        assertThat(input).hasContent("precious");
    }

    @Test
    void batchSaysWhyARegionOnTheHostWasNotHeld() throws Exception {
        Toolchain llvm = Toolchain.newest();
        ProcessBuilder debug = command(llvm, "debug --batch -x next --", llvm.program("saxpy"));
        debug.environment().put("OMP_TARGET_OFFLOAD", "disabled");

        assertThat(Processes.run(debug).err()).contains("fell back to the host");
    }

    @Test
    void argumentsKeepTheirBytesUnderTheCLocale() throws Exception {
        String script = "exec \"$@\" record -o run.offscope -- printf %s \"$(printf 'gro\\303\\237')\"";

        Result result =
                Processes.run(Processes.builder(folder, Map.of("LC_ALL", "C"), "sh", "-c", script, "sh", offscope()));

        assertThat(result.out()).isEqualTo("groß");
    }

    @Test
    void batchPrintsResultsInOrderWithTheProgramsOutput() throws Exception {
        Toolchain llvm = Toolchain.newest();

        Result result = Processes.run(command(
                llvm,
                "debug --batch -x",
                "break main launch 5",
                "-x",
                "continue",
                "-x",
                "print counter i64[1]",
                "-x",
                "set counter i64[0] 100",
                "--",
                llvm.program("tiny_launches"),
                10));

        assertThat(result.out().replaceAll("ns_per_launch=\\d+", "...")).isEqualTo("""
                Held before image load
                Breakpoint 1 at main launch 5
                Held at launch 5 of main:24 (tiny_launches.c:24)
                counter = 4
                counter[0] = 100
                counter=106 ...
                Exited with status 1
                """);
        assertThat(result.status()).isOne();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void failedBatchCommandFailsTheRunButNotTheProgram() {
        Outcome outcome = Outcome.of("debug", "--batch", "-x", "args", "--", "true");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEqualTo("Exited with status 0\n");
        assertThat(outcome.err()).contains("need the program held", "never called an offload runtime");
    }

    @ParameterizedTest
    @ValueSource(strings = {"record -o run.offscope --", "debug --batch -x next -x next -x continue --"})
    void programOutlivesAKilledOffscopeAndItsReader(String options) throws Exception {
        Toolchain llvm = Toolchain.newest();
        Path mark = folder.resolve("mark");
        Process offscope = command(llvm, options, llvm.program("chatter"), 30_000, 0, mark)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        // Nothing more is read, so the program is still printing when Offscope dies and its pipe closes.
        assertThat(offscope.inputReader().lines().anyMatch("kernel 1"::equals)).isTrue();

        offscope.destroyForcibly().waitFor();

        Processes.waitUntil(() -> Files.exists(mark) && Files.size(mark) > 0);
        assertThat(mark).hasContent("done 30000");
        assertThat(folder.toFile().list()).isSubsetOf("mark", "run.offscope");
    }

    @Test
    void heldProgramRunsOnWhenOffscopeIsKilled() throws Exception {
        Toolchain llvm = Toolchain.newest();
        Path mark = folder.resolve("mark");
        // Offscope blocks on printing more results than a pipe holds, and the program stays held meanwhile.
        List<String> manyResults = List.of("-x help ".repeat(300).split(" "));
        Process offscope = Processes.builder(
                        folder,
                        llvm.environment(),
                        offscope(),
                        "debug",
                        "--batch",
                        "-x",
                        "next",
                        manyResults,
                        "--",
                        llvm.program("chatter"),
                        3,
                        0,
                        mark)
                .start();
        assertThat(offscope.inputReader().lines().anyMatch(line -> line.startsWith("Held at launch 1")))
                .isTrue();
        assertThat(mark).doesNotExist();

        offscope.destroyForcibly().waitFor();

        Processes.waitUntil(() -> Files.exists(mark) && Files.size(mark) > 0);
        assertThat(folder.toFile().list()).containsExactly("mark");
    }

    @Test
    void ranksOfAnMpiJobOpenTogetherWithALaneEach() throws Exception {
        Toolchain llvm = Toolchain.newest();
        assumeTrue(Files.exists(llvm.program("ranks")), "MPICH is not installed on this machine");
        List<String> record = List.of("record", "-o", "run-%r.offscope", "--");

        Result result = Processes.run(Processes.builder(
                folder, llvm.environment(), "mpirun.mpich", "-n", 3, offscope(), record, llvm.program("ranks")));

        assertThat(result.out()).isEqualTo("launches=6\n");
        Trace trace = Traces.load(
                folder.resolve("run-2.offscope"), folder.resolve("run-0.offscope"), folder.resolve("run-1.offscope"));
        assertThat(Traces.events(trace, EventKind.LAUNCH))
                .map(launch -> trace.laneOf(launch).rank())
                .containsExactlyInAnyOrder(0, 1, 1, 2, 2, 2);
    }

    @Test
    void badUsageGetsOneSentence() {
        Path recording = folder.resolve("run.offscope");

        assertThat(Outcome.of("record", "-o", recording, "--", "./nothing"))
                .isEqualTo(new Outcome(2, "", "offscope: ./nothing: no such program; check the path.\n"));
        assertThat(Outcome.of("record", "-o", recording, "--device", "tpu", "--", "true")
                        .err())
                .contains("they are native and virtual")
                .hasLineCount(1);
        assertThat(Outcome.of("debug", "--batch", "-x", "prnt y", "--", "touch", recording)
                        .err())
                .contains("'prnt' is not a debugger command");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFunctionTraceThatCannotComeIsExplained(@TempDir Path scratch) {
        LaunchRequest request = VirtualPrograms.request("gcc/reduction-O2");
        Path file = scratch.resolve("run.offscope");
        Outcome recorded = Outcome.of(
                "record",
                "--device",
                "virtual",
                "--debug-kind",
                "2",
                "-o",
                file,
                "--",
                request.command().getFirst());

        assertThat(recorded.err()).contains("will print no function trace", "GCC");
        assertThat(Outcome.of("replay", "--debug-kind", "2", file).err())
                .contains("will print no function trace", "GCC");
        assertThat(Outcome.of("replay", "--debug-kind", "1", file).err()).doesNotContain("function trace");
    }
}
