package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Failures as people paste them, and profilers' files. Each has its expected totals and findings beside it. */
class ReportsTest {
    @TempDir
    Path folder;

    static List<Path> cases() throws IOException {
        try (Stream<Path> reports = Files.list(Fixtures.path("reports"));
                Stream<Path> profiles = Files.list(Fixtures.path("profiles"))) {
            return Stream.concat(reports, profiles).sorted().toList();
        }
    }

    private static Path inputOf(Path sample) throws IOException {
        try (Stream<Path> files = Files.list(sample)) {
            return files.filter(file -> !file.endsWith("expected.json"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static void assertHolds(JsonNode wanted, JsonNode got, String path) {
        if (wanted.isObject()) {
            wanted.properties()
                    .forEach(entry ->
                            assertHolds(entry.getValue(), got.path(entry.getKey()), path + "." + entry.getKey()));
        } else if (wanted.isArray()) {
            assertThat(got.size()).as(path).isEqualTo(wanted.size());
            IntStream.range(0, wanted.size()).forEach(i -> assertHolds(wanted.get(i), got.get(i), path + i));
        } else {
            assertThat(got.toString()).as(path).isEqualTo(wanted.toString());
        }
    }

    private static List<JsonNode> graveIn(Path input) {
        return Outcome.of("check", "--json", input)
                .json()
                .get("findings")
                .valueStream()
                .filter(finding -> !finding.get("severity").asString().equals("note"))
                .toList();
    }

    private static void assertAnswers(Path sample, Path input) {
        JsonNode wanted = JsonMapper.shared().readTree(sample.resolve("expected.json"));
        assertHolds(
                wanted.get("summary"), Outcome.of("summary", "--json", input).json(), "summary");
        List<JsonNode> grave = graveIn(input);
        assertThat(grave).hasSize(wanted.get("findings").size());
        for (JsonNode finding : wanted.get("findings")) {
            JsonNode got = grave.getFirst();
            assertThat(got.get("rule")).isEqualTo(finding.get("rule"));
            assertThat(got.toString()).contains(finding.path("mentions").asString(""));
            Stream.of("variable", "location")
                    .forEach(key -> assertThat(got.get(key).toString())
                            .contains(finding.path(key).asString("")));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachGetsItsAnswerAlsoFromWindows(Path sample) throws IOException {
        assertAnswers(sample, inputOf(sample));
        assertAnswers(
                sample,
                Files.writeString(
                        folder.resolve("saved"),
                        "\uFEFF" + Files.readString(inputOf(sample)).replace("\n", "\r\n")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void damageGetsAnAnswerOrOneSentence(Path sample) throws IOException {
        byte[] whole = Files.readAllBytes(inputOf(sample));
        Random random = new Random(whole.length);
        for (int round = 0; round < 10; round++) {
            byte[] damaged = Arrays.copyOf(whole, whole.length - random.nextInt(whole.length / 2));
            random.ints(round, 0, damaged.length).forEach(at -> damaged[at] = (byte) "9,\"-{ \n".charAt(at % 7));
            Outcome outcome = Outcome.withInput(damaged, "report", "-o", "-", "-");
            assertThat(outcome.err()).doesNotContain("internal error");
            assertThat(outcome.status() == 0 ? outcome.out() : outcome.err())
                    .startsWith(outcome.status() == 0 ? "## Offscope report" : "offscope: ");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nvhpc-partly-present", "cray-already-present", "nvhpc-fault-location", "llvm-only-kernel"})
    void aReportWrappedAtWordsReadsTheSame(String name) throws IOException {
        Path sample = Fixtures.path("reports/" + name);
        String wrapped = Files.readString(inputOf(sample))
                .replaceAll("(?m)^((?:FATAL|ACC|Accel|OFFLOAD).{40,56}) (?=.{20})", "$1\n");

        assertThat(wrapped.lines().count())
                .isGreaterThan(Files.readAllLines(inputOf(sample)).size());
        assertAnswers(sample, Files.writeString(folder.resolve("mail"), wrapped));
    }

    @Test
    void theRuntimesOwnReportOfASanitizersFaultIsNoSecondFinding() throws IOException {
        Path both = Files.writeString(
                folder.resolve("log"),
                Files.readString(Fixtures.path("reports/compute-sanitizer/input.log"))
                        + Files.readString(Fixtures.path("reports/nvhpc-fault-location/input.log")));

        assertThat(graveIn(both))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.get("location").asString()).isEqualTo("filter.c:47"));
    }

    @Test
    void aDriversFaultGetsTheAdviceOfTheRuntimeAboveIt() throws IOException {
        Path log = Files.writeString(
                folder.resolve("log"),
                Files.readString(Fixtures.path("reports/cray-zero-bytes/input.log"))
                        .replace("0x3000", "0x7f0000003000"));

        assertThat(Outcome.of("check", log).out()).contains("CRAY_ACC_DEBUG").doesNotContain("LIBOMPTARGET");
    }

    @Test
    void whatWasNotUnderstoodIsNotCalledClean() throws IOException {
        Path log = Files.writeString(
                folder.resolve("log"), "========= Error: Race reported between Write access at k+0x10\nLine: 5\n");

        assertThat(Outcome.of("check", log).out())
                .startsWith("Nothing could be checked")
                .contains("Not every line");
    }
}
