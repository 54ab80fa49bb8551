package org.offscope.virtual.saved;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** Saves the launches of one image, each as its differences from the one before. */
public final class SeriesWriter {
    /** Takes frames. Those up to one that {@code endsLaunch} hold a launch. */
    @FunctionalInterface
    public interface Sink {
        void take(byte[] frame, boolean endsLaunch) throws IOException;
    }

    private static final int FRAME_BYTES = 2 << 20;

    private final AddressSpace memory;
    private final LoadedImage image;
    private final Sink sink;
    private final Map<Allocation, BitSet> unsaved = new LinkedHashMap<>();
    private final Set<Allocation> known = new HashSet<>();
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(entries);
    private int frames;

    public SeriesWriter(AddressSpace memory, LoadedImage image, Sink sink) {
        this.memory = memory;
        this.image = image;
        this.sink = sink;
        memory.allocations().forEach(each -> unsaved.put(each, each.writtenPages()));
    }

    /** Takes what {@link AddressSpace#takeChanges} gave. */
    public void note(Map<Allocation, BitSet> changes) {
        changes.forEach((each, pages) ->
                unsaved.computeIfAbsent(each, _ -> new BitSet()).or(pages));
    }

    /** How many bytes {@link #begin} would compress. */
    public long unsavedBytes() {
        long sum = 0;
        for (var change : unsaved.entrySet()) {
            sum += Math.clamp(
                    change.getKey().limit(), 0, (long) change.getValue().cardinality() * Allocation.PAGE_BYTES);
        }
        return sum;
    }

    /** Saves the memory, and what a launch that has not begun will start with. */
    public void begin(Launch launch, long stackLimit) throws IOException {
        for (var change : unsaved.entrySet()) {
            save(change.getKey(), change.getValue());
        }
        unsaved.clear();
        endFrameIf(entries.size() > FRAME_BYTES);
        out.writeByte(Entry.LAUNCH.ordinal());
        out.writeLong(memory.nextAddress());
        out.writeLong(memory.heapLimit());
        out.writeLong(stackLimit);
        out.writeUTF(launch.kernel().symbol());
        for (Extent extent : List.of(launch.grid(), launch.block())) {
            out.writeInt(extent.x());
            out.writeInt(extent.y());
            out.writeInt(extent.z());
        }
        out.writeInt(launch.dynamicSharedBytes());
        out.writeInt((int) launch.arguments().byteSize());
        out.write(launch.arguments().toArray(JAVA_BYTE));
    }

    /** Ends it with what it read of the host's memory, by address. Null means that this is not known, and it cannot run again. */
    public void end(@Nullable Map<Long, byte[]> hostMemory) throws IOException {
        for (var piece :
                Objects.requireNonNullElse(hostMemory, Map.<Long, byte[]>of()).entrySet()) {
            write(Entry.HOST, piece.getKey(), piece.getValue());
        }
        endFrame(hostMemory != null);
    }

    private void save(Allocation changed, BitSet pages) throws IOException {
        Region region = changed.region();
        if (region.kind() == Region.Kind.CODE) {
            return;
        } else if (region.released()) {
            known.remove(changed);
            describe(Entry.RELEASE, region);
            return;
        } else if (!image.defines(changed) && known.add(changed)) {
            describe(Entry.PLACE, region);
            // Another image's initial values were not written by anybody.
            pages.set(
                    0, region.kind() == Region.Kind.VARIABLE ? (int) (region.bytes() / Allocation.PAGE_BYTES) + 2 : 0);
        }
        for (int page = pages.nextSetBit(0), end; page >= 0; page = pages.nextSetBit(end)) {
            end = Math.min(pages.nextClearBit(page), page + Entry.LARGEST_BYTES / Allocation.PAGE_BYTES);
            long start = changed.startOf(page);
            write(
                    Entry.WRITE,
                    start,
                    changed.contents()
                            .asSlice(start - changed.address, changed.startOf(end) - start)
                            .toArray(JAVA_BYTE));
            endFrameIf(entries.size() > FRAME_BYTES);
        }
    }

    private void describe(Entry entry, Region region) throws IOException {
        out.writeByte(entry.ordinal());
        out.writeLong(region.address());
        out.writeByte(region.kind().ordinal());
        out.writeUTF(region.name());
        out.writeLong(region.bytes());
    }

    private void write(Entry entry, long address, byte[] bytes) throws IOException {
        byte[] packed = LZ4Factory.safeInstance().fastCompressor().compress(bytes);
        out.writeByte(entry.ordinal());
        out.writeLong(address);
        out.writeInt(bytes.length);
        out.writeInt(packed.length);
        out.write(packed);
    }

    private void endFrameIf(boolean full) throws IOException {
        if (full) {
            endFrame(false);
        }
    }

    private void endFrame(boolean endsLaunch) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(Entry.HEADER_BYTES + entries.size() + Integer.BYTES);
        frame.putInt(Entry.VERSION)
                .putInt(frame.capacity())
                .putInt(frames++)
                .putLong(image.codeAddress())
                .put(entries.toByteArray());
        entries.reset();
        CRC32C checksum = new CRC32C();
        checksum.update(frame.array(), 0, frame.position());
        sink.take(frame.putInt((int) checksum.getValue()).array(), endsLaunch);
    }
}
