package org.offscope.trace.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Units;

/** The CSV files of rocprofv3, rocprof, Omniperf and Nsight Systems, also as a spreadsheet has saved them. */
public final class ProfileCsv {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t');
    private static final int LONGEST_HEADER = 1 << 12;
    private static final int ROWS_BETWEEN_REPORTS = 1 << 14;

    private ProfileCsv() {}

    /** Where the headings start, after any title, and what parts them. */
    public record Header(int offset, char separator) {}

    /** The first line of a text's start that heads a profile. Cells with padding belong to a table that unitrace has printed. */
    public static Optional<Header> find(byte[] head) {
        String text = new String(head, ISO_8859_1);
        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            String line = text.substring(start, end);
            for (char separator : SEPARATORS) {
                if (line.indexOf(separator) > 0
                        && !line.contains(",  ")
                        && line.length() < LONGEST_HEADER
                        && !line.strip().startsWith("Kernel,")
                        && tableOf(List.of(line.split(String.valueOf(separator), -1)), separator) != null) {
                    return Optional.of(new Header(start, separator));
                }
            }
        }
        return Optional.empty();
    }

    private static @Nullable ProfileTable tableOf(List<String> headings, char separator) {
        return ProfileTable.of(headings, separator == ';');
    }

    /** Reads every table from the header on; after a gap, a row without numbers heads another. {@code progress} hears that it is alive. */
    public static void read(String name, InputStream input, Header header, ProfileWriter out, Runnable progress)
            throws IOException {
        input.skipNBytes(header.offset());
        ProfileTable table = null;
        long rows = 0;
        boolean followsGap = true;
        try (CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(header.separator())
                .allowMissingFields(true)
                .allowExtraFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .skipEmptyLines(false)
                .ofCsvRecord(new InputStreamReader(input, UTF_8))) {
            for (CsvRecord row : reader) {
                if (row.getFieldCount() == 1
                        || (row.getField(0).isBlank()
                                && row.getFields().stream().allMatch(String::isBlank))) {
                    followsGap = true;
                } else if (followsGap && row.getFields().stream().noneMatch(cell -> cell.matches("[\\d.,]+"))) {
                    finish(table, name, out);
                    table = tableOf(row.getFields(), header.separator());
                    followsGap = false;
                } else if (table != null) {
                    table.add(row.getFieldCount(), row::getField, out);
                    followsGap = false;
                }
                if (++rows % ROWS_BETWEEN_REPORTS == 0) {
                    progress.run();
                }
            }
        } catch (CsvParseException damage) {
            if (damage.getCause() instanceof CancellationException stop) {
                throw stop;
            }
            out.notice(name + " is damaged after " + Units.count(rows, "row", "rows")
                    + ", perhaps by a quote that is never closed; the rest was not read.");
        }
        finish(table, name, out);
    }

    private static void finish(@Nullable ProfileTable table, String name, ProfileWriter out) {
        if (table != null) {
            table.finish(name, out);
        }
    }
}
