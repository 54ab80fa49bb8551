package org.offscope.trace.log.dialect;

import static org.offscope.trace.log.token.Cursor.NOT_FOUND;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.Token;

/** What the device runtime prints: {@code FILE:LINE: Thread N Entering FUNCTION}, and failed assertions. */
public final class FunctionTraceLines {
    private static final int BLANKS_PER_LEVEL = 2;
    private static final String FOLDER = "/openmp/lib";
    private static final String RUNTIME_FOLDER = "/openmp/libomptarget/DeviceRTL/";
    private static final Pattern IN_RUNTIME_FOLDER = Pattern.compile(RUNTIME_FOLDER + "[^ :]*(:[0-9]*(:( .*)?)?)?");

    private FunctionTraceLines() {}

    static @Nullable Line read(Cursor whole, int lineStart) {
        Token call = call(whole.copy(), lineStart);
        Token token = call != null ? call : assertion(whole.copy());
        if (token == null && isBrokenOff(whole)) {
            token = Token.Plain.NOT_UNDERSTOOD;
        }
        return token == null ? null : Line.of(token);
    }

    public static boolean namesRuntimeSource(String line) {
        return line.contains(FOLDER);
    }

    /** Whether a line starts with a place in the device runtime's source, or with as much of one as it has room for. */
    private static boolean isBrokenOff(Cursor text) {
        int folder = text.find(FOLDER);
        if (folder == NOT_FOUND || text.slice(text.position(), folder).contains(" ")) {
            return false;
        }
        String rest = text.slice(folder, text.end()).text();
        return RUNTIME_FOLDER.startsWith(rest)
                || IN_RUNTIME_FOLDER.matcher(rest).matches();
    }

    private static @Nullable Token call(Cursor text, int lineStart) {
        Cursor head = text.before(": Thread ");
        text.count();
        if (text.expect(" Entering ").failed()) {
            return null;
        }
        // An early revision printed "Line N" in place of the file.
        int wordEnd = head.findLast("Line ");
        boolean early = wordEnd != NOT_FOUND && !head.slice(wordEnd, head.end()).contains(":");
        int start = early ? wordEnd : Math.max(head.position(), head.findLast(" ") + 1);
        CachedLocation place = CachedLocation.read(head.slice(start, head.end()));
        if (place == null && !early) {
            return null;
        }
        int blanks = 0;
        while (start - blanks > lineStart && text.byteAt(start - blanks - 1) == ' ') {
            blanks++;
        }
        // An indent is even. A known wrapper may have taken one blank too many, and an unknown one left one of its own.
        int indent = start - blanks == lineStart ? blanks + 1 : blanks;
        long level = blanks < LineTokenizer.RUNAWAY_BLANKS ? indent / BLANKS_PER_LEVEL : Events.ABSENT;
        return new Token.Call(CachedName.of(text), place, level);
    }

    /** The C library's line for an assertion on the host starts with the program's name, and so is left alone. */
    private static @Nullable Token assertion(Cursor text) {
        if (!text.endsWith(" failed.") || !text.contains(" Assertion ")) {
            return null;
        }
        CachedLocation place = CachedLocation.read(text.before(": "));
        return place == null ? null : new Token.Assertion(CachedName.of(text), place);
    }
}
