package org.offscope.trace.profile;

import static org.offscope.trace.Events.ABSENT;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.offscope.trace.log.token.Cursor;

/** Numbers and units as profilers write them, and as spreadsheets write them back. */
final class Quantities {
    private static final Pattern BLANKS = Pattern.compile("\\h");
    private static final Pattern GROUPED = Pattern.compile("\\d{1,3}(?:,\\d{3})+");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,24}(?:\\.\\d{0,24})?(?:[eE][-+]?\\d{1,2})?");
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE / 2);
    private static final int PLAIN_DIGITS = 18;

    private Quantities() {}

    /** How many nanoseconds or bytes a unit is; 1 for what is none. */
    static long scaleOf(String unit) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "us", "µs", "μs", "usec", "kb" -> 1_000;
            case "ms", "msec", "mb" -> 1_000_000;
            case "s", "sec", "gb" -> 1_000_000_000;
            case "kib" -> 1L << 10;
            case "mib" -> 1L << 20;
            case "gib" -> 1L << 30;
            default -> 1;
        };
    }

    /** The whole number nearest to a cell times a scale, or {@code ABSENT}. Where semicolons part the cells, a comma is a decimal one. */
    static long read(String cell, long scale, boolean hasDecimalComma) {
        long value = 0;
        int digits = 0;
        for (; digits < Math.min(cell.length(), PLAIN_DIGITS) && Cursor.isDigit(cell.charAt(digits)); digits++) {
            value = value * 10 + cell.charAt(digits) - '0';
        }
        if (digits == cell.length() && scale == 1) {
            return digits == 0 ? ABSENT : value;
        }
        String text = cell.isEmpty() ? "" : plain(BLANKS.matcher(cell).replaceAll(""), hasDecimalComma);
        // Beside decimal commas, a count has points only between its thousands.
        text = hasDecimalComma && scale == 1 && cell.matches("\\d{1,3}\\.\\d{3}") ? cell.replace(".", "") : text;
        if (!NUMBER.matcher(text).matches()) {
            return ABSENT;
        }
        BigDecimal scaled = new BigDecimal(text).multiply(BigDecimal.valueOf(scale));
        return scaled.compareTo(LARGEST) > 0
                ? ABSENT
                : scaled.setScale(0, RoundingMode.HALF_UP).longValue();
    }

    private static String plain(String text, boolean hasDecimalComma) {
        boolean commasGroup = text.lastIndexOf(',') < text.lastIndexOf('.')
                || text.indexOf(',') != text.lastIndexOf(',')
                || (!hasDecimalComma && GROUPED.matcher(text).matches());
        String ungrouped =
                commasGroup ? text.replace(",", "") : text.replace(".", "").replace(',', '.');
        return ungrouped.indexOf('.') == ungrouped.lastIndexOf('.') ? ungrouped : ungrouped.replace(".", "");
    }
}
