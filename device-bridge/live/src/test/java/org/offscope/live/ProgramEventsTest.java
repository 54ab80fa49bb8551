package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;
import static org.offscope.live.testing.Traces.bytes;
import static org.offscope.live.testing.Traces.events;
import static org.offscope.live.testing.Traces.launches;
import static org.offscope.live.testing.Traces.names;
import static org.offscope.live.testing.Traces.run;
import static org.offscope.live.testing.Traces.status;
import static org.offscope.live.testing.Traces.stderr;
import static org.offscope.live.testing.Traces.stdout;
import static org.offscope.trace.EventKind.ALLOCATE;
import static org.offscope.trace.EventKind.COPY_FROM_DEVICE;
import static org.offscope.trace.EventKind.COPY_TO_DEVICE;
import static org.offscope.trace.EventKind.ERROR;
import static org.offscope.trace.EventKind.FALLBACK;
import static org.offscope.trace.EventKind.LAUNCH;
import static org.offscope.trace.EventKind.MAP_ITEM;
import static org.offscope.trace.EventKind.OUTPUT;
import static org.offscope.trace.EventKind.REGION;
import static org.offscope.trace.EventKind.RELEASE;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;

/** Holds the events of real runtimes to what the headers in {@code fixtures/programs} state. */
@Timeout(120)
class ProgramEventsTest {
    private record Totals(String program, int launches, long toDevice, long fromDevice, int errors, int status) {}

    private static final List<Totals> HEADERS = List.of(
            new Totals("saxpy", 1, 8192, 4096, 0, 0),
            new Totals("jacobi", 20, 8272, 8528, 0, 0),
            new Totals("nowait_threads", 20, 20480, 20480, 0, 0),
            new Totals("tiny_launches", 1000, 8, 8, 0, 0),
            new Totals("bug_crash", 3, 768, 512, 0, 139),
            new Totals("bug_extension", 1, 400, 0, 1, 134),
            new Totals("bug_fallback", 1, 16384, 16384, 0, 0),
            new Totals("bug_leak", 3, 12288, 12288, 0, 0),
            new Totals("bug_present", 1, 1024, 0, 1, 134),
            new Totals("bug_redundant", 25, 819200, 409600, 0, 0),
            new Totals("bug_stale_host", 1, 4096, 0, 0, 1));

    private static LaunchRequest with(LaunchRequest request, String variable, String value) {
        Map<String, String> environment = new HashMap<>(request.environment());
        environment.put(variable, value);
        return request.withEnvironment(environment);
    }

