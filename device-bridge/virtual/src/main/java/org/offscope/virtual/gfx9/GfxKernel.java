package org.offscope.virtual.gfx9;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.offscope.image.Kernarg;
import org.offscope.image.Resource;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.Launch;
import org.offscope.virtual.exec.Grid;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.exec.LocalMemory;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.AddressSpace;

/** A kernel, whose descriptor says what the hardware puts in the registers of a wave that starts. */
final class GfxKernel implements LoadedImage.Entry {
    static final int DESCRIPTOR_BYTES = 64;

    // The dispatch packet, an empty queue and the arguments lie together in one region.
    private static final int QUEUE = 64;
    static final int ARGUMENTS = 512;

    private final CodeObject image;
    private final org.offscope.image.Kernel described;
    private final Kernarg kernarg;
    private final ByteBuffer descriptor;
    final long entry;

    GfxKernel(
            CodeObject image,
            org.offscope.image.Kernel described,
            Kernarg kernarg,
            long address,
            ByteBuffer descriptor) {
        this.image = image;
        this.described = described;
        this.kernarg = kernarg;
        this.descriptor = descriptor;
        entry = address + descriptor.getLong(16);
    }

    int scratchBytes() {
        return Math.clamp(descriptor.getInt(4), 0, LocalMemory.MAX_BYTES);
    }

    @Override
    public String symbol() {
        return described.name().symbol();
    }

    @Override
    public List<Kernel.Parameter> parameters() {
        return kernarg.arguments().stream()
                .filter(each -> !each.isImplicit())
                .map(each -> new Kernel.Parameter(each.offset(), each.size()))
                .toList();
    }

    @Override
    public int argumentBytes() {
        return kernarg.size();
    }

    @Override
    public int maxThreads() {
        return (int) described.resources().get(Resource.MAX_THREADS).orElse(0);
    }

    @Override
    public Optional<MemorySegment> withHostcallBuffer(MemorySegment arguments) {
        int slot = kernarg.hostcallOffset().orElse(-1);
        if (slot < 0 || arguments.get(JAVA_LONG_UNALIGNED, slot) != 0) {
            return Optional.empty();
        }
        MemorySegment filled = MemorySegment.ofArray(arguments.toArray(JAVA_BYTE));
        filled.set(JAVA_LONG_UNALIGNED, slot, image.hostcalls.address);
        return Optional.of(filled);
    }

    @Override
    public Grid grid(Launch launch, AddressSpace memory, long stackLimit, boolean independentLanes) {
        int sharedBytes = Math.clamp(descriptor.getInt(0), 0, 64 << 10) + launch.dynamicSharedBytes();
        MemorySegment area = image.dispatchArea.contents().fill((byte) 0);
        ByteBuffer packet = area.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        for (int axis = 0; axis < 3; axis++) {
            packet.putShort(4 + 2 * axis, (short) Grid.size(launch.block(), axis))
                    .putInt(12 + 4 * axis, Grid.size(launch.block(), axis) * Grid.size(launch.grid(), axis));
        }
        packet.putShort(2, (short) (packet.getInt(20) > 1 ? 3 : packet.getInt(16) > 1 ? 2 : 1))
                .putInt(24, (int) stackLimit)
                .putInt(28, sharedBytes)
                .putLong(40, image.dispatchArea.address + ARGUMENTS);
        // Version 4 finds the apertures in the queue.
        packet.putInt(QUEUE + 64, (int) Registers.SHARED_APERTURE).putInt(QUEUE + 68, (int) Registers.PRIVATE_APERTURE);
        MemorySegment.copy(
                launch.arguments(),
                0,
                area,
                ARGUMENTS,
                Math.min(launch.arguments().byteSize(), area.byteSize() - ARGUMENTS));
        if (kernarg.hostcallOffset().stream()
                .anyMatch(slot -> packet.getLong(ARGUMENTS + slot) == image.hostcalls.address)) {
            image.hostcalls.reset();
        }
        return new Grid(
                image.calledAt(entry),
                launch.grid(),
                launch.block(),
                Registers.LANES,
                sharedBytes,
                launch.dynamicSharedBytes(),
                this::start,
                memory,
                Math.max(stackLimit, scratchBytes()),
                Grid.Pace.LOCKSTEP);
    }

    /** The scratch's resource and offsets stay 0, as each wave has a scratch of its own here. */
    private void start(Wave wave) {
        long[] scalars = wave.registers[0];
        Arrays.fill(scalars, 0);
        int asked = descriptor.getShort(56);
        long area = image.dispatchArea.address;
        long[] pointers = {area, area + QUEUE, area + ARGUMENTS, 0, 0};
        int next = (asked & 1) * 4;
        for (int i = 0; i < pointers.length; i++) {
            if ((asked >>> (i + 1) & 1) != 0) {
                Registers.setScalarPair(wave.registers, next, pointers[i]);
                next += 2;
            }
        }
        int preloaded = descriptor.getShort(58) & 0xffff;
        for (int i = 0; i < Math.min(preloaded & 0x7f, 16); i++) {
            scalars[next + (asked >>> 6 & 1) + i] = image.dispatchArea
                            .contents()
                            .get(JAVA_INT, ARGUMENTS + (long) ((preloaded >>> 7) + i) * Integer.BYTES)
                    & Registers.WORD;
        }
        int settings = descriptor.getInt(52);
        next = settings >>> 1 & 31;
        for (int axis = 0; axis < 3; axis++) {
            if ((settings >>> (7 + axis) & 1) != 0) {
                scalars[next++] = wave.block.ids[axis][0];
            }
        }
        long[] first = wave.registers[Registers.pairOf(Registers.FIRST_VECTOR)];
        long[][] ids = wave.threadIds;
        for (int lane = 0; lane < Registers.LANES; lane++) {
            first[lane] = ids[0][lane] | ids[1][lane] << 10 | ids[2][lane] << 20;
        }
        Scalar.EXEC.write(wave, wave.live());
    }
}
