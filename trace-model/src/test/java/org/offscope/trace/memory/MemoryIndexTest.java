package org.offscope.trace.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;
import org.offscope.trace.log.Logs;
import org.offscope.trace.memory.MemoryIndex.Overview;

class MemoryIndexTest {
    private static final Path FIXTURES = Path.of(System.getProperty("offscope.root"), "fixtures");

    private Trace trace;
    private Overview memory;

    private void load(String name) throws IOException {
        TraceBuilder builder = new TraceBuilder();
        TraceLoader.load(List.of(Input.of(FIXTURES.resolve(name))), builder, Progress.NONE);
        trace = builder.trace();
        memory = new MemoryIndex(trace).update(Progress.NONE);
    }

    private Buffer buffer(String name) {
        return memory.variables().stream()
                .filter(variable -> name.equals(variable.name()))
                .findFirst()
                .orElseThrow()
                .buffers()
                .getFirst();
    }

    private Life life(String name) {
        return memory.index().life(buffer(name), 0, 1000, Progress.NONE);
    }

    private List<String> story(String name) {
        return life(name).steps().stream()
                .map(step -> Step.placeOf(trace, step.event()).line() + " " + step.describe(trace)
                        + (step.inferred() ? "?" : ""))
                .toList();
    }

    private static List<String> counts(List<TableEntry> table) {
        return table.stream()
                .map(entry -> entry.mapping().buffer().label() + "=" + entry.references())
                .toList();
    }

