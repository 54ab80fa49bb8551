package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.trace.log.dialect.FunctionTraceLines;
import org.offscope.trace.log.dialect.LineTokenizer;
import org.offscope.trace.log.token.Line;
import org.offscope.trace.log.token.LinePrefixes;
import org.offscope.trace.log.token.Token;
import org.offscope.trace.log.token.Token.Plain;

/**
 * How a terminal, a web page or a mail program has broken a log's long lines. Texts here have one char for each byte.
 *
 * @param width that no piece exceeds
 * @param atBlanks whether lines were broken between words, rather than at the last column
 */
public record LineWrapping(int width, boolean atBlanks) {
    /** How much of a log {@link #detect} wants to see. */
    public static final int SAMPLE_BYTES = 1 << 18;

    private static final int SAMPLE_LINES = 100;
    private static final int NARROWEST = 40;

    /** The wrapping whose undoing mends most of the lines that are not understood at the start of a log, if any does. */
    public static Optional<LineWrapping> detect(byte[] head) {
        String text = new String(head, ISO_8859_1);
        List<String> sample = new ArrayList<>();
        int width = 0;
        List<Integer> broken = new ArrayList<>();
        int ofRuntimes = 0;
        for (int start = 0, end; ofRuntimes < SAMPLE_LINES && (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            String line = withoutLineEnd(text.substring(start, end));
            Token token = read(line).token();
            if (token != Plain.OUTPUT) {
                width = Math.max(width, line.length());
                if (token == Plain.NOT_UNDERSTOOD) {
                    broken.add(line.length());
                }
                ofRuntimes++;
            }
            sample.add(line);
        }
        return broken.isEmpty() || width < NARROWEST
                ? Optional.empty()
                : best(String.join("\n", sample), width, broken);
    }

    /** {@code broken} has the lengths of the lines that are not understood. */
    private static Optional<LineWrapping> best(String sample, int width, List<Integer> broken) {
        boolean ragged = Collections.frequency(broken, width) * 2 < broken.size();
        Optional<LineWrapping> best = Optional.empty();
        long fewest = (broken.size() + 1L) / 2;
        for (LineWrapping candidate : List.of(new LineWrapping(width, ragged), new LineWrapping(width, !ragged))) {
            long left = candidate
                    .rejoined(sample)
                    .filter(line -> read(line).token() == Plain.NOT_UNDERSTOOD)
                    .count();
            if (left < fewest) {
                fewest = left;
                best = Optional.of(candidate);
            }
        }
        return best;
    }

    private Stream<String> rejoined(String text) {
        try (InputStream whole = rejoin(new ByteArrayInputStream(text.getBytes(ISO_8859_1)))) {
            return new String(whole.readAllBytes(), ISO_8859_1).lines();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The log with its runtimes' lines whole again. */
    public InputStream rejoin(InputStream log) {
        return new RejoinedLines(log, this);
    }

    /** The sentence that tells the user. */
    public String notice(String name) {
        return name + " has its lines broken at column " + width
                + ". They were joined again, which is an inference; line numbers count the joined lines.";
    }

    /** Whether a {@code line}, whose last row is {@code piece}, goes on in the {@code next} row of the file. */
    boolean continues(String line, String piece, String next) {
        int blank = next.indexOf(' ');
        int firstWord = blank < 0 ? next.length() : blank + 1;
        // A terminal drops the blanks that a row ends in.
        int needed = atBlanks ? 1 + firstWord : 2;
        boolean full = piece.length() + needed > width && (atBlanks || piece.length() <= width);
        boolean beginsCall = FunctionTraceLines.namesRuntimeSource(next);
        if (line.isBlank()) {
            // An indent is left on a row of its own if the path after it does not fit.
            return beginsCall && !line.isEmpty() && line.length() + firstWord >= width;
        }
        boolean broken = piece.length() > width / 2 && read(line).token() == Plain.NOT_UNDERSTOOD;
        if (piece.length() == width
                && line.strip().startsWith("/")
                && !line.strip().contains(" ")) {
            return true; // A path, cut too early to tell whose it is.
        }
        // The end of a path, with the rest of its call, looks like a whole call.
        boolean endsCall = broken && !beginsCall && FunctionTraceLines.namesRuntimeSource(line);
        return !next.isBlank() && (full || broken) && (!startsAnew(next) || (endsCall && isCall(next)));
    }

    private static boolean isCall(String text) {
        return read(text).token() instanceof Token.Call;
    }

    /** What stood between a piece and the rest of its line. */
    String gapAfter(String piece) {
        boolean cutInWord = piece.length() == width && !(atBlanks && piece.indexOf(' ') >= 0);
        return cutInWord || piece.endsWith(" ") ? "" : " ";
    }

    private static boolean startsAnew(String text) {
        Line line = read(text);
        return line.token() != Plain.OUTPUT && line.irregularity() == null;
    }

    static String withoutLineEnd(String line) {
        int end = line.length() - (line.endsWith("\n") ? 1 : 0);
        return line.substring(0, end > 0 && line.charAt(end - 1) == '\r' ? end - 1 : end);
    }

    private static Line read(String line) {
        byte[] bytes = line.getBytes(ISO_8859_1);
        return LineTokenizer.read(bytes, new LinePrefixes(bytes, bytes.length).strip(0), bytes.length);
    }
}
