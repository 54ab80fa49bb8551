package org.offscope.live.console;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.offscope.live.virtual.History;
import org.offscope.trace.Units;

/** A history as a table, for the debugger and the command line. */
public final class HistoryText {
    public static final List<String> COLUMNS = List.of("#", "Launch", "Kernel", "Writer", "Line", "Old", "New");

    private HistoryText() {}

    /** Past {@code most} entries, the middle ones are left out. */
    public static String of(String expression, History history, int most) {
        List<History.Entry> entries = history.entries();
        List<List<String>> rows = new ArrayList<>(List.of(COLUMNS));
        for (int i = 0; i < entries.size(); i++) {
            if (entries.size() <= most || i < most / 2 || i >= entries.size() - most / 2) {
                rows.add(row(i + 1, entries.get(i)));
            } else if (i == most / 2) {
                rows.add(List.of("...", "", "", "", "", "", ""));
            }
        }
        return entries.isEmpty()
                ? "Nothing wrote " + expression + " on the device: no copy from the host, and no kernel"
                : Units.count(entries.size(), "write", "writes") + " to " + expression + " (simulated), oldest first\n"
                        + ConsoleText.align(rows);
    }

    /** The cells of an entry with its number. */
    public static List<String> row(int number, History.Entry entry) {
        History.Writer writer = entry.writer();
        return List.of(
                String.valueOf(number),
                writer == null ? "" : String.valueOf(writer.launch()),
                writer == null ? "" : writer.kernel().label(),
                writer == null ? "a copy from the host" : writer.thread().label(),
                entry.location() == null ? "" : entry.location().label(),
                Objects.requireNonNullElse(entry.old(), "?"),
                Objects.requireNonNullElse(entry.value(), "?"));
    }
}
