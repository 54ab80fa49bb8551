package org.offscope.app.ui.workspace;

/** The tabs of the window, in their order. Those from {@link #EVENTS} on are in the lower group. */
public enum View {
    OVERVIEW("Overview", "Shortcut+1", "What went wrong, if anything, and the totals."),
    KERNEL("Kernel", "Shortcut+2", "The selected kernel's arguments, environment, grid and registers."),
    KERNEL_TABLE("All kernels", "", "Every kernel of the open images, to sort and filter."),
    IMAGE("Image", "Shortcut+3", "One device image: its globals, and whether DebugKind can work in it."),
    TIMELINE("Timeline", "Shortcut+4", "Launches, copies and memory in use, by rank, device and thread."),
    CALLS("Calls", "Shortcut+5", "The device runtime's function trace of one launch."),
    MEMORY("Memory", "Shortcut+6", "What was mapped at any moment, and each buffer's life."),
    ARGUMENTS("Arguments", "", "What a held launch's kernel receives."),
    VALUES("Values", "", "A held program's buffers, host beside device."),
    SOURCE("Source", "Shortcut+7", "The program's source, with launch counts and breakpoints."),
    STEP("Step", "Shortcut+8", "The threads of a kernel that is stopped on the virtual device."),
    LOG("Log", "Shortcut+9", "The log's own text, of any size."),
    COMPARE("Compare", "", "Two builds, runs or ranks side by side."),
    EVENTS("Events", "Shortcut+E", "Every event, with a filter."),
    FINDINGS("Findings", "Shortcut+Shift+F", "Failures, wrong data and waste, each with its evidence."),
    OUTPUT("Program output", "Shortcut+Shift+O", "What a running or recorded program printed."),
    CONSOLE("Console", "Shortcut+K", "The debugger's commands, typed.");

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
        return compareTo(EVENTS) >= 0;
    }
}
