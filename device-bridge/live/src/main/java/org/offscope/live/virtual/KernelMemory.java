package org.offscope.live.virtual;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.LaunchMemory;
import org.offscope.live.LaunchMemory.Sharing;
import org.offscope.live.Mapping;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.Events;
import org.offscope.trace.LaneSource;
import org.offscope.trace.MapType;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.recording.HostRange;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.trace.recording.VariableNames;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Program;
import org.offscope.virtual.Region;

/** The memory of a kernel that stands still on the virtual device. The recording tells what is mapped where. */
final class KernelMemory implements LaunchMemory {
    /** Who may use the memory, and when. */
    interface Access {
        /** What is held while the memory is used. */
        default Object lock() {
            return this;
        }

        /** Fails if the kernel has moved on. */
        default void check() throws DebuggerException {}
    }

    private final Access access;
    private final Launch running;
    private final MappingCursor cursor;
    private final @Nullable DeviceHost host;
    private final LaunchContext context;
    private final OpenLaunch launch;
    private final Program program;
    private final OptionalLong pid;

    /** The device copies, by host address; null until they are asked for. */
    private volatile @Nullable NavigableMap<Long, Mapping> copies;

    /** {@code host} is null where there is no program. */
    KernelMemory(
            Launch running, LaunchContext context, MappingCursor cursor, @Nullable DeviceHost host, Access access) {
        this.running = running;
        this.context = context;
        this.cursor = cursor;
        this.host = host;
        this.access = access;
        launch = context.launch(running.kernel().symbol());
        program = running.kernel().program();
        LaneSource source = host == null ? null : context.source();
        pid = source == null ? OptionalLong.empty() : OptionalLong.of(source.pid());
    }

    HeldLaunch heldLaunch() {
        return new HeldLaunch(launch, this);
    }

    @Override
    public long[] hostStack() throws DebuggerException {
        synchronized (access.lock()) {
            access.check();
            try {
                return host == null ? new long[0] : host.stack();
            } catch (IOException gone) {
                throw new DebuggerException("the program is no longer held.", gone);
            }
        }
    }

    @Override
    public Sharing sharing() {
        return host != null && host.hasUnifiedMemory() ? Sharing.ALWAYS : Sharing.NEVER;
    }

    @Override
    public OptionalLong pid() {
        return pid;
    }

    @Override
    public Optional<String> caution() {
        return Optional.empty();
    }

    @Override
    public List<HostRange> ranges() throws DebuggerException {
        return copies().values().stream()
                .map(copy -> new HostRange(copy.name(), copy.device(), copy.hostAddress(), copy.bytes(), copy.global()))
                .sorted(Comparator.comparing(HostRange::global))
                .toList();
    }

    @Override
    public long[] lookUp(List<HostRange> ranges) throws DebuggerException {
        NavigableMap<Long, Mapping> known = copies();
        return ranges.stream()
                .mapToLong(range -> {
                    Map.Entry<Long, Mapping> floor = known.floorEntry(range.address());
                    return floor == null
                                    || range.address() - floor.getKey()
                                            >= floor.getValue().bytes()
                            ? 0
                            : floor.getValue().deviceAddress() + range.address() - floor.getKey();
                })
                .toArray();
    }

    private NavigableMap<Long, Mapping> copies() throws DebuggerException {
        if (copies == null) {
            NavigableMap<Long, Mapping> found = new TreeMap<>();
            LaneSource source = context.source();
            if (source != null) {
                addMappings(found);
                for (LaneSource.Global global : source.globals().values()) {
                    deviceVariable(Objects.toString(global.name(), ""))
                            .filter(_ -> !global.link())
                            .ifPresent(variable -> found.put(
                                    global.hostAddress(),
                                    new Mapping(
                                            global.name(),
                                            launch.device(),
                                            global.hostAddress(),
                                            variable.deviceAddress(),
                                            global.bytes(),
                                            true)));
                }
            }
            copies = found;
        }
        return copies;
    }

