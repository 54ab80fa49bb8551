package org.offscope.app.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.offscope.image.DebugKind;
import org.offscope.live.LaunchRequest;
import org.offscope.live.Recorder;
import org.offscope.live.testing.Toolchain;

/** Checks real runs of the test programs under each compiler. */
@ParameterizedClass
@EnumSource(Toolchain.class)
class CheckRunsTest {
    /** The cases of mistakes.c, and a finding that each must get with {@code --contents}. */
    private static final String MISTAKES = """
            stale           proven skipped-copy from[0:32768]
            never_filled    proven skipped-copy from[0:32768]
            half_sent       proven skipped-copy from[0:32768]
            stale_global    proven skipped-copy scale
            lost_global     proven lost-result scale
            released        proven lost-result a[0:32768]
            half_back       proven lost-result a[0:32768 / 2]
            extra_reference proven lost-result a[0:32768]
            lost_member     suspected lost-result p.out
            lost_pointee    suspected lost-result f.values[0:32768]
            lost_in_threads suspected lost-result part[0:32768 / 4]
            wrong_way       proven lost-result a[0:32768]
            only_a_norm     suspected lost-result a[0:32768]
            early_update    suspected not-present a[0:32768]
            idle_updates    proven duplicate-transfer b[0:32768]
            input_returns   proven round-trip b[0:32768]
            reallocates     proven repeated-allocation from[0:32768]
            overwritten     proven unused-transfer b[0:32768]
            idle_buffer     proven unused-allocation b[0:32768]
            forgotten       suspected unused-transfer spare[0:32768]
            """;

    /** The stand-in for GCC's plugin shares its globals with the host, and GCC's arguments do not show what is reached. */
    private static final Set<String> NOT_WITH_GCC = Set.of("stale_global", "lost_global", "forgotten");

    private static final Pattern WASTE = Pattern.compile(".*-(transfer|trip|allocation)");

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Parameter
    Toolchain toolchain;

    @TempDir
    Path folder;

    @Test
    void eachMistakeGetsItsFinding() throws IOException {
        for (String row : MISTAKES.lines().toList()) {
            String[] parts = row.split(" +", 2);
            if (toolchain != Toolchain.GCC || !NOT_WITH_GCC.contains(parts[0])) {
                String rule = parts[1].split(" ", -1)[1];
                Checked checked = recorded(true, "mistakes", parts[0]);
                assertThat(WASTE.matcher(rule).matches() ? checked.all() : checked.grave())
                        .as(parts[0])
                        .filteredOn(finding -> finding.contains(rule))
                        .containsExactly(named(parts[1]));
            }
        }
    }

    @Test
    void correctProgramsGetNoErrorNoWarningAndNoKernelFinding() throws IOException, InterruptedException {
        for (String program : List.of("idioms", "jacobi", "saxpy", "nowait_threads")) {
            List<Checked> runs = new ArrayList<>(List.of(recorded(true, program), recorded(false, program)));
            // LLVM 19's runtime can deadlock by itself when several threads log copies; its neighbours may too.
            boolean threaded = program.equals("idioms") || program.equals("nowait_threads");
            if (!threaded || toolchain == Toolchain.GCC || toolchain.compareTo(Toolchain.LLVM16) <= 0) {
                runs.add(logged(program));
            }
            for (Checked checked : runs) {
                assertThat(checked.grave()).as(program).isEmpty();
                assertThat(checked.rules()).as(program).doesNotContain("generic-mode", "underfilled-grid");
            }
        }
    }

    @Test
    void contentsTellALostResultFromAnInput() throws IOException {
        assertThat(recorded(true, "bug_stale_host").grave()).containsExactly(named("suspected lost-result out[0:n]"));
        Checked blind = recorded(false, "bug_stale_host");
        assertThat(blind.grave()).isEmpty();
        assertThat(blind.message("lost-result")).contains(toolchain == Toolchain.GCC ? "2.0 KiB" : "out[0:n]");
    }

    @Test
    void contentsProveWasteAndItsSize() throws IOException {
        Checked proven = recorded(true, "bug_redundant");
        assertThat(proven.all())
                .contains(named("proven duplicate-transfer table[0:n]"), named("proven round-trip state[0:n]"));
        assertThat(proven.only("duplicate-transfer").get("bytes").asLong()).isEqualTo(24 * 16384);
        assertThat(proven.only("round-trip").get("bytes").asLong()).isEqualTo(2 * 24 * 16384);
        assertThat(recorded(false, "bug_redundant").all()).contains(named("suspected duplicate-transfer table[0:n]"));
        assertThat(recorded(true, "mistakes", "reallocates").rules()).doesNotContain("duplicate-transfer");
    }

