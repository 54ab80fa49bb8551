package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;
import static org.offscope.live.testing.Traces.launches;
import static org.offscope.live.testing.Traces.stdout;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.image.DebugKind;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.Kernel;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.live.Mapping.Side;
import org.offscope.live.SessionState.Exited;
import org.offscope.live.SessionState.HeldAtLaunch;
import org.offscope.live.SessionState.HeldBeforeLoad;
import org.offscope.live.testing.Processes;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;

@Timeout(120)
class SessionTest {
    private static final Exited SUCCEEDED = new Exited(OptionalInt.of(0));

    private static Session startHeldAt(LaunchRequest request, String place, long launch) throws Exception {
        Breakpoint breakpoint = new Breakpoint(Breakpoint.Place.parse(place), launch);
        Session session = Session.start(request.withHoldBeforeLoad(false).withBreakpoints(List.of(breakpoint)));
        assertThat(session.awaitStop()).isInstanceOf(HeldAtLaunch.class);
        return session;
    }

    private static SessionState runOn(Session session) throws Exception {
        session.resume();
        return session.awaitStop();
    }

    private static String value(HeldLaunch launch, Mapping mapping, Side side, ValueType type, int index)
            throws DebuggerException {
        return type.format(launch.read(mapping, side, (long) index * type.bytes(), type.bytes()), 0);
    }

    @ParameterizedTest
    @EnumSource
    void holdBeforeLoadHasTheImagesAndKernelsButNoEvents(Toolchain toolchain) throws Exception {
        try (Session session = Session.start(toolchain.request("jacobi"))) {
            assertThat(session.awaitStop()).isEqualTo(new HeldBeforeLoad());

            assertThat(session.kernels())
                    .extracting(kernel -> kernel.name().function())
                    .contains("sweep", "copy_back");
            assertThat(ImageReader.read(session.trace().images().getFirst().bytes(), "jacobi")
                            .images()
                            .getFirst()
                            .kernels())
                    .hasSize(2);
            assertThat(session.trace().events().size()).isZero();
            assertThat(runOn(session)).isEqualTo(SUCCEEDED);
        }
    }

    @Test
    void debugKindSetDuringTheHoldReachesTheKernel() throws Exception {
        try (Session session = Session.start(Toolchain.LLVM22.request("debug_kind"))) {
            session.awaitStop();

            assertThat(session.setDebugKind(new DebugKind(5))).isEqualTo(DebugKindChange.BEFORE_LOAD);
            assertThat(session.debugKindObserved()).isEmpty();
            runOn(session);

            assertThat(stdout(session.trace())).isEqualTo("DebugKind=5\n");
            assertThat(session.debugKindObserved()).hasValue(new DebugKind(5));
            assertThat(session.trace().runs().getFirst().debugKindAsked()).isEqualTo(new DebugKind(5));
            assertThat(Traces.bytes(session.trace(), EventKind.COPY_TO_DEVICE)).isZero();
        }
    }

    @Test
    void debugKindChangesBetweenLaunchesWhereTheRuntimeAllows() throws Exception {
        LaunchRequest request = Toolchain.LLVM22.request("debug_kind", 3).withDebugKind(new DebugKind(1));
        try (Session session = startHeldAt(request, "seen_by_device", 2)) {
            assertThat(session.setDebugKind(new DebugKind(6))).isEqualTo(DebugKindChange.WRITTEN);
            runOn(session);

            assertThat(stdout(session.trace())).isEqualTo("DebugKind=1\nDebugKind=6\nDebugKind=6\n");
            assertThat(Traces.values(session.trace(), EventKind.DEBUG_KIND, Column.DETAIL))
                    .containsExactly(1L, 6L);
        }
    }

    @Test
    void elsewhereARestartKeepsTheBreakpointsAndTheNewDebugKind() throws Exception {
        LaunchRequest again;
        try (Session session = startHeldAt(Toolchain.LLVM19.request("jacobi"), "copy_back", 3)) {
            assertThat(session.setDebugKind(new DebugKind(4))).isEqualTo(DebugKindChange.NEEDS_RESTART);
            again = session.restartRequest().orElseThrow();
            session.kill();
            assertThat(session.await(Exited.class::isInstance)).isEqualTo(new Exited(OptionalInt.of(137)));
        }
        try (Session session = Session.start(again)) {
            assertThat(session.awaitStop().describe()).isEqualTo("Held at launch 3 of copy_back:26");
            assertThat(session.trace().runs().getFirst().debugKindAsked()).isEqualTo(new DebugKind(4));
            assertThat(session.debugKindObserved()).isEmpty();
        }
    }

