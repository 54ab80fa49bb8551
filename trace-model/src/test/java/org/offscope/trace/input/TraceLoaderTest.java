package org.offscope.trace.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.InputException;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.log.Logs;
import org.offscope.trace.summary.Summarizer;
import org.offscope.trace.summary.Summary;

@Timeout(60)
class TraceLoaderTest {
    private static final String JACOBI = Logs.text("logs/llvm22-jacobi-all.log");
    private static final String PROFILE = Logs.text("logs/llvm22-jacobi-profile-fine.json");
    private static final String LAUNCH =
            "CUDA device 0 info: Launching kernel k with 1 blocks and 1 threads in SPMD mode";

    @TempDir
    Path folder;

    private static Trace load(Input... inputs) throws IOException {
        TraceBuilder builder = new TraceBuilder();
        TraceLoader.load(List.of(inputs), builder, Progress.NONE);
        return builder.trace();
    }

    private Input file(String name, byte[] bytes) throws IOException {
        return Input.of(Files.write(folder.resolve(name), bytes));
    }

    private static byte[] gzip(String... members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String member : members) {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void compressedPipedAndPastedLogsAreThePlainOne() throws IOException {
        List<Input> forms = List.of(
                file("a", gzip(JACOBI.substring(0, 999), JACOBI.substring(999))),
                file("b", Zstd.compress(JACOBI.getBytes(UTF_8))),
                Input.of(Path.of("-"), new ByteArrayInputStream(gzip(JACOBI))),
                Input.ofText("clipboard", JACOBI.strip()));

        for (Input form : forms) {
            Trace trace = load(form);
            assertThat(Logs.totals(trace)).isEqualTo(Logs.totals(Logs.read(JACOBI)));
            assertThat(trace.notices()).isEmpty();
            assertThat(trace.texts().getFirst().bytes().byteSize())
                    .isGreaterThanOrEqualTo(JACOBI.strip().length());
        }
    }

    @Test
    void aCompressedLogCutShortKeepsItsFirstPart() throws IOException {
        byte[] whole = gzip(JACOBI.repeat(20));
        Trace trace = load(file("cut.gz", Arrays.copyOf(whole, whole.length / 2)));

        assertThat(Summary.of(trace).launches().orElseThrow()).isBetween(100L, 300L);
        assertThat(trace.notices()).anyMatch(notice -> notice.contains("cut.gz is damaged or cut short"));
    }

    @Test
    void whatIsNoLogIsRefusedByName() {
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);

        assertThatThrownBy(() -> Input.of(folder)).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> file("empty", new byte[0])).hasMessageContaining("is empty");

        assertThatThrownBy(() -> file("bare", JACOBI.getBytes(UTF_16LE))).hasMessageContaining("UTF-16");

