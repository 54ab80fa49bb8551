package org.offscope.app.ui.stepping;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.live.Recorder;
import org.offscope.live.testing.Debugging;
import org.offscope.live.testing.VirtualPrograms;
import org.offscope.trace.Aspect;
import org.offscope.trace.input.Input;

class SteppingTest extends WindowTest {
    @Test
    void theKeysDriveAReplayBeforeTheTabWasEverShown() {
        begin(new Startup.Demo());

        push(KeyCode.F7);
        awaitText("#step-status", "block 0 thread 0 runs in kernel main:9");
        push(KeyCode.F7);

        awaitText("#step-status", "pipeline.c:10");
        push(KeyCode.F5);
        awaitText("#replay-bar", "The replay has ended");
    }

    @Test
    void aReplayThatStandsStillOrWasStoppedIsNoFailure() {
        begin(new Startup.Demo());
        clickOn("#replay-step");
        awaitText("#step-status", "block 0 thread 0");

        showTab(View.OVERVIEW);
        awaitText("#verdict", "No errors and no warnings so far.");

        clickOn("#toolbar-stop");
        awaitText("#overview", "The replay was stopped");
        awaitText("#verdict", "No errors and no warnings.");
    }

    @Test
    void theDemoReplaysWithAndWithoutTracingAndThenSteps() {
        begin(new Startup.Demo());

        clickOn(inside("#replay-bar", "Replay"));
        awaitText("#replay-bar", "The replay has ended");
        assertThat(workspace().trace().tells(Aspect.CALLS)).isFalse();
        awaitText("#verdict", "No errors and no warnings.");

        clickOn("#switch-function-tracing");
        clickOn("#replay-all");
        awaitText("#tab-content-CALLS", "__kmpc_target_init");

        clickOn("#replay-step");
        awaitText("#step-status", "block 0 thread 0 runs in kernel main:9");
        awaitText("#step-source", "a[i] = i;");
        assertThat(textIn("#step-grid")).contains("runs: 32");
        long revision = workspace().trace().revision();
        sleep(300);
        assertThat(workspace().trace().revision())
                .as("a stopped kernel gives the views nothing to redo")
                .isEqualTo(revision);
        clickOn("#step-step");
        awaitText("#step-status", "pipeline.c:10");
        assertThat(textIn("#step-details")).contains("DebugIndentionLevel 0");
        assertThat(textIn("#step-grid")).contains("runs: 1", "waits at barrier 0: 31");

        clickOn(inside("#replay-bar", "Back to the recording"));
        awaitText("#step", "No kernel is stopped");
    }

    @Test
    void aWriteOfAHistoryIsDebuggedWithItsVariables(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("run.offscope");
        Recorder.run(VirtualPrograms.request(VirtualPrograms.any("steps-O0")).withRecording(file));
        begin(new Startup.Open(List.of(Input.of(file))));
        awaitText("#replay-bar", "These launches can run again");
        clickOn("#replay-step");
        awaitText("#step-variables", "state");

        clickOn("#step-expression").write("state->u[33]").push(KeyCode.ENTER).clickOn("#step-expression-history");
        awaitText("#step-answer", "block 1 thread 1");
        doubleClickOn(inside("#step-answer", "3"));
        awaitText("#step-status", "block 1 thread 1 ");
        clickOn("#step-step");
        awaitText("#step-variables", "99");
        clickOn("#step-back");
        awaitText("#step-status", "steps.c:13");
    }

    @Test
    void aFindingOpensTheDebuggerAtItsAccess(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("run.offscope");
        Recorder.run(VirtualPrograms.request(VirtualPrograms.any("violations-O0"), "sent_in_part")
                .withSanitizer(true)
                .withRecording(file));
        begin(new Startup.Open(List.of(Input.of(file))));
        showTab(View.FINDINGS);
        awaitText("#finding-details", "Debug this access");

        clickOn("#finding-debug");

        awaitText("#step-status", Debugging.line("violations.c", "sent_in_part"));
        awaitText("#step-variables", "255");
    }
}
