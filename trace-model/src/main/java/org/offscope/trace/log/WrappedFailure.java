package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Failure;
import org.offscope.trace.log.dialect.LineTokenizer;
import org.offscope.trace.log.parser.ProcessParser;
import org.offscope.trace.log.token.Token;

/**
 * A failure's line that may go on in the next ones, as it does when an editor has broken it between words.
 *
 * @param text the line with those that followed it
 * @param told what the parser has of it
 * @param isJoined whether a later line has added something
 */
record WrappedFailure(String text, Failure told, int lines, boolean isJoined) {
    private static final int MOST_LINES = 6;
    private static final int LONGEST = 1 << 10;

    static @Nullable WrappedFailure of(String text, Failure told) {
        return text.length() > LONGEST ? null : new WrappedFailure(text.strip(), told, 1, false);
    }

    /** Joins a line that is no runtime's if that tells more, or ends a sentence that was joined before. Null once no more can follow. */
    @Nullable
    WrappedFailure goOn(String next, ProcessParser parser) {
        if (next.isBlank() || next.length() > LONGEST || lines == MOST_LINES) {
            return null;
        }
        String joined = text + " " + next.strip();
        byte[] bytes = joined.getBytes(UTF_8);
        if (LineTokenizer.read(bytes, 0, bytes.length).token() instanceof Token.FailureLine line
                && (tellsMore(line.failure()) || (isJoined && !text.endsWith(".") && joined.endsWith(".")))) {
            parser.mend(told, line.failure());
            return new WrappedFailure(joined, line.failure(), lines + 1, true);
        }
        return text.endsWith(".") ? null : new WrappedFailure(joined, told, lines + 1, isJoined);
    }

    /** The kind of a whole sentence stays, whatever the program prints after it. */
    private boolean tellsMore(Failure whole) {
        return !text.endsWith(".")
                && ((told.kind() == Failure.Kind.OTHER && whole.kind() != Failure.Kind.OTHER)
                        || !told.merge(told.kind(), whole).equals(told));
    }
}
