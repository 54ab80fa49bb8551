package org.offscope.app.ui.common;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;
import org.offscope.app.ui.WindowTest;
import org.offscope.app.ui.settings.Settings;

class ThemeTest extends WindowTest {
    @Test
    void theThemeFollowsTheDesktopUntilOneIsChosen() {
        ObjectProperty<ColorScheme> desktop = new SimpleObjectProperty<>(ColorScheme.LIGHT);
        interact(() -> Theme.follow(Settings.Look.SYSTEM, desktop));
        assertThat(Theme.dark().get()).isFalse();

        interact(() -> desktop.set(ColorScheme.DARK));
        assertThat(Application.getUserAgentStylesheet()).contains("dark");

        interact(() -> Theme.follow(Settings.Look.DARK, desktop));
        interact(() -> desktop.set(ColorScheme.LIGHT));
        assertThat(Theme.dark().get()).isTrue();
    }
}
