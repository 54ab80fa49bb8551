package org.offscope.trace.timing;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ExecMode;
import org.offscope.image.ImageFormat;
import org.offscope.image.Kernel;
import org.offscope.image.Resources;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.KernelJoin;
import org.offscope.trace.timing.TimeProfile.Row;

/** A profile's tables, for the terminal, the report and the window alike. A kernel's row is joined with its code in the images. */
public record TimeTables(TimeProfile profile, Trace trace, KernelJoin join) {
    /** {@code order} is what a column sorts by, or null if that is its text. */
    public record Field(
            String title,
            Function<Row, String> text,
            @Nullable ToLongFunction<Row> order) {}

    /** It has only the fields that some row fills. */
    public record Table(String title, List<Field> fields, List<Row> rows) {
        /** The headings, and then up to so many rows. */
        public List<List<String>> cells(int limit) {
            return Stream.concat(
                            Stream.of(fields.stream().map(Field::title).toList()),
                            rows.stream()
                                    .limit(limit)
                                    .map(row -> fields.stream()
                                            .map(field -> field.text().apply(row))
                                            .toList()))
                    .toList();
        }
    }

    /** Those that have rows with times. */
    public List<Table> all() {
        return Stream.of(
                        table(
                                "Kernel",
                                profile.kernels(),
                                new Field("Mode", this::modeOf, null),
                                number("Registers", row -> resourcesOf(row).registers(), Units::count),
                                number("Spills", row -> resourcesOf(row).spills(), Units::count)),
                        table(
                                "Variable",
                                profile.variables(),
                                number("Bytes", row -> row.timing().bytes(), Units::bytes)),
                        table("Line", profile.lines()),
                        table("Rank", profile.ranks()))
                .filter(table -> table.rows().stream().anyMatch(row -> row.nanos() > 0))
                .toList();
    }

    private Table table(String subject, List<Row> rows, Field... own) {
        Stream<Field> common = Stream.of(
                new Field(subject, Row::label, null),
                number("Count", row -> OptionalLong.of(row.timing().count()), Units::count),
                number("Total", row -> row.timing().nanos(), Units::duration),
                number("Share", row -> row.timing().nanos(), profile::share),
                number("Least", row -> row.timing().least(), Units::duration),
                number("Mean", row -> row.timing().mean(), Units::duration),
                number("Most", row -> row.timing().most(), Units::duration),
                number("GB/s", Row::bytesPerSecond, rate -> String.format(Locale.ROOT, "%.2f", rate / 1e9)));
        return new Table(
                "By " + subject.toLowerCase(Locale.ROOT),
                Stream.concat(common, Stream.of(own))
                        .filter(field -> rows.stream()
                                .anyMatch(row -> !field.text().apply(row).isEmpty()))
                        .toList(),
                rows);
    }

    private static Field number(String title, Function<Row, OptionalLong> value, LongFunction<String> text) {
        return new Field(
                title,
                row -> value.apply(row).stream().mapToObj(text).findFirst().orElse(""),
                row -> value.apply(row).orElse(-1));
    }

    private Optional<Kernel> codeOf(Row row) {
        return Optional.ofNullable(trace.kernelOf(row.event()))
                .flatMap(kernel -> join.match(kernel).kernels().stream()
                        .filter(found -> found.image().format() != ImageFormat.HOST_ELF)
                        .findFirst())
                .map(ImageKernel::kernel);
    }

    private Resources resourcesOf(Row row) {
        return codeOf(row).map(Kernel::resources).orElse(Resources.NONE);
    }

    private String modeOf(Row row) {
        return codeOf(row).map(Kernel::execMode).map(ExecMode::id).orElse("");
    }
}
