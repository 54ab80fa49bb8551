package org.offscope.app.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.cli.Outcome;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;

/** What only AMD's programs have: a dispatch packet, a hostcall slot and HIP. */
@Timeout(180)
class VirtualAmdTest {
    @TempDir
    Path folder;

    /** Runs Offscope as a process, with words before the program and its arguments. */
    private Processes.Result offscope(List<String> words, String program, String... arguments) throws Exception {
        LaunchRequest request = VirtualPrograms.request(program, arguments);
        return Processes.run(Processes.builder(
                folder,
                request.environment(),
                RunCommandsTest.offscope(folder),
                words,
                List.of("--"),
                request.command()));
    }

    /** saxpy.c asks for 2 teams of 32 threads. Clang 16's code object has its hostcall slot 24 bytes after the two pointers. */
    private static void assertSaxpysKernarg(String text) {
        assertThat(text)
                .containsPattern("\\+4 +2 bytes +workgroup_size_x +32\n")
                .containsPattern("\\+12 +4 bytes +grid_size_x +64\n")
                .containsPattern("\\+0 +8 bytes +y +0x\\w{9,}")
                .contains("The runtime wrote 0x0 into the hostcall slot at offset 40");
    }

    @Test
    void aRecordingKeepsTheKernargSegmentAndEverythingElseWorksOnIt() throws Exception {
        Path file = folder.resolve("run.offscope");
        Recorder.run(VirtualPrograms.request("llvm16-gfx90a/saxpy-O0").withRecording(file));

        String said = Outcome.of(
                        "replay",
                        "-x",
                        "step",
                        "-x",
                        "kernarg",
                        "-x",
                        "watch y[7]",
                        "-x",
                        "continue",
                        "-x",
                        "print i",
                        file)
                .out();

        assertSaxpysKernarg(said);
        assertThat(said).contains("wrote y[7] at saxpy.c:9: old value 1.0, new value 15.0", "i = 7");
    }

    @Test
    void theAgentReadsTheSameBytesFromANativeDevice() throws Exception {
        List<String> words = new ArrayList<>(List.of("run", "--"));
        words.addAll(RunCommandsTest.offscope(folder));
        words.addAll(List.of("debug", "--batch", "-x", "next", "-x", "kernarg", "-x", "continue"));

        Processes.Result result = offscope(words, "llvm16-gfx90a/saxpy-O0");

        assertSaxpysKernarg(result.out());
        assertThat(result.out()).doesNotContain("simulated").contains("Exited with status 0");
    }

    @Test
    void aHostcallThroughTheEmptySlotIsNamedAndPrintsOnceOffscopeFillsIt() throws Exception {
        assertThat(offscope(List.of("sanitize"), "llvm16-gfx90a/hostcall-O2")
                        .err()
                        .lines()
                        .filter(line -> line.startsWith("error")))
                .containsExactly("error: device-fault: main:10 at hostcall.c:13 (proven)");

        Processes.Result supplied = offscope(List.of("run", "--supply-hostcall"), "llvm16-gfx90a/hostcall-O2");

        assertThat(supplied.out()).isEqualTo("from the device\n");
        assertThat(supplied.status()).isZero();
    }

    @Test
    void hipPrintsThroughPacketsThatAreEvents() throws Exception {
        Trace trace = Traces.run(VirtualPrograms.request("llvm19-gfx90a/hello-hip"));

        // The sums of 0 to 127 and of 128 to 255, each plus 7.
        assertThat(Traces.stdout(trace).lines())
                .containsExactly(
                        "team 0 has 8135.0, and this format is too long for one packet",
                        "team 1 has 24519.0, and this format is too long for one packet",
                        "host 8135 24519");
        assertThat(Traces.names(trace, EventKind.HOSTCALL))
                .allMatch(name -> name.matches("block [01] wave 0, 1 lane, service 2 \\(printf\\): .*"))
                .anyMatch(name -> name.contains("\"team\""));
    }

    @Test
    void anEntryPointThatHipLacksIsNamed() throws Exception {
        Processes.Result result = offscope(List.of("run"), "llvm19-gfx90a/hello-hip", "lacking");

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains("HIP runtime lacks hipDeviceCanAccessPeer");
    }

    @Test
    void aGpuThatTheProgramWasNotBuiltForIsRefused() throws Exception {
        assertThat(offscope(List.of("run", "--arch", "gfx942"), "llvm16-gfx90a/saxpy-O0")
                        .err())
                .contains("no image for gfx942", "only gfx90a");
    }

    @Test
    void disassemblyStandsUnderItsSourceLines() {
        String program =
                VirtualPrograms.request("llvm16-gfx90a/saxpy-O0").command().getFirst();

        assertThat(Outcome.of("inspect", "--disassemble", program).out())
                .containsPattern("saxpy.c:9 +y\\[i\\] .*\n( +\\w+  [^\n]*\n)*? +\\w+  flat_store_dword")
                .contains("s_endpgm");
    }
}
