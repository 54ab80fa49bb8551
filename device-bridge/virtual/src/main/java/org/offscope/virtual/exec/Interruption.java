package org.offscope.virtual.exec;

/** Leaves an instruction before it has any effect. The wave executes it when it goes on. */
public final class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean isStop;

    private Interruption(boolean isStop) {
        super(null, null, false, false);
        this.isStop = isStop;
    }

    /** For a debugger. Whoever throws it has {@linkplain Block#awaitEarlierBlocks waited for the earlier blocks}. */
    public static Interruption stop() {
        return new Interruption(true);
    }

    /** The run pauses while the instruction waits for earlier blocks. */
    static Interruption pause() {
        return new Interruption(false);
    }

    boolean isStop() {
        return isStop;
    }
}
