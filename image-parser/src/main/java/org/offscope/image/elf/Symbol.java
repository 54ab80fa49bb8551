package org.offscope.image.elf;

import org.jspecify.annotations.Nullable;

/**
 * A symbol table entry.
 *
 * @param section null for undefined, absolute and common symbols
 */
public record Symbol(
        String name, int info, int other, @Nullable Section section, long value, long size) {
    private static final int OBJECT = 1;
    private static final int FUNC = 2;
    private static final int CUDA_OBJECT = 13;
    private static final int INTERNAL = 1;
    private static final int HIDDEN = 2;

    /** Whether this defines a variable. */
    public boolean isVariable() {
        return section != null && ((info & 0xf) == OBJECT || (info & 0xf) == CUDA_OBJECT);
    }

    /** Whether this defines a function. */
    public boolean isFunction() {
        return section != null && (info & 0xf) == FUNC;
    }

    boolean isLocal() {
        return info >> 4 == 0;
    }

    /** Whether a loader can look it up. */
    boolean isExported() {
        return !isLocal() && (other & 3) != HIDDEN && (other & 3) != INTERNAL;
    }
}
