package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.testing.VirtualPrograms;

/** What {@code check} makes of kernels that stop on the virtual device. */
@Timeout(180)
class CheckFaultsTest {
    @TempDir
    Path folder;

    private Path record(LaunchRequest request) throws IOException {
        Path file = folder.resolve("run.offscope");
        Recorder.run(request.withRecording(file));
        return file;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        overrun      | proven device-fault y[:100]     | loop bounds
        host-pointer | proven device-fault x[:2 * 100] | through that pointer
        released     | proven device-fault x[:100]     | Keep it mapped
        recursion    | proven device-fault             | recursion that does not end
        deadlock     | proven device-fault             | the same barriers
        counter      | suspected unsupported           | on a GPU
        """)
    void oneStopIsOneFindingWithItsVariableAndItsOwnAdvice(String mistake, String finding, String advice)
            throws IOException {
        Path recording = record(VirtualPrograms.request(VirtualPrograms.any("faults-O0"), mistake));
        Checked checked = Checked.of(recording);

        assertThat(checked.grave()).containsExactly(finding);
        assertThat(Checked.text(checked.findings().getFirst(), "fix")).contains(advice);
        assertThat(Outcome.of("summary", "--json", recording)
                        .json()
                        .get("errors")
                        .asInt())
                .isOne();
    }

    @Test
    void recursionPastTheStackLimitRunsOnAndIsAWarning() throws IOException {
        LaunchRequest request = VirtualPrograms.request(VirtualPrograms.any("faults-O0"), "deep");
        Checked checked = Checked.of(record(request));

        assertThat(checked.grave()).containsExactly("suspected device-fault");
        assertThat(Checked.text(checked.findings().getFirst(), "fix")).contains("LIBOMPTARGET_STACK_SIZE");

        Map<String, String> raised = new HashMap<>(request.environment());
        raised.put("LIBOMPTARGET_STACK_SIZE", "65536");
        assertThat(Checked.of(record(request.withEnvironment(raised))).grave()).isEmpty();
    }

    @Test
    void unifiedMemoryNeedsNoMapping() throws IOException {
        assertThat(Checked.of(record(VirtualPrograms.request(VirtualPrograms.any("unified-O2"))))
                        .grave())
                .isEmpty();
    }

    /** The shell hides the program from the look that is taken before a run. */
    @Test
    void anImageWithoutPtxIsOffscopesLimitAndNotTheUsersFault() throws IOException {
        LaunchRequest request = throughShell("$0", "saxpy-nodebug");

        assertThat(Checked.of(record(request)).grave()).containsExactly("suspected unsupported");
    }

    @Test
    void aFaultIsNotNamedAfterAnotherProcessesBufferAtThatAddress() throws IOException {
        LaunchRequest request = throughShell("${0%/*}/pipeline-O2 & $0 overrun; wait", "faults-O0");

        assertThat(Checked.of(record(request)).grave())
                .filteredOn(finding -> finding.contains("fault"))
                .containsExactly("proven device-fault y[:100]");
    }

    @Test
    void aFaultThatTheReleaseRecordedAsASentenceIsMigrated() {
        Checked checked = Checked.of(Fixtures.path("virtual/clauses-gcc.offscope"));

        assertThat(checked.grave()).containsExactly("proven device-fault second");
    }

    private static LaunchRequest throughShell(String script, String program) {
        LaunchRequest direct = VirtualPrograms.request(VirtualPrograms.any(program));
        return LaunchRequest.of(List.of("sh", "-c", script, direct.command().getFirst()))
                .withEnvironment(direct.environment())
                .withDevice(direct.device());
    }
}
