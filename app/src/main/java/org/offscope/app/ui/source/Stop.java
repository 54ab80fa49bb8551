package org.offscope.app.ui.source;

import java.util.Map;

/** The line that the selected frame is at, and the values of its variables by name. */
public record Stop(String file, int line, Map<String, String> values) {}
