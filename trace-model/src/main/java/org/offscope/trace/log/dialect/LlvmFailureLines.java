package org.offscope.trace.log.dialect;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Token;

/** The failure reports of libomptarget, its plugins and the ROCr runtime under them. */
final class LlvmFailureLines {
    /** The word that ends a prefix. {@code DRIVER} is {@code CUDA error:}, which programs print too. */
    enum Severity {
        WARNING,
        MESSAGE,
        ERROR,
        DRIVER,
        FATAL
    }

    private static final Keywords WARNINGS = new Keywords("WARNING", "Warning", "warning:");

    /** A plugin that cannot start is passed over. That only matters if the program then fails for want of it. */
    private static final Keywords NOT_STARTED = new Keywords(
            "cuInit",
            "hsa_init",
            "nitialize plugin",
            "nitialize device ",
            "nitializing HSA",
            "nitializing CUDA",
            "nitialize CUDA",
            "nitialize AMDGPU",
            "Failed to load CUDA",
            "Failed to load HSA",
            "Unable to load library",
            "no CUDA-capable device",
            "driver version is insufficient");

    private static final Keywords NOT_LAUNCHED = new Keywords(
            "Failed to process data before launching the kernel", "does not have a matching target pointer");
    private static final Keywords CONSEQUENCES = new Keywords(
            "Call to targetData",
            "Call to target_data",
            "Call to getTargetPointer ",
            "Call to getOrAllocTgtPtr ",
            "Failed to process data ",
            "Executing target region abort target",
            "Copying data to device failed",
            "Copying data from device failed",
            "Failed to synchronize device");
    private static final Keywords HINTS =
            new Keywords("Consult http", "Run with LIBOMPTARGET_", "run with env LIBOMPTARGET_", "Source location inf");
    private static final Keywords CLEAN_UP =
            new Keywords("deinit", "Deinit", "unloading", "Unload", "destroy", "Destroy", "CtxRelease");
    private static final Keywords DRIVER_WORDS = new Keywords(
            "Error returned from ",
            "Error when ",
            "an illegal ",
            "out of memory",
            "unspecified launch failure",
            "the launch timed out",
            "misaligned address",
            "device-side assert",
            "too many resources");
    private static final Keywords MAPPING_FAILURES =
            new Keywords("explicit extension not allowed", "device mapping required by");

    private LlvmFailureLines() {}

    /** The body of a line with a prefix of that severity. {@code lead} is what stands before the prefix. */
    static Token read(Severity severity, Cursor body, Cursor lead) {

        if (severity == Severity.FATAL) {
            CachedLocation place = lead.endsWith(": ")
                    ? CachedLocation.read(lead.copy().skipBlanks().beforeLast(": "))
                    : null;
            return FailureReports.line(Reporter.LLVM, FailureRole.FATAL, body, place);
        } else if (MAPPING_FAILURES.at(body)) {
            return failure(FailureRole.HEADLINE, body);
        } else if (severity == Severity.WARNING || WARNINGS.at(body) || body.contains("requires XNACK")) {
            return FailureReports.note(body);
        } else if (NOT_STARTED.in(body)) {
            return failure(FailureRole.SUSPECT, body);
        }
        FailureRole role = switch (severity) {
            // Plugins also use messages to say that all is well.
            case MESSAGE -> FailureRole.SUSPECT;
            case DRIVER -> driverRole(body, lead);
            default -> errorRole(body);
        };
        return failure(role, body);
    }

    private static FailureRole driverRole(Cursor body, Cursor lead) {
        boolean plugins = lead.copy().skipBlanks().atEnd() && DRIVER_WORDS.at(body);
        return plugins ? FailureRole.DRIVER : FailureRole.SUSPECT;
    }

    private static FailureRole errorRole(Cursor body) {
        if (NOT_LAUNCHED.in(body)) {
            return FailureRole.NOT_LAUNCHED;
        } else if (CONSEQUENCES.at(body)) {
            return FailureRole.CONSEQUENCE;
        } else if (HINTS.at(body)) {
            return FailureRole.HINT;
        }
        return CLEAN_UP.in(body) ? FailureRole.AFTERMATH : FailureRole.CAUSE;
    }

    /** Reports that have no prefix, and the one body whose loss to another thread would change a total. */
    static @Nullable Token readBare(Cursor line) {
        if (line.at("Failed to process data before launching the kernel.")) {
            return failure(FailureRole.NOT_LAUNCHED, line);
        } else if (line.at("Memory access fault by GPU ")) {
            return FailureReports.line(Reporter.OTHER, FailureRole.HEADLINE, line);
        } else if (line.at("Too many arguments in kmp_invoke_microtask")) {
            return failure(FailureRole.CAUSE, line);
        } else if (line.at("[GPU Memory Error] ")) {
            return failure(FailureRole.CAUSE, line);
        } else if (line.skip("OFFLOAD ERROR: ")) {
            boolean headline = line.contains("emory access fault") || line.at("execution interrupted");
            return failure(headline ? FailureRole.HEADLINE : FailureRole.CAUSE, line);
        } else if (line.at("OMP: Error #")) {
            return failure(FailureRole.CAUSE, line);
        } else if (line.at("Disassembly for function ")) {
            return failure(FailureRole.DETAIL, line);
        } else if (line.at(":0:rocdevice.cpp") && line.contains("borting with error")) {
            return FailureReports.line(Reporter.OTHER, FailureRole.CAUSE, line);
        }
        boolean remark = line.at("OMP: Warning #")
                || (line.at("Device pointer 0x") && line.contains(" host-issued allocation"))
                || line.at("Kernel 'omp target in ")
                || (line.at("Kernel ") && line.contains(": 'omp target in "));
        return remark ? FailureReports.note(line) : null;
    }

    private static Token failure(FailureRole role, Cursor line) {
        return FailureReports.line(Reporter.LLVM, role, line);
    }
}
