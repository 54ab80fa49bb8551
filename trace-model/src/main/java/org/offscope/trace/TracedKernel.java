package org.offscope.trace;

import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;

/** A kernel as a trace knows it: by name, by location, by both or by neither. */
public record TracedKernel(
        @Nullable KernelName name, @Nullable SourceLocation location) {
    /** A short name for lists. */
    public String label() {
        if (name != null && name.function() != null && name.line() == 0 && location != null) {
            // GCC's symbols have an ordinal where LLVM's have a line.
            return new KernelName(name.symbol(), name.function(), location.line(), 0).label();
        }
        if (name != null) {
            return name.label();
        }
        return location != null ? location.label() : "unnamed kernel";
    }
}
