package org.offscope.trace.log.token;

/** A kind of line that tells of launches or copies. One operation may be told by several, but once by each. */
public enum LineRole {
    /** LLVM's {@code Launching kernel} and {@code Copying data}. */
    INFO,
    /** LLVM's {@code Launching target execution} and {@code Moving}. */
    DEBUG,
    /** ROCm's {@code DEVID:}. */
    KERNEL_TRACE,
    /** ROCm's {@code Call __tgt_rtl_...}. */
    PLUGIN_CALL,
    /** One of LLVM's that has lost its values to an editor. */
    TRIMMED,
    /** The one line of a runtime that says nothing twice. */
    ONLY;

    public static final int COUNT = values().length;
}
