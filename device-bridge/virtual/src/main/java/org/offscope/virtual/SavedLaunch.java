package org.offscope.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;

/**
 * Saves a launch that has not begun, and brings it back on a new device. The image is saved apart, being shared.
 *
 * <p>Version 2 is big-endian: the version; the address of the code, the next free address and the limits of heap and stack; the
 * kernel and its shape and arguments; the regions, each with its own compression; and a CRC-32C. Version 1 was one zlib stream
 * with less in it, and gave addresses as the numbers of 4 GiB windows.
 */
public final class SavedLaunch {
    /** The most memory, and the largest image, that can be saved. */
    public static final int LARGEST_BYTES = 64 << 20;

    private static final int VERSION = 2;
    private static final int ZLIB_HEADER = 0x78;

    /** Smaller regions are not worth loading the compressor for. */
    private static final int SMALLEST_PACKED = 32 << 10;

    private SavedLaunch() {}

    /** How much memory {@link #save} would have to keep; more than the limit if the image is too large. */
    public static long bytesNeeded(Launch launch) {
        Program program = launch.kernel().program();
        return program.image.length > LARGEST_BYTES
                ? Long.MAX_VALUE
                : regions(program).stream()
                        .mapToLong(each -> each.region().bytes())
                        .sum();
    }

    /** The variables that still hold their initial values need no saving. */
    private static List<Allocation> regions(Program program) {
        List<Allocation> regions = new ArrayList<>();
        for (Allocation each : program.memory().space.allocations()) {
            boolean initial = !each.hasChanged() && each.saved() == null && program.linked.defines(each);
            if (!initial && each.region().kind() != Region.Kind.CODE) {
                regions.add(each);
            }
        }
        return regions;
    }

