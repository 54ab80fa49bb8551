package org.offscope.trace.profile;

import static org.offscope.trace.Events.ABSENT;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Fact;
import org.offscope.trace.Units;

/** A table of launches and copies, or of their totals, whose columns are found by their headings. */
final class ProfileTable {
    private static final Pattern UNIT = Pattern.compile("\\(([^)]*)\\)");
    /** Statistics of API calls, and of whole domains, have the same columns as those of kernels. */
    private static final Pattern NO_KERNEL =
            Pattern.compile("(?:hip|cu|cuda|ze|cl|roctx)[A-Z]\\w*|__hip\\w+|hsa_\\w+|ompt?_\\w+|[A-Z]+(?:_[A-Z]+)+");

    private final int[] columns = new int[ProfileField.values().length];
    private final long[] scales = new long[columns.length];
    private final List<String> keys;
    private final boolean hasDecimalComma;
    private final int width;
    private long unread;
    private boolean hasRoundedTimes;
    private boolean hasRoundedSizes;
    private boolean hasUnreadSizes;
    private IntFunction<String> cells = _ -> "";

    private ProfileTable(List<String> headings, boolean hasDecimalComma) {
        this.hasDecimalComma = hasDecimalComma;
        // A percentage keeps its sign, so that "Time (%)" is not taken for a time.
        keys = headings.stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT).replaceAll("\\([^)%]*\\)|[^a-z%]", ""))
                .toList();
        for (ProfileField field : ProfileField.values()) {
            int column = field.headings().stream()
                    .mapToInt(keys::indexOf)
                    .filter(index -> index >= 0)
                    .findFirst()
                    .orElse(-1);
            Matcher unit = UNIT.matcher(column < 0 ? "" : headings.get(column));
            columns[field.ordinal()] = column;
            scales[field.ordinal()] = unit.find() ? Quantities.scaleOf(unit.group(1)) : 1;
        }
        width = Arrays.stream(columns).max().orElseThrow() + 1;
    }

    /** Null unless these are the headings of such a table. */
    static @Nullable ProfileTable of(List<String> headings, boolean hasDecimalComma) {
        ProfileTable table = new ProfileTable(headings, hasDecimalComma);
        // These belong to tables that repeat others, or that have a row for each counter.
        boolean repeats = Stream.of("category", "gridxyz", "countername").anyMatch(table.keys::contains);
        boolean isOfGpu = Stream.of("kernelname", "direction", "grdx").anyMatch(table.keys::contains);
        boolean isList = table.has(ProfileField.START)
                && (table.has(ProfileField.END) || table.has(ProfileField.DURATION))
                && isOfGpu;
        boolean isOfCopies = table.keys.contains("operation");
        boolean isTotals = table.has(ProfileField.COUNT)
                && (table.has(ProfileField.TOTAL) || (isOfCopies && table.has(ProfileField.TOTAL_BYTES)))
                && (isOfCopies
                        || table.keys.contains("instances")
                        || (table.keys.contains("calls")
                                && (table.keys.contains("kernel")
                                        || table.keys.stream().anyMatch(key -> key.startsWith("totalduration")))));
        return table.has(ProfileField.NAME) && !repeats && (isList || isTotals) ? table : null;
    }

    private boolean has(ProfileField field) {
        return columns[field.ordinal()] >= 0;
    }

    /** Takes a row of {@code count} cells. */
    void add(int count, IntFunction<String> row, ProfileWriter out) {
        if (count < width) {
            unread++;
            return;
        }
        cells = row;
        String name = text(ProfileField.NAME).replace('\u00a0', ' ').strip();
        if (name.isEmpty()) {
            unread++;
        } else if (has(ProfileField.START)) {
            addOne(name, out);
        } else {
            addTotal(name, out);
        }
    }

    private void addOne(String name, ProfileWriter out) {
        long start = time(ProfileField.START);
        long end = time(ProfileField.END);
        long nanos = has(ProfileField.DURATION)
                ? number(ProfileField.DURATION)
                : start == ABSENT || end < start ? ABSENT : end - start;
        if (nanos == ABSENT && !hasRoundedTimes) {
            unread++;
            return;
        }
        long threads = product(ProfileField.THREADS_X, ProfileField.THREADS_Y, ProfileField.THREADS_Z);
        long blocks = has(ProfileField.ITEMS_X) && threads > 0 && number(ProfileField.ITEMS_X) > 0
                ? groups(ProfileField.ITEMS_X, ProfileField.THREADS_X)
                        * groups(ProfileField.ITEMS_Y, ProfileField.THREADS_Y)
                        * groups(ProfileField.ITEMS_Z, ProfileField.THREADS_Z)
                : product(ProfileField.BLOCKS_X, ProfileField.BLOCKS_Y, ProfileField.BLOCKS_Z);
        out.add(name, text(ProfileField.DEVICE), start, nanos, bytes(ProfileField.BYTES), blocks, threads);
    }

    /** A table of sizes repeats the counts of the table of times. */
    private void addTotal(String name, ProfileWriter out) {
        long count = number(ProfileField.COUNT);
        boolean isTimed = has(ProfileField.TOTAL);
        if (count <= 0 || (isTimed && number(ProfileField.TOTAL) == ABSENT)) {
            unread++;
        } else if (ProfileWriter.isMemoryOperation(name)
                || !(keys.contains("operation") || NO_KERNEL.matcher(name).matches())) {
            out.addTotal(
                    name,
                    "",
                    number(ProfileField.TOTAL),
                    isTimed ? ABSENT : bytes(ProfileField.TOTAL_BYTES),
                    isTimed
                            ? new Fact.Total(
                                    count,
                                    number(ProfileField.LEAST),
                                    number(ProfileField.MOST),
                                    number(ProfileField.DEVIATION))
                            : new Fact.Total(0, ABSENT, ABSENT, ABSENT));
        }
    }

    private String text(ProfileField field) {
        return has(field) ? cells.apply(columns[field.ordinal()]) : "";
    }

    private long number(ProfileField field) {
        return has(field) ? Quantities.read(text(field), scales[field.ordinal()], hasDecimalComma) : ABSENT;
    }

    /** A spreadsheet writes a long number as 8.12044E+14, of which no duration can be had. */
    private long time(ProfileField field) {
        boolean isRounded = text(field).indexOf('+') > 0;
        hasRoundedTimes |= isRounded;
        return isRounded ? ABSENT : number(field);
    }

    private long bytes(ProfileField field) {
        long bytes = number(field);
        hasUnreadSizes |=
                bytes == ABSENT && !text(field).isBlank() && !text(field).equals("None");
        hasRoundedSizes |= bytes != ABSENT && scales[field.ordinal()] > 1;
        return bytes;
    }

    private long product(ProfileField x, ProfileField y, ProfileField z) {
        long first = number(x);
        return first <= 0 ? ABSENT : first * Math.max(1, number(y)) * Math.max(1, number(z));
    }

    private long groups(ProfileField items, ProfileField size) {
        return Math.ceilDiv(Math.max(1, number(items)), Math.max(1, number(size)));
    }

    /** Says what could not be read. */
    void finish(String file, ProfileWriter out) {
        if (unread > 0) {
            out.notice(file + " has " + Units.count(unread, "row that is", "rows that are")
                    + " cut short or without a name or a time, and left out.");
        }
        if (hasRoundedTimes) {
            out.notice(
                    file
                            + " has timestamps such as 8.12E+14, as a spreadsheet rounds them, so they are left out; open the profiler's own file.");
        }
        if (hasUnreadSizes) {
            out.notice(file + " has sizes that are no numbers, so its bytes are too low.");
        }
        if (hasRoundedSizes) {
            out.notice(file + " has its sizes rounded, so bytes and GB/s are approximate.");
        }
    }
}
