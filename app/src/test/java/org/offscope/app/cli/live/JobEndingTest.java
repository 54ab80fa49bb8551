package org.offscope.app.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.cli.Outcome;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Processes.Result;
import org.offscope.live.testing.QueuedGpu;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import tools.jackson.databind.JsonNode;

/** A job under {@code record} or {@code debug --batch} ends as it would alone. */
@Timeout(180)
class JobEndingTest {
    private static final String RECORD = "record -o run.offscope --";
    private static final String DEBUG = "debug --batch -o run.offscope -x continue --";

    private final Toolchain llvm = Toolchain.newest();

    @TempDir
    Path folder;

    private List<List<String>> offscope(String options) {
        return List.of(RunCommandsTest.offscope(folder), List.of(options.split(" ")));
    }

    private Result inShell(String script, Object... command) throws Exception {
        return Processes.run(
                Processes.builder(folder, llvm.environment(), "bash", "-c", script, "bash", List.of(command)));
    }

    private Process start(String options, String mode) throws IOException {
        return Processes.builder(folder, llvm.environment(), "setsid", offscope(options), llvm.program("job"), mode)
                .start();
    }

    private static void awaitLine(BufferedReader out, String wanted) {
        assertThat(out.lines().anyMatch(wanted::equals)).as(wanted).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "$@" >/dev/full                          | 3
            "$@" >&-                                 | 3
            trap '' XFSZ; ulimit -f 1500; "$@" >out  | 3
            ulimit -c 0 -f 1500; "$@" >out           | 153
            ulimit -c 0 -f 100; "$@" >out            | 153
            """)
    void failedOutputGivesTheStatusThatItGivesAlone(String script, int status) throws Exception {
        // The offscope script tells the JVM what was ignored.
        String told = script.replace(
                "\"$@\"",
                "JAVA_TOOL_OPTIONS=\"-Doffscope.openFiles=1024 -Doffscope.ignoredSignals=$(sed -n 's/^SigIgn:\\s*//p' /proc/self/status)\" \"$@\"");

        assertThat(inShell(script, llvm.program("job"), "report").status()).isEqualTo(status);
        assertThat(inShell(told, offscope(RECORD), llvm.program("job"), "report")
                        .status())
                .isEqualTo(status);
    }

    @Test
    void outputThatFailsOnlyLaterIsNoSuccessAndIsInTheRecording() throws Exception {
        String fillThenPrint = "truncate -s 30M out; echo the result";

        Result result = inShell("ulimit -f 30720; \"$@\" >>out", offscope(RECORD), "sh", "-c", fillThenPrint);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("standard output cannot be written (File too large)");
        assertThat(Traces.stdout(Traces.load(folder.resolve("run.offscope")))).isEqualTo("the result\n");
    }

    @Test
    void endlessOutputEndsWithItsReader() throws Exception {
        Result result = inShell("\"$@\" | head -n 1; exit \"${PIPESTATUS[0]}\"", offscope(RECORD), "yes");

        assertThat(result.out()).isEqualTo("y\n");
        assertThat(result.status()).isEqualTo(141);
    }

    @ParameterizedTest
    @ValueSource(strings = {RECORD, DEBUG})
    void eachSignalReachesTheProgramOnceAndOffscopeWaitsForItsEnd(String options) throws Exception {
        Process offscope = start(options, "checkpoint");
        BufferedReader out = offscope.inputReader();
        awaitLine(out, "ready");

        for (int signal : List.of(15, 2, 1, 10, 12, 3, 24)) {
            inShell("kill -$1 -- -$2", signal, offscope.pid());
            assertThat(out.readLine()).isEqualTo("%02d".formatted(signal));
        }
        inShell("kill -ALRM $1", offscope.pid());
        assertThat(out.readLine()).as("one that was sent to Offscope alone").isEqualTo("14");
        offscope.getOutputStream().close();

        assertThat(out.lines()).isEqualTo(options.equals(DEBUG) ? List.of("Exited with status 7") : List.of());
        assertThat(offscope.waitFor()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {RECORD, DEBUG})
    void emptiedRecordingChangesNeitherOutputNorStatus(String options) throws Exception {
        Process offscope = start(options, "steps");
        awaitLine(offscope.inputReader(), "step");

        Files.write(folder.resolve("run.offscope"), new byte[0]);
        offscope.getOutputStream().write('\n');
        offscope.getOutputStream().close();

        assertThat(offscope.inputReader().lines()).containsSubsequence("step", "07");
        assertThat(offscope.errorReader().lines()).anyMatch(line -> line.contains("emptied or overwritten"));
        assertThat(offscope.waitFor()).isEqualTo(5);
        assertThat(folder.resolve("run.offscope")).isEmptyFile();
    }

    @Test
    void summaryGivesEachTimeByTheDevicesClock() throws Exception {
        try (QueuedGpu gpu = new QueuedGpu("llvm19/queued-O1", Map.of())) {
            Processes.run(Processes.builder(
                    folder,
                    gpu.request().environment(),
                    offscope(RECORD),
                    gpu.request().command()));
        }

        JsonNode summary =
                Outcome.of("summary", "--json", folder.resolve("run.offscope")).json();
        assertThat(summary.get("nanosToDevice").asLong()).isEqualTo(5 * QueuedGpu.COPY_NANOS);
        assertThat(summary.get("nanosFromDevice").asLong()).isEqualTo(5 * QueuedGpu.COPY_NANOS);
        assertThat(summary.at("/kernels/0/nanos").asLong()).isEqualTo(5 * QueuedGpu.KERNEL_NANOS);
        assertThat(summary.at("/kernels/0/minNanos").asLong()).isEqualTo(QueuedGpu.KERNEL_NANOS);
        assertThat(summary.at("/kernels/0/maxNanos").asLong()).isEqualTo(QueuedGpu.KERNEL_NANOS);
    }

    @Test
    void aProgramsAddressSanitizerFindsNothingOfOffscopes() throws Exception {
        String program = VirtualPrograms.request("gcc/clauses-asan").command().getFirst();
        // LLVM's folder has a libgomp of its own.
        String withGcc = "env -u LD_LIBRARY_PATH \"$@\"";
        Result recorded = inShell(withGcc, offscope(RECORD), program);
        // libgomp leaks by itself once it has a device.
        Result simulated = inShell("ASAN_OPTIONS=detect_leaks=0 " + withGcc, offscope("sanitize --"), program);

        assertThat(recorded.out()).contains("clauses wrong=");
        assertThat(recorded.err()).doesNotContain("liboffscope");
        assertThat(simulated.out()).as(simulated.err()).isEqualTo("clauses wrong=0\n");
        assertThat(simulated.status()).isZero();
    }
}
