package org.offscope.trace.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.trace.Column.BLOCKS;
import static org.offscope.trace.Column.BYTES;
import static org.offscope.trace.Column.DETAIL;
import static org.offscope.trace.Column.DEVICE_ADDRESS;
import static org.offscope.trace.Column.HOST_ADDRESS;
import static org.offscope.trace.Column.PARENT;
import static org.offscope.trace.Column.REFERENCES;
import static org.offscope.trace.Column.THREADS;
import static org.offscope.trace.log.Logs.columns;
import static org.offscope.trace.log.Logs.events;

import org.junit.jupiter.api.Test;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Lane;
import org.offscope.trace.MapType;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.log.parser.LogNotes;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.summary.Summary;

/** The events behind the totals of LLVM's logs. */
class LlvmEventsTest {
    private static final String INFO = "omptarget device 0 info: ";

    private static Trace info(String bodies) {
        return Logs.read(bodies.replaceAll("(?m)^(?!.*(error|-->))", INFO));
    }

    @Test
    void aLaunchKnowsItsRegionKernelGridAndMode() {
        Trace trace = Logs.read(Logs.text("field-logs/flang22-amdgpu-fault-ansi.log"));
        int launch = events(trace, EventKind.LAUNCH).getFirst();
        int region = events(trace, EventKind.REGION).get(1);

        assertThat(columns(trace, launch, PARENT, BLOCKS, THREADS, DETAIL))
                .containsExactly((long) region, 384L, 256L, 6L);
        assertThat(trace.kernelOf(launch)).isEqualTo(trace.kernelOf(region));
        assertThat(trace.locationOf(launch)).isEqualTo(new SourceLocation("snowpack.f90", 74, 11));
        assertThat(trace.laneOf(launch)).isEqualTo(new Lane(Lane.UNKNOWN, 0, Lane.UNKNOWN));
        assertThat(trace.nameOf(launch + 1)).contains("38 SGPRs (0 spilled), 24 VGPRs");
        assertThat(columns(trace, events(trace, EventKind.ERROR).getFirst(), DEVICE_ADDRESS))
                .containsExactly(0x7f2f69a04000L);
    }

    @Test
    void withoutLaunchLinesTheLaunchStandsBetweenTheCopies() {
        Trace trace = Logs.read(Logs.text("logs/llvm14-bug_redundant-mask33.log"));

        assertThat(Logs.kinds(trace).stream().filter(kind -> kind != EventKind.MAP_ITEM))
                .startsWith(
                        EventKind.REGION,
                        EventKind.COPY_TO_DEVICE,
                        EventKind.COPY_TO_DEVICE,
                        EventKind.LAUNCH,
                        EventKind.COPY_FROM_DEVICE,
                        EventKind.REGION);
    }

    @Test
    void mappingsKeepTheirCountsAndAwkwardNames() {
        Trace trace = info("""
                Entering OpenMP data region at my dir.c:3:1 with 1 arguments:
                tofrom(v[f(i)[2]:n, 4])[5000000000] (implicit)
                Mapping exists with HstPtrBegin=0x10, TgtPtrBegin=0xff00000000000020, Size=8, DynRefCount=2, HoldRefCount=1 (incremented), Name=a, Size=3
                Mapping exists with HstPtrBegin=0x10, TgtPtrBegin=0x20, Size=8, DynRefCount=0 (decremented, delayed deletion), HoldRefCount=0
                OpenMP Host-Device pointer mappings after block at libomptarget:0:0:
                0x0000000000000010 0x0000000000000020 8        INF         0            table at g.c:7:5
                """);

        assertThat(trace.locationOf(0)).isEqualTo(new SourceLocation("my dir.c", 3, 1));
        assertThat(trace.nameOf(1)).isEqualTo("v[f(i)[2]:n, 4]");
        assertThat(columns(trace, 1, PARENT, BYTES, DETAIL))
                .containsExactly(0L, 5_000_000_000L, MapType.TO | MapType.FROM | MapType.IMPLICIT);
        assertThat(columns(trace, 2, DEVICE_ADDRESS, REFERENCES, DETAIL)).containsExactly(0xff00000000000020L, 3L, 1L);
        assertThat(trace.nameOf(2)).isEqualTo("a, Size=3");
        assertThat(columns(trace, 3, REFERENCES, DETAIL)).containsExactly(0L, -1L);
        assertThat(trace.locationOf(4)).isNull();
        assertThat(columns(trace, 5, PARENT, REFERENCES)).containsExactly(4L, Events.INFINITE_REFERENCES);
    }

    @Test
    void noBreakSpacesFromAWebPageAreBlanks() {
        String text = Logs.text("function-traces/pipeline-info-llvm16.txt");

        assertThat(Logs.totals(Logs.read(text.replace(' ', '\u00A0')))).isEqualTo(Logs.totals(Logs.read(text)));
    }

    @Test
    void idleDevicesGetNoLane() {
        assertThat(Logs.read(Logs.text("logs/llvm22-jacobi-all.log")).lanes()).hasSize(1);
    }

    @Test
    void theInstancesOfATemplateAreKernelsOfTheirOwn() {
        Summary summary = Summary.of(info("""
                Entering OpenMP kernel at t.cpp:5:1 with 0 arguments:
                Launching kernel __omp_offloading_1_2__Z1fIiEvv_l5 with 1 blocks and 1 threads in SPMD mode
                Entering OpenMP kernel at t.cpp:5:1 with 0 arguments:
                Launching kernel __omp_offloading_1_2__Z1fIdEvv_l5 with 1 blocks and 1 threads in SPMD mode
                """));

        assertThat(summary.kernels())
                .hasSize(2)
                .allMatch(total -> total.kernel().location().line() == 5);
    }

