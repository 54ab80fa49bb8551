package org.offscope.app.ui.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.geometry.Point2D;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.workspace.View;

class LogViewTest extends WindowTest {
    @TempDir
    Path folder;

    @Test
    void searchMarksTheLineAndSelectsItsEvent() {
        open(Fixtures.path("logs/llvm16-jacobi-all.log"));
        showTab(View.LOG);
        assertThat(textIn("#log-text")).doesNotContain("Updating");

        clickOn("#log-search").write("updating").push(KeyCode.ENTER);

        awaitText("#log-text .marked-line", "Updating");
        settle();
        assertThat(onFx(() -> lookup("#log-text .marked-line .match")
                        .query()
                        .getLayoutBounds()
                        .getWidth()))
                .isBetween(50.0, 66.0);
        awaitText("#inspector", "update");
    }

    @Test
    void scrollingByLinesShowsWhatTheFileHolds() throws IOException {
        Path log = Fixtures.path("logs/gcc12-saxpy-no-gpu.log");
        Path file = Files.writeString(
                folder.resolve("long.log"), Files.readString(log).repeat(40));
        List<String> lines = Files.readAllLines(file);
        open(file);
        showTab(View.LOG);
        LogLines area = lookup("#log-text .log-lines").query();
        clickOn(area);

        for (int top : List.of(1, 2, 3, 4, 3, 2)) {
            int first = Integer.parseInt(textIn("#log-text .line-numbers")
                    .lines()
                    .findFirst()
                    .orElseThrow()
                    .strip());
            push(top >= first ? KeyCode.DOWN : KeyCode.UP);
            List<String> shown = onFx(area::texts);
            assertThat(shown).hasSizeGreaterThan(10).isEqualTo(lines.subList(top, top + shown.size()));
        }
    }

    @Test
    void aSelectionOutlastsScrollingAndIsCopied() throws IOException {
        String numbered =
                IntStream.range(0, 500).mapToObj("line %03d\n"::formatted).collect(Collectors.joining());
        open(Files.writeString(folder.resolve("numbered.log"), numbered));
        showTab(View.LOG);

        clickOn(inside("#log-text", "line 002")).push(KeyCode.END);
        Point2D end = inside("#log-text", "line 498").add(200, 0);
        LogLines lines = lookup("#log-text .log-lines").query();
        interact(() -> {
            Point2D at = lines.localToScene(lines.screenToLocal(end));
            // The headless robot cannot drag.
            lines.fireEvent(new MouseEvent(
                    MouseEvent.MOUSE_DRAGGED,
                    at.getX(),
                    at.getY(),
                    0,
                    0,
                    MouseButton.PRIMARY,
                    1,
                    false,
                    false,
                    false,
                    false,
                    true,
                    false,
                    false,
                    false,
                    false,
                    false,
                    null));
        });
        push(KeyCode.CONTROL, KeyCode.C);
        settle();

        assertThat(clipboard()).isEqualTo(numbered.substring(numbered.indexOf(" 002"), numbered.indexOf("\nline 499")));
    }

    @Test
    void aRecordedLaunchLeadsToItsFirstTracedLine() {
        begin(new Startup.Demo());
        showTab(View.CALLS);

        goTo("main:17");

        awaitText("#call-text .marked-line", "__kmpc_target_init");
    }

    @Test
    void aSearchThatFindsNothingSaysSo() {
        open(Fixtures.path("logs/llvm19-saxpy-all.log"));
        showTab(View.LOG);

        clickOn("#log-search").write("zebra").push(KeyCode.ENTER);

        awaitText(".failure", "Not found");
    }
}
