package org.offscope.trace.log.dialect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.Failure.KernelThread;
import org.offscope.trace.Failure.Kind;
import org.offscope.trace.Failure.Range;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/** Compute Sanitizer, Intel's driver, IBM's runtime, and the first lines of the tables that profilers print. */
final class ToolLines {
    private static final String SANITIZER = "========= ";
    private static final Keywords OTHER_CHECKS =
            new Keywords("Uninitialized ", "Error: ", "Warning: ", "Barrier error", "Leaked ", "Malloc/Free ");
    private static final Keywords EXCEPTIONS = new Keywords(
            "Invalid ",
            "Illegal instruction",
            "Misaligned ",
            "Out-of-range ",
            "Stack overflow",
            "Trace/breakpoint trap");
    private static final Pattern CODE = Pattern.compile(
            "at (?:0x\\p{XDigit}+ in (?:(?<oldFile>[^:]+):(?<oldLine>\\d{1,9}):)?(?<old>.+)|(?<symbol>.+)\\+0x\\p{XDigit}+(?: in (?<file>.+):(?<line>\\d{1,9}))?)");

    private static final int LONGEST_PLACE = 1 << 12;

    private ToolLines() {}

    static @Nullable Token read(Cursor line) {
        if (line.skip(SANITIZER)) {
            return sanitizer(line);
        } else if (line.at("Segmentation fault from GPU at ")) {
            return FailureReports.line(Reporter.INTEL, FailureRole.CAUSE, line);
        } else if (line.at("Encountered a map that partially includes ")) {
            return FailureReports.line(Reporter.OTHER, FailureRole.HEADLINE, line);
        }
        return beginsProfile(line) ? Plain.PROFILE : null;
    }

    private static boolean beginsProfile(Cursor line) {
        return line.at("LIBOMPTARGET_PLUGIN_PROFILE(")
                || line.at("=== Device Timing Summary")
                || (line.at("==") && line.endsWith("== Profiling result:"))
                || ((line.at("Time (%)  ") || line.at("Time(%)  ")) && line.contains(" Total Time "));
    }

    private static @Nullable Token sanitizer(Cursor body) {
        if (EXCEPTIONS.at(body)) {
            Failure failure = Failure.of(
                    body.at("Stack") ? Kind.STACK_OVERFLOW : body.at("Trace") ? Kind.TRAP : Kind.FAULT,
                    Reporter.COMPUTE_SANITIZER,
                    body.text());
            return new Token.FailureLine(FailureRole.HEADLINE, failure, FailureReports.note(body));
        } else if (OTHER_CHECKS.at(body)) {
            return Plain.NOT_UNDERSTOOD;
        }
        Failure detail = detail(body.copy().skipBlanks());
        return detail == null ? null : new Token.FailureLine(FailureRole.DETAIL, detail, FailureReports.note(body));
    }

    private static @Nullable Failure detail(Cursor line) {
        String text = line.text();
        Matcher code = CODE.matcher(text.length() > LONGEST_PLACE ? "" : text);
        Kind kind = text.endsWith("misaligned")
                ? Kind.MISALIGNED
                : text.endsWith("out of bounds") ? Kind.OUT_OF_BOUNDS : Kind.FAULT;
        String symbol = null;
        SourceLocation place = null;
        KernelThread thread = null;
        Range access = null;
        Range buffer = null;
        if (code.matches()) {
            boolean isOld = code.group("old") != null;
            String file = code.group(isOld ? "oldFile" : "file");
            symbol = code.group(isOld ? "old" : "symbol");
            place = file == null
                    ? null
                    : new SourceLocation(file, Integer.parseInt(code.group(isOld ? "oldLine" : "line")), 0);
        } else if (line.skip("by thread (")) {
            long index = line.count();
            // An OpenMP grid has one dimension.
            thread = new KernelThread(line.expect(",0,0) in block (").count(), (int) index);
            line.expect(",0,0)");
        } else if (line.skip("Access at ") || line.skip("Access to ") || line.skip("Address ")) {
            access = new Range(line.address(), Events.ABSENT);
        } else if (line.skip("and is ")) {
            buffer = new Range(
                    line.expectPast(" allocation at ").address(),
                    line.expect(" of size ").count());
        } else {
            return null;
        }
        return line.failed()
                ? null
                : new Failure(kind, Reporter.COMPUTE_SANITIZER, text, symbol, thread, access, buffer, null, place);
    }
}
