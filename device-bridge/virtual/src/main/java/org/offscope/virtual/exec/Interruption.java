package org.offscope.virtual.exec;

/** Leaves an instruction before it has any effect. The wave executes it when it goes on. */
public final class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** For a debugger. Whoever throws it has {@linkplain Block#awaitEarlierBlocks waited for the earlier blocks}. */
    public static final Interruption STOP = new Interruption();

    /** The run pauses while the instruction waits for earlier blocks. */
    static final Interruption PAUSE = new Interruption();

    private Interruption() {
        super(null, null, false, false);
    }

    boolean isStop() {
        return equals(STOP);
    }
}
