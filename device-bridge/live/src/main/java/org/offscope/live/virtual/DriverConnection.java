package org.offscope.live.virtual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.offscope.live.virtual.DriverProtocol.ANSWER_CATCH_UP;
import static org.offscope.live.virtual.DriverProtocol.ANSWER_COMPLAINT;
import static org.offscope.live.virtual.DriverProtocol.ANSWER_OUTPUT;
import static org.offscope.live.virtual.DriverProtocol.ANSWER_RECORD;
import static org.offscope.live.virtual.DriverProtocol.CALLER_THREAD_SHIFT;
import static org.offscope.live.virtual.DriverProtocol.CALLER_UNIFIED_MEMORY;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_ALLOCATE;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_FUNCTION;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_HEAP_LIMIT;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_HOST_MEMORY;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_LAUNCH;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_LOAD;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_RANGE;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_READ;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_RELEASE;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_STACK_LIMIT;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_UNSUPPORTED;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_VARIABLE;
import static org.offscope.live.virtual.DriverProtocol.DRIVER_WRITE;
import static org.offscope.live.virtual.DriverProtocol.ILLEGAL_ADDRESS;
import static org.offscope.live.virtual.DriverProtocol.ILLEGAL_INSTRUCTION;
import static org.offscope.live.virtual.DriverProtocol.INVALID_IMAGE;
import static org.offscope.live.virtual.DriverProtocol.INVALID_VALUE;
import static org.offscope.live.virtual.DriverProtocol.LAUNCH_FAILED;
import static org.offscope.live.virtual.DriverProtocol.MISALIGNED_ADDRESS;
import static org.offscope.live.virtual.DriverProtocol.NOT_FOUND;
import static org.offscope.live.virtual.DriverProtocol.NOT_SUPPORTED;
import static org.offscope.live.virtual.DriverProtocol.OUT_OF_MEMORY;
import static org.offscope.live.virtual.DriverProtocol.SUCCESS;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.MalformedImageException;
import org.offscope.live.DebuggerException;
import org.offscope.live.virtual.DriverChannel.Call;
import org.offscope.trace.Failure;
import org.offscope.trace.recording.DeviceRecord;
import org.offscope.virtual.Fault;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Place;
import org.offscope.virtual.Program;
import org.offscope.virtual.Region;
import org.offscope.virtual.check.Sanitizer;

/** The device of one process: answers its driver's requests, one after another. */
final class DriverConnection implements DeviceHost, AutoCloseable {
    private static final Logger LOG = System.getLogger(DriverConnection.class.getName());

    private final DriverChannel channel;
    private final VirtualDevice device;
    private final Memory memory = new Memory();
    private final LaunchSaver saver = new LaunchSaver(this, memory);
    private final SharedHostMemory hostMemory;
    private final @Nullable Sanitizer sanitizer;

    /** Those whose {@code declare target} variables the sanitizer knows. */
    private final Set<Program> declared = new HashSet<>();

    // A handle is an index plus one.
    private final List<Program> programs = new ArrayList<>();
    private final List<Kernel> kernels = new ArrayList<>();
    private final Map<String, Long> launchCounts = new HashMap<>();
    private final Map<Program, DebugKind> debugKinds = new HashMap<>();
    private final Set<String> complaints = new HashSet<>();
    private final Set<List<Object>> hazards = new HashSet<>();

    /** What the driver said of the thread behind the latest launch. */
    private long caller;

    private @Nullable String lastRefusal;

    DriverConnection(DriverChannel channel, VirtualDevice device) {
        this.channel = channel;
        this.device = device;
        hostMemory = new SharedHostMemory(channel);
        memory.share(hostMemory);
        sanitizer = device.debugger().sanitizes() ? memory.newSanitizer() : null;
        if (sanitizer != null) {
            sanitizer.compareWith(hostMemory);
        }
    }

