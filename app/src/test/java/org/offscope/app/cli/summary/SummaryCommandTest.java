package org.offscope.app.cli.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SummaryCommandTest {
    private static final String EXPECTED = ".expected.json";

    static List<String> logs() throws IOException {
        List<String> names = new ArrayList<>();
        for (String folder : List.of("logs", "field-logs", "function-traces")) {
            try (Stream<Path> files = Files.list(Fixtures.path(folder))) {
                files.map(file -> folder + "/" + file.getFileName())
                        .filter(name -> name.matches(".*\\.(log|txt|json)") && !name.endsWith(EXPECTED))
                        .sorted()
                        .forEach(names::add);
            }
        }
        return names;
    }

    /** An expected file leaves out what its log cannot establish, so the output may hold more. */
    @ParameterizedTest
    @MethodSource("logs")
    void theTotalsAreTheExpectedOnes(String name) {
        Path expectedFile = Fixtures.path(name.substring(0, name.lastIndexOf('.')) + EXPECTED);
        JsonNode expected = JsonMapper.shared().readTree(expectedFile);

        Outcome outcome = Outcome.of("summary", "--json", Fixtures.path(name));

        assertThat(outcome.status()).isZero();
        assertThat(outcome.err()).isEmpty();
        JsonNode actual = outcome.json();
        assertThat(actual.get("linesNotUnderstood").asInt()).isZero();
        for (Map.Entry<String, JsonNode> entry : expected.properties()) {
            if (entry.getKey().equals("kernels")) {
                assertKernels(actual.get("kernels"), entry.getValue());
            } else {
                assertThat((Object) actual.get(entry.getKey()))
                        .as(entry.getKey())
                        .isEqualTo(entry.getValue());
            }
        }
    }

    private static void assertKernels(JsonNode actual, JsonNode expected) {
        assertThat(actual.values()).hasSize(expected.size());
        for (JsonNode wanted : expected) {
            assertThat(actual.values())
                    .anyMatch(kernel -> wanted.propertyNames().stream()
                            .allMatch(key -> wanted.get(key).equals(kernel.get(key))));
        }
    }

    @Test
    void thePageHasTotalsKernelsAndErrors() {
        Outcome outcome = Outcome.of("summary", Fixtures.path("field-logs/llvm14-cuda-function-tracing-crash.log"));

        assertThat(outcome.out()).isEqualTo("""
                Launches              3
                To device             128.0 KiB in 3 copies
                From device           8 B in 1 copy
                Device runtime calls  8 in 2 kernel entries, at most 2 deep
                Errors                1
                Lines not understood  0

                Kernels
                  Kernel          Location    Launches  Mode  Blocks  Threads
                  advance:19      tides.c:19  2         spmd  64      128
                  peak_height:33  tides.c:33  1         spmd  64      128

                Errors
                  tides.c:33: an illegal memory access was encountered
                """);
    }

    @Test
    void aPageWithoutTotalsQuotesWhatTheRuntimeSaid() {
        Outcome outcome = Outcome.of("summary", Fixtures.path("logs/gcc12-saxpy-no-gpu.log"));

        assertThat(outcome.out()).contains("Run-time could not be initialized", "GCN_DEBUG=1");
    }

    @Test
    void whatALogCannotTellIsLeftOut() {
        JsonNode json = Outcome.of("summary", "--json", Fixtures.path("logs/llvm19-bug_present-quiet.log"))
                .json();

        assertThat(json.propertyNames()).doesNotContain("launches", "kernels", "bytesToDevice", "functionCalls");
        assertThat(json.at("/firstErrors/0/location").asString()).isEqualTo("bug_present.c:21");
    }

    @Test
    void textWithoutOffloadOutputNamesTheVariableToSet() {
        Outcome outcome = Outcome.withInput("hello\n".getBytes(UTF_8), "summary", "-");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err())
                .hasLineCount(1)
                .contains("standard input holds no offload output", "LIBOMPTARGET_INFO=-1");
    }

    @Test
    void aLineNotUnderstoodIsQuotedWithoutItsControlCharacters() {
        Outcome outcome = Outcome.withInput(
                "omptarget device 0 info: Odd \u001B]0;title\u0007\n".getBytes(UTF_8), "summary", "-");

        assertThat(outcome.out()).contains("omptarget device 0 info: Odd").doesNotContain("\u001B", "\u0007");
    }

    @Test
    void aBinaryAndAMissingFileEachGetOneSentence() {
        Outcome binary = Outcome.of("summary", Fixtures.ROOT.resolve("packaging/training/pipeline"));
        Outcome missing = Outcome.of("summary", "no-such.log");

        assertThat(List.of(binary.status(), missing.status())).containsExactly(0, 2);
        assertThat(binary.err()).hasLineCount(1).contains("offscope inspect");
        assertThat(missing.err()).hasLineCount(1).contains("no-such.log: no such file");
    }

    @Test
    void aBinaryMayStandBesideALog() {
        Path log = Fixtures.ROOT.resolve("packaging/training/pipeline-simulated.log");

        assertThat(Outcome.of("summary", log.resolveSibling("pipeline"), log)).isEqualTo(Outcome.of("summary", log));
    }
}
