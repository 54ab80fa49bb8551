package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.offscope.image.MalformedImageException;
import org.offscope.live.DebuggerException;
import org.offscope.trace.Capture;
import org.offscope.trace.Capture.Kind;
import org.offscope.trace.Capture.Part;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Launch.Extent;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.Region;

/** Brings a launch of a real GPU to the virtual device, with its memory at the same addresses. */
final class CapturedLaunch {
    private static final int SHAPE_WORDS = 7;

    private CapturedLaunch() {}

    /** The launch before its run, on a device of its own. */
    static Launch restore(Capture capture, LaunchContext context) throws IOException {
        Part named = only(capture, Kind.KERNEL);
        Part shape = only(capture, Kind.SHAPE);
        require(shape.bytes().byteSize() == SHAPE_WORDS * Integer.BYTES);
        Map<String, Long> variables = new HashMap<>();
        capture.all(Kind.VARIABLE).forEach(each -> variables.putIfAbsent(textOf(each), each.first()));
        Program program;
        try {
            program = Program.loadCaptured(capture.image().toArray(JAVA_BYTE), named.second(), variables);
        } catch (MalformedImageException refused) {
            throw new DebuggerException(
                    "the captured image cannot run on the virtual device: " + refused.getMessage() + ".", refused);
        }
        Memory memory = program.memory();
        memory.setStackLimit(shape.first());
        memory.setHeapLimit(shape.second());
        markReleased(memory, capture, context);
        for (Part block : capture.all(Kind.BLOCK)) {
            if (!memory.allocateAt(block.first(), block.second())) {
                throw new DebuggerException(
                        "there is no room for a captured buffer of %s; give Offscope more memory, as with OFFSCOPE_JAVA_OPTIONS=-Xmx16g."
                                .formatted(Units.bytes(block.second())));
            }
        }
        for (Part piece : capture.all(Kind.BEFORE)) {
            fill(program, piece);
        }

        int[] sizes = shape.bytes().toArray(JAVA_INT_UNALIGNED);
        Kernel kernel = program.kernel(textOf(named)).orElseThrow(CapturedLaunch::damaged);
        // A runtime may leave out the padding after the last argument.
        byte[] arguments = only(capture, Kind.ARGUMENTS).bytes().toArray(JAVA_BYTE);
        Launch launch = new Launch(
                kernel,
                new Extent(sizes[0], sizes[1], sizes[2]),
                new Extent(sizes[3], sizes[4], sizes[5]),
                sizes[6],
                MemorySegment.ofArray(Arrays.copyOf(arguments, Math.max(arguments.length, kernel.argumentBytes()))));
        require(launch.isValid());
        return launch;
    }

    /** What the process once allocated and the driver no longer has. A block of the runtime's pool is still the GPU's memory. */
    private static void markReleased(Memory memory, Capture capture, LaunchContext context) {
        NavigableMap<Long, Long> ends = new TreeMap<>();
        Stream.of(Kind.BLOCK, Kind.OMITTED, Kind.VARIABLE)
                .flatMap(kind -> capture.all(kind).stream())
                .forEach(part -> ends.put(part.first(), part.first() + part.second()));
        Trace trace = context.trace();
        Events events = trace.events();
        long allocations = EventKind.mask(EventKind.ALLOCATE);
        for (int event = events.find(allocations, 0, context.event());
                event < context.event();
                event = events.find(allocations, event + 1, context.event())) {
            long address = events.get(Column.DEVICE_ADDRESS, event);
            long bytes = events.get(Column.BYTES, event);
            Map.Entry<Long, Long> below = ends.lowerEntry(address + bytes);
            if (address != Events.ABSENT
                    && bytes > 0
                    && (below == null || below.getValue() <= address)
                    && trace.addressSpaceOf(event) == trace.addressSpaceOf(context.event())) {
                memory.markReleased(address, bytes);
            }
        }
    }

    /** A variable such as a table of virtual functions keeps the addresses that those have here. One that PTX lacks is passed over. */
    private static void fill(Program program, Part piece) throws IOException {
        MemorySegment captured = unpack(piece);
        Region region = program.memory().regionNear(piece.first());
        if (region == null || !program.memory().holds(piece.first(), piece.second())) {
            return;
        }
        MemorySegment here = program.memory().view(piece.first(), piece.second(), true);
        for (long at = 0;
                region.kind() == Region.Kind.VARIABLE && at + Long.BYTES <= here.byteSize();
                at += Long.BYTES) {
            if (program.isOwnFunction(here.get(JAVA_LONG_UNALIGNED, at))) {
                captured.set(JAVA_LONG_UNALIGNED, at, here.get(JAVA_LONG_UNALIGNED, at));
            }
        }
        here.copyFrom(captured);
    }

    static MemorySegment unpack(Part piece) throws DebuggerException {
        require(piece.second() >= piece.bytes().byteSize() && piece.second() <= Capture.PIECE_BYTES);
        byte[] stored = piece.bytes().toArray(JAVA_BYTE);
        if (stored.length == piece.second()) {
            return MemorySegment.ofArray(stored);
        }
        byte[] plain = new byte[(int) piece.second()];
        try {
            require(LZ4Factory.safeInstance().safeDecompressor().decompress(stored, plain) == plain.length);
        } catch (LZ4Exception _) {
            throw damaged();
        }
        return MemorySegment.ofArray(plain);
    }

    /** What a fault reached, if that may have been there on the GPU although the capture lacks it. */
    static Optional<String> lack(Capture capture, Fault fault, boolean isMappedHostMemory) {
        Fault.Access access = fault.access();
        Region near = access == null ? null : access.near();
        boolean isStray = fault.kind() == Fault.Kind.HOST_POINTER || fault.kind() == Fault.Kind.WILD_POINTER;
        if (access == null) {
            return Optional.of("a capture lacks the addresses of functions, and this is " + fault.detail())
                    .filter(_ -> isStray);
        }
        String reached =
                "a %s of %d bytes at 0x%x reaches ".formatted(fault.detail(), access.bytes(), access.address());
        boolean justPast =
                near != null && access.address() <= near.address() + near.bytes() && access.address() >= near.address();
        if (!justPast && capture.all(Kind.OMITTED).stream().anyMatch(block -> block.holds(access.address()))) {
            return Optional.of(reached + "a buffer that the capture left out, as no pointer led to it");
        } else if (isStray && capture.hasUnifiedMemory()) {
            return Optional.of(reached + "the host's unified memory, which a capture lacks");
        }
        return Optional.of(
                        reached
                                + "memory that the capture lacks. That may be the device heap or pinned host memory; if the GPU faulted too, suspect the pointer")
                .filter(_ -> isStray && !isMappedHostMemory);
    }

    private static Part only(Capture capture, Kind kind) throws DebuggerException {
        return capture.all(kind).stream().findFirst().orElseThrow(CapturedLaunch::damaged);
    }

    private static String textOf(Part part) {
        return new String(part.bytes().toArray(JAVA_BYTE), UTF_8);
    }

    private static void require(boolean sound) throws DebuggerException {
        if (!sound) {
            throw damaged();
        }
    }

    private static DebuggerException damaged() {
        return new DebuggerException("a captured launch is damaged; capture it again.");
    }
}