    @Test
    void tracingAStockNvptxImageOfLlvm14IsWarnedOfBeforeItRuns() {
        String program = Toolchain.ROOT
                .resolve("fixtures/images/llvm14-sm80-modes-debug.exe")
                .toString();
        LaunchRequest request = LaunchRequest.of(List.of(program));

        assertThat(Cautions.ofProgram(request.withDebugKind(new DebugKind(2))))
                .singleElement()
                .asString()
                .contains("sm_80");
        assertThat(Cautions.ofProgram(request.withDebugKind(new DebugKind(1)))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void deviceCopyIsReadAndChangedApartFromTheHostCopy(Toolchain toolchain) throws Exception {
        try (Session session = startHeldAt(toolchain.request("tiny_launches", 10), "main", 5)) {
            HeldLaunch launch = session.heldLaunch();
            Mapping counter = launch.mappings().getFirst();

            assertThat(value(launch, counter, Side.DEVICE, ValueType.I64, 0)).isEqualTo("4");
            assertThat(value(launch, counter, Side.HOST, ValueType.I64, 0)).isEqualTo("0");
            launch.write(counter, Side.DEVICE, 0, ValueType.I64.encode("500"));
            launch.write(counter, Side.HOST, 0, ValueType.I64.encode("-7"));
            assertThat(value(launch, counter, Side.HOST, ValueType.I64, 0)).isEqualTo("-7");
            runOn(session);

            assertThat(stdout(session.trace())).startsWith("counter=506 ");
            assertThat(Traces.bytes(session.trace(), EventKind.COPY_FROM_DEVICE))
                    .isEqualTo(8);
            assertThatThrownBy(() -> launch.read(counter, Side.DEVICE, 0, 8)).hasMessageContaining("no longer held");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void globalsAndStructMembersAreFoundByName(Toolchain llvm) throws Exception {
        try (Session session = startHeldAt(llvm.request("globals"), "sum", 1)) {
            HeldLaunch launch = session.heldLaunch();
            Mapping weights = launch.variable("weights");

            assertThat(weights.global()).isTrue();
            assertThat(value(launch, weights, Side.DEVICE, ValueType.I32, 3)).isEqualTo("8");
            assertThat(value(launch, weights, Side.HOST, ValueType.I32, 3)).isEqualTo("4");
            assertThat(value(launch, launch.variable("grid.cells"), Side.DEVICE, ValueType.F64, 2))
                    .isEqualTo("2.5");
            assertThatThrownBy(() -> launch.read(weights, Side.DEVICE, 12, 8)).hasMessageContaining("outside");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void argumentsAreTheValuesThatTheKernelReceives(Toolchain llvm) throws Exception {
        try (Session session = startHeldAt(llvm.request("saxpy"), "saxpy.c:12", 1)) {
            HeldLaunch launch = session.heldLaunch();
            List<Argument> arguments = launch.arguments().arguments();

            assertThat(arguments).extracting(Argument::name).containsExactly("n", "y[0:n]", "a", "x[0:n]");
            assertThat(arguments.get(2).describeValue()).contains("f32 2.0");
            assertThat(arguments.get(1).value()).hasValue(launch.variable("y").deviceAddress());
            assertThat(arguments.get(1).hostValue())
                    .isEqualTo(launch.variable("y").hostAddress());
            assertThat(launch.caution()).isEmpty();
        }
    }

    @Test
    void pointerArgumentLiesBeforeASectionThatStartsInsideItsArray() throws Exception {
        try (Session session = startHeldAt(Toolchain.LLVM19.request("clauses"), "main", 1)) {
            HeldLaunch launch = session.heldLaunch();
            Mapping part = launch.variable("part");

            assertThat(launch.arguments().arguments().getFirst().value()).hasValue(part.deviceAddress() - 16);
            assertThat(part.device()).isEqualTo(2);
            assertThat(value(launch, part, Side.DEVICE, ValueType.I32, 1)).isEqualTo("55");
        }
    }

    @ParameterizedTest
    @CsvSource({"LLVM16, llvm16-gfx90a-modes-debug.exe, false", "LLVM19, llvm19-gfx90a-modes-dwarf.exe, true"})
    void slotsOfAHostRunFillTheKernargLayoutOfAnAmdgpuBuild(Toolchain llvm, String build, boolean hidden)
            throws Exception {
        DeviceImage amdgpu = ImageReader.read(Toolchain.ROOT.resolve("fixtures/images/" + build))
                .images()
                .getFirst();
        try (Session session = Session.start(llvm.request("modes"))) {
            session.awaitStop();
            for (int launches = 0; launches < 3; launches++) {
                session.next();
                String identity =
                        ((HeldAtLaunch) session.awaitStop()).kernel().name().identity();
                LaunchArguments arguments = session.heldLaunch().arguments();
                Kernel kernel = amdgpu.kernels().stream()
                        .filter(candidate -> candidate.name().identity().equals(identity))
                        .findFirst()
                        .orElseThrow();

                assertThat(arguments.hasHiddenFirst()).isEqualTo(hidden);
                assertThat(arguments.arguments().getLast().slot() + 1)
                        .isEqualTo(kernel.kernarg().explicitCount());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void breakpointHoldsEveryLaunchOfEveryThread(Toolchain toolchain) throws Exception {
        try (Session session = startHeldAt(toolchain.request("nowait_threads"), "main", Breakpoint.EVERY_LAUNCH)) {
            int holds = 0;
            for (SessionState state = session.state(); state instanceof HeldAtLaunch held; state = runOn(session)) {
                assertThat(session.trace().events().kind(held.event())).isEqualTo(EventKind.LAUNCH);
                holds++;
            }

            assertThat(holds).isEqualTo(20);
            assertThat(stdout(session.trace())).isEqualTo("nowait ok\n");
        }
    }

    @Test
    void runningProgramTakesAPauseAndNewBreakpoints() throws Exception {
        LaunchRequest request = Toolchain.newest().request("tiny_launches", 1_000_000, 1000);
        try (Session session = Session.start(request.withHoldBeforeLoad(false))) {
            Processes.waitUntil(() -> launches(session.trace()) > 0);
            session.pause();
            long paused = ((HeldAtLaunch) session.awaitStop()).launch();
            assertThat(launches(session.trace())).isEqualTo(paused);

            session.resume();
            session.setBreakpoints(List.of(Breakpoint.at(new Breakpoint.Function("main"))));

            assertThat(((HeldAtLaunch) session.awaitStop()).launch()).isGreaterThan(paused);
            session.kill();
        }
    }

    @Test
    void listenerHearsEveryStateInOrderAndHoldsTakeNoRecordedTime() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (Session session = startHeldAt(Toolchain.newest().request("saxpy"), "saxpy", 1)) {
            session.addListener(state -> heard.add(state.describe()));
            long heldAt = System.nanoTime();
            Thread.sleep(1500);
            long heldNanos = System.nanoTime() - heldAt;
            session.finish();
            session.awaitStop();
            runOn(session);

            assertThat(heard)
                    .containsExactly(
                            "Held at launch 1 of saxpy:12",
                            "Running",
                            "Held after launch 1 of saxpy:12",
                            "Running",
                            "Exited with status 0");
            assertThat(Traces.values(session.trace(), EventKind.LAUNCH, Column.DURATION_NANOS))
                    .allMatch(nanos -> nanos < heldNanos);
        }
    }

    @Test
    void withoutOmptTheHoldIsOutsideTheRegionAndSaysSo() throws Exception {
        Map<String, String> environment = new HashMap<>(Toolchain.LLVM19.environment());
        environment.put("OMP_TOOL", "disabled");
        LaunchRequest request = Toolchain.LLVM19.request("tiny_launches").withEnvironment(environment);
        try (Session session = startHeldAt(request, "main", 5)) {
            HeldLaunch launch = session.heldLaunch();

            assertThat(value(launch, launch.variable("counter"), Side.DEVICE, ValueType.I64, 0))
                    .isEqualTo("4");
            assertThat(launch.caution().orElseThrow()).contains("outside the region");
        }
    }

    @Test
    void recordingSavedDuringAHoldOpensUpToThatLaunch(@TempDir Path folder) throws Exception {
        try (Session session = startHeldAt(Toolchain.newest().request("jacobi"), "sweep", 4)) {
            session.saveRecording(folder.resolve("held.offscope"));
            runOn(session);
            session.saveRecording(folder.resolve("whole.offscope"));
        }

        assertThat(launches(Traces.load(folder.resolve("held.offscope")))).isEqualTo(7);
        assertThat(Traces.load(folder.resolve("held.offscope")).notices())
                .singleElement()
                .asString()
                .contains("saved before the program ended");
        assertThat(launches(Traces.load(folder.resolve("whole.offscope")))).isEqualTo(20);
        assertThat(folder.toFile().list()).hasSize(2);
    }

    @Test
    void scriptGoesOnWhenItsHeldProgramIsKilled() throws Exception {
        Toolchain llvm = Toolchain.newest();
        List<String> command =
                List.of("sh", "-c", "\"$0\"; \"$0\"", llvm.program("saxpy").toString());
        try (Session session = startHeldAt(LaunchRequest.of(command).withEnvironment(llvm.environment()), "saxpy", 1)) {
            SessionState first = session.state();

            ProcessHandle.of(session.trace().runs().getLast().pid())
                    .orElseThrow()
                    .destroyForcibly();

            session.await(state -> state instanceof HeldAtLaunch && !state.equals(first));
            assertThat(runOn(session)).isEqualTo(SUCCEEDED);
        }
    }
}