    /** Answers the next request. It fails when the process has ended. */
    void serveNext() throws IOException {
        Call call = channel.receive();
        switch (call.request()) {
            case DRIVER_ALLOCATE -> allocate(call.first(), call.second() == 0);
            case DRIVER_RELEASE -> channel.answer(memory.release(call.first()) ? SUCCESS : INVALID_VALUE);
            case DRIVER_RANGE ->
                answer(Optional.ofNullable(
                        memory.holds(call.first(), 0)
                                ? memory.regionNear(call.first())
                                : hostMemory.blockAt(call.first())));
            case DRIVER_VARIABLE -> answer(programs.get((int) call.first() - 1).variable(text(call)));
            case DRIVER_WRITE -> write(call);
            case DRIVER_READ -> read(call);
            case DRIVER_LOAD -> load(channel.payloadOf(call), 0);
            case DriverProtocol.DRIVER_LOAD_BUNDLE -> loadBundle(channel.payloadOf(call));
            case DRIVER_FUNCTION -> findKernel(call);
            case DRIVER_LAUNCH -> launch(call);
            case DRIVER_HEAP_LIMIT -> {
                memory.setHeapLimit(call.first());
                channel.answer(SUCCESS);
            }
            case DRIVER_STACK_LIMIT -> {
                memory.setStackLimit(call.first());
                channel.answer(SUCCESS);
            }
            case DRIVER_HOST_MEMORY -> shareHostBlock(call.first(), call.second());
            case DRIVER_UNSUPPORTED ->
                refuse("The virtual device lacks the driver's " + text(call) + ".", NOT_SUPPORTED);
            default -> channel.answer(INVALID_VALUE);
        }
    }

    private String text(Call call) throws IOException {
        return new String(channel.payloadOf(call), UTF_8);
    }

    /** A size of 0 ends the sharing. */
    private void shareHostBlock(long address, long bytes) throws IOException {
        if (bytes > 0) {
            hostMemory.add(address, bytes);
        }
        channel.answer(bytes > 0 || hostMemory.remove(address) ? SUCCESS : INVALID_VALUE);
    }

    /** A runtime may ask several times before it gives up, which is one failure. */
    private void refuse(String sentence, int status) throws IOException {
        if (!sentence.equals(lastRefusal)) {
            record(new DeviceRecord.Failed(
                    Failure.of(Failure.Kind.UNSUPPORTED, Failure.Reporter.VIRTUAL_DEVICE, sentence)));
        }
        lastRefusal = sentence;
        channel.answer(status);
    }

    private void allocate(long bytes, boolean isProgramsOwn) throws IOException {
        long address = memory.allocate(bytes);
        if (address != 0) {
            if (sanitizer != null && isProgramsOwn) {
                sanitizer.allocated(address);
            }
            channel.succeed(address, bytes);
            return;
        }
        refuse(
                "The virtual device has no room for %s bytes: its memory is limited to the size of Offscope's heap."
                        .formatted(Long.toUnsignedString(bytes)),
                OUT_OF_MEMORY);
    }

    private void answer(Optional<Region> region) throws IOException {
        if (region.isPresent()) {
            channel.succeed(region.get().address(), region.get().bytes());
        } else {
            channel.answer(NOT_FOUND);
        }
    }

    private void write(Call call) throws IOException {
        if (!memory.holds(call.first(), call.payloadBytes())) {
            channel.payloadOf(call);
            channel.answer(INVALID_VALUE);
            return;
        }
        channel.receivePayload(memory.view(call.first(), call.payloadBytes(), true));
        if (sanitizer != null && call.second() != 0) {
            sanitizer.copied(call.first(), call.second(), call.payloadBytes(), true);
        } else if (sanitizer != null) {
            sanitizer.written(call.first(), call.payloadBytes());
        }
        channel.answer(SUCCESS);
    }

