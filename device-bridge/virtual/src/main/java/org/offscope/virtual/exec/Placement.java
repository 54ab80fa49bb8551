package org.offscope.virtual.exec;

import java.util.Map;

/**
 * Where a real GPU had an image.
 *
 * @param base where an AMD image's own addresses counted from, or 0
 * @param variables the addresses of an NVIDIA image's variables, by symbol
 */
public record Placement(long base, Map<String, Long> variables) {
    /** The device chooses. */
    public static final Placement ANYWHERE = new Placement(0, Map.of());
}
