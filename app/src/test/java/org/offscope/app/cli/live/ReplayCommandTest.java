package org.offscope.app.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.testing.VirtualPrograms;

/** These need no compiler and no runtime. */
class ReplayCommandTest {
    private static final Path RECORDING = Fixtures.path("virtual/saxpy-llvm16.offscope");

    @Test
    void aLaunchRecordedWithoutTracingGivesTheKnownTraceWithIt() throws IOException {
        Outcome traced = Outcome.of("replay", "--debug-kind", "3", RECORDING);

        assertThat(traced.out().lines())
                .containsExactlyElementsOf(
                        Files.readAllLines(Fixtures.path("function-traces/saxpy-llvm16.txt")).stream()
                                .filter(line -> line.contains("Entering"))
                                .toList());
        assertThat(traced.err()).contains("Simulated", "Repaired").doesNotContain("no function trace");
        assertThat(Outcome.of("replay", RECORDING).out()).isEmpty();
    }

    @Test
    void theInterpreterTracesAnyThread() {
        assertThat(Outcome.of("replay", "--call-trace", "1:7", RECORDING).out().lines())
                .startsWith("The interpreter's call trace follows block 1 thread 7.", "  kernel main:7");
    }

    @Test
    void saysWhichLaunchesThereAre() {
        Outcome outcome = Outcome.of("replay", "--launch", "2", RECORDING);

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("has launches 1 to 1");
    }

    @Test
    void exportsAreLabelledAndHaveNoTimes(@TempDir Path folder) throws IOException {
        Outcome.of("export", "--format", "jsonl", "-o", folder.resolve("out"), RECORDING);

        assertThat(Files.readAllLines(folder.resolve("out")))
                .isNotEmpty()
                .allMatch(line -> line.contains("\"simulated\":1") && !line.contains("Nanos"));
    }

    @Test
    void debuggerCommandsWorkInAReplay() {
        Outcome outcome =
                Outcome.of("replay", "-x", "next", "-x", "args", "-x", "print x f32[3]", "-x", "maps", RECORDING);

        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out())
                .contains("block 0 thread 0", "x = 0.0, 1.0, 2.0")
                .containsPattern("#\\d +y.* tofrom");
    }

    @Test
    void aCompressedRecordingReplaysToo(@TempDir Path folder) throws IOException {
        Path compressed = folder.resolve("run.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(compressed))) {
            Files.copy(RECORDING, out);
        }

        assertThat(Outcome.of("replay", "--debug-kind", "3", compressed).out())
                .contains("Entering")
                .isEqualTo(Outcome.of("replay", "--debug-kind", "3", RECORDING).out());
    }

    @Test
    void launchesKeepTheirNumbersWhenOnlyOneIsReplayed(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("run.offscope");
        Recorder.run(VirtualPrograms.request("gcc/queued-O2").withRecording(file));

        assertThat(Outcome.of("replay", "--launch", "2", "-x", "break main launch 2", "-x", "continue", file)
                        .out())
                .contains("block 0 thread 0");
        assertThat(Outcome.of("replay", "--launch", "2", "-x", "break main launch 1", "-x", "continue", file)
                        .out())
                .contains("Exited with status 0");
    }

    @Test
    void theHistoryOfAnElementIsATableOrJson(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("run.offscope");
        LaunchRequest request = VirtualPrograms.request(VirtualPrograms.any("steps-O0"));
        Recorder.run(request.withRecording(file));

        assertThat(Outcome.of("history", "state->u[33]", file).out().lines())
                .hasSize(6)
                .last()
                .asString()
                .matches("4 +5 +advance:11 +block 1 thread 1 +steps.c:13 +99 +198");
        assertThat(Outcome.of("history", "--json", "state->u[33]", file).out()).contains("""
       "writes":[{"launch":null,"kernel":null,"block":null,"thread":null,"location":"steps.c:30","old":null,"value":0},\
       {"launch":1,"kernel":"advance:11","block":1,"thread":1,"location":"steps.c:13","old":0,"value":33},""");
        assertThat(Outcome.of("history", "state->u", RECORDING).err()).contains("no launch has a variable 'state'");
        assertThat(Outcome.of("inspect", request.command().getFirst()).out()).contains("arg 1 state", "arg 2 step");
    }
}
