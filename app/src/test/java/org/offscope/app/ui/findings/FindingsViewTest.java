package org.offscope.app.ui.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;
import org.offscope.live.Breakpoint;
import org.offscope.live.Session;
import org.offscope.live.testing.Toolchain;
import org.offscope.trace.EventKind;

class FindingsViewTest extends WindowTest {
    @Test
    void overviewLeadsWithTheFindingAndItsEvidenceCanBeFollowed() {
        open(Fixtures.path("logs/llvm15-bug_extension-all.log"));
        awaitText("#verdict", "a[0:100] at bug_extension.c:20");
        assertThat(textIn("#verdict")).contains("mapped a[0:50] at bug_extension.c:13", "Fix");

        showTab(View.FINDINGS);
        awaitText("#findings .list-cell", "overlaps");
        clickOn("#findings .list-cell .badge");
        assertThat(selectedKind()).isEqualTo(EventKind.ERROR);

        interact(() -> lookup("#finding-details .hyperlink")
                .nth(2)
                .queryAs(Hyperlink.class)
                .fire());
        assertThat(selectedKind()).isEqualTo(EventKind.ALLOCATE);
    }

    @Test
    void kernelFindingOfABinarySelectsTheKernel() {
        open(Fixtures.path("images/llvm14-gfx908-modes.exe"));
        showTab(View.FINDINGS);
        awaitText("#findings", "generic mode");

        clickOn("#findings .list-cell .badge");

        assertThat(onFx(() -> workspace().selection().anyKernel().label())).isEqualTo("serial_then_parallel:19");
    }

    @Test
    void leakOfALiveProgramIsReportedOnlyOnceItHasEnded() throws IOException {
        Session session = Session.start(Toolchain.newest()
                .request("bug_leak")
                .withHoldBeforeLoad(false)
                .withBreakpoints(List.of(Breakpoint.at(new Breakpoint.Function("process")))));
        begin(new Startup.Debug(session));
        awaitText("#status", "Held at launch 1");
        showTab(View.OVERVIEW);
        awaitText("#verdict", "No errors and no warnings so far");

        session.setBreakpoints(List.of());
        session.resume();

        awaitText("#verdict", "Mapping never released: scratch[0:n]");
    }

    @Test
    void reportIsMarkdownInWhichNamesStayText(@TempDir Path folder) throws IOException {
        String log = Files.readString(Fixtures.path("logs/llvm19-bug_leak-mask13.log"))
                .replace("scratch", "<b>*x*");
        open(Files.writeString(folder.resolve("run.log"), log), Fixtures.path("images/llvm14-gfx908-modes.exe"));
        showTab(View.FINDINGS);
        awaitText("#findings", "never released");

        clickOn("#findings-copy");
        await(() -> String.valueOf(Clipboard.getSystemClipboard().getString()).contains("run.log"));

        assertThat(onFx(() -> Clipboard.getSystemClipboard().getString()))
                .containsSubsequence("### Findings", "### Totals", "3 launches", "### Images", "gfx908", "### Versions")
                .contains("never-released: \\<b\\>\\*x\\*\\[0:n\\]");
    }

    @Test
    void whatIsOpenIsComparedWithAnotherFile() {
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"));
        showTab(View.COMPARE);

        TextField other = lookup("#diff-b").queryAs(TextField.class);
        interact(() ->
                other.setText(Fixtures.path("images/llvm22-gfx1201-modes.exe").toString()));
        clickOn(other).push(KeyCode.ENTER);

        awaitText("#diff", "6 differences");
        awaitText("#diff", "Vector registers\n16\n10  (-6)");
    }

    @Test
    void twoOpenBuildsAreComparedWithEachOther() {
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"), Fixtures.path("images/llvm22-gfx1201-modes.exe"));

        showTab(View.COMPARE);

        awaitText("#diff", "6 differences");
    }

    private EventKind selectedKind() {
        return onFx(() ->
                workspace().trace().events().kind(workspace().selection().get().event()));
    }
}
