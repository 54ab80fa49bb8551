package org.offscope.app;

import org.offscope.app.shared.ErrorText;

/** Turns whatever went wrong into the one sentence that the user sees. */
public final class Failures {
    private Failures() {}

    /** The file, the cause and the next step, as far as the failure tells them. */
    public static String sentence(Throwable failure) {
        return ErrorText.sentence(failure);
    }
}
