package org.offscope.app.cli;

import java.io.PrintStream;
import java.util.List;
import org.offscope.app.shared.UserText;

/** Indented, wrapped text and tables for a terminal. Everything passes through {@link Display#printable}. */
public final class Page {
    private static final int WIDTH = 120;
    private static final int NARROWEST_TEXT = 40;

    /** A longer cell pushes its own row to the right, not the whole column. */
    public static final int WIDEST_COLUMN = 32;

    private final PrintStream out;
    private final String indent;

    /** A page without indent. */
    public Page(PrintStream out) {
        this(out, "");
    }

    private Page(PrintStream out, String indent) {
        this.out = out;
        this.indent = indent;
    }

    /** Prints a heading after a blank line, and returns the page for what belongs under it. */
    public Page section(String heading) {
        out.println();
        line(heading);
        return new Page(out, indent + "  ");
    }

    /** One line as it is. */
    public void line(String text) {
        out.println(UserText.printable(indent + text).stripTrailing());
    }

    /** Sentences, wrapped. */
    public void text(String text) {
        wrapped("", text);
    }

    /** Rows with aligned columns; the last column wraps. */
    public void table(List<List<String>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.getFirst().size() - 1];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                int length = row.get(i).length();
                widths[i] = length > WIDEST_COLUMN ? widths[i] : Math.max(widths[i], length);
            }
        }
        for (List<String> row : rows) {
            StringBuilder head = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                head.append(row.get(i))
                        .repeat(' ', Math.max(0, widths[i] - row.get(i).length()) + 2);
            }
            wrapped(head.toString(), row.getLast());
        }
    }

    private void wrapped(String head, String text) {
        int room = Math.max(NARROWEST_TEXT, WIDTH - indent.length() - head.length());
        String prefix = head;
        int start = 0;
        while (text.length() - start > room) {
            int blank = text.lastIndexOf(' ', start + room);
            blank = blank > start ? blank : text.indexOf(' ', start + room);
            if (blank < 0) {
                break;
            }
            line(prefix + text.substring(start, blank));
            prefix = " ".repeat(Math.min(head.length(), WIDTH - NARROWEST_TEXT));
            start = blank + 1;
        }
        line(prefix + text.substring(start));
    }
}
