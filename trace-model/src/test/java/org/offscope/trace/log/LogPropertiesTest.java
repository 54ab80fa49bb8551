package org.offscope.trace.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.Traces;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;
import org.offscope.trace.summary.Summary;

/** Whatever happens to a log on its way to us, it means the same. */
class LogPropertiesTest {
    private static final Pattern INFO = Pattern.compile("(\\S+ device \\d+ info: )(.*)");
    private static final List<String> PREFIXES = List.of(
            "> ", ">", "2026-03-09T14:07:21.0020511Z ", "[2026-03-09T14:07:21.002Z] ", "[14:07:21] ", "\u001B[0;32m");
    private static final List<String> RANKS =
            List.of("3: ", "  9: ", "[1,3]<stderr>:", "[1,3]<stdout>: ", "[prterun-n1-77@1,3]<stderr>: ", "[3] ");
    private static final List<String> PROGRAM_OUTPUT = List.of(
            "Launching kernel 3 of 7",
            "Copying data from disk",
            "error: residual 1e-3 is too large",
            "fatal error 1: none so far",
            "CUDA error: no error",
            "ACC: 0.93",
            "Call me when done",
            "Entering OpenMP kernel loop",
            "to(x) is next",
            "0x10 0x20 5 items",
            "Moving 12 particles",
            "using libgomp: yes",
            "12: iteration done",
            "solver: main.c:4: main: Assertion `ok' failed.",
            "```",
            "");

    @Provide
    Arbitrary<String> logs() throws IOException {
        return Arbitraries.of(Logs.names());
    }

    @Provide
    Arbitrary<String> infoLogs() throws IOException {
        return logs().filter(name -> name.startsWith("logs/llvm") && !name.contains("threads"));
    }

    @Provide
    Arbitrary<String> functionTraces() throws IOException {
        return logs().filter(name -> name.startsWith("function-traces/") && !name.contains("runaway"));
    }

