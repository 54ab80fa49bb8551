package org.offscope.trace.findings.scan;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Step;
import org.offscope.trace.query.EventSearch;

/** Phrases that several rules use. */
public final class Wording {
    public static final String REPLAY = " The last launch was captured; replay it to find the thread and the line.";

    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL",
            11, "SIGSEGV", 15, "SIGTERM");

    private Wording() {}

    public static String signal(int number) {
        return number == 0 ? "a signal" : SIGNALS.getOrDefault(number, "signal " + number);
    }

    /** Such as {@code launch 3 of main:12}. */
    public static String launch(Trace trace, int launch) {
        return "launch " + EventSearch.launchNumber(trace, launch) + " of " + kernel(trace, launch);
    }

    /** A sentence with the command that holds the program just before a launch; empty if the kernel has no name. */
    public static String holdAt(Trace trace, int launch) {
        SourceLocation place = trace.locationOf(launch);
        TracedKernel kernel = trace.kernelOf(launch);
        KernelName name = kernel == null ? null : kernel.name();
        String where = place != null ? place.label() : name == null ? null : name.function();
        if (where == null || !where.matches("[\\w.:+-]+")) {
            return "";
        }
        return " To see its arguments: offscope debug --batch -x 'break " + where + " launch "
                + EventSearch.launchNumber(trace, launch) + "' -x continue -x args -- PROGRAM";
    }

    public static String logMore(Failure.Reporter runtime) {
        return "Run it again "
                + switch (runtime) {
                    case LLVM -> "with LIBOMPTARGET_INFO=-1, or under 'offscope record'";
                    case GCC -> "with GOMP_DEBUG=1 (GCN_DEBUG=1 on AMD), or under 'offscope record'";
                    case VIRTUAL_DEVICE -> "under 'offscope record'";
                    case CRAY -> "with CRAY_ACC_DEBUG=3";
                    case NVIDIA -> "with NVCOMPILER_ACC_NOTIFY=3";
                    case INTEL -> "with LIBOMPTARGET_DEBUG=1";
                    case COMPUTE_SANITIZER, OTHER ->
                        "with its runtime's log on: LIBOMPTARGET_INFO=-1 (LLVM, ROCm), GOMP_DEBUG=1 (GCC), CRAY_ACC_DEBUG=3 (Cray) or NVCOMPILER_ACC_NOTIFY=3 (NVIDIA)";
                };
    }

    /** The runtime that a trace is of, by its lines, its failures or its kernels' names. */
    public static Failure.Reporter runtimeOf(Trace trace) {
        Stream<Failure.Reporter> stated = trace.facts().stream().map(fact -> switch (fact) {
            case Fact.Logger logger -> logger.runtime();
            case Failure failure -> failure.runtime();
            default -> Failure.Reporter.OTHER;
        });
        Stream<Failure.Reporter> inferred = trace.kernels().stream()
                .map(TracedKernel::name)
                .filter(Objects::nonNull)
                .filter(name -> name.function() != null)
                .map(name -> name.symbol().contains("$ck_") || name.symbol().contains("_cce$")
                        ? Failure.Reporter.CRAY
                        : name.isLlvmRegion()
                                ? Failure.Reporter.LLVM
                                : name.symbol().startsWith("nvkernel_")
                                        ? Failure.Reporter.NVIDIA
                                        : Failure.Reporter.GCC);
        return Stream.concat(stated, inferred)
                .filter(Failure.Reporter::isRuntime)
                .findFirst()
                .orElse(Failure.Reporter.OTHER);
    }

    public static String variable(@Nullable String name, long bytes) {
        if (name != null) {
            return name;
        }
        return bytes > 0 ? "an unnamed buffer of " + Units.bytes(bytes) : "an unnamed buffer";
    }

    public static String variable(Buffer buffer) {
        return variable(buffer.name(), buffer.bytes());
    }

    /** Such as {@code " at saxpy.c:12"}; empty if the source does not tell where the event happened. */
    public static String at(Trace trace, int event) {
        SourceLocation place = event == Events.NONE ? null : Step.placeOf(trace, event);
        return place == null ? "" : " at " + place.label();
    }

    public static String times(long count) {
        return count == 1 ? "once" : count == 2 ? "twice" : Units.count(count) + " times";
    }

    public static String kernel(Trace trace, int event) {
        TracedKernel kernel = trace.kernelOf(event);
        return kernel == null ? "an unnamed kernel" : kernel.label();
    }

    /** A runtime's own words, quoted, as the end of a sentence. */
    public static String quote(String text) {
        String words = text.strip();
        return "\"" + words + (words.endsWith(".") ? "\"" : "\".");
    }
}