    @Test
    void failuresAndLeaksAreNamed() throws IOException {
        assertThat(recorded(false, "bug_leak").grave()).containsExactly(named("proven never-released scratch[0:n]"));
        assertThat(recorded(false, "bug_extension").grave())
                .containsExactly(named("proven mapping-extension a[0:100]"));
        Checked crash = recorded(false, "bug_crash");
        assertThat(crash.grave()).containsExactly("proven device-fault");
        assertThat(crash.message("device-fault")).contains("SIGSEGV", "launch 3 of", "null or 0");
    }

    @Test
    void aHostThreadsCrashIsNotBlamedOnTheRunningKernel() throws IOException {
        Checked crash = recorded(false, "bug_host_crash");

        assertThat(crash.rules()).containsExactly("unfinished-operation");
        assertThat(crash.grave()).isEmpty();
        assertThat(crash.message("unfinished-operation")).contains("A host thread was killed by SIGSEGV");
    }

    @Test
    void staticArraysInALoopAreWasteAndNoLostResult() throws IOException {
        assertThat(recorded(false, "bug_static_loop").all())
                .containsExactlyInAnyOrder("suspected duplicate-transfer input", "proven repeated-allocation result");
    }

    @Test
    void amongAHundredItemsOfOneSizeTheRightOneIsNamed() throws IOException {
        assertThat(recorded(true, "bug_many_items").grave()).containsExactly("suspected lost-result a57");
    }

    @Test
    void sectionsStayWithinTheHostsMemory() throws IOException {
        assertThat(recorded(true, "bug_host_side", "heap").grave())
                .containsExactly(named("proven section-overrun block[1:n]"));
        Checked variable = recorded(true, "bug_host_side", "variable");
        assertThat(variable.grave()).singleElement().asString().startsWith("proven section-overrun");
        assertThat(variable.message("section-overrun")).contains("ends 4 bytes past its variable", "4,000 bytes");
        if (toolchain != Toolchain.GCC) {
            assertThat(recorded(true, "bug_host_side", "stack").grave())
                    .containsExactly("proven section-overrun local[1:n]");
        }
        assertThat(recorded(true, "bug_host_side", "fine_sections").grave()).isEmpty();
        assertThat(recorded(false, "bug_host_side", "heap").grave()).isEmpty();
    }

    @Test
    void aNowaitConstructNeedsItsWait() throws IOException {
        assertThat(recorded(true, "bug_host_side", "early_update").grave())
                .singleElement()
                .asString()
                .endsWith("missing-wait table");
        // LLVM 13 runs an update ahead of the task that it depends on.
        if (toolchain != Toolchain.LLVM13) {
            assertThat(recorded(true, "bug_host_side", "fine_waits").grave()).isEmpty();
        }
    }

    @Test
    void adviceFitsWhatWasGiven() throws IOException {
        assertThat(Checked.text(recorded(true, "mistakes", "idle_updates").only("duplicate-transfer"), "fix"))
                .startsWith("Skip this update")
                .doesNotContain("target update");
        assertThat(recorded(true, "nowait_threads").findings().toString()).doesNotContain("--contents");
    }

    @Test
    void regionsOnTheHostAreReported() throws IOException {
        LaunchRequest request = toolchain.request("bug_fallback");
        Map<String, String> environment = new HashMap<>(request.environment());
        environment.put("OMP_TARGET_OFFLOAD", "disabled");
        assertThat(check(request.withEnvironment(environment)).grave()).containsExactly("proven host-fallback");
    }

    @Test
    void tracingThatCannotPrintIsReported() throws IOException {
        assertThat(check(toolchain.request("saxpy").withDebugKind(DebugKind.parse("function-tracing")))
                        .grave())
                .isEqualTo(toolchain == Toolchain.GCC ? List.of() : List.of("proven tracing-unavailable"));
    }

    /** GCC keeps no names. */
    private String named(String finding) {
        return toolchain == Toolchain.GCC ? finding.replaceFirst("^(\\S+ \\S+) .*", "$1") : finding;
    }

    private Checked recorded(boolean contents, String program, Object... arguments) throws IOException {
        return check(toolchain.request(program, arguments).withContents(contents));
    }

    private Checked check(LaunchRequest request) throws IOException {
        Path file = folder.resolve(UUID.randomUUID() + ".offscope");
        Recorder.Result result = Recorder.run(request.withRecording(file));
        if (!request.command().getFirst().contains("/bug_")) {
            assertThat(result.status()).as("status of %s", request.command()).hasValue(0);
        }
        return Checked.of(file);
    }

    private Checked logged(String program) throws IOException, InterruptedException {
        Path log = folder.resolve(program + ".log");
        ProcessBuilder builder = new ProcessBuilder(toolchain.program(program).toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(toolchain.environment());
        builder.environment().put("LIBOMPTARGET_INFO", "-1");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(PATIENCE)).as("%s ended", program).isTrue();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Checked.of(log);
    }
}
