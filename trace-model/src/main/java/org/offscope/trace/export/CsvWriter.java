package org.offscope.trace.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;

/** One row an event, as RFC 4180 has it. */
final class CsvWriter implements EventFields.Sink {
    private static final int FLUSH_CHARS = 1 << 15;

    /** What a spreadsheet would take for a formula, a number, a truth value or a date, quoted or not. */
    private static final Pattern NOT_TAKEN_AS_TEXT = Pattern.compile(
            "[\\s\\p{Cntrl}=+\\-@'#＝＋－＠]|[(.$€£]*+\\d|(?:true|false)$"
                    + "|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ ./-]?\\d{1,4}$",
            Pattern.CASE_INSENSITIVE);

    private final StringBuilder rows = new StringBuilder();
    private int column;

    private CsvWriter() {}

    static void write(Trace trace, OutputStream out, Progress progress) throws IOException {
        EventFields fields = new EventFields(trace);
        CsvWriter writer = new CsvWriter();
        writer.rows.append(
                ExportField.ALL.stream().map(field -> field.key).collect(Collectors.joining(",", "", "\r\n")));
        for (int event = 0; event < fields.size(); event++) {
            progress.reportSometimes(event, fields.size());
            fields.tell(event, writer);
            writer.endRow();
            if (writer.rows.length() > FLUSH_CHARS) {
                writer.drain(out);
            }
        }
        writer.drain(out);
    }

    @Override
    public void number(ExportField field, long value) {
        moveTo(field);
        rows.append(value);
    }

    @Override
    public void text(ExportField field, String value) {
        moveTo(field);
        boolean usersText = field == ExportField.NAME || field == ExportField.KERNEL || field == ExportField.FILE;
        boolean guard = usersText && NOT_TAKEN_AS_TEXT.matcher(value).lookingAt();
        rows.append(guard ? "\"'" : "\"");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '"') {
                rows.append('"');
            }
            // The rows may go to a terminal, and CSV has no escapes.
            rows.append(Character.isISOControl(c) && c != '\t' && c != '\n' ? '\uFFFD' : c);
        }
        rows.append('"');
    }

    private void moveTo(ExportField field) {
        rows.repeat(',', field.ordinal() - column);
        column = field.ordinal();
    }

    private void endRow() {
        moveTo(ExportField.ALL.getLast());
        rows.append("\r\n");
        column = 0;
    }

    private void drain(OutputStream out) throws IOException {
        out.write(rows.toString().getBytes(UTF_8));
        rows.setLength(0);
    }
}
