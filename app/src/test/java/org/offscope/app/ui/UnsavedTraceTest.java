package org.offscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import javafx.stage.WindowEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.live.LiveWindowTest;
import org.offscope.live.LaunchRequest;
import org.offscope.live.testing.Toolchain;
import org.offscope.live.virtual.DeviceChoice;
import org.offscope.trace.input.Input;

class UnsavedTraceTest extends LiveWindowTest {
    private static final Path LOG = Fixtures.path("logs/llvm16-jacobi-all.log");

    @TempDir
    Path folder;

    private void runToTheEnd(LaunchRequest request) throws IOException {
        debug(request);
        push(KeyCode.F5);
        awaitState("Exited");
        settle();
    }

    private void askToClose() {
        interact(() -> stage().fireEvent(new WindowEvent(stage(), WindowEvent.WINDOW_CLOSE_REQUEST)));
    }

    private void answer(String button) {
        await(() -> lookup("#unsaved").tryQuery().isPresent());
        interact(() -> from(lookup("#unsaved")).lookup(button).queryButton().fire());
    }

    @Test
    void closingAsksAndCancelKeepsEverything() throws IOException {
        runToTheEnd(Toolchain.newest().request("saxpy"));

        askToClose();
        answer("Cancel");
        assertThat(stage().isShowing()).isTrue();
        open(LOG);
        answer("Cancel");
        assertThat(onFx(workspace()::traceName)).contains("saxpy");

        askToClose();
        answer("Discard");
        assertThat(stage().isShowing()).isFalse();
    }

    @Test
    void aSavedRunClosesAtOnceAndIsOfferedAgain() throws IOException {
        runToTheEnd(Toolchain.newest().request("saxpy"));
        Path saved = folder.resolve("run.offscope");
        interact(() -> mainWindow().unsaved().save(saved, () -> {}));
        settle();

        askToClose();

        assertThat(stage().isShowing()).isFalse();
        startAgain(() -> {});
        assertThat(textIn("#recent-programs").lines()).contains("saxpy");
        open(saved);
        awaitText("#status", "1 launch");
    }

    @Test
    void aRunThatHasItsOwnFileClosesAtOnce() throws IOException {
        runToTheEnd(Toolchain.newest().request("saxpy").withRecording(folder.resolve("named.offscope")));

        askToClose();

        assertThat(stage().isShowing()).isFalse();
    }

    @Test
    void aPipedLogIsAskedAboutAndSavedByteForByte() throws IOException {
        begin(new Startup.Open(List.of(Input.ofStream(Input.STANDARD_INPUT, Files.newInputStream(LOG)))));
        askToClose();
        answer("Cancel");

        interact(() -> mainWindow().unsaved().save(folder.resolve("run.log"), stage()::close));

        await(() -> !stage().isShowing());
        assertThat(folder.resolve("run.log")).hasSameBinaryContentAs(LOG);
    }

    @Test
    void aReplayAsksBecauseItEndsTheSession() throws IOException {
        Path built = Path.of(System.getenv().getOrDefault("OFFSCOPE_TOOLCHAINS", Toolchain.ROOT + "/build"), "virtual");
        Optional<Path> program = Stream.of("llvm16", "llvm19")
                .map(compiler -> built.resolve(compiler, "saxpy-O2"))
                .filter(Files::exists)
                .findFirst();
        assumeTrue(program.isPresent(), "no compiler here builds for NVPTX");
        runToTheEnd(LaunchRequest.of(List.of(program.get().toString()))
                .withEnvironment(Map.of(
                        "LD_LIBRARY_PATH", program.get().resolveSibling("lib").toString()))
                .withDevice(DeviceChoice.VIRTUAL));

        clickOn("#toolbar-continue");
        answer("Cancel");
        assertThat(onFx(mainWindow().unsaved()::canSave)).isTrue();

        interact(() -> lookup("#toolbar-continue").queryButton().fire());
        answer("Discard");
        awaitText("#session-state", "Exited");
    }
}
