package org.offscope.trace.findings.scan;

import org.offscope.trace.Events;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Mapping;

/** One mapping of a buffer, and what has been done with it since it was created. */
public final class MappingLifetime {
    public final Mapping mapping;
    public final RankState rank;

    /** The map item that made it, or {@link Events#NONE}. */
    public int item = Events.NONE;

    /** Whether the source showed its creation, so that nothing was done with it unseen. */
    final boolean seenFromStart;

    /** Whether a target region made it for its own kernel. */
    public final boolean ofKernel;

    public final long usesAtStart;
    public boolean endless;
    public int lastSent = Events.NONE;
    public int lastReceived = Events.NONE;

    /** Whether the program took its device address, with which a library or a plain copy can reach it unseen. */
    public boolean exposed;

    /** Whether the runtime has attached a pointer in it. */
    public boolean holdsPointers;

    /** Whether a recorded kernel had it among its arguments. */
    boolean passed;

    /** How many recorded target regions named it, and the last of them. */
    public int kernels;

    public int lastKernel = Events.NONE;

    /** Whether a kernel that maps it plain {@code from}, and so fills it, has run since it was last copied. */
    public boolean filledOnDevice;

    /** Whether a later kernel took as its input what such a kernel had left in it. */
    public boolean passedOn;

    /** Whether a clause asked for it back, with or without effect. */
    public boolean askedBack;

    /** Whether such a clause was a plain {@code from}. */
    public boolean askedAsOutput;

    /** Whether its last copy to the device put old values back over ones that the device had changed. */
    public boolean restored;

    MappingLifetime(Mapping mapping, RankState rank, boolean seenFromStart, boolean ofKernel) {
        this.mapping = mapping;
        this.rank = rank;
        this.seenFromStart = seenFromStart;
        this.ofKernel = ofKernel;
        this.usesAtStart = rank.uses;
    }

    public Buffer buffer() {
        return mapping.buffer();
    }

    public int origin() {
        return mapping.origin();
    }

    void copied(int event, boolean toDevice) {
        filledOnDevice = false;
        if (toDevice) {
            lastSent = event;
        } else {
            lastReceived = event;
        }
    }

    /** Whether a map item is one pointer in it, which clang lists beside a section such as {@code rows[i][0:n]}. */
    public boolean holdsAsPointer(long itemBytes) {
        return itemBytes == Long.BYTES && buffer().bytes() > Long.BYTES;
    }

    /** Whether nothing that could use it has run since it was mapped. */
    public boolean isUntouched() {
        return seenFromStart && !ofKernel && !exposed && rank.uses == usesAtStart;
    }

    /** Whether kernels ran, but none was given a way to it. */
    public boolean isOutOfReach() {
        return seenFromStart && !passed && !exposed && rank.kernelsReachOnlyArguments;
    }
}
