package org.offscope.app.ui;

import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.ui.common.Action;
import org.offscope.app.ui.common.Theme;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.settings.WindowLayout;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;

/** Moving about the window, and changing how it looks. */
record ViewActions(Workspace workspace, Panes panes, Store store) {
    /** Shows a tab and gives it the keyboard. */
    Action show(View view) {
        return new Action(view.title(), iconOf(view), view.shortcut(), view.explanation(), () -> {
            workspace.show(view);
            panes.focus(view);
        });
    }

    private static Feather iconOf(View view) {
        return switch (view) {
            case OVERVIEW -> Feather.HOME;
            case KERNEL -> Feather.CPU;
            case KERNEL_TABLE, EVENTS -> Feather.LIST;
            case IMAGE -> Feather.PACKAGE;
            case TIMELINE -> Feather.ACTIVITY;
            case PROFILE -> Feather.BAR_CHART_2;
            case CALLS -> Feather.GIT_MERGE;
            case MEMORY -> Feather.DATABASE;

            case VALUES -> Feather.GRID;
            case DEBUG -> Feather.CODE;
            case HISTORY -> Feather.CLOCK;
            case LOG, OUTPUT -> Feather.FILE_TEXT;
            case COMPARE -> Feather.COLUMNS;
            case FINDINGS -> Feather.ALERT_TRIANGLE;
            case CONSOLE -> Feather.TERMINAL;
        };
    }

    Action toggle(String name, String shortcut, Panes.Side side) {
        return new Action(
                "Show or hide the " + name,
                Feather.SIDEBAR,
                shortcut,
                "Give the tabs in the middle more room.",
                () -> side.shown().set(!side.shown().get()));
    }

    Action resetLayout() {
        return new Action(
                "Reset the layout",
                Feather.ROTATE_CCW,
                "",
                "Show every pane at its first size.",
                () -> panes.arrange(WindowLayout.DEFAULT));
    }

    Action theme(Settings.Look look) {
        return switch (look) {
            case SYSTEM -> theme("Theme: follow the desktop", Feather.MONITOR, look);
            case LIGHT -> theme("Theme: light", Feather.SUN, look);
            case DARK -> theme("Theme: dark", Feather.MOON, look);
        };
    }

    private Action theme(String title, Feather icon, Settings.Look look) {
        return new Action(title, icon, "", "It is remembered.", () -> {
            store.settings().change(settings -> settings.withTheme(look));
            Theme.choose(look);
        });
    }
}
