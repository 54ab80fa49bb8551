package org.offscope.trace;

/** Something a source may be able to tell. Where it cannot, a total is absent rather than zero. */
public enum Aspect {
    LAUNCHES,
    COPIES,
    MAPPINGS,
    FALLBACKS,
    CALLS,
    TIMES,
    /** Buffers were compared, as {@code --contents} has them. */
    CONTENTS,
    /** Every access of the kernels was checked, as {@code --sanitize} has it. */
    ACCESSES,
    /** A GPU profiler measured the launches and copies. */
    PROFILE
}
