package org.offscope.trace.log.token;

import static org.offscope.trace.log.token.Cursor.isDigit;

/**
 * Steps over what launchers, CI services and mail put before a line, nested in any order, and keeps the rank. It runs
 * on every line of a wrapped log, so it allocates nothing. A prefix unknown here costs only the rank and some speed,
 * since {@link LineTokenizer} also looks inside lines.
 */
public final class LinePrefixes {
    public static final int NO_LABEL = -1;

    private static final int NO_MATCH = -1;
    private static final int RANK_BITS = 20;
    private static final int MAX_RANK_DIGITS = 6;
    private static final int OUTER_MASK = (1 << (Integer.SIZE - 1 - RANK_BITS)) - 1;

    private final byte[] bytes;
    private final int end;
    private int label;
    private int number;

    /** No wrapper spans a line end, so {@code limit} may lie beyond that of a line. */
    public LinePrefixes(byte[] text, int limit) {
        bytes = text;
        end = limit;
    }

    /** The innermost number of a label. */
    public static int rank(int label) {
        return label & ((1 << RANK_BITS) - 1);
    }

    /** The numbers before the line that was stripped last; equal for the lines of one process. */
    public int label() {
        return label;
    }

    /** Where the line at {@code start} really begins. */
    public int strip(int start) {
        label = NO_LABEL;
        // Nearly every line starts with a small letter, and no wrapper does.
        return at(start) >= 'a' ? start : stripAll(start);
    }

    private int stripAll(int start) {
        int position = start;
        for (int next; (next = wrapper(position)) != NO_MATCH; ) {
            position = next;
        }
        return position;
    }

    private int wrapper(int start) {
        int first = at(start);
        if (first == '>') {
            return blank(start + 1);
        } else if (first == '[') {
            return bracketed(start + 1);
        } else if (first == (byte) 0xEF && at(start + 1) == (byte) 0xBB && at(start + 2) == (byte) 0xBF) {
            return start + 3;
        }
        int digits = start;
        while (at(digits) == ' ' && digits - start < MAX_RANK_DIGITS) {
            digits++;
        }
        if (!isDigit(at(digits))) {
            return NO_MATCH;
        }
        int afterTime = digits == start ? timestamp(start) : NO_MATCH;
        if (afterTime != NO_MATCH) {
            return blank(afterTime);
        }
        int colon = number(digits);
        return colon != NO_MATCH && at(colon) == ':' && at(colon + 1) <= ' ' ? labelled(colon + 1) : NO_MATCH;
    }

    /** {@code [TIME]}, {@code [RANK]}, or Open MPI's {@code [JOB,RANK]<stderr>:}, whose job may be a name. */
    private int bracketed(int start) {
        int afterTime = timestamp(start);
        if (afterTime != NO_MATCH) {
            return at(afterTime) == ']' ? blank(afterTime + 1) : NO_MATCH;
        }
        int close = number(start);
        if (close != NO_MATCH && at(close) == ']') {
            return labelled(close + 1);
        }
        int comma = start;
        while (at(comma) > ' ' && at(comma) != ',') {
            comma++;
        }
        close = at(comma) == ',' ? number(comma + 1) : NO_MATCH;
        if (close == NO_MATCH || at(close) != ']' || at(close + 1) != '<') {
            return NO_MATCH;
        }
        int channel = close + 2;
        while (at(channel) >= 'a' && at(channel) <= 'z') {
            channel++;
        }
        return at(channel) == '>' && at(channel + 1) == ':' ? labelled(channel + 2) : NO_MATCH;
    }

    /** A time of day with any fraction and zone, after an optional ISO date. */
    private int timestamp(int start) {
        int clock =
                shaped(start, "0000-00-00") && (at(start + 10) == 'T' || at(start + 10) == ' ') ? start + 11 : start;
        if (!shaped(clock, "00:00:00")) {
            return NO_MATCH;
        }
        int position = clock + 8;
        while (isDigit(at(position)) || ".,:+-Z".indexOf(at(position)) >= 0) {
            position++;
        }
        return position;
    }

    private boolean shaped(int start, String shape) {
        for (int i = 0; i < shape.length(); i++) {
            char wanted = shape.charAt(i);
            if (wanted == '0' ? !isDigit(at(start + i)) : at(start + i) != wanted) {
                return false;
            }
        }
        return true;
    }

    private int number(int start) {
        int position = start;
        number = 0;
        while (isDigit(at(position)) && position - start < MAX_RANK_DIGITS) {
            number = number * 10 + at(position++) - '0';
        }
        return position == start ? NO_MATCH : position;
    }

    private int labelled(int position) {
        int outer = label == NO_LABEL ? 0 : (rank(label) + 1) & OUTER_MASK;
        label = outer << RANK_BITS | number;
        return blank(position);
    }

    /** One blank belongs to the wrapper; any more are a function trace's indent. */
    private int blank(int position) {
        return at(position) == ' ' ? position + 1 : position;
    }

    private int at(int index) {
        return index < end ? bytes[index] : 0;
    }
}
