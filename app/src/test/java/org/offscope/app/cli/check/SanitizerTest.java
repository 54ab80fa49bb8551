package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.app.cli.Outcome;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.Session;
import org.offscope.live.testing.Debugging;
import org.offscope.live.testing.VirtualPrograms;
import tools.jackson.databind.JsonNode;

/** The cases of violations.c. Each expected element, thread and line follows from that source. */
class SanitizerTest {
    /** The case, its one finding, its variable, and words of the message and of the fix. A star marks what needs -O0. */
    private static final String CASES = """
   histogram         | error data-race          | tally         | tally[3]       | reduction(+: tally)
   between_teams     | error data-race          | total         | Block 1        | across teams
   between_warps     | error data-race          | a[0:256]      | thread 32      | barrier
   conditional_count | error data-race          | count         | count          | omp atomic
   member            | error data-race          | p[10:100]     | p[20].x[1]     | omp atomic
   same_value        | note data-race           | found         | the same value | atomic write
   from_only         | error uninitialized-read | a[0:256]      | a[0]           | map(tofrom: a[0:256])
   sent_in_part      | error uninitialized-read | a[0:256]      | a[255]         | Widen the section
   private_copy*     | error uninitialized-read | scale         | reads scale    | firstprivate(scale)
   past_local*       | error device-fault       | window        | window[8]      | the length
   stale_pointer     | error stale-read         | a[0:256]      | a[17]          | target update to(a[0:256])
   stale_global      | error stale-read         | coefficient   | coefficient[2] | target update to(coefficient)
   root              | warning first-nan        | a[0:256]      | a[255]         | negative
   barrier*          | error device-fault       |               | thread 32      | same barriers
   """;

    private static final Set<String> NOT_OF_VALUES = Set.of(
            "tracing-unavailable",
            "runaway-indent",
            "generic-mode",
            "underfilled-grid",
            "round-trip",
            "repeated-allocation");

    @TempDir
    Path folder;

    private Path record(String program, String... arguments) throws IOException {
        Path file = folder.resolve(UUID.randomUUID() + ".offscope");
        assertThat(Recorder.run(VirtualPrograms.request(program, arguments)
                                .withSanitizer(true)
                                .withRecording(file))
                        .status())
                .hasValue(0);
        return file;
    }