    private void addMappings(NavigableMap<Long, Mapping> found) throws DebuggerException {

        NavigableMap<Long, Long> passed = passedInTable();
        for (var mapping : cursor.at(context)) {
            Buffer buffer = mapping.buffer();
            Map.Entry<Long, Long> item = passed.ceilingEntry(buffer.hostAddress());
            long inTable = item != null && buffer.holds(item.getKey())
                    ? item.getValue() - (item.getKey() - buffer.hostAddress())
                    : Events.ABSENT;
            long address = mapping.deviceAddress() != Events.ABSENT ? mapping.deviceAddress() : inTable;
            if (buffer.hostAddress() != Events.ABSENT && address != Events.ABSENT) {
                found.put(
                        buffer.hostAddress(),
                        new Mapping(
                                buffer.name(), mapping.device(), buffer.hostAddress(), address, buffer.bytes(), false));
            }
        }
    }

    /** The device addresses in the table that a kernel of GCC receives, which alone tells where merged variables lie. */
    private NavigableMap<Long, Long> passedInTable() throws DebuggerException {
        NavigableMap<Long, Long> passed = new TreeMap<>();
        long[] table = new long
                [launch.convention() == OpenLaunch.Convention.TABLE
                        ? launch.items().size()
                        : 0];
        if (table.length > 0) {
            copy(
                    Side.DEVICE,
                    false,
                    launch.device(),
                    running.arguments().get(ValueLayout.JAVA_LONG_UNALIGNED, 0),
                    MemorySegment.ofArray(table));
        }
        for (int i = 0; i < table.length; i++) {
            OpenLaunch.Item item = launch.items().get(i);
            if (!item.type().has(MapType.NOT_MAPPED) && allocatedFrom(0, table[i]) > 0) {
                passed.put(item.address(), table[i]);
            }
        }
        return passed;
    }

    @Override
    public long allocatedFrom(int device, long address) throws DebuggerException {
        synchronized (access.lock()) {
            access.check();
            Region region = program.memory().regionNear(address);
            return region == null || !program.memory().holds(address, 1)
                    ? 0
                    : region.address() + region.bytes() - address;
        }
    }

    /** A PTX symbol has a dollar sign for each dot of the host's. */
    @Override
    public Optional<Mapping> deviceVariable(String name) {
        return program.variables().stream()
                .filter(region -> region.name().equals(name)
                        || VariableNames.ofSymbol(region.name().replace('$', '.'))
                                .equals(name))
                .findFirst()
                .map(region -> new Mapping(name, launch.device(), 0, region.address(), region.bytes(), true));
    }

    @Override
    public void copy(Side side, boolean write, int device, long address, MemorySegment bytes) throws DebuggerException {
        if (side == Side.HOST) {
            copyOnHost(write, address, bytes);
            return;
        }
        synchronized (access.lock()) {
            if (allocatedFrom(device, address) < bytes.byteSize()) {
                throw new DebuggerException("the device has no memory at 0x%x.".formatted(address));
            } else if (write) {
                program.memory().write(address, bytes.toArray(ValueLayout.JAVA_BYTE));
            } else {
                bytes.copyFrom(MemorySegment.ofArray(program.memory().read(address, (int) bytes.byteSize())));
            }
        }
    }

    private void copyOnHost(boolean write, long address, MemorySegment bytes) throws DebuggerException {
        long process = pid.orElseThrow(() -> new DebuggerException("a replay has only the device's memory."));
        try (RandomAccessFile memory = new RandomAccessFile("/proc/" + process + "/mem", write ? "rw" : "r")) {
            byte[] array = bytes.toArray(ValueLayout.JAVA_BYTE);
            memory.seek(address);
            if (write) {
                memory.write(array);
            } else {
                memory.readFully(array);
                bytes.copyFrom(MemorySegment.ofArray(array));
            }
        } catch (IOException failure) {
            throw new DebuggerException(
                    "the host's memory at 0x%x cannot be reached while a kernel is stopped.".formatted(address),
                    failure);
        }
    }
}
