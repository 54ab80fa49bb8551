package org.offscope.trace.recording;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.offscope.image.DebugKind;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.InputException;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.Run;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.summary.Summary;

class RecordingReaderTest {
    private static final byte[] GOLDEN = fixture("v1-golden.offscope");
    private static final byte[] JACOBI = fixture("v1-jacobi-llvm19.offscope");
    private static final int HEADER = 64;

    private static byte[] fixture(String name) {
        try {
            return Files.readAllBytes(Path.of(System.getProperty("offscope.root"), "fixtures/recordings", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Trace read(byte[] bytes) throws InputException {
        TraceBuilder builder = new TraceBuilder();
        RecordingReader.read(MemorySegment.ofArray(bytes), "run", Lane.UNKNOWN, builder, Progress.NONE);
        return builder.trace();
    }

    /** Each event as its kind, what it is about, and the given columns. */
    private static List<String> describe(Trace trace, Column... columns) {
        return IntStream.range(0, trace.events().size())
                .mapToObj(event -> {
                    StringJoiner words =
                            new StringJoiner(" ").add(trace.events().kind(event).name());
                    if (trace.nameOf(event) != null) {
                        words.add(trace.nameOf(event));
                    }
                    if (trace.kernelOf(event) != null) {
                        words.add(trace.kernelOf(event).label());
                    }
                    for (Column column : columns) {
                        long value = trace.events().get(column, event);
                        words.add(value == Events.ABSENT ? "-" : Long.toString(value));
                    }
                    return words.toString();
                })
                .toList();
    }

    /** The golden file with words put in before its first record. */
    private static byte[] goldenAfter(int... words) {
        ByteBuffer file = ByteBuffer.allocate(GOLDEN.length + 4 * words.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put(GOLDEN, 0, HEADER);
        Arrays.stream(words).forEach(file::putInt);
        return file.put(GOLDEN, HEADER, GOLDEN.length - HEADER)
                .putLong(16, file.capacity())
                .array();
    }

    @Test
    void goldenFileGivesItsEvents() throws InputException {
        Trace trace = read(GOLDEN);

        assertThat(describe(trace, Column.PARENT, Column.BYTES, Column.DETAIL, Column.DURATION_NANOS))
                .containsExactly(
                        "REGION saxpy:12 - - 0 1000175",
                        "MAP_ITEM a 0 4 800 -",
                        "MAP_ITEM y[2:n] 0 4096 35 -",
                        "IMAGE_LOAD 0 21 - 20",
                        "DEBUG_KIND 0 - 3 -",
                        "ALLOCATE y[2:n] 0 4096 - 20",
                        "COPY_TO_DEVICE y[2:n] 0 4096 - 20",
                        "LAUNCH saxpy:12 0 - 2 1000000",
                        "OUTPUT 7 - - -",
                        "COPY_FROM_DEVICE y[2:n] 0 4096 - 20",
                        "RELEASE y[2:n] 0 4096 - 20",
                        "COPY_TO_DEVICE weights - 4 - 20",
                        "COPY_ON_DEVICE - 64 - 20",
                        "REGION scale:7 - - 0 100",
                        "MAP_ITEM weights 13 16 547 -",
                        "FALLBACK scale:7 13 - - -",
                        "LAUNCH scale:7 - - - -",
                        "OUTPUT - - - -");
        assertThat(describe(trace, Column.REQUESTED_BLOCKS, Column.REQUESTED_THREADS, Column.BLOCKS, Column.THREADS))
                .contains("LAUNCH saxpy:12 4 64 4 96");
        assertThat(trace.events().get(Column.START_NANOS, 7)).isEqualTo(1_700_000_000_000_000_105L);
        assertThat(trace.events().get(Column.DEVICE_ADDRESS, 5)).isEqualTo(0xd000);
        assertThat(trace.events().get(Column.HOST_ADDRESS, 10)).isEqualTo(0x7f0000001008L);
        assertThat(trace.locationOf(7).file()).isEqualTo("src/saxpy.c");
        assertThat(trace.laneOf(7)).isEqualTo(new Lane(3, 1, 0));
    }

    @Test
    void goldenFileGivesItsRunImageAndOutput() throws InputException {
        Trace trace = read(GOLDEN);

        List<String> command = List.of("./saxpy", "--size", "groß");
        assertThat(trace.runs())
                .containsExactly(new Run(command, "/home/ada/run", 4242, 3, new DebugKind(3), OptionalInt.of(139)));
        assertThat(trace.images().getFirst().owner()).isEqualTo("saxpy");
        assertThat(trace.images().getFirst().bytes().byteSize()).isEqualTo(21);
        assertThat(trace.texts())
                .extracting(text -> new String(text.bytes().toArray(JAVA_BYTE), UTF_8))
                .containsExactly("from the kernel\n", "from the host");
        assertThat(trace.notices()).containsExactly("run: a sentence from the agent.");
    }

    @Test
    void realRecordingOpensWithoutItsProgram() throws InputException {
        Summary summary = Summary.of(read(JACOBI));

        assertThat(summary.launches()).hasValue(20);
        assertThat(summary.copies().orElseThrow().bytesToDevice()).isEqualTo(8272);
        assertThat(summary.copies().orElseThrow().bytesFromDevice()).isEqualTo(8528);
        assertThat(summary.notices()).isEmpty();
    }

    @Test
    void queuedWorkHasTheTimesThatTheStandInDriverWasSetTo() throws InputException {
        assertThat(describe(read(fixture("v1-queued-llvm19.offscope")), Column.DURATION_NANOS))
                .filteredOn(event -> event.startsWith("LAUNCH") || event.startsWith("COPY"))
                .hasSize(15)
                .containsOnly("COPY_TO_DEVICE y 250000", "LAUNCH main:10 20000000", "COPY_FROM_DEVICE y 250000");
    }

    @Property(seed = "1", tries = 150)
    void cutAnywhereItLoadsAPrefixOfItsEventsAndSaysSo(@ForAll @IntRange(min = 1, max = 9000) int lost)
            throws InputException {
        List<String> all = describe(read(JACOBI), Column.BYTES, Column.START_NANOS);

        Trace cut = read(Arrays.copyOf(JACOBI, JACOBI.length - lost));

        List<String> kept = describe(cut, Column.BYTES, Column.START_NANOS);
        assertThat(kept).isEqualTo(all.subList(0, kept.size()));
        // An event takes at least four bytes, so only what was cut off can be missing, and the record that it split.
        assertThat(all.size() - kept.size()).isLessThanOrEqualTo(lost / 4 + 8);
        assertThat(cut.notices()).containsExactly("run is cut short; it was read up to its last whole record.");
    }

    @Property(seed = "2", tries = 30)
    void followingInStepsGivesTheSameAsReadingAtOnce(@ForAll @IntRange(min = 1, max = 500) int step)
            throws InputException {
        TraceBuilder builder = new TraceBuilder();
        RecordingReader reader = RecordingReader.following("run", Lane.UNKNOWN, builder);
        MemorySegment file = MemorySegment.ofArray(JACOBI);
        for (int size = HEADER; size < JACOBI.length; size += step) {
            reader.readMore(file.asSlice(0, size), 0);
        }
        reader.finish(file, Progress.NONE);

        assertThat(describe(builder.trace(), Column.values())).isEqualTo(describe(read(JACOBI), Column.values()));
    }

    @Property(seed = "3", tries = 1000)
    void damageAfterTheHeaderNeverFailsTheRead(@ForAll @IntRange(max = 100_000) int place, @ForAll byte value)
            throws InputException {
        byte[] damaged = GOLDEN.clone();
        damaged[HEADER + place % (GOLDEN.length - HEADER)] = value;

        Trace trace = read(damaged);

        assertThat(Summary.of(trace).events()).isEqualTo(describe(trace).size());
    }

    @Test
    void recordOfAnUnknownTypeIsSkippedAndCounted() throws InputException {
        Trace trace = read(goldenAfter(0x80000000 | 2 << 8 | 200, -1, -1));

        assertThat(describe(trace)).isEqualTo(describe(read(GOLDEN)));
        assertThat(trace.notices()).contains("run: records of a newer Offscope were skipped (1).");
    }

    @Test
    void recordsWhoseWritersWereKilledAreSteppedOver() throws InputException {
        int unfinished = 2 << 8 | 34;
        int unfinishedLong = 0x7fffff << 8 | 4;
        byte[] file = goldenAfter(0, 0, 0, unfinished, 0x7777, 0, unfinishedLong, 1, -1);

        assertThat(describe(read(file))).isEqualTo(describe(read(GOLDEN)));
    }

    @Test
    void followerWaitsAtARecordThatIsStillBeingWritten() throws InputException {
        TraceBuilder builder = new TraceBuilder();
        RecordingReader reader = RecordingReader.following("run", Lane.UNKNOWN, builder);
        MemorySegment file = MemorySegment.ofArray(goldenAfter(1 << 8 | 34, 0));

        reader.readMore(file, 0);
        assertThat(reader.position()).isEqualTo(HEADER);

        reader.readMore(file, HEADER + 1);
        assertThat(builder.trace().events().kind(7)).isEqualTo(EventKind.LAUNCH);
    }

    @Test
    void recordingsWithoutRanksGetALaneEach() throws InputException {
        TraceBuilder builder = new TraceBuilder();
        for (int position = 0; position < 2; position++) {
            RecordingReader.read(MemorySegment.ofArray(JACOBI), "run", position, builder, Progress.NONE);
        }

        assertThat(builder.trace().lanes()).contains(new Lane(0, 0, 0), new Lane(1, 0, 0));
        assertThat(builder.trace().images()).hasSize(1);
        assertThat(Summary.of(builder.trace()).launches()).hasValue(40);
    }

    @Test
    void newerFormatAndBrokenHeaderGetOneSentence() {
        byte[] newer = GOLDEN.clone();
        newer[8] = 2;

        assertThatThrownBy(() -> read(newer))
                .hasMessage("run has recording format 2 and this Offscope reads format 1; use a newer one.");
        assertThatThrownBy(() -> read(Arrays.copyOf(GOLDEN, 20))).hasMessageContaining("within its header");
        assertThatThrownBy(() -> read(new byte[100])).hasMessageContaining("not an Offscope recording");
    }
}
