package org.offscope.virtual;

/** What a thread is doing. */
public enum ThreadStatus {
    /** Its block comes after the one that is shown. */
    NOT_STARTED,
    RUNNING,
    AT_BARRIER,
    /** At a shuffle, vote or other instruction that needs more lanes of its warp. */
    AWAITING_WARP,
    EXITED,
    /** Its wave runs without it: on AMD, its bit of EXEC is clear. */
    MASKED_OFF
}
