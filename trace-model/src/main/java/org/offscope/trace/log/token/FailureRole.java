package org.offscope.trace.log.token;

/** What a line means for the count of failures, each of which may take many lines. */
public enum FailureRole {
    /** Only a failure if a sure line follows: programs print such lines too. */
    SUSPECT,
    /** As {@link #SUSPECT}, but in a driver's own words, so it is a cause wherever the runtime has spoken before. */
    DRIVER,
    /** Says why; a failure may have several, and they may come before its headline. */
    CAUSE,
    /** A failure has at most one, so a second one is another failure. */
    HEADLINE,
    /** Passes a failure up. */
    CONSEQUENCE,
    /** As {@link #CONSEQUENCE}, and the region's kernel never started. */
    NOT_LAUNCHED,
    /** Advice that comes with a failure. */
    HINT,
    /** Adds to a failure that was reported, and is nothing by itself. */
    DETAIL,
    /** The last line of a failure. */
    FATAL,
    /** A clean-up that failed, which is expected after any failure. */
    AFTERMATH
}
