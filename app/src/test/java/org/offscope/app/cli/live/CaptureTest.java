package org.offscope.app.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.cli.Outcome;
import org.offscope.live.Agent;
import org.offscope.live.LaunchRequest;
import org.offscope.live.testing.Debugging;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.live.virtual.Replay;

/** Captures relax.c with {@code offscope run} standing in for the GPU. A sweep adds twice its index to each cell. */
@Timeout(180)
class CaptureTest {
    private static final String NVIDIA = "llvm19/relax-O0";
    private static final String AMD = "llvm19-gfx90a/relax-O0";

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("run.offscope");
    }

    /** Runs a copy of the program behind a launcher, and deletes the copy. Returns the status and all output. */
    private Processes.Result run(List<String> launcher, String name, String... arguments) throws Exception {
        LaunchRequest request = VirtualPrograms.request(name, arguments);
        Path copy = Files.copy(Path.of(request.command().getFirst()), folder.resolve("relax"));
        Processes.Result result = Processes.run(Processes.builder(
                folder,
                request.environment(),
                RunCommandsTest.offscope(folder),
                List.of("run", "--"),
                launcher,
                List.of(copy),
                List.of(arguments)));
        Files.delete(copy);
        return result;
    }

    private List<String> offscope(String command, String... words) {
        return Stream.of(
                        RunCommandsTest.offscope(folder),
                        List.of(command, "-o", file().toString()),
                        List.of(words),
                        List.of("--"))
                .flatMap(List::stream)
                .toList();
    }

    /** The agent alone, as on a node without Java, after some commands of the shell. */
    private List<String> agent(String choice, String setUp) throws IOException {
        return List.of(
                "sh",
                "-c",
                setUp
                        + "; LD_PRELOAD=liboffscope-agent.so:$LD_PRELOAD LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$1 OFFSCOPE_RECORDING=$2 OFFSCOPE_CAPTURE=$3 exec \"$4\" ${5:+\"$5\"}",
                "sh",
                String.valueOf(Agent.library().getParent()),
                file().toString(),
                choice);
    }

    @ParameterizedTest
    @ValueSource(strings = {NVIDIA, AMD})
    void theLaunchThatKillsTheProgramNamesItsVariableAndLineWithoutIt(String program) throws Exception {
        Processes.Result job = run(agent("fault", "ulimit -c 0"), program, "overrun");
        Outcome replay = Outcome.of("replay", "-x", "continue", "-x", "print i", "-x", "print m->heat[3]", file());

        assertThat(job.status()).isEqualTo(134);
        assertThat(job.err()).contains("holds the program's data");
        assertThat(replay.out())
                .contains(Debugging.line("relax.c", "sweep"), "just past the end of mesh.heat[0:CELLS]", "i = 256");
        assertThat(replay.status()).isEqualTo(1);
        assertThat(Outcome.of("check", "--json", file()).out()).contains("The last launch was captured");
        assertThat(Replay.read(file()).savedLaunches().keySet())
                .containsExactly(Replay.launchesOf(Replay.read(file())).get(499));
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm16/relax-O0", AMD})
    void chosenLaunchesAreComparedWithTheDevicesResult(String program) throws Exception {
        Processes.Result job = run(
                offscope(
                        "record",
                        "--capture",
                        "sweep launch 7",
                        "--capture",
                        "relax.c:19 launch 9",
                        "--capture-result"),
                program,
                "idle");

        assertThat(job.out()).isEqualTo("heat[3] = 3000\n");
        assertThat(Files.size(file()))
                .as("without the 24 MB that no sweep reaches")
                .isLessThan(8_000_000);
        assertThat(Outcome.of("replay", file()).out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("launch 7 of sweep:19 agrees"),
                        line -> assertThat(line).contains("launch 9 of sweep:19 agrees"));
        // Only the deleted program had the type of "mesh", so 6.0 and 42.0 are bytes.
        Outcome changed = Outcome.of("replay", "--launch", 7, "-x", "next", "-x", "set m->heat[3] = 0", file());
        assertThat(changed.out())
                .contains(
                        "differs",
                        "of mesh.heat[0:CELLS] is 00 00 00 00 00 00 18 40 here and 00 00 00 00 00 00 45 40 there (1 element");
        assertThat(changed.status()).isEqualTo(1);
        assertThat(Outcome.of("history", "--json", "m->heat[3]", file())
                        .json()
                        .get("writes")
                        .valueStream()
                        .map(write -> write.get("value").asString("?")))
                .containsExactly("?", "42.0", "54.0");
        assertThat(Outcome.of("replay", "--sanitize", file()).status()).isZero();

        String some = Outcome.of(
                        "replay",
                        "--launch",
                        7,
                        "--blocks",
                        "3",
                        "-x",
                        "next",
                        "-x",
                        "finish",
                        "-x",
                        "print m->heat[3]",
                        "-x",
                        "print m->heat[255]",
                        file())
                .out();
        assertThat(some).contains("m->heat[3] = 36.0", "m->heat[255] = 3570.0", "Only 1 of 4 blocks ran");
        assertThat(Outcome.of("replay", "--blocks", "4-9", file()).err()).contains("only blocks 0 to 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {NVIDIA, AMD})
    void theDebuggerCapturesTheLaunchThatItHolds(String program) throws Exception {
        run(
                offscope(
                        "debug",
                        "--batch",
                        "-x",
                        "break sweep launch 3",
                        "-x",
                        "continue",
                        "-x",
                        "capture",
                        "-x",
                        "kill"),
                program);

        assertThat(Outcome.of("replay", "-x", "next", "-x", "print m->heat[3]", "-x", "print weight", file())
                        .out())
                .contains("m->heat[3] = 12.0", "weight = 2.0");
    }

    @Test
    void theDeviceHeapIsNamedAndNotBlamedOnTheUser() throws Exception {
        run(agent("use_heap", ":"), NVIDIA, "heap");
        String findings = Outcome.of("replay", "--sanitize", file()).out();

        assertThat(findings)
                .contains("unsupported: ", "device heap", Debugging.line("relax.c", "heap"))
                .doesNotContain("device-fault");
    }

    @ParameterizedTest
    @ValueSource(strings = {"export OFFSCOPE_CAPTURE_LIMIT=1K", "ulimit -f 600"})
    void withoutRoomTheJobRunsOn(String setUp) throws Exception {
        Processes.Result job = run(agent("all", setUp), AMD);

        assertThat(job.status()).isZero();
        assertThat(job.out()).isEqualTo("heat[3] = 3000\n");
        assertThat(job.err()).containsOnlyOnce("is not captured");
    }

    @Test
    void anImageWithoutPtxIsToldOfAsItIsLoaded() throws Exception {
        assertThat(run(agent("fault", "ulimit -c 0"), VirtualPrograms.any("saxpy-nodebug"))
                        .err())
                .contains("can be captured, as it has no PTX", "-gline-tables-only");
    }

    @ParameterizedTest
    @CsvSource({"--capture, solve if i > 1, no condition", "--capture-limit, much, such as 500M"})
    void aBadChoiceIsRefused(String option, String value, String words) {
        assertThat(Outcome.of("record", "-o", file(), option, value, "--", "true")
                        .err())
                .contains(words);
    }
}
