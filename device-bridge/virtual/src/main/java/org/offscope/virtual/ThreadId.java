package org.offscope.virtual;

/** A thread of a launch. Both numbers count from 0, along x first, then y, then z. */
public record ThreadId(long block, int thread) {
    static final ThreadId FIRST = new ThreadId(0, 0);

    /** Such as {@code block 1 thread 36}. */
    public String label() {
        return "block " + block + " thread " + thread;
    }
}
