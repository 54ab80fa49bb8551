package org.offscope.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.offscope.live.testing.Traces.events;
import static org.offscope.live.testing.Traces.run;
import static org.offscope.live.testing.Traces.status;
import static org.offscope.live.testing.Traces.stdout;
import static org.offscope.trace.EventKind.LAUNCH;
import static org.offscope.trace.EventKind.MAP_ITEM;
import static org.offscope.trace.EventKind.REGION;

import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.io.Bytes;
import org.offscope.live.console.Console;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.testing.Traces;
import org.offscope.trace.Trace;

/** GCC passes its runtime no lines and no names, so the agent takes them from the program's file. */
@Timeout(120)
class GccSourceTest {
    private static final String ANSWER = "places 22 104 25\n";

    @ParameterizedTest
    @ValueSource(strings = {"places", "places-dwarf4"})
    void constructsHaveTheLinesOfTheirDirectives(String program) throws Exception {
        Trace trace = run(Toolchain.GCC.request(program));

        assertThat(stdout(trace)).isEqualTo(ANSWER);
        assertThat(events(trace, REGION))
                .map(region -> trace.locationOf(region).line())
                .containsExactly(25, 11, 27, 29, 27, 15, 36);
        assertThat(events(trace, LAUNCH))
                .map(launch -> trace.kernelOf(launch).label())
                .containsExactly("main:29", "scale:15");
        String file = trace.locationOf(events(trace, LAUNCH).getFirst()).file();
        assertThat(file).endsWith("support/places.c");
    }

    @Test
    void staticVariablesHaveTheirNamesEvenWithoutDebugInformation() throws Exception {
        Trace trace = run(Toolchain.GCC.request("places-nodebug"));

        assertThat(events(trace, REGION)).map(trace::locationOf).containsOnlyNulls();
        assertThat(Traces.names(trace, MAP_ITEM)).filteredOn(Objects::nonNull).containsOnly("table", "other", "hits");
    }

    @Test
    void aDeferredLaunchHasItsLineToo() throws Exception {
        Trace trace = run(Toolchain.GCC.request("nowait_threads"));

        assertThat(events(trace, LAUNCH)).map(trace::locationOf).hasSize(20).doesNotContainNull();
    }

    @Test
    void breaksOnALineAndPrintsAVariableByName() throws Exception {
        try (Session session = Session.start(Toolchain.GCC.request("places"))) {
            session.awaitStop();
            Console console = new Console(session);

            assertThat(console.execute("break places.c:15")).doesNotContain("Warning");
            assertThat(console.execute("continue")).isEqualTo("Held at launch 1 of scale:15 (places.c:15)");
            assertThat(console.execute("print other f64[2]")).isEqualTo("other = 26.0, 28.0");
            assertThat(console.execute("debug-kind 2")).contains("has no effect");
        }
    }

    @Test
    void aDamagedLineTableDoesNotHarmTheProgram(@TempDir Path folder) throws Exception {
        Path original = Toolchain.GCC.program("places");
        byte[] whole = Files.readAllBytes(original);
        Section table = ElfFile.parse(new Bytes(MemorySegment.ofArray(whole), "the program"))
                .section(".debug_line");
        Random random = new Random(1);
        for (int round = 0; round < 25; round++) {
            byte[] damaged = whole.clone();
            // The header is short and decides the most, so half of the rounds aim at it.
            int reach = round % 2 == 0 ? 80 : (int) table.size();
            for (int i = 0; i < 3; i++) {
                damaged[(int) table.offset() + random.nextInt(reach)] = (byte) random.nextInt();
            }
            Path copy = Files.copy(original, folder.resolve("places" + round), StandardCopyOption.COPY_ATTRIBUTES);
            Files.write(copy, damaged);

            Trace trace = run(LaunchRequest.of(List.of(copy.toString())).withEnvironment(Toolchain.GCC.environment()));

            assertThat(stdout(trace)).isEqualTo(ANSWER);
            assertThat(status(trace)).isZero();
        }
    }
}
