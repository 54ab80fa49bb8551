package org.offscope.trace.report;

import java.util.List;

/** A page that is being written. Whatever it is given stays text. */
interface Document {
    /** Level 1 is the title. */
    void heading(int level, String text);

    void paragraph(String text);

    void list(List<String> items);

    /** Lines in a fixed width. */
    void code(List<String> lines);

    /** The first row has the headings. */
    void table(List<List<String>> rows);

    void chart(List<Bar> bars);

    String finish();

    /** {@code share} is from 0 to 1. */
    record Bar(String label, double share, String caption) {}

    static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", " ");
    }
}
