package org.offscope.virtual.exec;

import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;
import org.offscope.virtual.source.SourceLine;

/** A function as a front end has decoded it. The arrays have an entry for each instruction. */
public abstract class Code {
    /** How far an instruction reaches. */
    public enum Effect {
        /** The active lanes' own registers and local memory. */
        REGISTERS,
        /** A plain load or store of memory that other waves can reach. */
        ACCESS,
        /** It may change which lanes are active, or where they are. */
        CONTROL,
        /** Anything else that other waves can see, or that sees them. */
        VISIBLE
    }

    final Operation[] operations;

    private final int[][] successors;

    final boolean[] visible;
    /** Lanes that have diverged go on in this order, and so meet again. */
    final int[] ranks;

    /** The last instruction that is sure to follow each with the same lanes. A wave runs up to there without a look at anything. */
    final int[] stretchEnds;

    /** The same for lanes that have nobody to take turns with. */
    final int[] soloEnds;

    /**
     * Takes the decoded instructions.
     *
     * @param successors where lanes can go from each; see {@link ControlFlow#ranks}
     */
    protected Code(Operation[] operations, Effect[] effects, int[][] successors) {
        this.operations = operations;
        this.successors = successors;
        ranks = ControlFlow.ranks(successors);
        visible = new boolean[operations.length];
        stretchEnds = new int[operations.length];
        soloEnds = new int[operations.length];
        BitSet joins = ControlFlow.joins(successors);
        for (int at = operations.length - 1; at >= 0; at--) {
            visible[at] = effects[at] == Effect.VISIBLE || effects[at] == Effect.ACCESS;
            boolean ends = effects[at] != Effect.REGISTERS || at == operations.length - 1 || joins.get(at + 1);
            stretchEnds[at] = ends ? at : stretchEnds[at + 1];
            soloEnds[at] = effects[at] == Effect.CONTROL || effects[at] == Effect.VISIBLE || at == operations.length - 1
                    ? at
                    : soloEnds[at + 1];
        }
    }

    /** How many instructions it has. */
    public int length() {
        return operations.length;
    }

    /** Where lanes can go from an instruction. */
    public int[] successors(int index) {
        return successors[index].clone();
    }

    public abstract Flow flowAt(int index);

    /** The slots that a call fills with its arguments, and those that it takes its results from. */
    public abstract int[] parameterSlots();

    public abstract int[] resultSlots();

    /** Where in its local memory the offsets of the function's own variables count from. */
    public abstract int depotOffset();

    /** The part of a call's local memory that has no values at first. */
    public record Unset(int start, int end) {}

    public abstract Unset unset();

    public abstract FrameUses frameUses();

    public abstract boolean isKernel();

    /** What a lane has in a slot of a {@link Flow} or, where slots are narrow, from that one on. */
    public abstract long value(Wave wave, Frame frame, int slot, int lane);

    /** The lanes for which the predicate in a slot holds. */
    public abstract long lanesWhere(Frame frame, int slot);

    /** The slot of a register that DWARF names; empty unless an instruction before {@code index} sets it. */
    public OptionalInt register(String name, int index) {
        return OptionalInt.empty();
    }

    /** The address that a lane reaches through a pointer. They differ where the hardware has apertures. */
    public long resolve(Wave wave, int lane, long pointer) {
        return pointer;
    }

    /** Where a call's local memory begins, if the code keeps the stack itself; otherwise -1. */
    protected int stackPointer(Wave wave) {
        return -1;
    }

    /** Whether one of its instructions has a number with these lower bits. */
    public abstract boolean hasConstant(long bits, int bytes);

    public abstract String symbol();

    /** The instruction's own source line, if it has one. */
    public abstract @Nullable SourceLine sourceAt(int index);

    public abstract Place placeAt(int index);

    /** One lane's registers in a frame of this function, for people. */
    public abstract List<KernelState.Value> registers(Frame frame, int lane);

    /** The registers of a frame that a wave enters. A frame is used again, and {@code before} are those of its last call, or empty. */
    protected abstract long[][] registersFor(Wave wave, long[][] before);

    /** The local memory that a call takes. */
    protected abstract int localBytes();

    protected abstract int localAlignment();

    /** The place of an instruction or, if that is in a system header, of the nearest before it that is not. Null if there is none. */
    public final @Nullable Place usersPlaceAt(int index) {
        Place own = placeAt(index);
        if (own.source() == null || !own.source().isLibrarys()) {
            return own.source() == null ? null : own;
        }
        for (int at = index - 1; at >= 0; at--) {
            SourceLine line = sourceAt(at);
            if (line != null && !line.isLibrarys()) {
                return placeAt(at);
            }
        }
        return null;
    }
}
