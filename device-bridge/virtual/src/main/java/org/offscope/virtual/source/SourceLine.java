package org.offscope.virtual.source;

import java.util.regex.Pattern;

/** A line of the program's source, with the file as the compiler spelled it. */
public record SourceLine(String file, int line) {
    private static final Pattern LIBRARY = Pattern.compile("^/usr/include/|/include/c\\+\\+/|/lib(64)?/(clang|gcc)/");

    /** Whether it is in a header of the compiler or the system. */
    public boolean isLibrarys() {
        return LIBRARY.matcher(file).find();
    }

    /** Such as {@code saxpy.c:9}. */
    public String label() {
        return file.substring(file.lastIndexOf('/') + 1) + ":" + line;
    }
}
