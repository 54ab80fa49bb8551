package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.Lane;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Shape;

/** {@code NVCOMPILER_ACC_NOTIFY} of NVIDIA's compilers, for OpenMP and OpenACC, and their failure reports. */
final class NvidiaLines {
    private NvidiaLines() {}

    static @Nullable Line read(Cursor line) {
        Token failure = failure(line);
        failure = failure != null ? failure : aroundFailure(line.copy());
        if (failure != null) {
            return Line.of(failure);
        }
        Cursor fields = line.copy();
        String verb = fields.word();
        if (!fields.skipBlanks().skip("CUDA ") || !(fields.skip("data") || fields.skip("kernel"))) {
            return null;
        }
        Token token = switch (verb) {
            case "upload" -> copy(EventKind.COPY_TO_DEVICE, fields);
            case "download" -> copy(EventKind.COPY_FROM_DEVICE, fields);
            case "launch" -> launch(fields);
            case "create" -> mapping(EventKind.ALLOCATE, fields);
            case "delete" -> mapping(EventKind.RELEASE, fields);
            default -> null;
        };
        if (token == null || !fields.contains("=")) {
            return null;
        }
        long thread = number(fields, " threadid=");
        // Data lines count threads from 1, and OpenMP's launch lines from 0.
        thread = thread == ABSENT ? number(fields, " host-threadid=") : thread - 1;
        int lane = thread < 0 ? Lane.UNKNOWN : (int) thread;
        return new Line(token, Line.deviceNumber(number(fields, " device=")), lane, 0, null);
    }

    private static @Nullable Token failure(Cursor line) {
        FailureRole role;
        if (line.at("Failing in Thread:")
                || line.at("FATAL ERROR: data in ")
                || line.at("FATAL ERROR: variable in data clause")
                || (line.at("Out of memory allocating ") && line.contains(" bytes of device memory"))) {
            role = line.at("Failing") ? FailureRole.HINT : FailureRole.CAUSE;
        } else if (line.at("Accelerator Fatal Error")
                || line.at("Fatal error: Could not run target region")
                || (line.at("call to cu") && line.contains(" returned error "))) {
            role = FailureRole.HEADLINE;
        } else {
            return null;
        }
        return FailureReports.line(Reporter.NVIDIA, role, line);
    }

    /** The present table that comes before a failure, and the place that comes after it. */
    private static @Nullable Token aroundFailure(Cursor line) {
        if (line.at("Present table dump for device")) {
            return new Token.Table(null, false);
        } else if (line.skip("host:") && line.contains(" presentcount:")) {
            return tableRow(line);
        } else if (line.skip("File: ")) {
            return new Token.FailurePlace(line.text(), 0);
        } else if (line.skip("Line: ")) {
            long number = line.count();
            return line.failed() || !line.atEnd() ? null : new Token.FailurePlace("", (int) number);
        } else if (line.skip("file:") && line.contains(" line:")) {
            Cursor file = line.beforeLast(" line:").beforeLast(" ");
            long number = line.count();
            return line.failed() ? null : new Token.FailurePlace(file.text(), (int) number);
        }
        return null;
    }

    private static Token tableRow(Cursor row) {
        long host = row.address();
        long device = row.expect(" device:").address();
        long bytes = row.expect(" size:").count();
        long references = row.expect(" presentcount:").count() + (row.skip("+") ? row.count() : 0);
        CachedName name = row.expectPast(" name:").at("(null)") ? null : CachedName.of(row);
        return row.orNotUnderstood(
                new Token.Mapping(EventKind.TABLE_ROW, name, host, device, bytes, references, ABSENT, null));
    }

    private static Token copy(EventKind kind, Cursor fields) {
        long bytes = number(fields, " bytes=");
        return bytes == ABSENT
                ? Token.Plain.NOT_UNDERSTOOD
                : new Token.Copy(LineRole.ONLY, kind, variable(fields), ABSENT, ABSENT, bytes, ABSENT, place(fields));
    }

    private static Token mapping(EventKind kind, Cursor fields) {
        long bytes = number(fields, " bytes=");
        return new Token.Mapping(kind, variable(fields), ABSENT, ABSENT, bytes, ABSENT, ABSENT, place(fields));
    }

    private static Token launch(Cursor fields) {
        Cursor name = fields.copy();
        String symbol = name.skipPast(" kernelname=") ? name.word() : null;
        Shape shape = new Shape(
                extent(fields, " grid="),
                extent(fields, " block="),
                number(fields, " num_teams="),
                number(fields, " thread_limit="),
                ABSENT,
                ABSENT,
                null);
        return shape.blocks() == ABSENT
                ? Token.Plain.NOT_UNDERSTOOD
                : new Token.Launch(LineRole.ONLY, symbol, place(fields), shape);
    }

    /** {@code <<<32,1,1>>>} for OpenMP, {@code 32x4} for OpenACC. */
    private static long extent(Cursor fields, String key) {
        Cursor field = fields.copy().expectPast(key);
        field.skip("<<<");
        long product = field.product();
        while (field.skip("x")) {
            product *= field.count();
        }
        return field.failed() ? ABSENT : product;
    }

    private static long number(Cursor fields, String key) {
        Cursor field = fields.copy();
        long value = field.expectPast(key).count();
        return field.failed() ? ABSENT : value;
    }

    private static @Nullable CachedName variable(Cursor fields) {
        Cursor field = fields.copy();
        Cursor name = field.expectPast(" variable=").beforeLast(" bytes=");
        return field.failed() ? null : CachedName.of(name);
    }

    private static @Nullable CachedLocation place(Cursor fields) {
        Cursor field = fields.copy();
        Cursor file = field.expectPast("file=").before(" function=");
        return field.failed() ? null : CachedLocation.of(file.text(), number(field, " line="), 0);
    }
}
