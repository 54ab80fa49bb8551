package org.offscope.trace.log.token;

import java.util.BitSet;
import java.util.List;

/** Finds the first of several words in a line, at the cost of one table look-up for most bytes. */
public final class Keywords {
    private final List<String> words;
    private final BitSet firstPairs = new BitSet();

    public Keywords(String... words) {
        this.words = List.of(words);
        for (String word : words) {
            firstPairs.set(pair(word.charAt(0), word.charAt(1)));
        }
    }

    private static int pair(int first, int second) {
        return (first & 0xFF) << Byte.SIZE | (second & 0xFF);
    }

    /** The first index from {@code from} on at which a word starts, or {@link Cursor#NOT_FOUND}. */
    public int find(Cursor line, int from) {
        for (int index = from; index < line.end(); index++) {
            if (firstPairs.get(pair(line.byteAt(index), line.byteAt(index + 1))) && at(line.slice(index, line.end()))) {
                return index;
            }
        }
        return Cursor.NOT_FOUND;
    }

    /** Whether one of the words comes next. */
    public boolean at(Cursor line) {
        for (String word : words) {
            if (line.at(word)) {
                return true;
            }
        }
        return false;
    }

    /** Whether one of the words is anywhere in what is left. */
    public boolean in(Cursor line) {
        return find(line, line.position()) != Cursor.NOT_FOUND;
    }
}
