package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import tools.jackson.databind.JsonNode;

class DiffCommandTest {
    @TempDir
    Path folder;

    private static JsonNode diff(Path a, Path b) {
        Outcome outcome = Outcome.of("diff", "--json", a, b);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.json();
    }

    private static JsonNode diff(String a, String b) {
        return diff(Fixtures.path(a), Fixtures.path(b));
    }

    private static List<String> statuses(JsonNode list) {
        return list.valueStream()
                .map(entry ->
                        Checked.text(entry, "status") + " " + Checked.text(entry, "a") + ">" + Checked.text(entry, "b"))
                .toList();
    }

    private static String launch(int line, int blocks) {
        return "CUDA device 0 info: Launching kernel __omp_offloading_1_%x_solve_l%d with %d blocks and 128 threads in SPMD mode\n"
                .formatted(line, line, blocks);
    }

    private Path log(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void twoBuildsDifferInRegistersAndLayout() {
        JsonNode saxpy = diff("images/llvm19-gfx90a-modes-dwarf.exe", "images/llvm22-gfx1201-modes.exe")
                .get("kernels")
                .get(0);
        assertThat(saxpy.get("b").asString()).isEqualTo("saxpy:12");
        assertThat(saxpy.at("/changes/vgprCount").toString()).isEqualTo("{\"a\":16,\"b\":10}");
        assertThat(saxpy.at("/changes/hostcallOffset/b").asString()).isEqualTo("none");
    }

    @Test
    void kernelsOfAnotherProgramAreAddedAndRemoved() {
        assertThat(statuses(diff("images/llvm14-gfx908-modes.exe", "images/llvm13-gfx908-bounds-stripped.exe")
                        .get("kernels")))
                .contains("removed saxpy:12>")
                .anyMatch(status -> status.startsWith("added >"));
    }

    @Test
    void oneProgramIsTheSameUnderTwoRuntimesAlthoughOneNamesNoKernel() {
        assertThat(diff("logs/llvm13-jacobi-all.log", "logs/llvm22-jacobi-all.log")
                        .get("identical")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void newRegionInAShiftedFunctionIsTheOnlyDifference() throws IOException {
        JsonNode diff = diff(
                log("a", launch(10, 64) + launch(20, 32)), log("b", launch(13, 64) + launch(20, 99) + launch(30, 32)));
        assertThat(statuses(diff.get("launches")))
                .containsExactly("moved solve:10>solve:13", "moved solve:20>solve:30", "added >solve:20");
        assertThat(diff.at("/firstDivergence/after").asInt()).isEqualTo(1);
    }

    @Property(tries = 25, seed = "7")
    void shiftedLinesAreNoDifference(
            @ForAll @IntRange(min = 1, max = 9) int kernels, @ForAll @IntRange(max = 40) int shift) throws IOException {
        Path a = Files.createTempFile("offscope", ".log");
        try {
            Files.writeString(
                    a,
                    IntStream.rangeClosed(1, kernels)
                            .mapToObj(i -> launch(10 * i, i))
                            .collect(Collectors.joining()));
            String b = IntStream.rangeClosed(1, kernels)
                    .mapToObj(i -> launch(10 * i + shift, i))
                    .collect(Collectors.joining());
            assertThat(Outcome.withInput(b.getBytes(StandardCharsets.UTF_8), "diff", a, "-")
                            .out())
                    .contains("No differences.");
        } finally {
            Files.delete(a);
        }
    }

    @Test
    void runsGiveBytesByVariableNewFindingsAndTheirFirstDivergence() throws IOException {
        Path whole = Fixtures.path("logs/llvm14-bug_redundant-mask33.log");
        String text = Files.readString(whole);
        Path oneStep = log("short", text.substring(0, text.indexOf("Libomptarget device 0 info: Entering", 10)));

        JsonNode diff = diff(oneStep, whole);

        assertThat(diff.get("variables").toString())
                .contains("\"b\":\"table[0:n]\",\"changes\":{\"bytesToDevice\":{\"a\":16384,\"b\":409600}");
        assertThat(diff.get("newFindings").findValuesAsString("rule"))
                .containsExactly("round-trip", "duplicate-transfer");
        assertThat(diff.at("/firstDivergence/after").asInt()).isEqualTo(4);
        assertThat(diff.at("/firstDivergence/a").isNull()).isTrue();
        assertThat(Outcome.of("diff", oneStep, whole).out()).contains("1 -> 25  (+24)", "New findings in B");
    }

    @Test
    void whatOneSideDoesNotTellIsNotCompared() {
        JsonNode diff = diff("logs/llvm14-bug_redundant-mask33.log", "logs/llvm19-bug_redundant-mask32.log");
        assertThat(diff.get("identical").asBoolean()).isTrue();
        assertThat(diff.get("notices").toString()).contains("launches are not compared");
    }

    @Test
    void aRunWithoutNamesIsTheSameAsOneWithThem() {
        JsonNode diff = diff("logs/llvm15-jacobi-all-nodebug.log", "logs/llvm16-jacobi-all.log");
        assertThat(diff.get("identical").asBoolean()).as("%s", diff).isTrue();
        assertThat(diff.get("notices").toString()).contains("variables are not compared");
    }

    @Test
    void buildAgainstRunIsRefused() {
        Outcome outcome = Outcome.of(
                "diff", Fixtures.path("images/llvm14-gfx908-modes.exe"), Fixtures.path("logs/llvm19-saxpy-all.log"));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("two binaries, or two logs");
    }
}