    /** A program's image, compressed. */
    public static byte[] saveImage(Program program) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(Deflater.BEST_SPEED);
                DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(bytes, deflater, 1 << 14))) {
            writeBytes(out, program.image);
        }
        return bytes.toByteArray();
    }

    /** The kernel's name, the grid, the arguments and the device's memory. A region is compressed again only if it has changed. */
    public static byte[] save(Launch launch) throws IOException {
        Program program = launch.kernel().program();
        AddressSpace space = program.memory().space;
        space.keepHostReads();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        for (long value : new long[] {
            program.linked.codeAddress(),
            space.nextAddress(),
            space.heapLimit(),
            program.memory().stackLimit()
        }) {
            out.writeLong(value);
        }
        out.writeUTF(launch.kernel().symbol());
        for (Extent extent : List.of(launch.grid(), launch.block())) {
            out.writeInt(extent.x());
            out.writeInt(extent.y());
            out.writeInt(extent.z());
        }
        out.writeInt(launch.dynamicSharedBytes());
        writeBytes(out, launch.arguments().toArray(JAVA_BYTE));
        for (Allocation each : regions(program)) {
            byte[] packed = each.saved();
            packed = packed != null ? packed : pack(each.contents());
            each.setSaved(packed);
            writeRegion(out, each.region(), packed);
        }
        return sealed(bytes);
    }

    /**
     * After a run, a saved launch with the host's memory that the run read. It is the same array if that was none, and null if it
     * cannot be saved.
     */
    public static byte @Nullable [] withHostMemory(Launch launch, byte[] saved) throws IOException {
        Map<Long, byte[]> read = launch.kernel().program().memory().space.takeHostReads();
        if (read == null || read.isEmpty()) {
            return read == null ? null : saved;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(saved, 0, saved.length - Integer.BYTES);
        for (Map.Entry<Long, byte[]> run : read.entrySet()) {
            writeRegion(
                    new DataOutputStream(bytes),
                    new Region(Region.Kind.BUFFER, "", run.getKey(), run.getValue().length, false),
                    pack(MemorySegment.ofArray(run.getValue())));
        }
        return sealed(bytes);
    }

    private static void writeRegion(DataOutputStream out, Region region, byte[] packed) throws IOException {
        out.writeLong(region.address());
        out.writeByte(region.kind().ordinal());
        out.writeUTF(region.name());
        out.writeInt((int) region.bytes());
        writeBytes(out, packed);
    }

    private static byte[] pack(MemorySegment contents) {
        byte[] plain = contents.toArray(JAVA_BYTE);
        return plain.length < SMALLEST_PACKED ? plain : Zstd.compress(plain, 1);
    }

    private static byte[] unpack(byte[] packed, int bytes) throws MalformedImageException {
        byte[] plain = bytes < SMALLEST_PACKED ? packed : new byte[bytes];
        try {
            require(bytes < SMALLEST_PACKED ? packed.length == bytes : Zstd.decompress(plain, packed) == bytes);
        } catch (ZstdException _) {
            throw damaged();
        }
        return plain;
    }

    private static byte[] sealed(ByteArrayOutputStream bytes) throws IOException {
        bytes.write(new byte[Integer.BYTES]);
        byte[] all = bytes.toByteArray();
        return ByteBuffer.wrap(all)
                .putInt(all.length - Integer.BYTES, checksum(all))
                .array();
    }

    private static int checksum(byte[] sealed) {
        CRC32C crc = new CRC32C();
        crc.update(sealed, 0, sealed.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    /** The launch as it was saved, with memory of its own. */
    public static Launch restore(byte[] savedImage, byte[] savedLaunch) throws IOException {
        require(savedLaunch.length > 2 * Integer.BYTES);
        boolean old = savedLaunch[0] == ZLIB_HEADER;
        require(old
                || ByteBuffer.wrap(savedLaunch).getInt(savedLaunch.length - Integer.BYTES) == checksum(savedLaunch));
        try (DataInputStream image = inflating(savedImage);
                DataInputStream in = old
                        ? inflating(savedLaunch)
                        : new DataInputStream(
                                new ByteArrayInputStream(savedLaunch, 0, savedLaunch.length - Integer.BYTES))) {
            if (in.readInt() != (old ? 1 : VERSION)) {
                throw new MalformedImageException("it was saved by a newer Offscope");
            }
            Memory memory = new Memory();
            memory.space.skipTo(address(in, old));
            Program program = Program.load(memory, readBytes(image, LARGEST_BYTES));
            memory.space.skipTo(old ? 0 : address(in, false));
            memory.setHeapLimit(in.readLong());
            memory.setStackLimit(old ? Long.MAX_VALUE : in.readLong());
            Kernel kernel = program.kernel(in.readUTF()).orElseThrow(SavedLaunch::damaged);
            kernel.independentLanes = old;
            Launch launch = new Launch(
                    kernel, extent(in), extent(in), in.readInt(), MemorySegment.ofArray(readBytes(in, LARGEST_BYTES)));
            restoreRegions(in, old, memory);
            // Reading past the end verifies zlib's checksums.
            require(in.read() < 0 && image.read() < 0 && launch.isValid());
            return launch;
        }
    }

    private static void restoreRegions(DataInputStream in, boolean old, Memory memory) throws IOException {
        int room = 2 * LARGEST_BYTES;
        for (int left = old ? in.readInt() : 0; old ? left > 0 : in.available() > 0; left--) {
            long address = address(in, old);
            Region.Kind kind = Region.Kind.values()[within(in.readByte(), Region.Kind.VARIABLE.ordinal())];
            String name = in.readUTF();
            int bytes = old ? 0 : within(in.readInt(), room);
            byte[] contents = old ? readBytes(in, room) : unpack(readBytes(in, in.available()), bytes);
            require(memory.holds(address, contents.length)
                    || memory.space.place(kind, name, address, contents.length) != null);
            memory.write(address, contents);
            room -= contents.length;
        }
    }

    private static long address(DataInputStream in, boolean old) throws IOException {
        return old ? AddressSpace.SHARED + within(in.readInt(), 1 << 20) * AddressSpace.SPACING : in.readLong();
    }

    private static DataInputStream inflating(byte[] bytes) {
        return new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes)));
    }

    private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInputStream in, int most) throws IOException {
        byte[] bytes = new byte[within(in.readInt(), most)];
        in.readFully(bytes);
        return bytes;
    }

    private static Extent extent(DataInputStream in) throws IOException {
        return new Extent(in.readInt(), in.readInt(), in.readInt());
    }

    private static int within(int value, int highest) throws MalformedImageException {
        require(value >= 0 && value <= highest);
        return value;
    }

    private static void require(boolean sound) throws MalformedImageException {
        if (!sound) {
            throw damaged();
        }
    }

    private static MalformedImageException damaged() {
        return new MalformedImageException("it is damaged");
    }
}
