package org.offscope.trace.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.trace.Column.BLOCKS;
import static org.offscope.trace.Column.BYTES;
import static org.offscope.trace.Column.DEVICE_ADDRESS;
import static org.offscope.trace.Column.HOST_ADDRESS;
import static org.offscope.trace.Column.THREADS;
import static org.offscope.trace.log.Logs.columns;
import static org.offscope.trace.log.Logs.events;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.Trace;
import org.offscope.trace.summary.Summary;

/** ROCm, GCC, Intel, Cray and NVIDIA, and the failures of all runtimes. */
class OtherDialectsTest {
    private static final String ROCM = "field-logs/rocm6-info-and-kernel-trace.log";

    @ParameterizedTest
    @CsvSource({
        "cray-acc-debug2, 288, 256",
        "gcc-gcn-debug, 120, 1024",
        "gcc-nvptx-mpirun-tag-output, 4, 256",
        "intel-level-zero-debug, 256, 64",
        "llvm11-cuda-debug, 300, 128",
        "llvm21-amdgpu-debug, 32, 256",
        "nvhpc-acc-notify, 32, 128",
        "rocm7-kernel-trace-ci-fault, 416, 256"
    })
    void theFirstLaunchHasItsGrid(String name, long blocks, long threads) {
        Trace trace = Logs.read(Logs.text("field-logs/" + name + ".log"));

        assertThat(columns(trace, events(trace, EventKind.LAUNCH).getFirst(), BLOCKS, THREADS))
                .containsExactly(blocks, threads);
    }

    @ParameterizedTest
    @CsvSource({
        "0, '', spmd",
        "0, rpc:0, bare",
        "3, rpc:0, generic-spmd",
        "4, rpc:0, spmd-no-loop",
        "5, rpc:0, spmd-big-jump-loop",
        "6, rpc:0, spmd-no-loop",
        "7, rpc:0, spmd-big-jump-loop",
        "8, rpc:0, xteam-reduction"
    })
    void rocmsKernelTraceGivesTheModeOfItsRelease(int printed, String laterField, String mode) {
        String line = "DEVID: 0 SGN:%d ConstWGSize:256  args: 3 teamsXthrds:( 200X 256) tripcount:51200 %s n:k\n"
                .formatted(printed, laterField);

        assertThat(Summary.of(Logs.read(line))
                        .kernels()
                        .getFirst()
                        .mode()
                        .orElseThrow()
                        .id())
                .isEqualTo(mode);
    }

    @Test
    void aCallThatOnlyQueuesACopyGivesItNoTime() {
        String call = "Call %s:      303us   0 (   0, 0x146ad6020000, 0x7fff5e683670,   8192)\n";
        Trace trace =
                Logs.read(call.formatted("__tgt_rtl_data_submit") + call.formatted("__tgt_rtl_data_submit_async"));

        assertThat(events(trace, EventKind.COPY_TO_DEVICE))
                .map(copy -> trace.events().get(Column.DURATION_NANOS, copy))
                .containsExactly(303_000L, Events.ABSENT);
    }

    @Test
    void aLaunchLineOfLlvm23AndFlangsFileInPlaceOfANameAreUnderstood() {
        Trace trace = Logs.read("""
                omptarget device 0 info: Copying data from host to device, HstPtr=0x10, TgtPtr=0x20, Size=8, Name=/src/heat.f90
                omptarget device 0 info: Launching kernel k with [2,1,1] blocks and [64,1,1] threads in SPMD mode with tripcount 128
                """);

        assertThat(trace.nameOf(events(trace, EventKind.COPY_TO_DEVICE).getFirst()))
                .isNull();
        assertThat(columns(trace, events(trace, EventKind.LAUNCH).getFirst(), BLOCKS, THREADS))
                .containsExactly(2L, 64L);
        assertThat(events(trace, EventKind.NOT_UNDERSTOOD)).isEmpty();
    }

