package org.offscope.live;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.live.testing.QueuedGpu.COPY_NANOS;
import static org.offscope.live.testing.QueuedGpu.KERNEL_NANOS;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.live.console.Console;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.QueuedGpu;
import org.offscope.live.testing.Traces;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Findings;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.summary.Summarizer;
import org.offscope.trace.summary.Times;

/** The runtimes' real CUDA plugins, on a stand-in driver whose work completes after its call has returned. */
@Timeout(120)
class QueuedDeviceTest {
    private static Trace run(String name, Map<String, String> settings, String... arguments)
            throws IOException, InterruptedException {
        try (QueuedGpu gpu = new QueuedGpu(name, settings, arguments)) {
            return Traces.run(gpu.request());
        }
    }

    private static List<Long> durations(Trace trace, EventKind kind) {
        return Traces.values(trace, kind, Column.DURATION_NANOS);
    }

    private static List<Finding> findings(Trace trace) {
        return Findings.of(trace, List.of(), false, Progress.NONE);
    }

    private static Finding roundTrip(Trace trace) {
        List<Finding> findings = findings(trace);
        assertThat(findings).map(Finding::rule).containsExactly(Rule.ROUND_TRIP, Rule.UNDERFILLED_GRID);
        return findings.getFirst();
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14", "llvm15", "llvm16", "llvm19"})
    void kernelsAndCopiesEachGetTheirOwnTime(String compiler) throws Exception {
        Trace trace = run(compiler + "/queued-O1", Map.of());

        assertThat(Traces.stdout(trace)).isEqualTo("queued y[1]=6\n");
        assertThat(trace.notices()).isEmpty();
        assertThat(durations(trace, EventKind.LAUNCH)).isEqualTo(nCopies(5, KERNEL_NANOS));
        assertThat(durations(trace, EventKind.COPY_TO_DEVICE)).isEqualTo(nCopies(5, COPY_NANOS));
        assertThat(durations(trace, EventKind.COPY_FROM_DEVICE)).isEqualTo(nCopies(5, COPY_NANOS));
        assertThat(Traces.values(trace, EventKind.COPY_FROM_DEVICE, Column.START_NANOS)
                        .getFirst())
                .isGreaterThanOrEqualTo(Traces.values(trace, EventKind.LAUNCH, Column.START_NANOS)
                                .getFirst()
                        + KERNEL_NANOS);
        assertThat(roundTrip(trace).nanos()).hasValue(8 * COPY_NANOS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14/queued-O1", "llvm16/queued-O1", "llvm19/queued-O1", "gcc/queued-O2"})
    void deferredKernelsAreTimedToo(String program) throws Exception {
        Trace trace = run(program, Map.of(), "nowait");

        assertThat(Traces.stdout(trace)).isEqualTo("queued y[1]=6\n");
        assertThat(durations(trace, EventKind.LAUNCH)).isEqualTo(nCopies(5, KERNEL_NANOS));
    }

    @Test
    void kernelsAreTimedWhereOmptIsOff() throws Exception {
        Trace trace = run("llvm19/queued-O1", Map.of("OMP_TOOL", "disabled"));

        assertThat(durations(trace, EventKind.LAUNCH)).isEqualTo(nCopies(5, KERNEL_NANOS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm16", "llvm19"})
    void withoutTheDevicesClockOnlyTheHostsWaitIsGivenAndNoSavingPromised(String compiler) throws Exception {
        Trace trace = run(compiler + "/queued-O1", Map.of("STAND_IN_NO_CLOCK", "1"));

        Times times = new Summarizer(trace).times();
        assertThat(trace.notices()).singleElement().asString().contains("Only the host's wait");
        assertThat(durations(trace, EventKind.LAUNCH)).isEqualTo(nCopies(5, Events.ABSENT));
        assertThat(times.nanosToDevice()).isEmpty();
        assertThat(times.nanosFromDevice()).isEmpty();
        assertThat(times.kernels().get(0).hostWaitNanos().orElseThrow()).isGreaterThan(4 * KERNEL_NANOS);
        assertThat(roundTrip(trace).nanos()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14", "llvm16", "llvm19"})
    void holdsWaitForTheDevice(String compiler) throws Exception {
        try (QueuedGpu gpu = new QueuedGpu(compiler + "/queued-O1", Map.of());
                Session session = Session.start(gpu.request())) {
            Console console = new Console(session);
            session.awaitStop();

            console.execute("next");
            assertThat(console.execute("print y f32[3]")).isEqualTo("y = 0.0, 1.0, 2.0");
            console.execute("finish");
            assertThat(console.execute("print y f32[3]")).isEqualTo("y = 1.0, 2.0, 3.0");
            assertThat(console.execute("continue")).isEqualTo("Exited with status 0");
        }
    }

    @Test
    void programKilledInItsWaitEndsInsideTheKernel() throws Exception {
        try (QueuedGpu gpu = new QueuedGpu("llvm19/queued-O1", Map.of("STAND_IN_KERNEL_MILLIS", "9000000"));
                Session session = Session.start(gpu.request().withHoldBeforeLoad(false))) {
            Processes.waitUntil(() ->
                    !Traces.events(session.trace(), EventKind.COPY_FROM_DEVICE).isEmpty());
            ProcessHandle.of(session.pid()).orElseThrow().destroyForcibly();
            session.awaitStop();

            assertThat(findings(session.trace()))
                    .filteredOn(finding -> finding.severity() != Severity.NOTE)
                    .singleElement()
                    .extracting(Finding::message)
                    .asString()
                    .startsWith("The run ends inside launch 1 of main:10");
        }
    }

    @Test
    void faultThatALaterCallReportsIsLaidAtItsKernel() throws Exception {
        Trace trace = run("llvm19/faults-O1", Map.of(), "null");

        assertThat(findings(trace))
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.rule().id() + " " + finding.location().label())
                .containsExactly("device-fault faults.c:24");
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14", "llvm15", "llvm16", "llvm19"})
    void contentsDoesNotHangAProgramThatSwitchesLoggingOn(String compiler) throws Exception {
        Trace trace = run(compiler + "/info_flags-O1", Map.of("OFFSCOPE_CONTENTS", "1"));

        assertThat(Traces.stdout(trace)).isEqualTo("x[3]=0\n");
        assertThat(Traces.stderr(trace)).contains("Launching kernel", "Copying data from host to device");
    }
}
