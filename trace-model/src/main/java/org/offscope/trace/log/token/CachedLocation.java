package org.offscope.trace.log.token;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TraceBuilder;
import org.offscope.trace.TracedKernel;

/** A token's source location. Like a {@link CachedName}, it remembers its ids. */
public final class CachedLocation {
    private final SourceLocation location;
    private int id = Events.NONE;
    private int kernel = Events.NONE;

    private CachedLocation(SourceLocation location) {
        this.location = location;
    }

    /** Null for the stand-ins that runtimes print when they know no location, such as {@code unknown:0:0}. */
    public static @Nullable CachedLocation of(String file, long line, long column) {
        boolean known = !file.isEmpty() && line > 0 && line <= Integer.MAX_VALUE;
        return known ? new CachedLocation(new SourceLocation(file, (int) line, (int) column)) : null;
    }

    /** Reads all of {@code FILE:LINE} or {@code FILE:LINE:COLUMN}; the file's name may hold colons and blanks. */
    public static @Nullable CachedLocation read(Cursor text) {
        Cursor head = text.beforeLast(":");
        long last = text.count();
        if (text.failed() || !text.atEnd()) {
            return null;
        }
        Cursor middle = head.copy();
        Cursor file = middle.beforeLast(":");
        long line = middle.count();
        return middle.failed() || !middle.atEnd() ? of(head.text(), last, 0) : of(file.text(), line, last);
    }

    public SourceLocation location() {
        return location;
    }

    /** The first kernel seen here; a template's instances share their place. */
    public int kernel(TraceBuilder builder) {
        if (kernel == Events.NONE) {
            kernel = builder.kernel(new TracedKernel(null, location));
        }
        return kernel;
    }

    public int id(TraceBuilder builder) {
        if (id == Events.NONE) {
            id = builder.location(location);
        }
        return id;
    }
}
