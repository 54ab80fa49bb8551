package org.offscope.virtual.exec;

import java.util.Arrays;

/** How values go through an instruction, in the terms of a frame's slots. A slot of -1 is absent. */
public final class Flow {
    public enum Kind {
        /** Each target has the bits of the sources, or some of them. */
        COPY,
        COMPUTE,
        /** Fields are put together, so the result is of use if any part is. */
        ASSEMBLE,
        /** The first source where the third holds, and otherwise the second. */
        SELECT,
        /** Of two predicates. */
        BOTH,
        EITHER,
        /** Into the targets, one for each element of a vector. */
        LOAD,
        /** Of the sources, one for each element of a vector. */
        STORE,
        /** The sources are its operand, or for a swap what is expected and what is stored. */
        ATOMIC,
        /** The sources decide where it leads. */
        BRANCH,
        /** The sources go to other lanes. */
        SHARE,
        CALL,
        RETURN
    }

    /** What an access has to do with other threads. */
    public enum Order {
        PLAIN,
        ATOMIC,
        /** An atomic that changes nothing if its operand is 0, which is how some compilers read. */
        ACCUMULATING,
        /** It orders other accesses without a fence. */
        SYNCHRONISING,
        /** A compare-and-swap, which does so too. */
        SWAP
    }

    public final Kind kind;
    public final int[] sources;
    public final int[] targets;

    /** The predicate that it depends on, and the bits that negate it. */
    public int guard = -1;

    public long negation;
    public int address = -1;

    /** The pointer that an index was added to, to give the address. */
    public int pointer = -1;

    /** Where in the frame's local memory it accesses, if that is known. */
    public int frameOffset = -1;

    /** Whether that pointer came from a variable or a call, rather than being the array itself. */
    public boolean isPointerLoaded;

    /** The size of a slot where a value may take several; otherwise 0. */
    public int slotBytes;

    /** Whether the inactive lanes lose what they had in its targets, as where a wave's lanes share one register. */
    public boolean writesAllLanes;

    public Order order = Order.PLAIN;

    /** The size of its values if they are floating-point numbers, and otherwise 0. Where slots are narrow, a load has no type, and that of a store is inferred. */
    public int realBytes;

    /** Of an access's sources or targets, those for the bytes at an offset in its vector. */
    public int[] slotsAt(int[] slots, long offset, int bytes) {
        int first = slots.length == 1 ? 0 : (int) (offset / (slotBytes == 0 ? bytes : slotBytes));
        return slots.length == 1
                ? slots
                : Arrays.copyOfRange(slots, first, first + (slotBytes == 0 ? 1 : Math.ceilDiv(bytes, slotBytes)));
    }

    public Flow(Kind kind, int[] sources, int[] targets) {
        this.kind = kind;
        this.sources = sources;
        this.targets = targets;
    }
}
