package org.offscope.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.offscope.virtual.saved.SeriesReader.readBytes;
import static org.offscope.virtual.saved.SeriesReader.readExtent;
import static org.offscope.virtual.saved.SeriesReader.require;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.saved.SeriesReader;
import org.offscope.virtual.saved.SeriesWriter;

/** Saves a launch that has not begun, and brings it back on a new device. The image is saved apart, being shared. */
public final class SavedLaunch {
    /** The largest image that can be saved. */
    public static final int LARGEST_BYTES = 64 << 20;

    private static final int ZLIB_HEADER = 0x78;

    private SavedLaunch() {}

    /** How much memory {@link #save} would have to keep; more than the limit if the image is too large. */
    public static long bytesNeeded(Launch launch) {
        Program program = launch.kernel().program();
        return program.image.length > LARGEST_BYTES
                ? Long.MAX_VALUE
                : new SeriesWriter(program.memory().space, program.linked, (_, _) -> {}).unsavedBytes();
    }

    /** A program's image, compressed. */
    public static byte[] saveImage(Program program) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(Deflater.BEST_SPEED);
                DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(bytes, deflater, 1 << 14))) {
            out.writeInt(program.image.length);
            out.write(program.image);
        }
        return bytes.toByteArray();
    }

    /** The kernel's name, the grid, the arguments and the device's memory. {@link LaunchSeries} saves many launches in less. */
    public static byte[] save(Launch launch) throws IOException {
        Program program = launch.kernel().program();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        SeriesWriter writer =
                new SeriesWriter(program.memory().space, program.linked, (frame, _) -> bytes.writeBytes(frame));
        writer.begin(launch, program.memory().stackLimit());
        writer.end(Map.of());
        return bytes.toByteArray();
    }

    /** The launch as it was saved, with memory of its own. */
    public static Launch restore(byte[] savedImage, byte[] savedLaunch) throws IOException {
        Rewinder rewinder = new Rewinder(savedImage, MemorySegment.ofArray(savedLaunch));
        try {
            return rewinder.launch();
        } finally {
            rewinder.forget();
        }
    }

    static boolean isVersionOne(MemorySegment saved) {
        return saved.byteSize() > 0 && saved.get(JAVA_BYTE, 0) == ZLIB_HEADER;
    }

    static Program load(byte[] savedImage, long codeAddress) throws IOException {
        try (DataInputStream in = inflating(savedImage)) {
            byte[] image = readBytes(in, LARGEST_BYTES);
            // Reading past the end verifies zlib's checksum.
            require(in.read() < 0);
            Memory memory = new Memory();
            memory.space.skipTo(codeAddress);
            return Program.load(memory, image);
        }
    }

    /** It gave addresses as the numbers of 4 GiB windows, and knew no limit of the stack. */
    static Launch restoreVersionOne(byte[] savedImage, byte[] saved) throws IOException {
        try (DataInputStream in = inflating(saved)) {
            require(in.readInt() == 1);
            Program program = load(savedImage, window(in));
            Memory memory = program.memory();
            memory.setHeapLimit(in.readLong());
            memory.setStackLimit(Long.MAX_VALUE);
            Kernel kernel = program.kernel(in.readUTF()).orElseThrow(SeriesReader::damaged);
            kernel.independentLanes = true;
            Launch launch = new Launch(
                    kernel,
                    readExtent(in),
                    readExtent(in),
                    in.readInt(),
                    MemorySegment.ofArray(readBytes(in, LARGEST_BYTES)));
            for (int left = in.readInt(), room = LARGEST_BYTES; left > 0; left--) {
                long address = window(in);
                Region.Kind kind = SeriesReader.readKind(in);
                String name = in.readUTF();
                byte[] contents = readBytes(in, room);
                require(memory.holds(address, contents.length)
                        || memory.space.place(kind, name, address, contents.length) != null);
                memory.write(address, contents);
                room -= contents.length;
            }
            require(in.read() < 0 && launch.isValid());
            return launch;
        }
    }

    private static long window(DataInputStream in) throws IOException {
        return AddressSpace.SHARED + SeriesReader.within(in.readInt(), 1 << 20) * AddressSpace.SPACING;
    }

    private static DataInputStream inflating(byte[] bytes) {
        return new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes)));
    }
}