    private void read(Call call) throws IOException {
        long mapped = ByteBuffer.wrap(channel.payloadOf(call))
                .order(ByteOrder.nativeOrder())
                .getLong();
        if (!memory.holds(call.first(), call.second())) {
            channel.answer(INVALID_VALUE);
            return;
        }
        if (sanitizer != null && mapped != 0) {
            sanitizer.copied(call.first(), mapped, call.second(), false);
        }
        channel.succeed(0, 0, memory.view(call.first(), call.second(), false));
    }

    private void loadBundle(byte[] bundle) throws IOException {
        DeviceImage chosen;
        try {
            chosen = Preflight.choose(
                    ImageReader.read(MemorySegment.ofArray(bundle), "the bundle")
                            .images(),
                    device.arch(),
                    "A HIP program");
        } catch (MalformedImageException | DebuggerException failure) {
            refuse(failure.getMessage() + "", INVALID_IMAGE);
            return;
        }
        load(
                chosen.bytes().toArray(ValueLayout.JAVA_BYTE),
                chosen.target().codeObjectVersion().orElse(0));
    }

    private void load(byte[] image, int version) throws IOException {
        Program program;
        try {
            program = Program.load(memory, image);
        } catch (MalformedImageException failure) {
            refuse("The virtual device cannot load an image: " + failure.getMessage() + ".", INVALID_IMAGE);
            return;
        }
        if (!program.functionsWithoutPtx().isEmpty()) {
            String names = program.functionsWithoutPtx().stream()
                    .limit(5)
                    .map(Place::labelOf)
                    .collect(Collectors.joining(", "));
            record(new DeviceRecord.Notice("Some device functions have no PTX and cannot run, such as " + names
                    + "; compile every file with -g."));
        }
        LOG.log(Level.DEBUG, () -> "Loaded an image of " + image.length + " bytes");
        programs.add(program);
        channel.succeed(programs.size(), version);
    }

    private void findKernel(Call call) throws IOException {
        String symbol = text(call);
        Kernel kernel = programs.get((int) call.first() - 1).kernel(symbol).orElse(null);
        if (kernel == null) {
            refuse("The image has no PTX for " + Place.labelOf(symbol) + "; compile every file with -g.", NOT_FOUND);
            return;
        }
        kernels.add(kernel);
        ByteBuffer parameters = ByteBuffer.allocate(
                        2 * Integer.BYTES * kernel.parameters().size())
                .order(ByteOrder.nativeOrder());
        kernel.parameters()
                .forEach(parameter -> parameters.putInt(parameter.offset()).putInt(parameter.bytes()));
        channel.succeed(
                kernels.size(),
                (long) kernel.argumentBytes() << Integer.SIZE | kernel.maxThreads(),
                MemorySegment.ofArray(parameters.array()));
    }

    private void launch(Call call) throws IOException {
        Kernel kernel = kernels.get((int) call.first() - 1);
        ByteBuffer shape = ByteBuffer.wrap(channel.payloadOf(call)).order(ByteOrder.nativeOrder());
        Launch launch = new Launch(kernel, extent(shape), extent(shape), shape.getInt(), MemorySegment.ofBuffer(shape));
        if (!launch.isValid()) {
            channel.answer(INVALID_VALUE);
            return;
        }
        caller = call.second();
        hostMemory.setUnified((caller & CALLER_UNIFIED_MEMORY) != 0);
        device.countLaunch();
        record(new DeviceRecord.Grid(launch.grid().count(), launch.block().count()));
        if (device.suppliesHostcall() || (caller & DriverProtocol.CALLER_IS_HIP) != 0) {
            launch = withHostcallBuffer(launch);
        }
        applyDebugKind(kernel.program());
        if (device.isRecorded()) {
            saver.beforeRun(launch, !hostMemory.isEmpty());
        }
        long number = launchCounts.merge(kernel.symbol(), 1L, Long::sum);
        Execution execution = new Execution(launch, number, device.debugger(), this);
        if (sanitizer != null) {
            if (declared.add(kernel.program())) {
                record(new DeviceRecord.Sanitized());
                execution.declareGlobals(sanitizer);
            }
            execution.sanitize(sanitizer);
        }
        Optional<Fault> fault = execution.complete();
        if (device.isRecorded()) {
            saver.afterRun(launch);
        }
        channel.answer(
                fault.map(DriverConnection::statusOf).orElse(SUCCESS),
                fault.map(Fault::access).map(Fault.Access::address).orElse(0L));
    }

