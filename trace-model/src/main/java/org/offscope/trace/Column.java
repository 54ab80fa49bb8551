package org.offscope.trace;

/** What can be known of an event. A value that the source does not tell is {@link Events#ABSENT}. */
public enum Column {
    /** The {@link EventKind}'s ordinal. */
    KIND,
    /** For {@link Trace#lanes}. */
    LANE,
    /** For {@link Trace#strings}: a mapped expression, a function's signature or a message. */
    NAME,
    /** For {@link Trace#locations}. */
    LOCATION,
    /** For {@link Trace#kernels}. */
    KERNEL,
    /** The event this one happened in, which has a smaller index: a region, a launch or a table. */
    PARENT,
    /** On the clock that {@link Trace#lanes() all lanes} share; the zero point is arbitrary. */
    START_NANOS,
    DURATION_NANOS,
    /** Present where a recording saw the operation end: 1, or for a region, how many events it spans. */
    ENDED,
    HOST_ADDRESS,
    DEVICE_ADDRESS,
    BYTES,
    /** Its meaning depends on the {@link EventKind}. */
    DETAIL,
    /** A mapping's dynamic and hold counts together, or {@link Events#INFINITE_REFERENCES}. */
    REFERENCES,
    /** The grid that was really launched. */
    BLOCKS,
    THREADS,
    /** The grid that the program asked for; 0 lets the runtime choose. */
    REQUESTED_BLOCKS,
    REQUESTED_THREADS,
    /** Where the event's line starts: a packed {@link TextPosition}. Rises with the event's index within a text. */
    TEXT_POSITION,
    /** For {@link Trace#facts}. */
    FACT,
    /** Of a recorded map item: how far its section starts after its variable or pointer, unless that is 0 or not told. */
    BASE_OFFSET,
    /** Of a recorded region: the ordinal of the convention by which its kernel receives its arguments. */
    CONVENTION
}
