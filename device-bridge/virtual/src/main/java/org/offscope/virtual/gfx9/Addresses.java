package org.offscope.virtual.gfx9;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Calls;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.LocalMemory;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/** Where each lane of a vector access goes, in the core's addresses. */
final class Addresses {
    /** So far past the stack pointer, code may reach that has no frame of its own. */
    private static final int SPARE_STACK = 4096;

    private enum Space {
        FLAT,
        GLOBAL,
        SHARED,
        PRIVATE
    }

    private final Space space;
    private final Source vector;
    private final Scalar base;

    /** For a buffer: its resource, whose base counts the bytes of all lanes, as the scalar offset does. */
    private final @Nullable Scalar resource;

    private final boolean isVectorWide;
    private final boolean hasVector;
    private final int offset;

    /** {@code offset} is the constant part. */
    Addresses(Instruction access, int offset) {
        List<Operand> sources = access.sources();
        Operand first = sources.getFirst();
        boolean isBuffer = access.encoding() == Encoding.MUBUF;
        if ((isBuffer && (access.bit(13) || access.bit(16))) || (access.encoding() == Encoding.DS && access.bit(16))) {
            throw Trap.unsupported("");
        }
        this.offset = offset;
        space = switch (access.encoding()) {
            case FLAT -> Space.FLAT;
            case GLOBAL -> Space.GLOBAL;
            case DS -> Space.SHARED;
            default -> Space.PRIVATE;
        };
        vector = Source.of(first, "b32", 0);
        hasVector = first.isVector();
        isVectorWide = first.words() > 1;
        base = Scalar.of(space == Space.FLAT || space == Space.SHARED ? Operand.OFF : sources.getLast());
        resource = isBuffer ? Scalar.of(sources.get(sources.size() - 2)) : null;
    }

    static long resolve(Wave wave, int lane, long flat) {
        long upper = flat >>> Integer.SIZE;
        return upper == Registers.SHARED_APERTURE
                ? AddressSpace.SHARED + (int) flat
                : upper == Registers.PRIVATE_APERTURE ? Accesses.localAddress(wave, lane) + (int) flat : flat;
    }

    /** The offset in scratch at which all active lanes access so many bytes of their own; otherwise -1. */
    int inFrame(Wave wave, int bytes) {
        if (space != Space.FLAT && space != Space.PRIVATE) {
            return -1;
        }
        long[] values = vector.read(wave);
        long first = values[wave.firstLane()];
        int shift = vector.shift;
        long kept = isVectorWide ? -1 : Registers.WORD;
        if ((space == Space.FLAT && first >>> Integer.SIZE != Registers.PRIVATE_APERTURE)
                || (hasVector && (Lanes.joinBits(wave, i -> values[i] ^ first) >>> shift & kept) != 0)) {
            return -1;
        }
        int at = (int) (first >>> shift) + (int) uniformPart(wave);
        return at >= 0 && at % Math.min(bytes, Integer.BYTES) == 0 && provide(wave, (long) at + bytes) ? at : -1;
    }

    private long uniformPart(Wave wave) {
        return offset
                + (resource == null
                        ? base.read(wave)
                        : (int) (resource.read(wave) + base.read(wave)) / Registers.LANES);
    }

    /** Scratch grows as it is used, up to what the launch has or the present call can need. */
    private static boolean provide(Wave wave, long end) {
        if (end > wave.local.bytes()
                && end
                        <= Math.min(
                                LocalMemory.MAX_BYTES,
                                Math.max(
                                        wave.block.grid.stackLimit(),
                                        wave.frame().localTop() + SPARE_STACK))) {
            Calls.reach(wave, (int) end);
        }
        return end <= wave.local.bytes();
    }

    /** For accesses of so many bytes. The result holds until the instruction ends. */
    long[] of(Wave wave, int bytes) {
        long[] values = vector.read(wave);
        long[] to = wave.registers[Registers.ADDRESSES];
        long added = uniformPart(wave);
        int shift = vector.shift;
        if (space == Space.SHARED) {
            Lanes.forEach(wave, i -> to[i] = AddressSpace.SHARED + (int) ((values[i] >>> shift) + added));
        } else if (space == Space.GLOBAL
                || (space == Space.FLAT && Lanes.joinBits(wave, i -> (values[i] >>> 48) - 3) >= 0)) {
            long kept = isVectorWide ? -1 : Registers.WORD;
            Lanes.forEach(wave, i -> to[i] = (values[i] >>> shift & kept) + added);
        } else {
            for (long rest = wave.mask; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long flat = space == Space.FLAT
                        ? values[lane] + added
                        : Registers.PRIVATE_APERTURE << Integer.SIZE
                                | (((values[lane] >>> shift) + added) & Registers.WORD);
                if (flat >>> Integer.SIZE == Registers.PRIVATE_APERTURE) {
                    provide(wave, (flat & Registers.WORD) + bytes);
                }
                to[lane] = resolve(wave, lane, flat);
            }
        }
        return to;
    }
}
