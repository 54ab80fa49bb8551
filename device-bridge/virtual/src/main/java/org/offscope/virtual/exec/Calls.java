package org.offscope.virtual.exec;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Fault;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.source.SourceLine;

/** Gives the calls of a block their frames and their local memory. */
public final class Calls {
    private static final int MAX_DEPTH = 1024;

    /** The least that a real call needs besides its variables: a return address and a saved register. */
    private static final int CALL_BYTES = 16;

    private final Block block;
    private final IdentityHashMap<Code, Called> called = new IdentityHashMap<>();

    /** The block's own copy of a function's operations, and the frames that are free. */
    private static final class Called {
        final Operation[] operations;
        final Deque<Frame> unused = new ArrayDeque<>();

        Called(Operation[] operations) {
            this.operations = operations;
        }
    }

    Calls(Block block) {
        this.block = block;
    }

    Frame open(Wave wave, Code code, @Nullable Frame caller) {
        if (caller != null && caller.depth >= MAX_DEPTH) {
            throw new Trap(Fault.Kind.STACK_OVERFLOW, "calls are nested more than " + MAX_DEPTH + " deep");
        }
        Called function = called.computeIfAbsent(code, this::firstCall);
        Frame frame = function.unused.isEmpty() ? new Frame(code, function.operations) : function.unused.pop();
        frame.registers = code.registersFor(wave, frame.registers);
        frame.caller = caller;
        frame.follower = null;
        frame.returnTo = wave.pc;
        frame.depth = caller == null ? 0 : caller.depth + 1;
        frame.lanes = wave.mask;

        int stated = caller == null ? 0 : code.stackPointer(wave);
        frame.localTop = stated >= 0 || caller == null ? stated : caller.localTop;
        frame.localBase = take(wave, frame, code.localBytes(), code.localAlignment());
        frame.unplannedBytes = caller == null ? 0 : caller.unplannedBytes;
        if (stated < 0 && isRecursion(frame)) {
            addUnplanned(wave, frame, code.localBytes() + CALL_BYTES);
        }
        return frame;
    }

    void entered(Wave wave) {
        if (block.observer != null) {
            block.observer.entered(wave);
        }
        ThreadId traced = block.scheduler.traced;
        if (traced != null
                && traced.block() == block.index()
                && traced.thread() / wave.lanes == wave.index
                && (wave.mask >>> traced.thread() % wave.lanes & 1) != 0) {
            Frame frame = wave.frame;
            int depth = frame.depth;
            SourceLine site = frame.caller == null ? null : frame.caller.code.sourceAt(frame.callSite());
            block.scheduler.tell(listener -> listener.called(depth, frame.code.symbol(), site));
        }
    }

    void close(Frame frame, long lanes) {
        frame.lanes &= ~lanes;
        if (frame.lanes == 0) {
            Objects.requireNonNull(called.get(frame.code)).unused.push(frame);
        }
    }

    private Called firstCall(Code code) {
        Operation[] operations = code.operations.clone();
        block.scheduler.tripwires.accept(code, operations);
        return new Called(operations);
    }

    void renewTripwires() {
        called.forEach((code, function) -> {
            System.arraycopy(code.operations, 0, function.operations, 0, function.operations.length);
            block.scheduler.tripwires.accept(code, function.operations);
        });
    }

    /** For when frames that were free may be in use again. */
    void forgetUnused() {
        called.values().forEach(function -> function.unused.clear());
    }

    private static boolean isRecursion(Frame frame) {
        Frame outer = frame.caller;
        while (outer != null && !outer.code.equals(frame.code)) {
            outer = outer.caller;
        }
        return outer != null;
    }

    /** Takes local memory until the present function returns, and gives its offset. */
    public static int allocate(Wave wave, long bytes, int alignment) {
        int start = take(wave, wave.frame, bytes, alignment);
        addUnplanned(wave, wave.frame, bytes);
        return start;
    }

    /** For code that keeps the stack itself: gives each lane so many bytes. The launch's limit is what a GPU would have given. */
    public static void reach(Wave wave, int bytes) {
        wave.local.growTo((bytes + Long.BYTES - 1) & -Long.BYTES);
        long limit = wave.block.grid.stackLimit();
        if (bytes > limit && wave.block.isNewHazard(Fault.Kind.STACK_OVERFLOW)) {
            wave.block.addHazard(
                    wave,
                    new Trap(
                            Fault.Kind.STACK_OVERFLOW,
                            "the thread needs more than the " + limit + " bytes of scratch that its launch has"));
        }
    }

    /** The end of the present frame, for {@link #restore}. */
    public static int top(Wave wave) {
        return wave.frame.localTop;
    }

    /** Gives back what was allocated since. While other lanes of the frame are elsewhere, they may still need it. */
    public static void restore(Wave wave, long top) {
        Frame frame = wave.frame;
        if (wave.mask == frame.lanes && top >= frame.localBase && top < frame.localTop) {
            frame.unplannedBytes -= frame.localTop - top;
            frame.localTop = (int) top;
        }
    }

    private static int take(Wave wave, Frame frame, long bytes, int alignment) {
        int start = (frame.localTop + alignment - 1) & -alignment;
        if (bytes < 0 || bytes > LocalMemory.MAX_BYTES - start) {
            throw new Trap(Fault.Kind.STACK_OVERFLOW, "the thread needs more than 512 KiB of local memory");
        }
        frame.localTop = (start + (int) bytes + Long.BYTES - 1) & -Long.BYTES;
        wave.local.growTo(frame.localTop);
        return start;
    }

    /** A GPU gives a kernel the stack that its linker can work out. Where it cannot, the limit holds. */
    private static void addUnplanned(Wave wave, Frame frame, long bytes) {
        frame.unplannedBytes += bytes;
        long limit = wave.block.grid.stackLimit();
        if (frame.unplannedBytes > limit && wave.block.isNewHazard(Fault.Kind.STACK_OVERFLOW)) {
            wave.block.addHazard(
                    wave,
                    new Trap(
                            Fault.Kind.STACK_OVERFLOW,
                            "recursion or arrays of variable length need more than the stack limit of " + limit
                                    + " bytes"));
        }
    }
}
