package org.offscope.image.openmp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugKind;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DebugVerdict.Answer;
import org.offscope.image.DebugVerdict.Reason;
import org.offscope.image.Kernel;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Structure;

/**
 * Works out whether each DebugKind bit can do anything in an image. A check runs only if the release has it, the target
 * can print, and {@code -fopenmp-target-debug} compiled it in; the questions are asked in that order.
 */
final class DebugVerdicts {
    private static final int FIRST_HOST_PLUGIN_WITH_DEBUG_KIND = 22;
    private static final int LAST_HOST_PLUGIN_SEEN_WITHOUT = 19;

    /** The device environment had grown to this size when function tracing was taken out. */
    private static final int ENVIRONMENT_SIZE_WITHOUT_TRACING = 40;

    private static final String TRACING_RECIPE =
            "Build with LLVM 14, 15 or 16 for an NVIDIA GPU, with -fopenmp-target-debug=2.";
    private static final String RUNAWAY =
            "The stock runtimes of LLVM 14 to 16 reset the depth counter inside the first traced call. It wraps around,"
                    + " and the next call prints four billion indents, which looks like a hang.";

    private final RawImage image;
    private final Variables variables;
    private final List<Kernel> kernels;
    private final @Nullable Structure environment;
    private final boolean llvm13;

    DebugVerdicts(RawImage image, List<Kernel> kernels, @Nullable Structure environment, boolean llvm13) {
        this.image = image;
        this.variables = image.variables();
        this.kernels = kernels;
        this.environment = environment;
        this.llvm13 = llvm13;
    }

    Map<DebugBit, DebugVerdict> all() throws MalformedImageException {
        Map<DebugBit, DebugVerdict> verdicts = new EnumMap<>(DebugBit.class);
        DebugVerdict forEveryBit = withoutDeviceRuntime();
        for (DebugBit bit : DebugBit.values()) {
            DebugVerdict verdict = forEveryBit != null ? forEveryBit : ruledOut(bit);
            verdicts.put(bit, verdict != null ? verdict : compiledIn(bit));
        }
        return verdicts;
    }

    private @Nullable DebugVerdict withoutDeviceRuntime() {
        if (!image.target().isAmd() && !image.target().isNvidia()) {
            return hostPlugin();
        }
        if (llvm13) {
            return no(
                    Reason.NOT_IN_RELEASE,
                    "The image is from LLVM 13, whose runtime has a debug level and no DebugKind bits.",
                    "Build with LLVM 14 or later.");
        }
        if (image.hasLlvmRegion()) {
            return null;
        }
        if (kernels.stream().anyMatch(kernel -> kernel.name().function() != null)) {
            return no(
                    Reason.NO_DEVICE_RUNTIME,
                    "The image is from GCC, whose runtime has no DebugKind.",
                    "Run with GOMP_DEBUG=1 for libgomp's own log.");
        }
        if (environment != null || compiledKindVariable() != null) {
            return null;
        }
        return no(
                Reason.NO_DEVICE_RUNTIME,
                "The image has neither an OpenMP kernel nor a device environment.",
                "Only LLVM's OpenMP images have DebugKind.");
    }

    private DebugVerdict hostPlugin() {
        if (environment == null) {
            return no(
                    Reason.NO_DEVICE_RUNTIME,
                    "A host-plugin image runs on the CPU without the device runtime, which is what tests the bits.",
                    "Build for a GPU, or with LLVM 22 define __omp_rtl_device_environment and read it yourself.");
        }
        String defines = "The program defines " + environment.symbol() + " itself";
        int release = Producers.oldestLlvm(image.producers()).orElse(0);
        if (release >= FIRST_HOST_PLUGIN_WITH_DEBUG_KIND) {
            return new DebugVerdict(
                    Answer.YES,
                    Reason.READ_BY_PROGRAM,
                    defines + ", and the host plugin of LLVM " + release + " writes DebugKind into it.",
                    "Switch it on. There is no device runtime here, so the program's own code decides what it does.",
                    null);
        }
        String remedy = "Build and run with LLVM 22, whose host plugin writes it.";
        return release > 0 && release <= LAST_HOST_PLUGIN_SEEN_WITHOUT
                ? no(
                        Reason.NOT_IN_RELEASE,
                        defines + ", but LLVM " + release + "'s host plugin never writes it.",
                        remedy)
                : unknown(defines + ". LLVM 22's host plugin writes it and LLVM 19's does not.", remedy);
    }

    /** What no compiler flag can change. */
    private @Nullable DebugVerdict ruledOut(DebugBit bit) {
        boolean amd = image.target().isAmd();
        if (bit == DebugBit.FUNCTION_TRACING && isLlvm18OrLater()) {
            return no(
                    Reason.REMOVED,
                    "The image is from LLVM 18 or later, which accepts the bit but has no tracing code.",
                    TRACING_RECIPE);
        }
        if (amd && (bit == DebugBit.FUNCTION_TRACING || (bit == DebugBit.COMMON_ISSUES && isBeforeLlvm18()))) {
            return no(
                    Reason.SILENT_ON_AMDGPU,
                    "This bit only prints, and the AMDGPU runtime of LLVM 14 to 16 has an empty printf.",
                    bit == DebugBit.FUNCTION_TRACING ? TRACING_RECIPE : "Build for an NVIDIA GPU to see the warnings.");
        }
        if (bit != DebugBit.ALLOCATION_TRACKER) {
            return null;
        }
        String remedy = "Build with LLVM 19 and -fopenmp-target-debug=8.";
        if (isBeforeLlvm18()) {
            return no(Reason.NOT_IN_RELEASE, "The image is from LLVM 17 or earlier, before the tracker came.", remedy);
        }
        if (environment != null && !variables.byName().containsKey("__omp_rtl_device_memory_pool_tracker")) {
            return no(Reason.REMOVED, "The runtime in this image has no __omp_rtl_device_memory_pool_tracker.", remedy);
        }
        return null;
    }

