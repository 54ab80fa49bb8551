package org.offscope.app.ui.workspace;

/** The tabs of the window in their order, and the pages that three of them have. Those from {@link #FINDINGS} on are in the lower group. */
public enum View {
    OVERVIEW("Overview", "Shortcut+1", "What went wrong, if anything, and the totals."),
    KERNEL("Kernel", "Shortcut+2", "A kernel's mode, resources, arguments, environment and grid."),
    KERNEL_TABLE("All kernels", "", "Every kernel of the open images, to sort and filter."),
    IMAGE("Image", "", "One device image: its globals, and whether DebugKind can work in it."),
    CALLS("Calls", "Shortcut+3", "The device runtime's function trace of one launch."),
    DEBUG(
            "Debug",
            "Shortcut+4",
            "The source with its breakpoints and findings, and at a stop its variables, calls and threads."),
    TIMELINE("Timeline", "Shortcut+5", "Launches, copies and memory in use, by rank, device and thread."),
    PROFILE("Profile", "", "Where the time went, by kernel, variable, line and rank."),
    VALUES("Memory", "Shortcut+6", "A buffer's values at the selected launch."),
    MEMORY("Mappings", "", "What was mapped at any moment, and each buffer's life."),
    LOG("Log", "Shortcut+7", "The log's own text, of any size."),
    COMPARE("Compare", "", "Two builds, runs or ranks side by side."),
    FINDINGS("Findings", "Shortcut+Shift+F", "Failures, wrong data and waste, each with its evidence."),
    EVENTS("Events", "Shortcut+E", "Every event, with a filter."),
    OUTPUT("Output", "Shortcut+Shift+O", "What a running or recorded program printed."),
    CONSOLE("Console", "Shortcut+K", "The debugger's commands, typed."),
    HISTORY("History", "Shortcut+H", "Every write to the element that was asked about.");

    private final String title;
    private final String shortcut;
    private final String explanation;

    View(String title, String shortcut, String explanation) {
        this.title = title;
        this.shortcut = shortcut;
        this.explanation = explanation;
    }

    /** The tab's label. */
    public String title() {
        return title;
    }

    /** The keys that show it; empty if there are none. */
    public String shortcut() {
        return shortcut;
    }

    /** What it shows, in one line. */
    public String explanation() {
        return explanation;
    }

    /** Whether the tab is in the lower group. */
    public boolean isBelow() {
        return compareTo(FINDINGS) >= 0;
    }

    /** The first page of the tab that it is on. */
    public View tab() {
        return switch (this) {
            case KERNEL_TABLE, IMAGE -> KERNEL;
            case PROFILE -> TIMELINE;
            case MEMORY -> VALUES;
            default -> this;
        };
    }

    /** Whether its tab is there only once it has been asked for. */
    public boolean isOnDemand() {
        return this == COMPARE || this == HISTORY;
    }
}
