package org.offscope.live.virtual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.offscope.live.testing.Debugging.run;
import static org.offscope.live.testing.VirtualPrograms.any;
import static org.offscope.live.testing.VirtualPrograms.request;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.image.DebugKind;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Trace;

/** Real executables under their real runtimes and GPU plugins. */
@Timeout(180)
class VirtualProgramsTest {

    static Stream<String> selfCheckingPrograms() throws IOException {
        assumeTrue(Files.isDirectory(VirtualPrograms.BUILT), "no compiler here builds for NVPTX");
        try (Stream<Path> files = Files.walk(VirtualPrograms.BUILT, 2)) {
            return files
                    .map(file -> VirtualPrograms.BUILT.relativize(file).toString())
                    .filter(
                            name -> name.matches(
                                    "(llvm\\d+(-gfx\\w+)?|gcc)/(?!faults|queued|generated|violations|hostcall|relax)\\w+-O[02]"))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("selfCheckingPrograms")
    void aProgramGetsItsAnswerFromTheVirtualDevice(String name) throws Exception {
        Trace trace;
        try (Session session = Session.start(request(name).withHoldBeforeLoad(false))) {
            session.requireKernelDebugger().release();
            session.await(SessionState.Exited.class::isInstance);
            trace = session.trace();
        }

        assertThat(trace.savedLaunches().keySet())
                .isNotEmpty()
                .containsExactlyElementsOf(Traces.events(trace, EventKind.LAUNCH));
        assertThat(trace.isSimulated()).isTrue();
        assertThat(trace.tells(Aspect.TIMES)).isFalse();
        assertThat(Traces.events(trace, EventKind.CALL)).isEmpty();
        // libgomp gives these two programs 8 threads where they count on 32.
        if (name.startsWith("gcc/nested")) {
            assertThat(Traces.stdout(trace)).startsWith("nested sum=48 ");
        } else if (name.startsWith("gcc/atomics")) {
            assertThat(Traces.stdout(trace)).isEqualTo("atomics 256 65535 256 128 64 256 9 16\n");
        } else if (name.contains("user_assert")) {
            assertThat(Traces.names(trace, EventKind.ASSERTION).getFirst()).contains("a[i] >= 0");
            assertThat(Traces.names(trace, EventKind.ERROR).getFirst())
                    .startsWith("Trap in kernel main:9")
                    .contains("thread 5,");
        } else if (name.contains("features")) {
            assertThat(Traces.stdout(trace)).isEqualTo("features 2 1000 21 -5 10\n");
        } else {
            assertThat(Traces.status(trace))
                    .as(Traces.stdout(trace) + Traces.stderr(trace))
                    .isZero();
        }
    }

    static Stream<String> generatedPrograms() throws IOException {
        assumeTrue(Files.exists(VirtualPrograms.BUILT.resolve("generate")), "no clang here builds for NVPTX");
        try (Stream<Path> files = Files.walk(VirtualPrograms.BUILT, 2)) {
            return files
                    .map(file -> VirtualPrograms.BUILT.relativize(file).toString())
                    .filter(name -> name.matches("llvm\\d+(-gfx\\w+)?/generated\\d+-O[02]"))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("generatedPrograms")
    void aRandomProgramPrintsWhatItDoesOnTheHostPlugin(String name) throws Exception {
        Trace onHost = Traces.run(request(name.replaceAll("-gfx\\w+", "").replaceFirst("O.$", "host"))
                .withDevice(DeviceChoice.NATIVE));

        Trace simulated = Traces.run(request(name));

        assertThat(simulated.savedLaunches()).hasSize(3);
        assertThat(Traces.stdout(simulated)).hasLineCount(3).isEqualTo(Traces.stdout(onHost));
    }

    @Test
    void aLaunchUnderUnifiedMemoryIsSavedWithWhatItReadOfTheHosts() throws Exception {
        Trace trace = Traces.run(request(any("unified-O2")));

        assertThat(Traces.stdout(trace)).isEqualTo("y[7]=16\n");
        assertThat(trace.savedLaunches()).hasSize(1);
        assertThat(new Replay(trace, Replay.launchesOf(trace)).run(OutputStream.nullOutputStream()))
                .isTrue();
    }

    /** The first is of the release c130d0b, whose threads took other turns. */
    @ParameterizedTest
    @ValueSource(strings = {"race-version1", "race-version2"})
    void aSavedRaceReplaysWithTheOutputThatWasRecorded(String name) throws Exception {
        Trace trace = Replay.read(Toolchain.ROOT.resolve("fixtures/virtual/" + name + ".offscope"));
        ByteArrayOutputStream output = new ByteArrayOutputStream();

        new Replay(trace, Replay.launchesOf(trace)).run(output);

        assertThat(output.toString(UTF_8)).hasLineCount(12).isEqualTo(Traces.stdout(trace));
    }

    @ParameterizedTest
    @CsvSource({
        "llvm16/saxpy-O1, saxpy-llvm16, 3",
        "llvm14/saxpy-O2, saxpy-info-llvm14, 2",
        "llvm15/reduction-O1, reduction-llvm15, 3",
        "llvm14/nested-O1, nested-llvm14, 3",
        "llvm16/nested-O1, runtime-assert-llvm16, 3",
        "llvm16/pipeline-O1, pipeline-info-llvm16, 3",
        "llvm15/pipeline-O2, pipeline-llvm15, 2",
        "llvm16/generic-O0, generic-llvm16, 2",
        "llvm14/generic-O2, generic-llvm14, 3",
        "llvm15/rowsum-O2, rowsum-llvm15, 3"
    })
    void theRuntimesTraceHasTheKnownCallsAndDepths(String name, String known, int debugKind) throws Exception {
        Trace expected = Traces.load(Toolchain.ROOT.resolve("fixtures/function-traces/" + known + ".txt"));

        Trace trace = Traces.run(request(name).withDebugKind(new DebugKind(debugKind)));

        assertThat(Traces.names(trace, EventKind.CALL)).isEqualTo(Traces.names(expected, EventKind.CALL));
        assertThat(Traces.values(trace, EventKind.CALL, Column.DETAIL))
                .isEqualTo(Traces.values(expected, EventKind.CALL, Column.DETAIL));
        assertThat(parentsOfCalls(trace)).isEqualTo(Traces.events(trace, EventKind.LAUNCH));
        // In generic mode another thread does the reset, and it may come while the depth is still 0.
        if (!name.contains("generic")) {
            assertThat(trace.notices()).contains(Execution.REPAIR);
        }
    }

    private static List<Integer> parentsOfCalls(Trace trace) {
        return Traces.values(trace, EventKind.CALL, Column.PARENT).stream()
                .distinct()
                .map(Long::intValue)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14", "llvm15", "llvm16"})
    void debugKindChangesBetweenLaunches(String compiler) throws Exception {
        try (Session session = Session.start(request(compiler + "/pipeline-O2"))) {
            session.awaitStop();
            run(session, "next", "next", "debug-kind function-tracing", "next", "debug-kind 0", "continue");

            assertThat(parentsOfCalls(session.trace()))
                    .containsExactly(
                            Traces.events(session.trace(), EventKind.LAUNCH).get(1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            overrun      | Out-of-bounds access in kernel main:15 .* at faults.c:17: a write of 8 bytes .* just past the end of y.*
            underrun     | Out-of-bounds .* block 0 thread 0, at faults.c:17: .* 8 bytes before y.*
            host-pointer | Use of an unmapped host pointer in kernel main:24 .* at faults.c:25: .* host's copy of x.*
            released     | Use of released device memory .* at faults.c:25: .*
            trap         | Trap in kernel main:28 .* thread 7, .* faults.c:30: .*
            deadlock     | Barrier deadlock .* at barrier 3 at faults.c:37; 32 from thread 32 wait at barrier 4 at faults.c:39.
            recursion    | Stack overflow .* faults.c:8: .*
            """)
    void aMistakeStopsTheKernelAndIsRecorded(String mistake, String sentence) throws Exception {
        try (Session session = Session.start(request(any("faults-O0"), mistake).withHoldBeforeLoad(false))) {
            assertThat(session.awaitStop().describe()).matches(sentence);
            run(session, "continue");

            assertThat(Traces.names(session.trace(), EventKind.ERROR).getFirst())
                    .matches(sentence);
            assertThat(Traces.status(session.trace())).isNotZero();
        }
    }

    @Test
    void eachOfGccsVariablesHasItsOwnBounds() throws Exception {
        try (Session session =
                Session.start(request("gcc/clauses-O2", "overrun").withHoldBeforeLoad(false))) {
            assertThat(session.awaitStop().describe())
                    .matches("Out-of-bounds access in kernel twice.* just past the end of second \\(512 bytes\\).");
        }
    }

    @Test
    void stepsThroughAGenericKernel() throws Exception {
        try (Session session = Session.start(request(any("generic-O0")))) {
            session.awaitStop();

            assertThat(run(session, "break generic.c:13")).doesNotContain("Warning");
            assertThat(run(session, "continue")).startsWith("Breakpoint").endsWith("generic.c:13");
            assertThat(run(session, "threads"))
                    .containsPattern("0-\\d+ +waits at barrier")
                    .contains("has exited");
            assertThat(run(session, "print v i32[2]")).isEqualTo("v = 100, 101");
            assertThat(run(session, "step")).endsWith("generic.c:14");
            assertThat(run(session, "break generic.c:16", "continue", "thread 0 5", "backtrace"))
                    .startsWith("block 0 thread 5 runs")
                    .containsPattern("#0 .* at generic.c:16")
                    .containsPattern("#\\d+ kernel main:6");
            assertThat(run(session, "finish")).isEqualTo("End of kernel main:6 (simulated)");
            assertThat(run(session, "continue")).isEqualTo("Exited with status 0");
        }
    }

    @Test
    void breaksInADeviceFunctionAndTracesOneThreadsCalls() throws Exception {
        try (Session session = Session.start(request(any("heap-O2")))) {
            session.awaitStop();

            assertThat(run(session, "call-trace 0 1", "break fib", "continue")).contains(" in fib");
            run(session, "delete", "continue");

            Trace trace = session.trace();
            assertThat(Traces.events(trace, EventKind.CALL)).allMatch(trace::isInterpretedCall);
            assertThat(Traces.names(trace, EventKind.CALL))
                    .startsWith("kernel main:16")
                    .contains("fib");
        }
    }

    @Test
    void anEndlessKernelIsPausedAndGetsADriverErrorWhenTheDeviceGoes() throws Exception {
        Session session = Session.start(request(any("faults-O0"), "endless").withHoldBeforeLoad(false));
        ProcessHandle program = ProcessHandle.of(session.pid()).orElseThrow();
        try (session) {
            Processes.waitUntil(() -> session.trace().savedLaunches().size() == 2);
            Processes.waitUntil(() -> {
                session.requireKernelDebugger().pause();
                return session.state() instanceof SessionState.HeldInKernel;
            });
            assertThat(session.state().describe()).startsWith("Paused in kernel main:46");
        }

        Processes.waitUntil(() -> !program.isAlive());
    }

    @Test
    void explainsWhatCannotRun() {
        LaunchRequest forTheHost = Toolchain.newest().request("saxpy").withDevice(DeviceChoice.VIRTUAL);
        assertThatThrownBy(() -> Session.start(forTheHost))
                .hasMessageContaining("it has no image for an NVIDIA GPU, gfx90a or gfx942");

        LaunchRequest withoutPtx = request(any("saxpy-nodebug"));
        assertThatThrownBy(() -> Session.start(withoutPtx)).hasMessageContaining("compile and link with -g");
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm16/faults-O0", "llvm19/faults-O0", "gcc/clauses-O2"})
    void whatWorksAtALaunchWorksInsideItsKernel(String name) throws Exception {
        try (Session session = Session.start(request(name))) {
            session.awaitStop();
            run(session, "next");
            String variable = name.startsWith("gcc") ? "first" : "x[:2 * 100]";
            List<String> commands = List.of("args", "print " + variable + " f64[2]");
            List<String> atLaunch = List.of(run(session, commands.get(0)), run(session, commands.get(1)));

            assertThat(run(session, "step")).contains("block 0 thread 0");
            assertThat(run(session, "maps")).contains(variable);
            assertThat(List.of(run(session, commands.get(0)), run(session, commands.get(1))))
                    .isEqualTo(atLaunch);
            session.kill();
        }
    }
}