    @Test
    void pluginCallsRepeatTheOtherLinesWhicheverComeFirst() {
        Map<Boolean, String> streams = Logs.text(ROCM)
                .lines()
                .collect(
                        Collectors.partitioningBy(line -> line.startsWith("Call"), Collectors.joining("\n", "", "\n")));
        Summary whole = Summary.of(Logs.read(Logs.text(ROCM)));

        for (String text : List.of(streams.get(true), streams.get(true) + streams.get(false))) {
            Summary summary = Summary.of(Logs.read(text));
            assertThat(summary.launches()).isEqualTo(whole.launches());
            assertThat(summary.copies()).isEqualTo(whole.copies());
        }
        assertThat(events(Logs.read(Logs.text(ROCM)), EventKind.ALLOCATE)).hasSize(4);
    }

    @Test
    void aKernelTraceLineCutInItsNameIsStillTheSameLaunch() {
        String text = Logs.text(ROCM);

        assertThat(Summary.of(Logs.read(text.substring(0, text.indexOf("l44\nAMDGPU") + 2)))
                        .launches())
                .hasValue(1);
    }

    @Test
    void dialectsInOneFileAddUp() {
        List<String> names = List.of(
                "cray-acc-debug2",
                "gcc-gcn-debug",
                "llvm19-cuda-torn-threads",
                "nvhpc-acc-notify",
                "rocm7-kernel-trace-ci-fault",
                "llvm21-amdgpu-debug");
        String all = names.stream()
                .map(name -> Logs.text("field-logs/" + name + ".log"))
                .collect(Collectors.joining());

        Summary summary = Summary.of(Logs.read(all));
        assertThat(summary.launches()).hasValue(3 + 3 + 12 + 3 + 5 + 3);
        assertThat(summary.copies().orElseThrow().bytesToDevice()).isEqualTo(1188864 + 720040 + 64512 + 491776 + 98304);
    }

    @Test
    void labelsAreRanksButATestsNumberIsNot() {
        assertThat(Logs.read(Logs.text("field-logs/llvm19-amdgpu-srun-label.log"))
                        .lanes())
                .extracting(Lane::rank)
                .containsExactlyInAnyOrder(0, 1, 2);
        assertThat(Logs.read(Logs.text("field-logs/rocm7-kernel-trace-ci-fault.log"))
                        .lanes())
                .extracting(Lane::rank)
                .containsExactly(Lane.UNKNOWN);
    }

    @Test
    void crayLevelOneHasOnlyTotals() {
        Summary summary = Summary.of(Logs.read("""
                ACC: Transfer 2 items (to acc 800 bytes, to host 0 bytes) from a.F90:35
                ACC: Execute kernel a_$ck_L35_1 async(auto) from a.F90:35
                ACC: Transfer 2 items (to acc 0 bytes, to host 400 bytes) from a.F90:39
                """));

        assertThat(summary.copies()).hasValue(new Summary.Copies(1, 800, 1, 400));
        assertThat(summary.kernels().getFirst().kernel().location().label()).isEqualTo("a.F90:35");
    }

    @Test
    void crayLevelThreeHasAddressesAndItsTotalsCountWhatIsNotItemised() {
        Trace trace = Logs.read("""
                ACC: Start transfer 1 items from h.c:9
                ACC:       Simple transfer of 'heat' (256 bytes)
                ACC:            add to present table index 0: host a000 to a100, acc f000
                ACC:                internal copy host to acc (host a000 to acc f000) size = 256
                ACC: End transfer (to acc 264 bytes, to host 0 bytes)
                ACC: Start kernel warm from h.c:9
                ACC:       blocks:  2
                ACC:      threads:  64
                ACC:            remove acc f000 from present table index 0
                """);

        assertThat(trace.nameOf(1)).isEqualTo("heat");
        assertThat(columns(trace, 1, HOST_ADDRESS, DEVICE_ADDRESS, BYTES)).containsExactly(0xa000L, 0xf000L, 256L);
        assertThat(columns(trace, 2, BYTES)).containsExactly(8L);
        assertThat(columns(trace, 3, BLOCKS, THREADS)).containsExactly(2L, 64L);
        assertThat(columns(trace, 4, HOST_ADDRESS, BYTES)).containsExactly(0xa000L, 256L);
    }

