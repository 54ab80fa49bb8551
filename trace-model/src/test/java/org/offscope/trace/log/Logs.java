package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Lane;
import org.offscope.trace.Text;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.parser.EventWriter;
import org.offscope.trace.log.parser.Kernels;
import org.offscope.trace.summary.Summary;

/** The log fixtures, and short ways to read text in a test. */
public final class Logs {
    public static final Path FIXTURES = Path.of(System.getProperty("offscope.root"), "fixtures");

    /** A text held in the heap. */
    record Fixed(MemorySegment bytes) implements Text {
        @Override
        public String name() {
            return "test.log";
        }

        @Override
        public Origin origin() {
            return Origin.LOG;
        }
    }

    private Logs() {}

    /** The names of all fixtures that are lines of text. */
    static List<String> names() throws IOException {
        List<String> names = new ArrayList<>();
        for (String folder : List.of("logs", "field-logs", "function-traces")) {
            try (Stream<Path> files = Files.list(FIXTURES.resolve(folder))) {
                files.map(file -> folder + "/" + file.getFileName())
                        .filter(name -> name.endsWith(".log") || name.endsWith(".txt"))
                        .sorted()
                        .forEach(names::add);
            }
        }
        return names;
    }

    public static String text(String name) {
        try {
            return Files.readString(FIXTURES.resolve(name));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Trace read(String text) {
        return read(text.getBytes(UTF_8), List.of());
    }

    /** Reads as a follower would who saw the log at each of the given sizes before it was complete. */
    static Trace read(byte[] bytes, List<Integer> sizes) {
        TraceBuilder builder = new TraceBuilder();
        MemorySegment segment = MemorySegment.ofArray(bytes);
        try (TokenizerPool pool = new TokenizerPool()) {
            Text text = new Fixed(segment);
            LogParser parser = new LogParser(new EventWriter(builder), new Kernels(builder), Lane.UNKNOWN);
            LogReader reader =
                    new LogReader(text.name(), builder.addText(text), LogBytes.of(segment), parser, pool, builder);
            for (int size : sizes) {
                reader.read(size, _ -> {});
            }
            reader.finish(bytes.length, _ -> {});
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return builder.trace();
    }

    /** What must not change when a log is wrapped, torn or read in pieces. */
    public static List<Object> totals(Trace trace) {
        Summary summary = Summary.of(trace);
        List<String> kernels = summary.kernels().stream()
                .map(total -> total.kernel() + " " + total.launches())
                .sorted()
                .toList();
        return List.of(
                summary.launches(),
                kernels,
                summary.copies(),
                summary.calls(),
                summary.assertions(),
                summary.errors(),
                summary.linesNotUnderstood());
    }

    public static List<Integer> events(Trace trace, EventKind kind) {
        return IntStream.range(0, trace.events().size())
                .filter(event -> trace.events().kind(event) == kind)
                .boxed()
                .toList();
    }

    static List<Long> columns(Trace trace, int event, Column... columns) {
        return Stream.of(columns)
                .map(column -> trace.events().get(column, event))
                .toList();
    }

    static List<EventKind> kinds(Trace trace) {
        return IntStream.range(0, trace.events().size())
                .mapToObj(trace.events()::kind)
                .toList();
    }
}
