package org.offscope.app.ui.workspace;

/**
 * Something that can be gone to by name.
 *
 * @param kind such as {@code Kernel} or {@code Command}
 * @param detail tells it from others of its title, and is searched too
 */
public record Destination(String kind, String title, String detail, Runnable go) {}
