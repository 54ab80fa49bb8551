package org.offscope.app.ui.settings;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Where the user left off: {@code state.json}. The components' names are the file's keys. */
public record WindowState(int version, WindowLayout layout, List<RecentFiles> recent) {
    static final WindowState DEFAULT = new WindowState(1, WindowLayout.DEFAULT, List.of());
    private static final int MOST_RECENT = 12;

    public WindowState {
        Objects.requireNonNull(layout);
        recent = List.copyOf(recent);
    }

    public WindowState withLayout(WindowLayout chosen) {
        return new WindowState(version, chosen, recent);
    }

    /** Puts files first among the recent ones. */
    public WindowState withRecent(RecentFiles opened) {
        return new WindowState(
                version,
                layout,
                Stream.concat(Stream.of(opened), recent.stream())
                        .distinct()
                        .limit(MOST_RECENT)
                        .toList());
    }

    public WindowState withoutRecent() {
        return new WindowState(version, layout, List.of());
    }
}