    private static List<JsonNode> ofValues(Path file) {
        return Checked.of(file).findings().stream()
                .filter(finding -> !NOT_OF_VALUES.contains(Checked.text(finding, "rule")))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "llvm16/violations-O0",
                "llvm16/violations-O2",
                "llvm19/violations-O0",
                "llvm19/violations-O2",
                "llvm19-gfx90a/violations-O0"
            })
    void eachMistakeGetsOneFindingInTheUsersTerms(String program) throws IOException {
        SoftAssertions softly = new SoftAssertions();
        for (String row : CASES.lines()
                .filter(row -> program.endsWith("O0") || !row.contains("* "))
                .toList()) {
            List<String> cells =
                    Stream.of(row.split("\\|", -1)).map(String::strip).toList();
            String name = cells.getFirst().replace("*", "");
            List<JsonNode> findings = ofValues(record(program, name));
            softly.assertThat(findings)
                    .as(name)
                    .map(found -> List.of(
                            Checked.text(found, "severity") + " " + Checked.text(found, "rule"),
                            Checked.text(found, "variable")))
                    .containsExactly(cells.subList(1, 3));
            for (JsonNode finding : findings) {
                softly.assertThat(Checked.text(finding, "message"))
                        .as(name)
                        .contains(cells.get(3), Debugging.line("violations.c", name));
                softly.assertThat(Checked.text(finding, "fix")).as(name).contains(cells.get(4));
            }
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "llvm16/violations-O0",
                "llvm16/violations-O2",
                "llvm19/violations-O0",
                "llvm19/violations-O2",
                "llvm19-gfx90a/violations-O0",
                "gcc/violations-O2"
            })
    void correctProgramsGetNoFinding(String program) throws IOException {
        for (String name : List.of(
                "fine_reductions", "fine_team", "fine_lock", "fine_padding", "fine_one_writer", "fine_updates")) {
            assertThat(ofValues(record(program, name))).as(name).isEmpty();
        }
    }

    @Test
    void gccsKernelsAreCheckedToo() throws IOException {
        assertThat(Checked.of(record("gcc/violations-O2", "histogram")).grave()).containsExactly("proven data-race");
        assertThat(Checked.of(record("gcc/violations-O2", "from_only")).grave())
                .containsExactly("proven uninitialized-read");
    }

    @ParameterizedTest
    @CsvSource({
        "1, stale-read f->b[0:n]",
        "2, device-fault f->kappa[0:n]",
        "3, data-race sum",
        "4, uninitialized-read f->kappa[0:n]"
    })
    void aSolversBugIsItsOnlyFinding(int bug, String finding) throws IOException {
        Path file = folder.resolve("cg.offscope");
        Recorder.run(VirtualPrograms.request(VirtualPrograms.any("cg-bug" + bug))
                .withSanitizer(true)
                .withRecording(file));

        assertThat(Checked.of(file).all())
                .filteredOn(found -> !found.contains("tracing"))
                .containsExactly("proven " + finding);
    }

    private static Outcome sanitize(Object... words) {
        LaunchRequest request = VirtualPrograms.request(VirtualPrograms.any("violations-O0"));
        List<Object> all = new ArrayList<>(List.of(words));
        all.addAll(
                words.length - 1,
                List.of(
                        "--",
                        "env",
                        "LD_LIBRARY_PATH=" + request.environment().get("LD_LIBRARY_PATH"),
                        request.command().getFirst()));
        all.addFirst("sanitize");
        return Outcome.of(all.toArray());
    }

    @Test
    void theCommandFailsForAnErrorAndElseAsTheProgramDoes() {
        Outcome racy = sanitize("histogram");

        assertThat(racy.status()).isEqualTo(1);
        assertThat(racy.out()).isEmpty();
        assertThat(racy.err()).contains("error: data-race: tally", "Simulated").doesNotContain("--contents");
        assertThat(sanitize("root").status()).isZero();
        assertThat(sanitize("no such case").status()).isEqualTo(2);
    }

    @Test
    void aFindingsCommandStopsItsThreadAtItsAccess() throws IOException {
        Path file = folder.resolve("run.offscope");
        Matcher command = Pattern.compile("replay --console -x '(.*)'")
                .matcher(sanitize("-o", file, "sent_in_part").err());

        assertThat(command.find()).isTrue();
        assertThat(Outcome.of("replay", "-x", command.group(1), "-x", "print i", file)
                        .out())
                .contains(Debugging.line("violations.c", "sent_in_part"), "i = 255");
        assertThat(Outcome.of("replay", "-x", "goto event 0", file).err()).contains("reports no access");
    }

    @Test
    void theDebuggerStopsAtAFinding() throws Exception {
        try (Session session =
                Debugging.start(VirtualPrograms.request(VirtualPrograms.any("violations-O0"), "stale_pointer")
                        .withSanitizer(true))) {
            assertThat(Debugging.run(session, "continue")).contains("reads a[17]");
            assertThat(Debugging.run(session, "print i")).isEqualTo("i = 17");
            assertThat(Debugging.run(session, "continue")).isEqualTo("Exited with status 0");
        }
    }

    @ParameterizedTest
    @CsvSource({"sent_in_part, 1, uninitialized-read", "histogram, 1, data-race", "fine_padding, 0, No findings"})
    void aPlainRecordingCanBeSanitizedLater(String name, int status, String words) throws IOException {
        Path file = folder.resolve("plain.offscope");
        Recorder.run(VirtualPrograms.request(VirtualPrograms.any("violations-O0"), name)
                .withRecording(file));
        Outcome replay = Outcome.of("replay", "--sanitize", file);

        assertThat(replay.out()).contains(words);
        assertThat(replay.status()).isEqualTo(status);
    }

    @Test
    void diffNamesTheLaunchAndElementWhereTwoRunsPart() throws IOException {
        String program = VirtualPrograms.any("violations-O2");
        Path good = record(program, "fine_drift");
        Path bad = record(program, "fine_drift", "0.25");
        JsonNode found = Outcome.of("diff", "--json", good, bad).json().get("firstDifference");

        assertThat(List.of("launch", "element", "a", "b", "difference", "elements", "input"))
                .map(key -> found.get(key).asString())
                .containsExactly("3", "a[40]", "5.0", "5.25", "0.25", "1", "false");
        assertThat(Outcome.of("diff", "--tolerance", "0.04", good, bad).out())
                .contains("after launch 3", "a[40] = 5.25");
        assertThat(Outcome.of("diff", "--tolerance", "0.05", good, bad).out()).contains("No differences");
        assertThat(Outcome.of("diff", "--tolerance", "-1", good, bad).status()).isEqualTo(2);
    }
}
