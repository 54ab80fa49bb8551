package org.offscope.app.ui.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.live.Session;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Life;
import org.offscope.trace.memory.MappingReplay;
import org.offscope.trace.memory.MemoryIndex;
import org.offscope.trace.memory.MemoryIndex.Overview;
import org.offscope.trace.memory.Step;
import org.offscope.trace.memory.TableEntry;
import org.offscope.trace.memory.Totals;

/** A recording has no reference counts, so the history of a real run is inferred from its clauses. */
class RecordedMappingsTest {
    @ParameterizedTest
    @EnumSource
    void jacobiHasTheSameHistoryOnEveryRuntime(Toolchain toolchain) throws Exception {
        try (Session session = Session.start(toolchain.request("jacobi").withHoldBeforeLoad(false))) {
            session.awaitStop();
            Trace trace = session.trace();
            Overview memory = new MemoryIndex(trace).update(Progress.NONE);
            int launch = IntStream.range(0, trace.events().size())
                    .filter(event -> trace.events().kind(event) == EventKind.LAUNCH)
                    .findFirst()
                    .orElseThrow();

            List<TableEntry> inKernel = memory.index().tableAt(launch);
            List<Life> lives = inKernel.stream()
                    .map(entry -> memory.index().life(entry.mapping().buffer(), 0, 1000, Progress.NONE))
                    .toList();

            assertThat(inKernel).extracting(TableEntry::references).containsExactly(2L, 2L, 1L);
            assertThat(lives)
                    .extracting(Life::totals)
                    .containsExactlyInAnyOrder(
                            new Totals(1, 3, 8192, 8192 + 256, 10),
                            new Totals(1, 0, 0, 0, 0),
                            new Totals(10, 20, 80, 80, 0));
            assertThat(lives)
                    .flatExtracting(Life::steps)
                    .filteredOn(step -> step.kind().isSkip())
                    .allMatch(Step::inferred)
                    .extracting(step -> step.describe(trace))
                    .containsOnly("map(to) copied nothing: already present, count 1 to 2");
            assertThat(memory.index().tableAt(launch - 1)).isEqualTo(inKernel);
            assertThat(memory.index().finalTable()).isEmpty();
        }
    }

    @Test
    void alwaysCopiesWhatIsPresentAlthoughGccDefersTheConstruct() throws Exception {
        Trace trace = Traces.run(VirtualPrograms.request("gcc/clauses-O2"));
        List<Step> steps = new ArrayList<>();
        MappingReplay replay = new MappingReplay(trace, steps::add);
        replay.advanceTo(trace.events().size());
        replay.settle();

        assertThat(steps)
                .filteredOn(step -> step.item() != Events.NONE
                        && new MapType(trace.events().get(Column.DETAIL, step.item())).has(MapType.ALWAYS)
                        && step.kind() != Step.Kind.COUNT_CHANGED)
                .map(step -> step.kind() + " " + trace.events().get(Column.BYTES, step.item()))
                .containsExactlyInAnyOrder("COPIED_TO_DEVICE 8", "COPIED_TO_DEVICE 512", "COPIED_TO_DEVICE 16");
    }
}
