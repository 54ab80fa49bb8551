package org.offscope.app.ui.workspace;

import org.offscope.app.ui.common.Action;

/**
 * Something that can be gone to by name.
 *
 * @param kind such as {@code Kernel} or {@code Command}
 * @param detail tells it from others of its title, and is searched too
 */
public record Destination(String kind, String title, String detail, Runnable go) {
    public static Destination of(String kind, Action action) {
        String keys = action.shortcut().isEmpty() ? "" : "  " + action.keys();
        return new Destination(kind, action.title(), action.explanation() + keys, action.run());
    }
}