    private static String mapLines(String text, UnaryOperator<String> change) {
        return text.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void assertSameTotals(String changed, String original) {
        assertThat(Logs.totals(Logs.read(changed))).isEqualTo(Logs.totals(Logs.read(original)));
    }

    @Property(seed = "1", tries = 300)
    void wrappersInAnyOrderChangeNothing(@ForAll("logs") String name, @ForAll long seed) {
        Random random = new Random(seed);
        String prefix = pick(PREFIXES, random) + pick(RANKS, random) + pick(PREFIXES, random);
        String end = pick(List.of("", "\r", "\u001B[0m", "\u001B[m\r"), random);
        String text = Logs.text(name);

        assertSameTotals((random.nextBoolean() ? "\uFEFF" : "") + mapLines(text, line -> prefix + line + end), text);
    }

    @Property(seed = "2", tries = 100)
    void anUnknownWrapperChangesNoCount(@ForAll("logs") String name) {
        String text = Logs.text(name);
        Summary plain = Summary.of(Logs.read(text));
        Summary wrapped = Summary.of(Logs.read(mapLines(text, line -> "solver-1  | " + line)));

        assertThat(wrapped.launches()).isEqualTo(plain.launches());
        assertThat(wrapped.copies()).isEqualTo(plain.copies());
        assertThat(wrapped.calls().map(Summary.Calls::count))
                .isEqualTo(plain.calls().map(Summary.Calls::count));
        assertThat(wrapped.errors()).isEqualTo(plain.errors());
    }

    @Property(seed = "3", tries = 150)
    void theProgramsOwnOutputChangesNothing(@ForAll("logs") String name, @ForAll long seed) {
        Random random = new Random(seed);
        String text = Logs.text(name);

        assertSameTotals(mapLines(text, line -> pick(PROGRAM_OUTPUT, random) + "\n" + line), text);
    }

    @Property(seed = "4", tries = 150)
    void linesTornByThreadsOrByOutputChangeNothing(@ForAll("infoLogs") String name, @ForAll long seed) {
        Random random = new Random(seed);
        String text = Logs.text(name);
        String torn = mapLines(text, line -> {
            Matcher parts = INFO.matcher(line);
            if (!parts.matches()) {
                return line;
            }
            return switch (random.nextInt(6)) {
                case 0 -> parts.group(1) + line;
                case 1 -> parts.group(2);
                case 2 -> "step 4 of 9..." + line;
                case 3 -> parts.group(1) + "step 5 of 9\n" + parts.group(2);
                default -> line;
            };
        });

        assertSameTotals(torn, text);
    }

    @Property(seed = "11", tries = 60)
    void linesBrokenAtAnyWidthAreJoinedAgain(@ForAll("infoLogs") String name, @ForAll long seed) throws IOException {
        Random random = new Random(seed);
        int width = 72 + random.nextInt(70);
        String piece =
                pick(List.of("(.{%d})(?=.)", "(?=.{%d}.)(.{1,%<d}) "), random).formatted(width);
        String text = Logs.text(name);
        TraceBuilder builder = new TraceBuilder();

        TraceLoader.load(List.of(Input.ofText("pasted", text.replaceAll(piece, "$1\n"))), builder, Progress.NONE);

        assertThat(Logs.totals(builder.trace())).isEqualTo(Logs.totals(Logs.read(text)));
    }

    @Property(seed = "13", tries = 80)
    void functionTracesBrokenAtAnyWidthKeepTheirCallsAndDepths(@ForAll("functionTraces") String name, @ForAll long seed)
            throws IOException {
        Random random = new Random(seed);
        int width = 72 + random.nextInt(70);
        String piece = random.nextBoolean() ? "(.{%d})(?=.)" : "(?=.{%d}.)(.{0,%2$d} |.{%1$d})";
        String text = Logs.text(name);
        TraceBuilder builder = new TraceBuilder();

        TraceLoader.load(
                List.of(Input.ofText("pasted", text.replaceAll(piece.formatted(width, width - 1), "$1\n"))),
                builder,
                Progress.NONE);

        assertThat(depths(builder.trace())).isNotEmpty().isEqualTo(depths(Logs.read(text)));
    }

    private static List<Long> depths(Trace trace) {
        return IntStream.of(Traces.eventsOf(trace, EventKind.CALL))
                .mapToObj(call -> trace.events().get(Column.DETAIL, call))
                .toList();
    }

    @Example
    void noWholeLogIsTakenForABrokenOne() throws IOException {
        for (String name : Logs.names()) {
            String damaged = "omptarget device 0 info: Copying data from host to\n" + Logs.text(name);
            assertThat(LineWrapping.detect(damaged.getBytes(UTF_8))).as(name).isEmpty();
        }
    }

    @Property(seed = "12", tries = 200, maxDiscardRatio = 50)
    void runsWithAndWithoutLaunchLinesAddUp(@ForAll("infoLogs") String name, @ForAll boolean quietFirst) {
        String loud = Logs.text(name);
        Assume.that(
                loud.contains("Launching kernel") && loud.contains("Removing map entry") && !loud.contains("error"));
        String quiet = loud.replaceAll(".*Launching kernel.*\n", "");

        Summary joined = Summary.of(Logs.read(quietFirst ? quiet + loud : loud + quiet));

        assertThat(joined.launches())
                .isEqualTo(Summary.of(Logs.read(loud + loud)).launches());
    }

    @Property(seed = "5", tries = 60)
    void outputFlushedInBlocksIsJoinedAgain(@ForAll long seed) {
        Random random = new Random(seed);
        String calls = Logs.text("function-traces/reduction-llvm15.txt");
        String info = "omptarget device 0 info: OpenMP Host-Device pointer mappings table empty\n";
        StringBuilder mixed = new StringBuilder();
        for (int start = 0, end; start < calls.length(); start = end) {
            end = Math.min(calls.length(), start + 300 + random.nextInt(700));
            mixed.append(calls, start, end).append(info.repeat(1 + random.nextInt(2)));
        }

        assertSameTotals(mixed.toString(), calls);
    }

    @Property(seed = "6", tries = 120)
    void aBlockMayEndAnywhere(@ForAll("logs") String name, @ForAll long seed) {
        String text = Logs.text(name);
        int padding = BlockTokenizer.BLOCK_BYTES - new Random(seed).nextInt(Math.min(text.length(), 8192));

        assertSameTotals("x".repeat(padding - 1) + "\n" + text, text);
    }

    @Property(seed = "7", tries = 200)
    void aLogMayGrowInAnySteps(@ForAll("logs") String name, @ForAll long seed) {
        byte[] bytes = Logs.text(name).getBytes(UTF_8);
        Random random = new Random(seed);
        List<Integer> sizes = new ArrayList<>();
        for (int size = 0; size < bytes.length; size += 1 + random.nextInt(size < 4000 ? 150 : 20_000)) {
            sizes.add(size);
        }

        assertThat(Logs.totals(Logs.read(bytes, sizes))).isEqualTo(Logs.totals(Logs.read(bytes, List.of())));
    }

    @Property(seed = "8", tries = 250)
    void aLogCutAnywhereKeepsOnlyWholeCopiesAndInventsNoKernel(@ForAll("logs") String name, @ForAll long seed) {
        byte[] bytes = Logs.text(name).getBytes(UTF_8);
        Trace whole = Logs.read(bytes, List.of());
        Trace cut = Logs.read(Arrays.copyOf(bytes, new Random(seed).nextInt(bytes.length)), List.of());

        // NVIDIA's size ends its line, so nothing shows that it was cut.
        int unsure = name.contains("nvhpc") ? 1 : 0;
        List<Long> kept = copySizes(cut);
        int sure = Math.max(0, kept.size() - unsure);
        assertThat(kept.subList(0, sure)).isEqualTo(copySizes(whole).subList(0, sure));
        assertThat(Summary.of(cut).linesNotUnderstood()).isLessThanOrEqualTo(1);
        assertThat(Summary.of(cut).errors())
                .isLessThanOrEqualTo(Math.max(1, Summary.of(whole).errors()));
        assertThat(Summary.of(cut).kernels().size())
                .isLessThanOrEqualTo(Summary.of(whole).kernels().size() + 1);
    }

    private static List<Long> copySizes(Trace trace) {
        Events events = trace.events();
        return IntStream.range(0, events.size())
                .filter(event -> events.kind(event).isCopy())
                .mapToObj(event -> events.get(Column.BYTES, event))
                .toList();
    }

    @Property(seed = "9", tries = 250)
    void damageNeverBreaksTheOrderOfEvents(@ForAll("logs") String name, @ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = Logs.text(name).getBytes(UTF_8);
        for (int i = 0; i < bytes.length / 40; i++) {
            bytes[random.nextInt(bytes.length)] =
                    random.nextInt(4) == 0 ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
        }
        Trace trace = Logs.read(bytes, List.of());

        Events events = trace.events();
        assertThat(IntStream.range(0, events.size())
                        .mapToLong(event -> events.get(Column.TEXT_POSITION, event))
                        .toArray())
                .isSorted()
                .doesNotContain(Events.ABSENT);
        assertThat(IntStream.range(0, events.size()).filter(event -> events.id(Column.PARENT, event) >= event))
                .isEmpty();
        assertThat(Summary.of(trace).events()).isEqualTo(events.size());
    }

    @Property(seed = "10", tries = 8)
    void aRepeatedLineGivesTheSameEventAsAFreshOne(@ForAll("infoLogs") String name) {
        // Trailing blanks make each round's lines differ from the others' without changing their meaning.
        String text = Logs.text(name);
        int rounds = Math.min(200, 1 + 1_500_000 / text.length());
        Trace repeated = Logs.read(text.repeat(rounds));
        Trace fresh = Logs.read(IntStream.range(0, rounds)
                .mapToObj(round -> mapLines(text, line -> line + " ".repeat(round)))
                .collect(Collectors.joining()));

        assertThat(Logs.kinds(repeated)).isEqualTo(Logs.kinds(fresh));
        for (Column column : Column.values()) {
            if (column != Column.TEXT_POSITION) {
                assertThat(Arrays.mismatch(column(repeated, column), column(fresh, column)))
                        .as("%s", column)
                        .isEqualTo(-1);
            }
        }
        assertThat(Logs.events(repeated, EventKind.NOT_UNDERSTOOD)).isEmpty();
    }

    private static long[] column(Trace trace, Column column) {
        return IntStream.range(0, trace.events().size())
                .mapToLong(event -> trace.events().get(column, event))
                .toArray();
    }
}