    @Test
    void openAccLaunchesCount() {
        Summary summary = Summary.of(Logs.read("""
                  nvptx_exec: kernel f$_omp_fn$0: launch gangs=4, workers=2, vectors=32
                  nvptx_exec: kernel f$_omp_fn$0: finished
                launch CUDA kernel  file=/s/a.c function=f line=7 device=0 threadid=1 num_gangs=8 grid=4x2 block=128
                """));

        assertThat(summary.kernels())
                .extracting(total -> total.blocks().orElseThrow().max())
                .containsExactly(4L, 8L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '=', quoteCharacter = '~', textBlock = """
            0 = "PluginInterface" error: Failed to initialize plugin CUDA | done
            0 = "PluginInterface" error: WARNING RR mapping not available
            0 = omptarget message: The __tgt_register_requires function has been removed.
            0 = CUDA error: out of memory
            0 = OMP: Warning #96: Cannot form a team | OMP: Hint Consider unsetting
            0 = libgomp: Invalid value for environment variable OMP_NUM_THREADS
            1 = CUDA error: out of memory | Libomptarget error: Copying data to device failed. | Libomptarget fatal error 1: failure | CUDA error: Error when unloading CUDA module
            1 = AMDGPU fatal error 1: Memory access fault by GPU 1 (agent 0x1) at virtual address (nil). Reasons: Unknown
            1 = [GPU Memory Error] Addr: 0x1000 Reason: No Idea! | Memory access fault by GPU node-1 (Agent handle: 0x2) on address 0x1000. Reason: Unknown.
            1 = OFFLOAD ERROR: Kernel 'omp target in f @ 3 (k)' | OFFLOAD ERROR: execution interrupted by hardware trap instruction | AMDGPU fatal error 1: received error in queue
            1 = ACC: find_in_present_table failed for 'x' (0x1-0x2) | ACC: libcrayacc/acc_runtime.c:703 CRAY_ACC_ERROR - Variable not found
            1 = Failing in Thread:1 | Accelerator Fatal Error: call to cuStreamSynchronize returned error 700 |  File: a.c |  Line: 4
            1 = libgomp: cuMemAlloc error: out of memory | libgomp: device memory allocation fail
            2 = libgomp: Trying to update [0x1..0x9) object when only [0x1..0x5) is mapped | libgomp: OMP_TARGET_OFFLOAD is set to MANDATORY, but device not found
            2 = omptarget error: Call to targetDataBegin failed | omptarget error: Call to targetDataBegin failed | omptarget fatal error 1: failure | omptarget fatal error 1: failure
            2 = 0: omptarget error: Failed to load image | 1: omptarget error: Failed to load image | 0: omptarget fatal error 1: failure
            """)
    void failuresAreCountedAndNotTheirLines(long errors, String lines) {
        Summary summary = Summary.of(Logs.read(lines.replace(" | ", "\n") + "\n"));

        assertThat(summary.errors()).isEqualTo(errors);
        assertThat(summary.linesNotUnderstood()).isZero();
    }

    @Test
    void anErrorIsNamedAfterItsCause() {
        Trace extension = Logs.read(Logs.text("field-logs/llvm17-cuda-extension-error.log"));
        int error = events(extension, EventKind.ERROR).getFirst();
        Trace architecture = Logs.read(Logs.text("field-logs/llvm16-wrong-architecture.log"));

        assertThat(extension.nameOf(error)).startsWith("explicit extension not allowed");
        assertThat(extension.locationOf(error).label()).isEqualTo("bins.cpp:40");
        assertThat(columns(extension, error, HOST_ADDRESS, BYTES)).containsExactly(0x55078db4b2c0L, 2056L);
        assertThat(architecture.nameOf(events(architecture, EventKind.ERROR).getFirst()))
                .startsWith("No images found");
    }
}
