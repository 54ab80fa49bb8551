package org.offscope.app.ui.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.workspace.View;
import org.offscope.live.Session;
import org.offscope.live.testing.Toolchain;

class DebuggerTest extends LiveWindowTest {
    private void runFromDialog(Path program, Toolchain toolchain) {
        clickOn("#toolbar-run");
        fill("#run-program", program.toString());
        fill(
                "#run-environment",
                toolchain.environment().entrySet().stream()
                        .map(variable -> variable.getKey() + "='" + variable.getValue() + "'")
                        .collect(Collectors.joining(" ")));
        clickOn("#run-start");
    }

    /** Answers the question about an unsaved trace, if one is asked. */
    private void discard() {
        settle();
        interact(() -> from(lookup("#unsaved"))
                .lookup("Discard")
                .tryQueryAs(Button.class)
                .ifPresent(Button::fire));
    }

    @Test
    void theCommandLinesCommandsRunInTheConsole() throws IOException {
        begin(new Startup.Debug(
                Session.start(Toolchain.newest().request("tiny_launches", 10)),
                List.of("break main launch 5", "continue", "print counter i64[1]")));

        awaitText("#console-transcript", "counter = 4");
        awaitState("Held at launch 5");
    }

    @Test
    void aClickOnASwitchReachesTheKernel() {
        runFromDialog(Toolchain.LLVM22.program("debug_kind"), Toolchain.LLVM22);
        awaitState("Held before image load");
        awaitText("#navigator", "seen_by_device:16");

        clickOn("#switch-function-tracing").clickOn("#switch-common-issues").clickOn("#toolbar-continue");

        awaitState("Exited with status 0");
        awaitOutput("DebugKind=6");
        awaitText("#status", "DebugKind asked 6, written 6");
    }

    @Test
    void aSwitchChangesDebugKindBetweenLaunchesWhereTheRuntimeAllows() throws IOException {
        debug(Toolchain.LLVM22.request("debug_kind", 2));
        push(KeyCode.F10);
        awaitState("Held at launch 1");
        push(KeyCode.SHIFT, KeyCode.F11);
        awaitState("Held after launch 1");

        clickOn("#switch-assertions").push(KeyCode.F5);

        awaitState("Exited");
        awaitOutput("DebugKind=1");
        assertThat(textIn("#output-text")).containsSubsequence("DebugKind=0", "DebugKind=1");
    }

    @Test
    void elsewhereARestartIsOfferedAndKeepsTheBreakpoints() throws IOException {
        Session first = debug(Toolchain.LLVM19.request("saxpy"));
        clickOn("#navigator .breakpoint").push(KeyCode.F5);
        awaitState("Held at launch 1 of saxpy:12");

        clickOn("#switch-assertions");
        awaitText("#debug-kind-notice", "needs a new one");
        clickOn("#restart-with-value");
        discard();
        awaitState("Held before image load");
        push(KeyCode.F5);

        awaitState("Held at launch 1 of saxpy:12");
        assertThat(textIn("#status")).contains("DebugKind asked 1");
        await(() -> ProcessHandle.of(first.pid()).isEmpty());
    }

    @Test
    void launchesAndTransfersArrive() throws IOException {
        debug(Toolchain.newest().request("saxpy"));

        clickOn("#toolbar-continue");

        awaitState("Exited with status 0");
        awaitText("#overview", "8.0 KiB");
        assertThat(textIn("#overview")).contains("1 launch of 1 kernel", "4.0 KiB", "host-elf");
        showTab(View.EVENTS);
        clickOn("#only-Copies");
        awaitText("#event-table", "y[0:n]");
    }

    @Test
    void aClickInTheGutterSetsABreakpoint() throws IOException {
        debug(Toolchain.newest().request("jacobi").withDirectory(Fixtures.path("programs")));
        push(KeyCode.F10);
        awaitState("Held at launch 1 of sweep:15");
        showTab(View.DEBUG);
        awaitText("#source-text .stop-line", "reduction");
        settle();

        clickOn("#breakpoint-line-26").push(KeyCode.F5);

        awaitState("Held at launch 1 of copy_back:26");
    }

    @Test
    void theConsoleSharesItsBreakpointsAndSwitchesWithTheWindow() throws IOException {
        debug(Toolchain.newest().request("tiny_launches", 10));

        console("debug-kind assertions");
        awaitText("#status", "DebugKind asked 1");
        console("break main launch 5");
        await(() -> lookup("#navigator .breakpoint:set").tryQuery().isPresent());
        push(KeyCode.F5);
        awaitState("Held at launch 5");
        console("print counter i64[1]");

        awaitText("#console-transcript", " 4");
    }

    @Test
    void closingLetsAHeldProgramRunToItsEnd() throws IOException {
        Session session = debug(Toolchain.newest().request("saxpy"));

        push(KeyCode.CONTROL, KeyCode.W);

        await(() -> ProcessHandle.of(session.pid()).isEmpty());
        awaitText("#welcome", "Offscope");
    }

    @Test
    void tracingAStockNvptxImageIsWarnedOf() throws IOException {
        debug(Toolchain.newest().request("saxpy"));
        open(Fixtures.path("images/llvm14-sm80-modes-debug.exe"));
        assertThat(textIn("#verdict-function-tracing")).isEqualTo("runs away");

        clickOn("#switch-function-tracing");

        awaitText("#debug-kind-notice", "Warning: sm_80");
    }

    @Test
    void aMissingProgramGetsOneSentence() {
        runFromDialog(Path.of("/no/such/program"), Toolchain.newest());

        awaitText("#complaint", "/no/such/program");
    }

    @Test
    void aRestartIsOfTheOpenProgramEvenAfterAnotherFailedToStart() throws IOException {
        Session first = debug(Toolchain.newest().request("saxpy"));
        runFromDialog(Path.of("/no/such/program"), Toolchain.newest());
        discard();
        awaitText("#complaint", "/no/such/program");

        goTo("restart");
        discard();

        await(() -> !workspace().trace().equals(first.trace()));
        awaitState("Held before image load");
        assertThat(onFx(workspace()::traceName)).isEqualTo("saxpy");
    }
}
