package org.offscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.live.LiveWindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.live.testing.Toolchain;

/** What the user does to a correct program is never reported as the program's fault. */
class InterruptedRunTest extends LiveWindowTest {
    @TempDir
    Path folder;

    private void holdAtFirstLaunch() throws IOException {
        debug(Toolchain.newest().request("jacobi"));
        push(KeyCode.F10);
        awaitState("Held at launch 1");
    }

    private void assertCleanBecause(String reason) {
        showTab(View.OVERVIEW);
        awaitText("#overview", reason);
        settle();
        awaitText("#verdict", "No errors and no warnings.");
    }

    @Test
    void stoppingIsNoCrash() throws IOException {
        holdAtFirstLaunch();

        clickOn("#toolbar-stop");

        awaitState("Exited with status 137");
        assertCleanBecause("killed from the debugger");
    }

    @Test
    void detachingIsNoLeak() throws IOException {
        holdAtFirstLaunch();

        goTo("detach");

        awaitState("Exited");
        assertCleanBecause("the debugger detached");
    }

    @Test
    void aRecordingSavedAtAHoldSaysSo() throws IOException {
        holdAtFirstLaunch();
        Path saved = folder.resolve("held.offscope");
        interact(() -> mainWindow().unsaved().save(saved, () -> {}));
        settle();

        open(saved);

        assertCleanBecause("saved before the program ended");
    }

    @Test
    void aComparisonWithTheHeldProgramFollowsIt() throws IOException {
        holdAtFirstLaunch();
        showTab(View.COMPARE);
        TextField other = lookup("#diff-b").query();
        interact(() -> other.setText(Fixtures.path("logs/llvm22-jacobi-all.log").toString()));
        clickOn(other).push(KeyCode.ENTER);
        awaitText("#diff", "(+19)");

        push(KeyCode.F5);

        awaitState("Exited");
        settle();
        assertThat(textIn("#diff")).doesNotContain("(+19)").doesNotContain("Choose a binary");
    }
}
