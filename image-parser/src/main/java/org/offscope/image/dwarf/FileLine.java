package org.offscope.image.dwarf;

/** A line of a source file, with the path as the compiler spelled it. Line 0 and column 0 mean none. */
public record FileLine(String file, int line, int column) {}
