package org.offscope.live.virtual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;

/** The virtual device as the GPU of any command. */
@Timeout(120)
class VirtualDriverTest {
    private static final String CLIENT =
            Toolchain.BUILT.resolve("drivers/driver_client").toString();

    @TempDir
    Path folder;

    private Recorder.Result run(String script) throws IOException {
        return Recorder.runUnrecorded(
                LaunchRequest.of(List.of("sh", "-c", "{ " + script + "; } >out 2>err", CLIENT))
                        .withDirectory(folder)
                        .withEnvironment(Toolchain.sanitizing()),
                false);
    }

    @Test
    void aLaunchReturnsAtOnceAndItsOutputComesAtTheSynchronisation() throws IOException {
        run("\"$0\" queued");

        assertThat(folder.resolve("out"))
                .hasContent(
                        "launch 0\nstream 600, event 600, called 0\nkernel\nstatus 0, called 1, value 42, idle stream 0\n");
    }

    @Test
    void aFaultArrivesAtTheNextSynchronisationAndIsExplainedByItsProcess() throws IOException {
        run("\"$0\" fault");

        assertThat(folder.resolve("out")).hasContent("too wide 1\nlaunch 0\nsynchronise 700\nnext launch 700\n");
        assertThat(folder.resolve("err"))
                .content()
                .hasLineCount(1)
                .startsWith("offscope: Null pointer in kernel increment (simulated), block 0 thread 0");
    }

    @Test
    void eachOfManyProcessesHasManagedMemoryOfItsOwnAndTheStatusIsPassedOn() throws IOException {
        Recorder.Result result = run("for i in 1 2 3 4 5 6 7 8; do \"$0\" managed & done; wait; exit 3");

        assertThat(folder.resolve("out")).hasContent("status 0, cells 0 7\nfree 0\n".repeat(8));
        assertThat(result.status()).hasValue(3);
        assertThat(result.notices()).singleElement().asString().startsWith("Simulated");
    }

    @Test
    void aCommandThatLaunchedNothingIsNotCalledSimulated() throws IOException {
        assertThat(run("true").notices()).singleElement().asString().startsWith("No kernel reached");
    }

    @Test
    void aRecordingMadeInsideTakesItForAGpu() throws Exception {
        LaunchRequest request = VirtualPrograms.request(VirtualPrograms.any("pipeline-O2"));
        Trace trace;
        try (VirtualDevice device = VirtualDevice.openAsGpu(request)) {
            device.serve(new TraceBuilder()::trace);
            trace = Traces.run(device.request().withDevice(DeviceChoice.NATIVE));
        }

        assertThat(Traces.status(trace)).isZero();
        assertThat(trace.isSimulated()).isFalse();
        assertThat(trace.savedLaunches()).isEmpty();
        assertThat(Traces.values(trace, EventKind.LAUNCH, Column.DURATION_NANOS))
                .hasSizeGreaterThan(1)
                .allMatch(nanos -> nanos > 0);
    }
}