    private Launch withHostcallBuffer(Launch launch) throws IOException {
        MemorySegment filled =
                launch.kernel().withHostcallBuffer(launch.arguments()).orElse(null);
        if (filled == null) {
            return launch;
        }
        record(new DeviceRecord.SuppliedHostcall(
                filled.get(ValueLayout.JAVA_LONG_UNALIGNED, filled.mismatch(launch.arguments()) & -Long.BYTES)));
        return new Launch(launch.kernel(), launch.grid(), launch.block(), launch.dynamicSharedBytes(), filled);
    }

    private static Launch.Extent extent(ByteBuffer shape) {
        return new Launch.Extent(shape.getInt(), shape.getInt(), shape.getInt());
    }

    private void applyDebugKind(Program program) throws IOException {
        DebugKind wanted = device.debugger().debugKind();
        if (wanted != null) {
            program.setDebugKind(wanted);
        }
        DebugKind actual = program.debugKind().orElse(null);
        if (actual != null && !actual.equals(debugKinds.put(program, actual))) {
            record(new DeviceRecord.DebugKindSeen(actual.bits()));
        }
    }

    private static int statusOf(Fault fault) {
        return switch (fault.kind()) {
            case OUT_OF_BOUNDS,
                    RELEASED,
                    NULL_POINTER,
                    HOST_POINTER,
                    WILD_POINTER,
                    STACK_OVERFLOW,
                    EMPTY_HOSTCALL_SLOT -> ILLEGAL_ADDRESS;
            case MISALIGNED -> MISALIGNED_ADDRESS;
            case UNSUPPORTED -> ILLEGAL_INSTRUCTION;
            case TRAP, DEADLOCK -> LAUNCH_FAILED;
        };
    }

    @Override
    public void print(byte[] bytes) throws IOException {
        channel.send(ANSWER_OUTPUT, bytes);
    }

    @Override
    public void record(DeviceRecord record) throws IOException {
        String sentence = switch (record) {
            case DeviceRecord.Notice notice -> notice.sentence();
            case DeviceRecord.Failed(Failure failure) -> failure.report();
            case DeviceRecord.Hazard(Failure failure) -> failure.report();
            default -> null;
        };
        if (device.isRecorded()) {
            device.remember(sentence);
            channel.send(ANSWER_RECORD, record.encode());
        } else if (sentence != null && complaints.add(sentence)) {
            channel.send(
                    ANSWER_COMPLAINT, sentence.replaceAll("\\p{Cntrl}", " ").getBytes(UTF_8));
        }
    }

    @Override
    public void catchUp() throws IOException {
        synchronized (channel) {
            channel.send(ANSWER_CATCH_UP, new byte[0]);
            channel.receive();
        }
    }

    @Override
    public long[] stack() throws IOException {
        synchronized (channel) {
            channel.send(DriverProtocol.ANSWER_HOST_STACK, new byte[0]);
            return MemorySegment.ofArray(channel.payloadOf(channel.receive())).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        }
    }

    @Override
    public LaunchContext context() throws IOException {
        return LaunchContext.ofThread(device.recorded(), caller >>> CALLER_THREAD_SHIFT);
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public boolean hasUnifiedMemory() {
        return hostMemory.isUnified();
    }

    @Override
    public boolean isFirstOfItsKind(Fault hazard) {
        return hazards.add(List.of(hazard.kind(), hazard.place().where()));
    }

    @Override
    public void close() {
        memory.close();
    }
}