    private DebugVerdict compiledIn(DebugBit bit) throws MalformedImageException {
        Variable variable = compiledKindVariable();
        if (variable == null) {
            return byMessages(
                    bit,
                    environment == null
                            ? "The image is not linked with the device runtime and has no "
                                    + ImageDecoder.COMPILED_DEBUG_KIND
                            : "The optimiser folded " + ImageDecoder.COMPILED_DEBUG_KIND + " away");
        }
        byte[] bytes = variable.read(Integer.BYTES);
        DebugKind kind = new DebugKind(
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt());
        String holds = ImageDecoder.COMPILED_DEBUG_KIND + " is " + kind.describe();
        if (kind.has(bit)) {
            return yes(bit, holds + ".");
        }
        // An optimising link of LLVM 19 folds the program's value into the code, then keeps the runtime's default 0.
        if (kind.bits() == 0 && environment != null && isLlvm18OrLater() && isOptimised()) {
            return byMessages(bit, ImageDecoder.COMPILED_DEBUG_KIND + " reads 0 whatever the flag was");
        }
        return no(Reason.NOT_COMPILED_IN, holds + ", which lacks this bit.", rebuild(kind.with(bit, true)));
    }

    /** The optimiser drops the messages of checks that are off, so in optimised code a message proves its check. */
    private DebugVerdict byMessages(DebugBit bit, String why) throws MalformedImageException {
        String remedy = rebuild(new DebugKind(bit.mask()));
        if (environment == null || bit == DebugBit.ALLOCATION_TRACKER || !isOptimised()) {
            return unknown(why + ", and nothing else in it shows this bit.", remedy);
        }
        if (hasMessages(bit)) {
            return yes(bit, why + ", but the messages of these checks are in the optimised code.");
        }
        return image.target().isAmd()
                ? unknown(why + ", and on AMDGPU even a debug build may keep no messages.", remedy)
                : no(Reason.NOT_COMPILED_IN, why + ", and the messages of these checks are not in the code.", remedy);
    }

    private boolean hasMessages(DebugBit bit) throws MalformedImageException {
        return switch (bit) {
            // A program's own assert has the same message, but not the runtime's source path.
            case ASSERTIONS ->
                variables.containsText("Assertion")
                        && (variables.containsText("/DeviceRTL/") || variables.containsText("openmp/device/"));
            case FUNCTION_TRACING -> variables.containsText("Thread %u Entering");
            case COMMON_ISSUES ->
                variables.containsText("nullptr returned by malloc!\n")
                        || variables.containsText("Shared memory stack full");
            case ALLOCATION_TRACKER -> false;
        };
    }

    private DebugVerdict yes(DebugBit bit, String evidence) {
        String remedy = "Switch it on, or run with LIBOMPTARGET_DEVICE_RTL_DEBUG=" + bit.mask() + ".";
        if (bit == DebugBit.FUNCTION_TRACING && !hasRepairedTracer()) {
            String repair = "Link a device runtime whose depth counter is repaired, as docs/debug-kind.md shows. ";
            return new DebugVerdict(Answer.YES, Reason.RUNS_AWAY, evidence, repair + remedy, RUNAWAY);
        }
        String caution = null;
        if (bit == DebugBit.ASSERTIONS && isBeforeLlvm18()) {
            caution = image.target().isAmd()
                    ? "On AMDGPU a failed check stops the kernel without a message."
                    : "LLVM 15 and 16 raise false alarms in correct programs with nested parallel regions or tasks.";
        }
        return new DebugVerdict(Answer.YES, Reason.COMPILED_IN, evidence, remedy, caution);
    }

    /** The repair moves the depth counter from shared to global memory. */
    private boolean hasRepairedTracer() {
        Variable counter = variables.byName().get("_ZL5Level");
        return counter != null && counter.placement().section().contains("global");
    }

    private @Nullable Variable compiledKindVariable() {
        Variable variable = variables.byName().get(ImageDecoder.COMPILED_DEBUG_KIND);
        return variable != null && variable.size() == Integer.BYTES ? variable : null;
    }

    /** Any optimisation inlines the runtime's start-up into the kernels. */
    private boolean isOptimised() {
        return !variables.definesFunction("__kmpc_target_init");
    }

    private boolean isLlvm18OrLater() {
        if (environment != null) {
            return environment.size() >= ENVIRONMENT_SIZE_WITHOUT_TRACING;
        }
        return !kernels.isEmpty() && !isBeforeLlvm18();
    }

    private boolean isBeforeLlvm18() {
        if (environment != null) {
            return environment.size() < ENVIRONMENT_SIZE_WITHOUT_TRACING;
        }
        return kernels.stream().anyMatch(kernel -> !kernel.modeVariables().isEmpty());
    }

    private static String rebuild(DebugKind kind) {
        return "Build with -fopenmp-target-debug=" + Integer.toUnsignedString(kind.bits()) + ".";
    }

    private static DebugVerdict no(Reason reason, String evidence, String remedy) {
        return new DebugVerdict(Answer.NO, reason, evidence, remedy, null);
    }

    private static DebugVerdict unknown(String evidence, String remedy) {
        return new DebugVerdict(Answer.UNKNOWN, Reason.NO_EVIDENCE, evidence, remedy, null);
    }
}
