package org.offscope.live.debug;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.offscope.live.testing.Debugging.line;
import static org.offscope.live.testing.Debugging.run;
import static org.offscope.live.testing.Debugging.start;
import static org.offscope.live.testing.VirtualPrograms.any;
import static org.offscope.live.testing.VirtualPrograms.request;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.offscope.live.DebugTarget;
import org.offscope.live.ReplayTarget;
import org.offscope.live.Session;
import org.offscope.live.expression.Expression;
import org.offscope.live.testing.Traces;
import org.offscope.live.virtual.History;
import org.offscope.live.virtual.Replay;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.MappingReplay;
import org.offscope.trace.memory.Writers;

class HistoryTest {
    private static ReplayTarget replayOf(String program, Path folder) throws Exception {
        Trace recorded = Traces.run(request(any(program)).withRecording(folder.resolve("run.offscope")));
        return new ReplayTarget(recorded, Replay.launchesOf(recorded), OutputStream.nullOutputStream());
    }

    private static List<String> writes(DebugTarget target, String expression) throws IOException {
        return target.inspector().history(Expression.parse(expression), Progress.NONE).entries().stream()
                .map(entry -> (entry.writer() == null
                                ? "host"
                                : entry.writer().launch() + " "
                                        + entry.writer().thread().label())
                        + ": " + entry.old() + " to " + entry.value())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"steps-O0", "steps-O2"})
    void listsEachWriteAndReplaysOnlyTheLaunchesThatMadeOne(String program, @TempDir Path folder) throws Exception {
        try (ReplayTarget replay = replayOf(program, folder)) {
            assertThat(writes(replay, "state->u[5]"))
                    .containsExactly(
                            "host: null to 0",
                            "1 block 0 thread 5: 0 to 5",
                            "3 block 0 thread 5: 5 to 15",
                            "host: 15 to 1000",
                            "5 block 0 thread 5: 1000 to 1015");
            assertThat(writes(replay, "seen"))
                    .filteredOn(write -> !write.startsWith("host"))
                    .extracting(write -> write.replaceAll(".*: ", ""))
                    .containsExactly("-1 to 5", "-1 to 1000", "-1 to 1015");
            assertThat(replay.inspector().history(Expression.parse("u[40]"), Progress.NONE))
                    .returns(3, History::replayed)
                    .returns(List.of(), History::notices);
            assertThat(replay.inspector()
                            .history(Expression.parse("state->spare[1]"), Progress.NONE)
                            .replayed())
                    .isZero();
            assertThatThrownBy(() -> run(replay, "history nothing[1]"))
                    .hasMessageContaining("no launch has a variable 'nothing'");
        }
    }

    @Test
    void goesToAnyWriteAndAnyLaunchInAnyOrder(@TempDir Path folder) throws Exception {
        try (ReplayTarget replay = replayOf("steps-O0", folder)) {
            assertThat(run(replay, "history state->u[40]", "goto 4"))
                    .contains("block 1 thread 8 ", line("steps.c", "add"), "launch 5");
            assertThat(run(replay, "print step * 1000 + state->u[i]")).endsWith("= 3120");
            assertThat(run(replay, "launch 3", "print state->u[40]")).endsWith("= 40");
            assertThat(run(replay, "finish", "print state->u[40]")).endsWith("= 120");
            assertThat(run(replay, "continue")).isEqualTo("Exited with status 0");
            assertThat(run(replay, "goto 2", "print state->u[i]")).endsWith("= 0");
        }
    }

    @Test
    void aBufferKnowsTheKernelsThatWroteItThroughAStruct(@TempDir Path folder) throws Exception {
        try (ReplayTarget replay = replayOf("steps-O2", folder)) {
            Trace trace = replay.recording();
            Map<String, List<String>> writers = new HashMap<>();
            MappingReplay.withoutCounts(
                            trace,
                            step -> writers.computeIfAbsent(
                                    step.buffer().label(),
                                    _ -> Writers.of(trace, step.buffer()).entrySet().stream()
                                            .map(each -> each.getKey().label() + " "
                                                    + each.getValue().size())
                                            .toList()))
                    .advanceTo(trace.events().size());

            assertThat(writers)
                    .containsEntry("state->u[0:n]", List.of("advance:11 3"))
                    .containsEntry("state->spare[0:n]", List.of())
                    .containsEntry("seen", List.of("peek:18 3"));
        }
    }

    /** The manual's way to each mistake. */
    @Test
    void theMistakesOfTheSolverAreTrackedDown(@TempDir Path folder) throws Exception {
        try (ReplayTarget replay = replayOf("cg-bug1", folder)) {
            assertThat(writes(replay, "f->b[136]")).singleElement().asString().startsWith("host");
        }
        try (Session session = start(request(any("cg-bug2")))) {
            assertThat(run(session, "continue", "up", "locals").lines())
                    .contains("j = 15", "i = 1", "c = 361", "jmax = 16", "kn = <not yet set>");
        }
        try (Session session = start(request(any("cg-bug3")))) {
            assertThat(run(session, "watch sum", "continue")).contains("wrote sum at cg.c:81", "31 more times");
            assertThat(run(session, "backtrace")).contains("dot at cg.c:", "solve at cg.c:114");
        }
        try (ReplayTarget replay = replayOf("cg-bug4", folder)) {
            assertThat(run(replay, "break cg.c:65 if isnan(kw)", "continue", "print kappa[c]"))
                    .endsWith("= 0.0");
            assertThat(run(replay, "history kappa[c]")).startsWith("Nothing wrote");
        }
    }
}
