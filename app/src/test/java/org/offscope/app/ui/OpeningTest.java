package org.offscope.app.ui;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.workspace.View;

class OpeningTest extends WindowTest {
    private static final String LAUNCH = "\"PluginInterface\" device 0 info: Launching kernel"
            + " __omp_offloading_1_2_saxpy_l12 with 4 blocks and 64 threads in SPMD mode\n";

    @TempDir
    Path folder;

    @Test
    void theDemoShowsThreeModesTwoGpusAndATraceLabelledSimulated() {
        clickOn("#welcome-function");
        awaitText("#call-tree", "__kmpc_target_init");
        showTab(View.OVERVIEW);

        awaitText("#overview", "5 launches of 3 kernels");
        settle();
        assertThat(textIn("#overview")).contains("Simulated", "Repaired");
        assertThat(textIn("#verdict")).doesNotContain("never finished");
        assertThat(textIn("#status")).contains("simulated");
        assertThat(textIn("#navigator").lines()).contains("gfx90a", "sm_80", "spmd", "generic", "g-spmd");
    }

    @Test
    void everyTabOpensEmptyAndSaysWhy() {
        for (View view : View.values()) {
            showTab(view);
            String pane = view == View.OVERVIEW ? "#welcome" : "#tab-content-" + view.name();
            assertThat(textIn(pane)).as(view.title()).hasSizeGreaterThan(30);
        }
    }

    @Test
    void aLaunchJoinsItsKernelInABinaryThatWasBuiltAgain() throws IOException {
        open(Files.writeString(folder.resolve("run.log"), LAUNCH));
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"));

        clickOn(inside("#event-table", "Launch"));
        awaitText("#inspector", "4 × 64");

        showTab(View.KERNEL);
        awaitText("#tab-content-KERNEL", "Inferred: the image is another build");
        assertThat(textIn("#tab-content-KERNEL")).contains("offset 120", "Kernel environment");
    }

    @Test
    void aFailedRunLeadsWithItsCause() {
        open(Fixtures.path("logs/llvm19-bug_extension-all-nodebug.log"));

        awaitText("#verdict", "overlaps a live mapping");
    }

    @Test
    void aGrowingLogIsFollowed() throws IOException {
        Path log = Files.writeString(folder.resolve("job.log"), LAUNCH);
        open(log);
        awaitText("#status", "1 launch");

        Files.writeString(log, LAUNCH + LAUNCH, APPEND);

        awaitText("#status", "3 launches");
    }

    @Test
    void aPastedLogOpens() {
        interact(() -> Controls.copy("> " + LAUNCH + "> " + LAUNCH.strip()));

        push(KeyCode.CONTROL, KeyCode.SHIFT, KeyCode.V);

        awaitText("#status", "2 launches");
    }

    @Test
    void textWithoutOffloadOutputNamesTheVariableToSet() throws IOException {
        open(Files.writeString(folder.resolve("notes.txt"), "nothing to see\n"));

        awaitText("#overview", "LIBOMPTARGET_INFO");
    }

    @Test
    void linesNotUnderstoodCanBeJumpedTo() throws IOException {
        open(Files.writeString(
                folder.resolve("new.log"),
                LAUNCH.repeat(500) + "omptarget device 0 info: Frobnicating the warp\n" + LAUNCH.repeat(500)));
        awaitText("#status", "1 line not understood");

        clickOn("#not-understood");

        awaitText("#log-text .marked-line", "Frobnicating the warp");
    }
}
