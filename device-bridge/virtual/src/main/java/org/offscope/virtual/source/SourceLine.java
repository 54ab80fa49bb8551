package org.offscope.virtual.source;

/** A line of the program's source, with the file as the compiler spelled it. */
public record SourceLine(String file, int line) {
    /** Such as {@code saxpy.c:9}. */
    public String label() {
        return file.substring(file.lastIndexOf('/') + 1) + ":" + line;
    }
}
