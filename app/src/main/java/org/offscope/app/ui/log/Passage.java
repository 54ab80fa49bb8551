package org.offscope.app.ui.log;

import org.offscope.trace.text.TextRows;

/** The characters that the user dragged over, from where the drag began to where it is. */
record Passage(Place anchor, Place lead) {
    static final Passage NONE = new Passage(new Place(0, 0), new Place(0, 0));

    /** Before a character of the row that starts at the byte {@code row}. */
    record Place(long row, int character) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            return row != other.row ? Long.compare(row, other.row) : Integer.compare(character, other.character);
        }
    }

    boolean isEmpty() {
        return anchor.equals(lead);
    }

    Place first() {
        return anchor.compareTo(lead) <= 0 ? anchor : lead;
    }

    Place last() {
        return anchor.compareTo(lead) <= 0 ? lead : anchor;
    }

    /** Where it begins in a row of {@code length} characters. */
    int from(long row, int length) {
        return within(first(), row, length);
    }

    /** Where it ends in that row; the same as {@link #from} if it does not touch the row. */
    int to(long row, int length) {
        return within(last(), row, length);
    }

    private static int within(Place place, long row, int length) {
        if (place.row() == row) {
            return Math.min(place.character(), length);
        }
        return place.row() < row ? 0 : length;
    }

    /** Its text, with the rows of a long line joined again. */
    String textIn(TextRows rows) {
        StringBuilder text = new StringBuilder();
        for (long row = first().row(); row <= last().row() && row < rows.size(); row = rows.next(row)) {
            if (row != first().row() && rows.startsLine(row)) {
                text.append('\n');
            }
            String whole = rows.text(row);
            text.append(whole, from(row, whole.length()), to(row, whole.length()));
        }
        return text.toString();
    }
}
