package org.offscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.control.SplitPane;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.settings.WindowLayout;

/** What one window leaves for the next. */
class RememberingTest extends WindowTest {
    private static final Path LOG = Fixtures.path("logs/llvm16-jacobi-all.log");

    @Test
    void recentFilesAreOfferedAndTheDemoIsNotAmongThem() {
        open(LOG);
        begin(new Startup.Demo());
        startAgain(() -> {});

        assertThat(textIn("#recent-files")).doesNotContain("pipeline");
        clickOn(inside("#recent-files", "llvm16-jacobi-all.log"));

        awaitText("#verdict", "launches of");
    }

    @Test
    void theLayoutAndTheThemeComeBack() {
        open(LOG);
        interact(() -> lookup(".split-pane").<SplitPane>query().setDividerPosition(0, 0.25));
        settle();
        push(KeyCode.CONTROL, KeyCode.I);
        goTo("theme: dark");
        double navigatorWidth = widthOf("#navigator");
        assertThat(navigatorWidth)
                .isGreaterThan(WindowLayout.DEFAULT.navigator().size() + 20);

        startAgain(() -> interact(() -> Theme.choose(Settings.Look.LIGHT)));
        open(LOG);

        assertThat(widthOf("#navigator")).isCloseTo(navigatorWidth, within(2.0));
        goTo("#2");
        assertThat(lookup("#inspector").tryQuery()).isEmpty();
        assertThat(Theme.dark().get()).isTrue();

        goTo("reset the layout");
        goTo("#3");
        assertThat(widthOf("#inspector"))
                .isEqualTo(WindowLayout.DEFAULT.inspector().size());
    }

    @Test
    void aDamagedFileIsToldOfAndTheWindowWorks() {
        startAgain(() -> {
            try {
                Files.writeString(settingsFolder.resolve("state.json"), "{\"layout\": ");
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });

        awaitText("#complaint", "set aside as state.json.damaged");
        open(LOG);
        awaitText("#verdict", "launches of");
    }

    private double widthOf(String selector) {
        settle();
        return onFx(() -> lookup(selector).<Region>query().getWidth());
    }
}
