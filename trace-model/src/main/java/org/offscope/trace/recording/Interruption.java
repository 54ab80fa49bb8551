package org.offscope.trace.recording;

/** Why a recording does not end where its program would have. The format numbers these from 1, in this order. */
public enum Interruption {
    KILLED("the program was killed from the debugger"),
    DETACHED("the debugger detached, and what the program did without it is missing"),
    SAVED_EARLY("it was saved before the program ended");

    private final String reason;

    Interruption(String reason) {
        this.reason = reason;
    }

    int code() {
        return ordinal() + 1;
    }

    /** The end of a sentence about a recording, for any code but 0. */
    static String describe(int code) {
        String reason = code >= 1 && code <= values().length ? values()[code - 1].reason : "the run was interrupted";
        return reason + ", so nothing is reported as left undone.";
    }
}
