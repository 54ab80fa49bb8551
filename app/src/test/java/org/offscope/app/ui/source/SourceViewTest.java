package org.offscope.app.ui.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;

class SourceViewTest extends WindowTest {
    @TempDir
    Path folder;

    private Path copy(String fixture, String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.copy(Fixtures.path(fixture), folder.resolve(name));
    }

    @Test
    void theGutterCountsLaunchesAndTheSelectionMarksItsDirective() throws IOException {
        copy("programs/jacobi.c", "jacobi.c");
        open(copy("logs/llvm16-jacobi-all.log", "run.log"));
        showTab(View.DEBUG);
        awaitText("#source-text .launches", "10×");

        clickOn(inside("#navigator", "sweep:15"));

        awaitText("#source-text .marked-line", "reduction(+ : residual)");
    }

    @Test
    void aMovedFileIsNamedAndCanBeLocated() throws IOException {
        Path moved = copy("programs/jacobi.c", "far/away/renamed.c");
        open(copy("logs/llvm16-jacobi-all.log", "run.log"));
        showTab(View.DEBUG);
        assertThat(textIn("#source")).contains("jacobi.c was not found");

        interact(() -> lookup("#source").<SourceView>query().locate(moved));

        awaitText("#source-text .launches", "10×");
    }

    @Test
    void aClosedBinaryTakesItsFileWithIt() {
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"));
        showTab(View.DEBUG);
        awaitText("#source", "modes.c");

        push(KeyCode.CONTROL, KeyCode.W);
        showTab(View.DEBUG);

        assertThat(textIn("#source")).contains("No source file is named");
    }
}
