package org.offscope.virtual.saved;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.Region;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/** Applies the frames of one series to a device's memory. A second memory keeps what kernels change in the first. */
public final class SeriesReader implements AutoCloseable {
    /** A launch, apart from its memory. */
    public record Header(
            long stackLimit,
            String kernel,
            Extent grid,
            Extent block,
            int dynamicSharedBytes,
            MemorySegment arguments) {}

    private final AddressSpace device;
    private final AddressSpace pristine = new AddressSpace();
    private final Map<Long, MemorySegment> hostMemory = new HashMap<>();
    private @Nullable Header header;
    private long nextAddress;
    private int frames;

    /** The device has the series' image loaded, and nothing else. */
    public SeriesReader(AddressSpace device) throws MalformedImageException {
        this.device = device;
        for (Allocation each : device.takeChanges().keySet()) {
            copy(each, place(pristine, each.region()));
        }
    }

    /** Where the image's code must be loaded. */
    public static long codeAddress(MemorySegment frames) throws MalformedImageException {
        require(frames.byteSize() > Entry.HEADER_BYTES);
        ByteBuffer first = frames.asSlice(0, Entry.HEADER_BYTES).asByteBuffer();
        if (first.getInt() != Entry.VERSION) {
            throw new MalformedImageException("it was saved by a newer Offscope");
        }
        return first.getLong(Entry.HEADER_BYTES - Long.BYTES);
    }

    /** Applies the next frames. */
    public void apply(MemorySegment some) throws IOException {
        for (long at = 0; at < some.byteSize(); ) {
            require(some.byteSize() - at > Entry.HEADER_BYTES);
            int length = some.asSlice(at, Entry.HEADER_BYTES).asByteBuffer().getInt(Integer.BYTES);
            require(length > Entry.HEADER_BYTES + Integer.BYTES && length <= some.byteSize() - at);
            applyFrame(some.asSlice(at, length).toArray(JAVA_BYTE));
            at += length;
        }
    }

    private void applyFrame(byte[] frame) throws IOException {
        int end = frame.length - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(frame, 0, end);
        require(ByteBuffer.wrap(frame).getInt(end) == (int) checksum.getValue()
                && ByteBuffer.wrap(frame).getInt(2 * Integer.BYTES) == frames++);
        undoRun();
        hostMemory.clear();
        header = null;
        DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(frame, Entry.HEADER_BYTES, end - Entry.HEADER_BYTES));
        while (in.available() > 0) {
            switch (Entry.values()[within(in.readByte(), Entry.LAUNCH.ordinal())]) {
                case PLACE -> {
                    Region region = readRegion(in, false);
                    place(device, region);
                    place(pristine, region);
                }
                case RELEASE -> release(readRegion(in, true));
                case WRITE -> write(in.readLong(), readContents(in));
                case HOST -> hostMemory.put(in.readLong(), readContents(in));
                case LAUNCH -> readHeader(in);
            }
        }
        device.takeChanges();
    }

    /** Makes the device as it was before the latest launch that was applied, whatever has run on it since. */
    public Header prepare() throws MalformedImageException {
        undoRun();
        for (var piece : hostMemory.entrySet()) {
            place(
                            device,
                            new Region(
                                    Region.Kind.BUFFER,
                                    "",
                                    piece.getKey(),
                                    piece.getValue().byteSize(),
                                    false))
                    .contents()
                    .copyFrom(piece.getValue());
        }
        device.setNextAddress(nextAddress);
        if (header == null) {
            throw damaged();
        }
        return header;
    }

    private void undoRun() throws MalformedImageException {
        for (var change : device.takeChanges().entrySet()) {
            Allocation changed = change.getKey();
            Allocation saved = pristine.holding(changed.address, 0);
            if (saved == null || saved.address != changed.address) {
                device.release(changed.region().kind(), changed.address);
            } else if (changed.isReleased()) {
                copy(saved, place(device, saved.region()));
            } else {
                change.getValue().stream().forEach(page -> {
                    long offset = changed.startOf(page) - changed.address;
                    MemorySegment.copy(
                            saved.contents(),
                            offset,
                            changed.contents(),
                            offset,
                            changed.startOf(page + 1) - changed.startOf(page));
                });
            }
        }
        device.takeChanges();
    }

    private static void copy(Allocation from, Allocation to) {
        to.contents().copyFrom(from.contents());
    }

    private static Allocation place(AddressSpace space, Region region) throws MalformedImageException {
        Allocation placed = space.place(region.kind(), region.name(), region.address(), region.bytes());
        if (placed == null) {
            throw new MalformedImageException("it is damaged, or there is no room for its memory");
        }
        return placed;
    }

    private void release(Region region) {
        pristine.release(region.kind(), region.address());
        if (!device.release(region.kind(), region.address())) {
            device.markReleased(region);
        }
    }

    private void write(long address, MemorySegment bytes) throws MalformedImageException {
        for (AddressSpace space : List.of(device, pristine)) {
            Allocation in = space.holding(address, bytes.byteSize());
            if (in == null) {
                throw damaged();
            }
            in.contents().asSlice(address - in.address).copyFrom(bytes);
        }
    }

    private void readHeader(DataInputStream in) throws IOException {
        nextAddress = in.readLong();
        device.setHeapLimit(in.readLong());
        header = new Header(
                in.readLong(),
                in.readUTF(),
                readExtent(in),
                readExtent(in),
                in.readInt(),
                MemorySegment.ofArray(readBytes(in, in.available())));
    }

    private static Region readRegion(DataInputStream in, boolean released) throws IOException {
        long address = in.readLong();
        return new Region(readKind(in), in.readUTF(), address, in.readLong(), released);
    }

    private static MemorySegment readContents(DataInputStream in) throws IOException {
        byte[] plain = new byte[within(in.readInt(), Entry.LARGEST_BYTES)];
        try {
            require(LZ4Factory.safeInstance().safeDecompressor().decompress(readBytes(in, in.available()), plain)
                    == plain.length);
        } catch (LZ4Exception _) {
            throw damaged();
        }
        return MemorySegment.ofArray(plain);
    }

    /** This and the next three are the same in version 1. */
    public static Region.Kind readKind(DataInputStream in) throws IOException {
        return Region.Kind.values()[within(in.readByte(), Region.Kind.VARIABLE.ordinal())];
    }

    public static Extent readExtent(DataInputStream in) throws IOException {
        return new Extent(in.readInt(), in.readInt(), in.readInt());
    }

    public static byte[] readBytes(DataInputStream in, int most) throws IOException {
        byte[] bytes = new byte[within(in.readInt(), most)];
        in.readFully(bytes);
        return bytes;
    }

    public static int within(int value, int highest) throws MalformedImageException {
        require(value >= 0 && value <= highest);
        return value;
    }

    public static void require(boolean sound) throws MalformedImageException {
        if (!sound) {
            throw damaged();
        }
    }

    public static MalformedImageException damaged() {
        return new MalformedImageException("it is damaged");
    }

    @Override
    public void close() {
        pristine.close();
    }
}
