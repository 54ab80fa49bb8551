package org.offscope.virtual.exec;

import org.jspecify.annotations.Nullable;

/** One call of a function, by the lanes of one wave that made it together. */
public final class Frame {
    public final Code code;
    public final long[][] registers;

    /** The caller's registers that take the results. */
    public int[] results = {};

    /** The lanes that a debugger has seen enter it. */
    public long entriesSeen;

    @Nullable
    LinesSeen linesSeen;

    @Nullable
    Frame caller;

    int returnTo;
    int depth;

    /** Those that have not returned. */
    long lanes;

    int localBase;
    int localTop;

    /** The part of the stack, up to here, whose size no linker can know: recursion and dynamic arrays. */
    long unplannedBytes;

    Frame(Code code) {
        this.code = code;
        registers = code.newRegisters();
    }

    public LinesSeen linesSeen() {
        linesSeen = linesSeen != null ? linesSeen : new LinesSeen();
        return linesSeen;
    }

    public @Nullable Frame caller() {
        return caller;
    }

    /** The caller's instruction that made this call. */
    public int callSite() {
        return returnTo - 1;
    }

    /** 0 for the kernel. */
    public int depth() {
        return depth;
    }

    /** Where its variables start in each lane's local memory. */
    public int localBase() {
        return localBase;
    }
}
