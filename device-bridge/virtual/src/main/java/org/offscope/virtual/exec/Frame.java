package org.offscope.virtual.exec;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a function, by the lanes of one wave that made it together. */
public final class Frame {
    public final Code code;
    public long[][] registers = {};

    /** What the front end keeps of a call's results for a debugger, by the instruction that made it. */
    public final Map<Integer, long[]> kept = new HashMap<>(0);

    /** The code's, with a debugger's tripwires. */
    final Operation[] operations;

    /** The caller's registers that take the results. */
    public int[] results = {};

    /** Null for none, as in every new call. */
    public @Nullable Follower follower;

    @Nullable
    Frame caller;

    int returnTo;
    int depth;

    /** Those that have not returned. */
    long lanes;

    int localBase;
    int localTop;

    /** The part of the stack, up to here, whose size no linker can know: recursion and dynamic arrays. */
    long unplannedBytes;

    Frame(Code code, Operation[] operations) {
        this.code = code;
        this.operations = operations;
    }

    void save(Snapshot into) {
        Frame savedCaller = caller;
        int[] savedResults = results;
        long[] numbers = {returnTo, depth, lanes, localBase, localTop, unplannedBytes};
        long[][] savedRegisters = registers;
        into.keepOnce(registers);
        into.onRestore(() -> {
            registers = savedRegisters;
            caller = savedCaller;
            results = savedResults;
            returnTo = (int) numbers[0];
            depth = (int) numbers[1];
            lanes = numbers[2];
            localBase = (int) numbers[3];
            localTop = (int) numbers[4];
            unplannedBytes = numbers[5];
        });
    }

    public @Nullable Frame caller() {
        return caller;
    }

    /** The caller's instruction that made this call. */
    public int callSite() {
        return returnTo - 1;
    }

    /** 0 for the kernel. */
    public int depth() {
        return depth;
    }

    /** Where its variables end. */
    public int localTop() {
        return localTop;
    }

    /** Where its variables start in each lane's local memory. */
    public int localBase() {
        return localBase;
    }
}
