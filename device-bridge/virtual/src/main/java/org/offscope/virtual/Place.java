package org.offscope.virtual;

import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.virtual.source.SourceLine;

/**
 * An instruction of a function.
 *
 * @param function its symbol
 * @param source null if the function has no line information
 * @param exact whether {@code source} is this instruction's own, rather than inferred from a neighbour
 */
public record Place(
        String function,
        String instruction,
        int ptxLine,
        @Nullable SourceLine source,
        boolean exact) {
    String functionLabel() {
        return labelOf(function);
    }

    /** A function's name as its author wrote it; a kernel's in short. */
    public static String labelOf(String symbol) {
        KernelName name = KernelName.parse(symbol);
        return name.function() != null ? "kernel " + name.label() : name.demangled();
    }

    /** Such as {@code at heap.c:7}, or without a line, {@code in fib}. */
    public String where() {
        return source == null ? "in " + functionLabel() : (exact ? "at " : "near ") + source.label();
    }

    /** Such as {@code fib at heap.c:7}. */
    public String describe() {
        return source == null ? functionLabel() : functionLabel() + " " + where();
    }
}