        assertThatThrownBy(() -> file("noise", noise)).hasMessageContaining("is neither a binary");
        assertThatThrownBy(() -> file("gz", new byte[] {0x1F, (byte) 0x8B, 8})).hasMessageContaining("damaged");
        assertThatThrownBy(() -> load(Input.ofText("mac", JACOBI.replace('\n', '\r'))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("carriage returns");
    }

    @Test
    void eachFileGetsTheRankInItsName() throws IOException {
        byte[] log = JACOBI.getBytes(UTF_8);
        Trace trace = load(file("job-77.10.log", log), file("job-77.2.log", log));

        assertThat(trace.lanes()).extracting(Lane::rank).containsExactly(10, 2);
        assertThat(Summary.of(trace).kernels())
                .extracting(Summary.Kernel::launches)
                .containsExactly(20L, 20L);
        assertThat(Ranks.of(List.of("a.log", "b.log"))).containsExactly(0, 1);
        assertThat(Ranks.of(List.of("r1-9001.out", "r1-9001.err", "r0-9000.err")))
                .containsExactly(1, 1, 0);
        assertThat(Ranks.of(List.of("job.out", "job.err"))).containsExactly(Lane.UNKNOWN, Lane.UNKNOWN);
    }

    @Test
    void aFileWithoutOffloadOutputIsNamed() throws IOException {
        Trace trace = load(Input.ofText("quiet", "hello\n"), Input.ofText("loud", JACOBI));

        assertThat(trace.notices()).singleElement().asString().contains("quiet holds no", "LIBOMPTARGET_INFO");
    }

    @Test
    void aProfileHasTimesAndRegionsButNoCopies() throws IOException {
        Trace trace = load(Input.ofText("profile", "\uFEFF" + PROFILE.replace(",\"", ",\r\n \"")));
        int launch = Logs.events(trace, EventKind.LAUNCH).getFirst();
        int region = trace.events().id(Column.PARENT, launch);

        assertThat(trace.events().kind(region)).isEqualTo(EventKind.REGION);
        assertThat(trace.events().get(Column.START_NANOS, launch))
                .isGreaterThan(trace.events().get(Column.START_NANOS, region));
        assertThat(trace.events().get(Column.DURATION_NANOS, launch))
                .isBetween(1_000L, trace.events().get(Column.DURATION_NANOS, region));
        assertThat(Summary.of(trace).launches()).hasValue(20);
        assertThat(Summary.of(trace).copies()).isEmpty();
    }

    @Test
    void aProfileGivesTheSameEventsHoweverItIsLaidOut() throws IOException {
        Events compact = load(Input.ofText("compact", PROFILE)).events();
        Events spaced =
                load(Input.ofText("spaced", PROFILE.replace(",\"", ", \""))).events();

        assertThat(spaced.size()).isEqualTo(compact.size()).isGreaterThan(100);
        for (int event = 0; event < compact.size(); event++) {
            assertThat(PROFILE.startsWith("{\"pid\"", (int) compact.get(Column.TEXT_POSITION, event)))
                    .isTrue();
            for (Column column : EnumSet.complementOf(EnumSet.of(Column.TEXT_POSITION))) {
                assertThat(spaced.get(column, event)).isEqualTo(compact.get(column, event));
            }
        }
    }

    @Test
    void profilesMayBeFencedAndJoined() throws IOException {
        Trace trace = load(Input.ofText("pasted", "```json\n" + PROFILE + "\n" + PROFILE + "\n```\n"));

        assertThat(Summary.of(trace).launches()).hasValue(40);
        assertThat(trace.notices()).isEmpty();
    }

    @Test
    void aProfileCutShortKeepsItsFirstSpans() throws IOException {
        Trace trace = load(Input.ofText("profile", PROFILE.substring(0, PROFILE.length() / 2)));

        assertThat(Summary.of(trace).launches().orElseThrow()).isBetween(5L, 15L);
        assertThat(trace.notices()).singleElement().asString().contains("cut short");
    }

    @Test
    void aGrowingFileIsFollowedAndItsUnfinishedLineHeldBack() throws IOException {
        Path path = Files.writeString(folder.resolve("growing"), LAUNCH + "\n" + LAUNCH.substring(0, 50));
        TraceBuilder builder = new TraceBuilder();
        Summarizer summarizer = new Summarizer(builder.trace());
        List<Long> seen = new ArrayList<>();
        Progress writer = (done, total) -> {
            long launches = summarizer.refresh().launches().orElse(0);
            if (done == total && !seen.contains(launches)) {
                seen.add(launches);
                if (launches == 2) {
                    throw new CancellationException();
                }
                append(path, LAUNCH.substring(50) + "\n");
            }
        };

        assertThatThrownBy(() -> TraceLoader.follow(List.of(Input.of(path)), builder, writer))
                .isInstanceOf(CancellationException.class);
        assertThat(seen).containsExactly(1L, 2L);
        assertThat(summarizer.refresh().linesNotUnderstood()).isZero();
    }

    private static void append(Path path, String text) {
        try {
            Files.writeString(path, text, APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Test
    void followingAFileAtRestGivesWhatLoadingItDoes() throws IOException {
        Path path = Files.writeString(
                folder.resolve("old"), "omptarget device 0 info: Entering OpenMP kernel at a.c:1:1 with 0 arguments:");
        Files.setLastModifiedTime(path, FileTime.fromMillis(0));
        TraceBuilder builder = new TraceBuilder();
        Progress untilCaughtUp = (done, total) -> {
            if (done == total) {
                throw new CancellationException();
            }
        };

        assertThatThrownBy(() -> TraceLoader.follow(List.of(Input.of(path)), builder, untilCaughtUp))
                .isInstanceOf(CancellationException.class);
        assertThat(Summary.of(builder.trace()).launches()).hasValue(1);
    }

    @Test
    void aSummaryKeptUpWhileLoadingEqualsOneMadeAfterwards() throws IOException {
        TraceBuilder builder = new TraceBuilder();
        Summarizer summarizer = new Summarizer(builder.trace());
        List<Integer> sizes = new ArrayList<>();

        TraceLoader.load(
                List.of(Input.ofText("long", JACOBI.repeat(80))),
                builder,
                (_, _) -> sizes.add(summarizer.refresh().events()));

        assertThat(sizes.stream().distinct().count()).isGreaterThan(5);
        assertThat(summarizer.refresh()).isEqualTo(Summary.of(builder.trace()));
        assertThat(summarizer.refresh().launches()).hasValue(1600);
    }

    @Test
    void theTextOutlivesAnInterruptedLoad() throws IOException {
        Input input = file("long", JACOBI.repeat(20).getBytes(UTF_8));
        TraceBuilder builder = new TraceBuilder();

        assertThatThrownBy(() -> TraceLoader.follow(
                        List.of(input),
                        builder,
                        (_, _) -> Thread.currentThread().interrupt()))
                .isInstanceOf(IOException.class);
        assertThat(builder.trace().texts().getFirst().bytes().byteSize()).isEqualTo(20L * JACOBI.length());
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"xz, UTF-8", "bzip2, UTF-8", "gz, UTF-16", ", UTF-16", ", x-UTF-16LE-BOM"})
    void everyCompressionAndEncodingGivesWhatThePlainFileDoes(String compression, Charset encoding) throws IOException {
        for (String text : List.of(JACOBI, PROFILE)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream out = compression == null
                    ? bytes
                    : new CompressorStreamFactory().createCompressorOutputStream(compression, bytes)) {
                out.write(text.getBytes(encoding));
            }

            assertThat(Logs.totals(load(file("stored", bytes.toByteArray()))))
                    .isEqualTo(Logs.totals(load(Input.ofText("plain", text))));
        }
    }
}
