package org.offscope.trace.recording;

import static org.offscope.trace.recording.RecordingProtocol.INTERRUPTION_DETACHED;
import static org.offscope.trace.recording.RecordingProtocol.INTERRUPTION_KILLED;
import static org.offscope.trace.recording.RecordingProtocol.INTERRUPTION_SAVED_EARLY;

import java.util.stream.Stream;

/** Why a recording does not end where its program would have. */
public enum Interruption {
    KILLED(INTERRUPTION_KILLED, "the program was killed from the debugger"),
    DETACHED(INTERRUPTION_DETACHED, "the debugger detached, and what the program did without it is missing"),
    SAVED_EARLY(INTERRUPTION_SAVED_EARLY, "it was saved before the program ended");

    private final int code;
    private final String reason;

    Interruption(int code, String reason) {
        this.code = code;
        this.reason = reason;
    }

    int code() {
        return code;
    }

    /** The end of a sentence about a recording, for any code but 0. */
    static String describe(int code) {
        String reason = Stream.of(values())
                .filter(known -> known.code == code)
                .map(known -> known.reason)
                .findFirst()
                .orElse("the run was interrupted");
        return reason + ", so nothing is reported as left undone.";
    }
}
