package org.offscope.trace.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.offscope.trace.Progress;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.Traces;
import org.offscope.trace.input.Input;
import org.offscope.trace.input.TraceLoader;

/** Logs long enough for their events to be packed, and shared between repeats. */
class LongLogTest {
    private static final String RUN = Traces.textOf("logs/llvm16-jacobi-all.log");
    private static final int RUNS = 400;

    private static List<Finding> findingsOf(String log) {
        return Findings.of(Traces.ofText(log), List.of(), false, Progress.NONE);
    }

    private static long reallocations(String log) {
        return findingsOf(log).stream()
                .filter(finding -> finding.rule() == Rule.REPEATED_ALLOCATION)
                .mapToLong(Finding::count)
                .sum();
    }

    @Test
    void eachFurtherRunAddsTheSameRepeats() {
        long three = reallocations(RUN.repeat(3));
        long each = reallocations(RUN.repeat(4)) - three;

        assertThat(each).isPositive();
        assertThat(reallocations(RUN.repeat(RUNS))).isEqualTo(three + (RUNS - 3) * each);
    }

    @Test
    void ranksThatPrintTheSameLinesKeepTheirOwnMappings() {
        String both =
                RUN.lines().map(line -> "0: " + line + "\n1: " + line + "\n").collect(Collectors.joining());

        assertThat(reallocations(both.repeat(RUNS))).isEqualTo(2 * reallocations(RUN.repeat(RUNS)));
    }

    @Test
    void checkingWhileReadingFindsTheSame() throws IOException {
        String log = RUN.repeat(RUNS);
        TraceBuilder builder = new TraceBuilder();
        try (LogFollower follower = new LogFollower(builder.trace(), List.of())) {
            TraceLoader.load(List.of(Input.ofText("test", log)), builder, Progress.NONE);

            assertThat(follower.finish()).isNotEmpty().isEqualTo(findingsOf(log));
        }
    }
}