    @Test
    void aRegionThatFailsAfterAnotherThreadsLineIsNoLaunch() {
        Trace trace = info("""
                Entering OpenMP kernel at a.c:5:1 with 0 arguments:
                Copying data from device to host, TgtPtr=0x1, HstPtr=0x2, Size=4, Name=other
                omptarget error: Failed to process data before launching the kernel.
                """);

        assertThat(Summary.of(trace).launches()).hasValue(0);
    }

    @Test
    void aDebugBuildsTwoVoicesTellOneRegion() {
        Trace trace = Logs.read("""
                Libomptarget --> Entering target region for device 1 with entry point 0x0000000000401000
                Libomptarget --> Entering OpenMP kernel at a.c:5:1 with 1 arguments:
                Libomptarget --> to(x)[8]
                Libomptarget --> Entry  0: Base=0x10, Begin=0x10, Size=8, Type=0x1025, Name=x
                Libomptarget --> Launching target execution __omp_offloading_1_2_f_l5 with pointer 0x1 (index=0).
                Target CUDA RTL --> Launching kernel (null) with 3 blocks and 32 threads in SPMD mode
                """);

        assertThat(Logs.kinds(trace)).containsExactly(EventKind.REGION, EventKind.MAP_ITEM, EventKind.LAUNCH);
        assertThat(columns(trace, 1, HOST_ADDRESS, DETAIL)).containsExactly(0x10L, 0x1025L);
        assertThat(columns(trace, 2, PARENT, BLOCKS)).containsExactly(0L, 3L);
        assertThat(trace.laneOf(2).device()).isEqualTo(1);
    }

    @Test
    void aRegionThatIsNotOffloadedIsAFallback() {
        Summary summary = Summary.of(Logs.read("""
                omptarget --> Entering target region for device 4 with entry point 0x0000000000401000
                omptarget --> Not offloading to device 4
                """));

        assertThat(summary.fallbacks()).hasValue(1);
        assertThat(summary.launches()).hasValue(0);
    }

    @Test
    void aTagBetweenPrefixAndBodyNamesTheBodysRank() {
        Trace trace = Logs.read("[1,0]<stderr>:" + INFO + "[1,5]<stderr>:to(x)[8] \n");

        assertThat(Logs.kinds(trace)).containsExactly(EventKind.MAP_ITEM);
        assertThat(trace.laneOf(0).rank()).isEqualTo(5);
    }

    @Test
    void anUnknownBodyIsCountedAndCanBeFound() {
        Trace trace = Logs.read("hello\n" + INFO + "Teleporting 3 arrays\n" + INFO + "to(x)[8]\n");

        assertThat(Logs.kinds(trace)).containsExactly(EventKind.NOT_UNDERSTOOD, EventKind.MAP_ITEM);
        assertThat(trace.positionOf(0).offset()).isEqualTo(6);
    }

    @Test
    void aCutLastLineIsNamedAndItsSizeNotBelieved() {
        Trace trace = Logs.read(INFO + "Copying data from host to device, HstPtr=0x1, TgtPtr=0x2, Size=40");

        assertThat(Logs.kinds(trace)).containsExactly(EventKind.NOT_UNDERSTOOD);
        assertThat(trace.notices()).singleElement().asString().contains("ends in the middle of a line");
    }

    @Test
    void whatTheMaskHidesIsAbsent() {
        assertThat(Summary.of(Logs.read(Logs.text("logs/llvm22-tiny_launches-mask16.log")))
                        .copies())
                .isEmpty();
        assertThat(Summary.of(Logs.read(Logs.text("logs/llvm19-bug_leak-mask13.log")))
                        .copies())
                .isEmpty();
        assertThat(Summary.of(Logs.read(Logs.text("logs/llvm19-bug_redundant-mask32.log")))
                        .launches())
                .isEmpty();
    }

    @Test
    void aRunawayIndentOfAnyLengthIsNamedAndWhatFollowsItIsRead() {
        int blanks = 5 * Line.KEPT_BYTES;
        Trace trace = Logs.read(" ".repeat(blanks) + "\"PluginInterface\" error: Failure to synchronize stream\n");

        assertThat(Logs.kinds(trace)).containsExactly(EventKind.NOTE, EventKind.ERROR);
        assertThat(trace.factOf(0)).isEqualTo(Fact.Remark.RUNAWAY_INDENT);
        assertThat(columns(trace, 0, BYTES)).containsExactly((long) blanks);
        assertThat(trace.notices()).containsExactly(LogNotes.RUNAWAY_NOTICE);
    }

    @Test
    void callsAreReadInEveryPublishedForm() {
        Trace trace = Logs.read("""
                Kernel.cpp:70: Thread 0 Entering int32_t __kmpc_target_init()
                    Line 12: Thread 0 Entering <OpenMP Outlined Function>
                k.c:11: int main(): Assertion no room (`n < 4`) failed.
                """);

        assertThat(Summary.of(trace).calls()).hasValue(new Summary.Calls(2, 3, 1));
        assertThat(trace.nameOf(2)).isEqualTo("int main(): Assertion no room (`n < 4`) failed.");
    }
}