    private IntStream eventsOf(EventKind kind) {
        return IntStream.range(0, trace.events().size())
                .filter(event -> trace.events().kind(event) == kind);
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm14-rules-all.log", "llvm19-rules-all.log"})
    void aLifeSaysWhichCopiesWereSkippedAndWhy(String log) throws IOException {
        load("memory/" + log);

        assertThat(story("nested"))
                .containsExactly(
                        "11 Created by map(to)",
                        "11 Copied to the device by map(to)",
                        "12 map(to) copied nothing: already present, count 1 to 2",
                        "13 map(tofrom) copied nothing: already present, count 2 to 3",
                        "13 map(tofrom) copied nothing back: still in use, count 3 to 2",
                        "15 map(from) copied nothing back: still in use, count 2 to 1",
                        "16 Reference dropped by map(from), count 1 to 0",
                        "16 Copied back to the host by map(from)",
                        "16 Released");
        assertThat(story("absent"))
                .containsExactly(
                        "21 update to copied nothing: not present on the device?",
                        "22 map(from) copied nothing back: not present on the device?");
        assertThat(story("lost")).endsWith("27 Released; its clause copies nothing back");
        assertThat(life("forced").totals()).isEqualTo(new Totals(1, 3, 512, 256, 0));
        assertThat(memory.gaps()).isEmpty();
    }

    @Test
    void aLineWithoutANameGetsThatOfItsMemory() {
        Trace log = Logs.read(Logs.text("logs/llvm22-jacobi-all.log"));
        List<Integer> nameless = Logs.events(log, EventKind.MAPPING_FOUND).stream()
                .filter(event -> log.nameOf(event) == null)
                .toList();

        assertThat(nameless).isNotEmpty().allMatch(event -> Buffer.nameAt(log, event) != null);
    }

    @Test
    void aGlobalIsAlwaysPresent() throws IOException {
        load("memory/llvm19-rules-all.log");

        assertThat(story("global"))
                .contains("24 map(tofrom) copied nothing: always present, as a declare target variable is");
    }

    @Test
    void withoutCountLinesTheSameSkipsAreInferredAndLabelled() throws IOException {
        load("memory/llvm19-rules-all.log");
        List<String> told = story("nested").stream()
                .filter(step -> step.contains("nothing"))
                .toList();
        load("memory/llvm19-rules-mask41.log");

        assertThat(story("nested"))
                .containsSubsequence(told.stream().map(step -> step + "?").toList());
        assertThat(memory.gaps()).containsExactly(Gap.COUNTS);
        assertThat(memory.index().finalTable()).singleElement().matches(TableEntry::inferred);
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "mask2", "mask4", "mask41"})
    void everyMaskThatTellsOfMappingsEndsWithTheSameLeak(String mask) throws IOException {
        load("memory/llvm19-rules-" + mask + ".log");

        assertThat(counts(memory.index().finalTable())).contains("forced=2").isSubsetOf("forced=2", "global=-1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "llvm13-jacobi-all.log",
                "llvm16-jacobi-all.log",
                "llvm22-jacobi-all.log",
                "llvm19-bug_leak-mask13.log"
            })
    void theTableBeforeEachPrintedOneIsWhatTheRuntimeThenPrints(String log) throws IOException {
        load("logs/" + log);
        int[] rows = eventsOf(EventKind.TABLE_ROW).toArray();

        assertThat(rows).isNotEmpty();
        for (int row : rows) {
            int table = trace.events().id(Column.PARENT, row);
            List<TableEntry> before = memory.index().tableAt(table - 1);
            assertThat(before).hasSize((int) Arrays.stream(rows)
                    .filter(other -> trace.events().id(Column.PARENT, other) == table)
                    .count());
            assertThat(before).anySatisfy(entry -> {
                assertThat(entry.mapping().deviceAddress())
                        .isEqualTo(trace.events().get(Column.DEVICE_ADDRESS, row));
                assertThat(entry.references()).isEqualTo(trace.events().get(Column.REFERENCES, row));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "logs/llvm14-nowait_threads-all.log",
                "logs/llvm19-nowait_threads-all.log",
                "logs/llvm22-nowait_threads-mask49.log",
                "logs/llvm14-bug_redundant-mask33.log",
                "field-logs/llvm19-cuda-torn-threads.log",
                "field-logs/llvm19-amdgpu-srun-label.log",
                "field-logs/cray-acc-debug2.log",
                "field-logs/gcc-gcn-debug.log"
            })
    void tornOrPartialLogsInventNoSkipAndNoLeak(String log) throws IOException {
        load(log);
        List<Step> steps = new ArrayList<>();
        MappingReplay replay = new MappingReplay(trace, steps::add);

        replay.advanceTo(trace.events().size());
        replay.settle();

        assertThat(steps).isNotEmpty().noneMatch(step -> step.kind().isSkip());
        assertThat(replay.table()).isEmpty();
    }

    @Property(tries = 30, seed = "1")
    void answersDoNotDependOnWhereCheckpointsFall(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> logs = List.of(
                "logs/llvm22-jacobi-all.log", "logs/llvm19-nowait_threads-all.log", "logs/llvm19-bug_leak-mask13.log");
        load(logs.get(random.nextInt(logs.size())));
        MemoryIndex dense = new MemoryIndex(trace, 1 + random.nextInt(40), 0)
                .update(Progress.NONE)
                .index();
        int event = random.nextInt(trace.events().size());
        int reach = 1 + random.nextInt(30);

        assertThat(dense.tableAt(event)).isEqualTo(memory.index().tableAt(event));
        for (Variable variable : memory.variables()) {
            Buffer buffer = variable.buffers().getFirst();
            assertThat(dense.life(buffer, event, reach, Progress.NONE))
                    .isEqualTo(memory.index().life(buffer, event, reach, Progress.NONE));
        }
    }

    @Test
    void anAddressFindsItsBufferOnEitherSideOrItsNeighbour() throws IOException {
        load("logs/llvm22-jacobi-all.log");
        int launch = eventsOf(EventKind.LAUNCH).findFirst().orElseThrow();
        Buffer v = buffer("v[0:32 * 32]");
        int created = life("v[0:32 * 32]").steps().getFirst().event();

        assertThat(memory.index().find(0x562ca8420e90L, launch))
                .containsExactly(new AddressMatch(v, true, 16, created, true));
        assertThat(memory.index().find(0x562ca8415010L, Events.NONE))
                .containsExactly(new AddressMatch(v, false, 0, created, false));
        assertThat(memory.index().find(0x562ca8420e80L + 8192, launch))
                .singleElement()
                .matches(match -> !match.inside() && match.buffer().equals(v));
        assertThat(memory.index().find(0x1000, launch)).isEmpty();
    }

    @Test
    void aTableHoldsOnlyTheEventsRank() throws IOException {
        load("field-logs/llvm19-amdgpu-srun-label.log");
        int copy = eventsOf(EventKind.COPY_FROM_DEVICE).findFirst().orElseThrow();

        assertThat(memory.index().tableAt(copy))
                .hasSize(2)
                .allMatch(entry ->
                        entry.mapping().buffer().rank() == trace.laneOf(copy).rank());
        assertThat(memory.index().bufferOf(copy).name()).isEqualTo("v[0:n]");
    }
}
