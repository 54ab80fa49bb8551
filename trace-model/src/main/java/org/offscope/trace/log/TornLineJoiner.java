package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.log.dialect.LineTokenizer;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/**
 * Mends the lines of one process's standard output that its standard error has cut in two. Redirected output is
 * flushed in blocks, so half a line may stand before a runtime's prefix and the other half many lines later.
 */
final class TornLineJoiner {
    private static final int MAX_LEAD_CHARS = 4096;

    private @Nullable String lead;

    /** Reads again the text of the line being parsed. */
    interface LineText {
        String read() throws IOException;
    }

    boolean isWaiting() {
        return lead != null;
    }

    /** The line itself, or what it says together with the half that was waiting for it. */
    Line join(Line line, LineText text) throws IOException {
        String head = lead;
        Line.Irregularity irregularity = line.irregularity();
        String ownLead = irregularity == null ? "" : irregularity.lead();
        if (!mayBeSecondHalf(line.token())) {
            // What stands before a fatal line is its own location.
            if (!ownLead.isEmpty() && !(line.token() instanceof Token.FailureLine)) {
                String joined = head == null ? ownLead : head + ownLead;
                lead = joined.length() <= MAX_LEAD_CHARS ? joined : null;
            }
            return line;
        }
        if (head == null) {
            return line;
        }
        lead = null;
        byte[] whole = (head + text.read()).getBytes(UTF_8);
        Line mended = LineTokenizer.read(whole, 0, whole.length);
        return mended.token() instanceof Plain ? line : mended;
    }

    private static boolean mayBeSecondHalf(Token token) {
        return token == Plain.OUTPUT || token instanceof Token.Call || token instanceof Token.Assertion;
    }
}