    private static Totals totals(String program, Trace trace) {
        return new Totals(
                program,
                launches(trace),
                bytes(trace, COPY_TO_DEVICE),
                bytes(trace, COPY_FROM_DEVICE),
                events(trace, ERROR).size(),
                status(trace));
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void totalsAreThoseOfEachHeader(Toolchain llvm) throws Exception {
        for (Totals expected : HEADERS) {
            Trace trace = run(llvm.request(expected.program()));

            assertThat(totals(expected.program(), trace)).isEqualTo(expected);
            assertThat(trace.notices()).isEmpty();
        }
    }

    @Test
    void gccLaunchesAndReturnsTheSameButSendsArgumentTablesToo() throws Exception {
        for (Totals header : HEADERS) {
            if (!header.program().equals("bug_present")) {
                Totals seen = totals(header.program(), run(Toolchain.GCC.request(header.program())));

                int status = header.errors() > 0 ? 1 : header.status();
                long sent = Math.max(seen.toDevice(), header.toDevice());
                assertThat(seen)
                        .isEqualTo(new Totals(
                                header.program(),
                                header.launches(),
                                sent,
                                header.fromDevice(),
                                header.errors(),
                                status));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void regionHasItsLineVariablesMapTypesAndGrid(Toolchain llvm) throws Exception {
        Trace trace = run(llvm.request("saxpy"));

        int launch = events(trace, LAUNCH).getFirst();
        assertThat(trace.kernelOf(launch).label()).isEqualTo("saxpy:12");
        assertThat(trace.locationOf(launch).label()).isEqualTo("saxpy.c:12");
        assertThat(trace.events().get(Column.REQUESTED_BLOCKS, launch)).isEqualTo(4);
        assertThat(trace.events().get(Column.REQUESTED_THREADS, launch)).isEqualTo(64);
        assertThat(trace.events().get(Column.DURATION_NANOS, launch)).isPositive();
        assertThat(events(trace, MAP_ITEM))
                .map(item ->
                        trace.nameOf(item) + " " + new MapType(trace.events().get(Column.DETAIL, item)).describe())
                .contains("x[0:n] to", "y[0:n] tofrom");
        assertThat(names(trace, COPY_TO_DEVICE)).containsExactlyInAnyOrder("x[0:n]", "y[0:n]");
        assertThat(names(trace, RELEASE)).containsExactlyInAnyOrderElementsOf(names(trace, ALLOCATE));
        assertThat(trace.images()).extracting(image -> image.owner()).containsExactly("saxpy");
        assertThat(stderr(trace)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LLVM16", "LLVM19", "LLVM22"})
    void actualGridIsWhatThePluginPrintsAndItsLinesAppearOnlyIfAskedFor(Toolchain llvm) throws Exception {
        Trace quiet = run(llvm.request("saxpy"));
        Trace copies = run(with(llvm.request("saxpy"), "LIBOMPTARGET_INFO", "32"));
        Trace verbose = run(with(llvm.request("saxpy"), "LIBOMPTARGET_INFO", "-1"));

        long blocks = Traces.values(quiet, LAUNCH, Column.BLOCKS).getFirst();
        long threads = Traces.values(quiet, LAUNCH, Column.THREADS).getFirst();
        assertThat(stderr(verbose))
                .containsPattern(
                        "Launching kernel .* with \\[?%d\\b.* blocks and \\[?%d\\b".formatted(blocks, threads));
        assertThat(stderr(copies).lines()).hasSizeGreaterThan(2).allMatch(line -> line.contains("Copying data"));
        assertThat(totals("saxpy", verbose)).isEqualTo(HEADERS.getFirst());
    }

    @ParameterizedTest
    @EnumSource(names = {"LLVM19", "LLVM22"})
    void unusualClausesGiveTheBytesOfTheRuntimesOwnLog(Toolchain llvm) throws Exception {
        Trace trace = run(with(llvm.request("clauses"), "LIBOMPTARGET_INFO", "32"));

        assertThat(stdout(trace)).isEqualTo("clauses ok\n");
        assertThat(events(trace, LAUNCH))
                .map(launch -> trace.laneOf(launch).device())
                .containsExactly(2, 0, 0, 0, 0);
        assertThat(bytes(trace, COPY_TO_DEVICE)).isPositive().isEqualTo(loggedBytes(trace, "host to device"));
        assertThat(bytes(trace, COPY_FROM_DEVICE)).isPositive().isEqualTo(loggedBytes(trace, "device to host"));
    }

    private static long loggedBytes(Trace trace, String direction) {
        return Pattern.compile(direction + ".*Size=(\\d+)")
                .matcher(stderr(trace))
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)))
                .sum();
    }

    @ParameterizedTest
    @EnumSource
    void dataConstructsAreRegionsToo(Toolchain toolchain) throws Exception {
        Trace trace = run(toolchain.request("jacobi"));

        assertThat(Traces.values(trace, REGION, Column.DETAIL))
                .map(Construct::of)
                .filteredOn(construct -> construct != Construct.TARGET)
                .containsExactly(Construct.DATA_BEGIN, Construct.UPDATE, Construct.DATA_END);
        assertThat(events(trace, LAUNCH).stream().map(trace::kernelOf).distinct())
                .map(kernel -> kernel.name().function())
                .containsExactly("sweep", "copy_back");
    }

    @ParameterizedTest
    @EnumSource
    void crashLeavesItsLaunchUnfinished(Toolchain toolchain) throws Exception {
        Trace trace = run(toolchain.request("bug_crash"));

        assertThat(Traces.values(trace, LAUNCH, Column.DURATION_NANOS))
                .map(nanos -> nanos != Events.ABSENT)
                .containsExactly(true, true, false);
        assertThat(stdout(trace)).isEqualTo("round 1\nround 2\nround 3\n");
    }

    @ParameterizedTest
    @EnumSource
    void disabledOffloadingGivesFallbacksAndNoLaunch(Toolchain toolchain) throws Exception {
        Trace trace = run(with(toolchain.request("bug_fallback"), "OMP_TARGET_OFFLOAD", "disabled"));

        assertThat(launches(trace)).isZero();
        assertThat(events(trace, FALLBACK)).hasSize(toolchain == Toolchain.GCC ? 3 : 1);
        assertThat(trace.notices()).isEmpty();
    }

    @Test
    void contentsSaysThatItStopsAtGccsFirstNowaitAndTheProgramEndsWell() throws Exception {
        Trace deferring = run(with(Toolchain.GCC.request("nowait_threads"), "OFFSCOPE_CONTENTS", "1"));
        Trace waiting = run(with(Toolchain.GCC.request("jacobi"), "OFFSCOPE_CONTENTS", "1"));

        assertThat(status(deferring)).isZero();
        assertThat(launches(deferring)).isEqualTo(20);
        assertThat(deferring.notices())
                .satisfiesExactly(
                        first -> assertThat(first).contains("--contents stopped comparing"),
                        second -> assertThat(second).contains("were only queued"));
        assertThat(waiting.samples()).isNotEmpty();
        assertThat(waiting.notices()).isEmpty();
    }

    @Test
    void gccWithoutADeviceFallsBack() throws Exception {
        LaunchRequest request = Toolchain.GCC.request("jacobi").withEnvironment(Map.of("CUDA_VISIBLE_DEVICES", ""));

        Trace trace = run(request);

        assertThat(launches(trace)).isZero();
        assertThat(events(trace, FALLBACK)).hasSize(20);
    }

    @ParameterizedTest
    @EnumSource(names = {"LLVM19", "LLVM22"})
    void silentLayerIsANoticeAndNotZeros(Toolchain llvm) throws Exception {
        Trace trace = run(with(llvm.request("jacobi"), "OMP_TOOL", "disabled"));

        assertThat(launches(trace)).isEqualTo(20);
        assertThat(trace.tells(Aspect.COPIES)).isFalse();
        assertThat(trace.tells(Aspect.MAPPINGS)).isFalse();
        assertThat(trace.notices()).singleElement().asString().contains("did not report its copies");
    }

    @ParameterizedTest
    @EnumSource
    void outputIsTiedToTheLaunchThatPrintedIt(Toolchain toolchain) throws Exception {
        Trace trace = run(toolchain.request("chatter", 300));

        List<Long> parents = Traces.values(trace, OUTPUT, Column.PARENT);
        assertThat(parents).hasSize(600);
        for (int i = 0; i < 300; i++) {
            assertThat(parents.get(2 * i))
                    .isEqualTo((long) events(trace, LAUNCH).get(i));
            assertThat(parents.get(2 * i + 1)).isEqualTo(Events.ABSENT);
        }
        assertThat(stdout(trace)).startsWith("kernel 1\nkernel 2\n");
        assertThat(stderr(trace)).startsWith("host 1\nhost 2\n");
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void libraryOpenedLaterIsRecorded(Toolchain llvm) throws Exception {
        Trace trace = run(llvm.request("opens_library", llvm.program("library.so")));

        assertThat(stdout(trace)).isEqualTo("triple=63\n");
        assertThat(totals("library", trace)).isEqualTo(new Totals("library", 2, 8, 8, 0, 0));
        assertThat(trace.images()).extracting(image -> image.owner()).containsExactly("library.so");
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void programWithoutDebugInformationStillNamesItsKernel(Toolchain llvm) throws Exception {
        Trace trace = run(llvm.request("saxpy-nodebug"));

        int launch = events(trace, LAUNCH).getFirst();
        assertThat(trace.kernelOf(launch).label()).isEqualTo("saxpy:12");
        assertThat(trace.locationOf(launch)).isNull();
        assertThat(names(trace, COPY_TO_DEVICE)).containsOnlyNulls();
    }

    @ParameterizedTest
    @EnumSource(names = "GCC", mode = EXCLUDE)
    void constructorsOfDeviceGlobalsAreNotLaunches(Toolchain llvm) throws Exception {
        Trace trace = run(llvm.request("constructors"));

        int launch = events(trace, LAUNCH).getFirst();
        assertThat(launches(trace)).isOne();
        assertThat(launch).isGreaterThan(events(trace, COPY_TO_DEVICE).getLast());
        assertThat(new Breakpoint.Function("scaled").matches(trace.kernelOf(launch)))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void copiesOutsideRegionsAndOfGlobalsAreSeen(Toolchain toolchain) throws Exception {
        Trace trace = run(toolchain.request("globals"));

        assertThat(events(trace, COPY_TO_DEVICE))
                .filteredOn(copy -> "weights".equals(trace.nameOf(copy)))
                .map(copy -> trace.events().id(Column.PARENT, copy) == Events.NONE)
                .contains(true);
        assertThat(stdout(trace)).isEqualTo("total=20\n");
    }

    @ParameterizedTest
    @EnumSource
    void forkedChildIsAProcessOfItsOwn(Toolchain toolchain) throws Exception {
        Trace trace = run(toolchain.request("forks"));

        assertThat(stdout(trace)).isEqualTo("child=3\nparent=3\n");
        assertThat(trace.runs()).hasSize(2);
        assertThat(events(trace, LAUNCH))
                .map(launch -> trace.laneOf(launch).thread())
                .containsExactly(0, 1, 1, 0, 0);
    }

    @Test
    void scriptThatRunsSeveralProgramsAtOnceGivesOneRecording() throws Exception {
        Toolchain llvm = Toolchain.newest();
        String script = "\"$0\" 30000 & \"$0\" 20000 & \"$0\" 7 && wait && echo done >/dev/stderr && exec \"$0\" 1";
        List<String> command =
                List.of("bash", "-c", script, llvm.program("tiny_launches").toString());

        Trace trace = run(LaunchRequest.of(command).withEnvironment(llvm.environment()));

        assertThat(launches(trace)).isEqualTo(50008);
        assertThat(trace.runs()).hasSize(4).allMatch(run -> run.exitStatus().orElseThrow() == 0);
        assertThat(trace.runs().getFirst().command()).isEqualTo(command);
        assertThat(trace.notices()).isEmpty();
    }
}
