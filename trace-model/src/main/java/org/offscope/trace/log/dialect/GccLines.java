package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;
import org.offscope.trace.log.token.Token.Shape;

/** libgomp's diagnostics, and its plugins' {@code GCN_DEBUG} and {@code GOMP_DEBUG} lines. */
final class GccLines {
    /** The program goes on after these. */
    private static final Keywords HARMLESS = new Keywords(
            "GCN fatal error: Run-time could not be initialized",
            "while loading ",
            "missing function was ",
            "cuInit error",
            "error directive encountered",
            "Invalid value for ",
            "Unknown value for ",
            "Value too large for ",
            "All places have been removed",
            "None of the places ",
            "Logical CPU ",
            "Stack size ",
            "OMP_PLACES ",
            "Affinity not supported",
            "Number of places reduced",
            "Error reading ");

    /** These come when libgomp tidies up, or repeats what its plugin has just said. */
    private static final Keywords AFTERMATH = new Keywords(
            "cuMemFree",
            "cuModuleUnload",
            "cuStreamDestroy",
            "cuCtxDestroy",
            "device finalization failed",
            "device initialization failed",
            "image unload fail",
            "Cannot map target functions",
            "error in freeing",
            "Copying of ",
            "device memory allocation fail");

    private GccLines() {}

    static @Nullable Line read(Cursor line) {
        if (line.skip("GCN debug:")) {
            return gcnDebug(line.skipBlanks());
        }
        Token token = token(line);
        return token == null ? null : Line.of(token);
    }

    private static @Nullable Token token(Cursor line) {
        if (line.skip("GCN warning: ")) {
            return line.contains("doing a host fallback") ? Plain.FALLBACK : FailureReports.note(line);
        } else if (line.skip("libgomp: ")) {
            return diagnostic(line);
        } else if (line.skip("GOMP_OFFLOAD_run: kernel ")) {
            return openMpLaunch(line);
        } else if (line.skip("nvptx_exec: kernel ")) {
            return line.endsWith(": finished") ? Plain.CHATTER : openAccLaunch(line);
        }
        return line.at("Disabling nvptx offloading") ? FailureReports.note(line) : null;
    }

    private static Token diagnostic(Cursor body) {
        if (HARMLESS.at(body)) {
            return FailureReports.note(body);
        }
        FailureRole role = FailureRole.HEADLINE;
        if (AFTERMATH.at(body)) {
            role = FailureRole.AFTERMATH;
        } else if (body.at("GCN fatal error") || body.at("Link error log")) {
            role = FailureRole.CAUSE;
        }
        return FailureReports.line(Reporter.GCC, role, body);
    }

    private static Token openMpLaunch(Cursor line) {
        String symbol = line.before(": launch ").text();
        long teams = line.expect("[(teams:").count();
        long lanes = line.expectPast("(lanes:").count();
        long threads = line.expectPast("(threads:").count();
        return launch(line.expect(")"), symbol, Shape.grid(teams, lanes * threads));
    }

    private static Token openAccLaunch(Cursor line) {
        String symbol = line.before(": launch ").text();
        long gangs = line.expect("gangs=").count();
        long workers = line.expect(", workers=").count();
        long vectors = line.expect(", vectors=").count();
        return launch(line, symbol, Shape.grid(gangs, workers * vectors));
    }

    private static Token launch(Cursor line, String symbol, Shape shape) {
        return line.orNotUnderstood(new Token.Launch(LineRole.ONLY, symbol, null, shape));
    }

    private static Line gcnDebug(Cursor body) {
        if (body.skip("Going to dispatch kernel ")) {
            String symbol = body.before(" on device ").text();
            return Line.on(body.decimal(), launch(body, symbol, Shape.UNKNOWN));
        } else if (body.skip("Copying ") && body.atDigit()) {
            return gcnCopy(body);
        } else if (body.skip("Allocating ") && body.atDigit() && body.contains(" bytes on device ")) {
            long bytes = body.count();
            return gcnMemory(EventKind.ALLOCATE, bytes, body.expect(" bytes on device "));
        } else if (body.skip("Freeing memory on device ")) {
            return gcnMemory(EventKind.RELEASE, ABSENT, body);
        } else if (body.skip("GCN launch actuals:")) {
            long blocks = body.expectPast("normalized grid:[").product();
            long threads = body.expectPast("workgroup:[").product();
            return Line.of(body.orNotUnderstood(new Token.Details(Shape.grid(blocks, threads), true)));
        }
        return Line.of(Plain.VERBOSE_CHATTER);
    }

    private static Line gcnMemory(EventKind kind, long bytes, Cursor device) {
        return Line.on(
                device.decimal(), device.orNotUnderstood(Token.Mapping.uncounted(kind, null, ABSENT, ABSENT, bytes)));
    }

    private static Line gcnCopy(Cursor body) {
        long bytes = body.count();
        boolean fromHost = body.expect(" bytes from ").skip("host");
        long sourceDevice = fromHost ? Line.NO_DEVICE : body.expect("device").decimal();
        long source = body.expect(" (").address();
        boolean toHost = body.expect(") to ").skip("host");
        long device = toHost ? sourceDevice : body.expect("device").decimal();
        long target = body.expect(" (").address();
        Token copy;
        if (toHost) {
            copy = Token.Copy.of(LineRole.ONLY, EventKind.COPY_FROM_DEVICE, null, target, source, bytes);
        } else if (fromHost) {
            copy = Token.Copy.of(LineRole.ONLY, EventKind.COPY_TO_DEVICE, null, source, target, bytes);
        } else {
            copy = Token.Copy.of(LineRole.ONLY, EventKind.COPY_ON_DEVICE, null, ABSENT, target, bytes);
        }
        return Line.on(device, body.expect(")").orNotUnderstood(copy));
    }
}
