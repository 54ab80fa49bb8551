package org.offscope.trace.log.dialect;

import static org.offscope.trace.Events.ABSENT;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LineRole;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;
import org.offscope.trace.log.token.Token.Shape;

/** {@code CRAY_ACC_DEBUG} at levels 1 to 3. Programs print {@code ACC:} too, so free text proves nothing. */
final class CrayLines {
    private CrayLines() {}

    static @Nullable Line read(Cursor line) {
        if (!line.skip("ACC:")) {
            return null;
        }
        line.skipBlanks();
        return line.skip("Get Device ") ? Line.on(line.decimal(), Plain.VERBOSE_CHATTER) : Line.of(token(line));
    }

    private static Token token(Cursor body) {
        if (body.skip("Start transfer ")) {
            return new Token.TransferStart(place(body));
        } else if (body.skip("End transfer ") || (body.at("Transfer ") && body.contains(" items "))) {
            long toDevice = body.expectPast("(to acc ").count();
            long fromDevice = body.expect(" bytes, to host ").count();
            return body.expect(" bytes").orNotUnderstood(new Token.TransferEnd(toDevice, fromDevice, place(body)));
        } else if (body.skip("Execute kernel ") || body.skip("Start kernel ")) {
            return launch(body);
        } else if (body.skip("blocks:")) {
            return body.orNotUnderstood(new Token.Details(Shape.grid(body.product(), ABSENT), false));
        } else if (body.skip("threads:")) {
            return body.orNotUnderstood(new Token.Details(Shape.grid(ABSENT, body.product()), false));
        } else if (body.contains("CRAY_ACC_ERROR")) {
            return FailureReports.line(Reporter.CRAY, FailureRole.HEADLINE, body, place(body.copy()));
        } else if (body.at("find_in_present_table failed") || body.at("ERROR ")) {
            return FailureReports.line(Reporter.CRAY, FailureRole.CAUSE, body, place(body.copy()));
        } else if (body.contains("'") && body.contains(" bytes)")) {
            return item(body);
        }
        return levelThree(body);
    }

    private static @Nullable CachedLocation place(Cursor body) {
        return body.skipPast(" from ")
                ? CachedLocation.read(body.contains(" on the device") ? body.before(" on the device") : body.copy())
                : null;
    }

    private static Token launch(Cursor body) {
        String symbol = body.word();
        long blocks = body.skipPast(" blocks:") ? body.product() : ABSENT;
        long threads = body.skipPast(" threads:") ? body.product() : ABSENT;
        Token launch = new Token.Launch(LineRole.ONLY, symbol, place(body.copy()), Shape.grid(blocks, threads));
        return body.expectPast(" from").orNotUnderstood(launch);
    }

    /** {@code allocate, copy to acc 'x(:)' (819200 bytes)} */
    private static Token item(Cursor body) {
        Cursor actions = body.before("'");
        CachedName name = CachedName.of(body.beforeLast("'"));
        long bytes = body.expectPast("(").count();
        EventKind copy = null;
        if (actions.contains("copy to acc")) {
            copy = EventKind.COPY_TO_DEVICE;
        } else if (actions.contains("copy to host")) {
            copy = EventKind.COPY_FROM_DEVICE;
        }
        // The transfer's last line has the totals, so a variable in a form unknown here is not lost.
        return body.failed()
                ? Plain.CHATTER
                : new Token.TransferItem(name, bytes, actions.contains("allocate"), copy, actions.contains("free"));
    }

    private static Token levelThree(Cursor body) {
        Token token = Plain.CHATTER;
        if (body.skip("add to present table index ")) {
            long host = body.expectPast(": host ").address();
            long end = body.expect(" to ").address();
            long device = body.expect(", acc ").address();
            token = new Token.Memory(Token.Mapping.uncounted(EventKind.ALLOCATE, null, host, device, end - host));
        } else if (body.skip("remove acc ")) {
            token = new Token.Memory(Token.Mapping.uncounted(EventKind.RELEASE, null, ABSENT, body.address(), ABSENT));
        } else if (body.skipPast(" copy host to acc (host ")) {
            long host = body.address();
            long device = body.expect(" to acc ").address();
            token = copy(EventKind.COPY_TO_DEVICE, host, device, body);
        } else if (body.skipPast(" copy acc to host (acc ")) {
            long device = body.address();
            long host = body.expect(" to host ").address();
            token = copy(EventKind.COPY_FROM_DEVICE, host, device, body);
        }
        return body.failed() ? Plain.CHATTER : token;
    }

    private static Token copy(EventKind kind, long host, long device, Cursor size) {
        return Token.Copy.of(
                LineRole.ONLY, kind, null, host, device, size.expect(") size =").count());
    }
}
