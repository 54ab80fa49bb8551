package org.offscope.virtual;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.virtual.source.SourceLine;

/**
 * An instruction of a function.
 *
 * @param function its symbol
 * @param ptxLine its line in the PTX or, in machine code, its address in the image with a minus sign
 * @param source null if the function has no line information
 * @param exact whether {@code source} is this instruction's own, rather than inferred from a neighbour
 */
public record Place(
        String function,
        String instruction,
        int ptxLine,
        @Nullable SourceLine source,
        boolean exact) {
    /** Where the suffixes start that clang and GCC add to a kernel's symbol for the functions they split it into. */
    private static final Pattern PART = Pattern.compile("_debug__|_omp_outlined|\\$impl");

    String functionLabel() {
        Matcher part = PART.matcher(function);
        while (KernelName.parse(function).function() == null && part.find()) {
            KernelName kernel = KernelName.parse(function.substring(0, part.start()));
            if (kernel.function() != null) {
                boolean outlined = function.indexOf("_omp_outlined", part.start()) >= 0;
                return (outlined ? "an outlined part" : "the body") + " of kernel " + kernel.label();
            }
        }
        // Up to 16, clang names such parts after no kernel.
        return function.startsWith("__omp_outlined_") ? "an outlined part" : labelOf(function);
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

    /** Such as {@code PTX line 12}, or {@code 0x1d04} in machine code. */
    public String position() {
        return ptxLine < 0 ? "0x" + Integer.toHexString(-ptxLine) : "PTX line " + ptxLine;
    }

    /** Such as {@code fib at heap.c:7}. */
    public String describe() {
        return source == null ? functionLabel() : functionLabel() + " " + where();
    }
}
