package org.offscope.app.ui.settings;

import java.util.Objects;

/** The window's size and its three side panes, in logical pixels. The window fits these to the screen it finds. */
public record WindowLayout(int width, int height, boolean maximized, Side navigator, Side inspector, Side lowerTabs) {
    public static final WindowLayout DEFAULT =
            new WindowLayout(1500, 940, false, new Side(true, 236), new Side(true, 250), new Side(true, 190));

    /** {@code size} is a pane's width, or the lower one's height. */
    public record Side(boolean shown, int size) {}

    public WindowLayout {
        Objects.requireNonNull(navigator);
        Objects.requireNonNull(inspector);
        Objects.requireNonNull(lowerTabs);
    }
}
