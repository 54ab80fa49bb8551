package org.offscope.app.shared;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Words as a shell splits them: by blanks, with quotes and backslashes. Nothing is expanded. */
public final class ShellWords {
    private static final Pattern PIECE =
            Pattern.compile("(\\s+)|'([^']*)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(.)|([^\\s'\"\\\\]+)", Pattern.DOTALL);
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

    private ShellWords() {}

    /** Throws IllegalArgumentException, with a sentence, if a quote is left open. */
    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        boolean inWord = false;
        Matcher piece = PIECE.matcher(line);
        for (int at = 0; at < line.length(); at = piece.end()) {
            if (!piece.region(at, line.length()).lookingAt()) {
                throw new IllegalArgumentException("A quote or a backslash is left open in: " + line);
            }
            boolean blank = piece.group(1) != null;
            if (!blank) {
                words.add((inWord ? words.removeLast() : "") + textOf(piece));
            }
            inWord = !blank;
        }
        return words;
    }

    private static String textOf(Matcher piece) {
        if (piece.group(3) != null) {
            return piece.group(3).replaceAll("\\\\([\"\\\\$`])", "$1");
        }
        return piece.group(2) != null ? piece.group(2) : piece.group(4) != null ? piece.group(4) : piece.group(5);
    }

    /** A line that {@link #split} takes apart into {@code words} again. */
    public static String join(List<String> words) {
        return words.stream()
                .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
