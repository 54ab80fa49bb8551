package org.offscope.live;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.offscope.image.KernelName;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.live.LaunchMemory.Sharing;
import org.offscope.live.Mapping.Side;
import org.offscope.trace.MapType;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.HostRange;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.trace.recording.OpenLaunch.Convention;
import org.offscope.trace.recording.OpenLaunch.Item;

/**
 * The arguments and memory of a held launch. Every call waits for the program, so none belongs on a UI thread, and
 * each fails with a {@link DebuggerException} once the program has moved on.
 */
public final class HeldLaunch {
    private static final Pattern HOST_ADDRESS = Pattern.compile("0x\\p{XDigit}{1,15}");
    private static final Pattern SLOT = Pattern.compile("#\\d{1,9}");

    private final OpenLaunch launch;
    private final LaunchMemory memory;
    private final UnifiedMemory unified;

    public HeldLaunch(OpenLaunch launch, LaunchMemory memory) {
        this.launch = launch;
        this.memory = memory;
        this.unified = new UnifiedMemory(memory, launch.device());
    }

    /** The launch's kernel. */
    public TracedKernel kernel() {
        return launch.kernel();
    }

    /** The launch's index in its recording. */
    public int event() {
        return launch.event();
    }

    /** The number of its device. */
    public int device() {
        return launch.device();
    }

    /** The process that launched it; empty in a replay. */
    public OptionalLong pid() {
        return memory.pid();
    }

    /** The return addresses of the launching thread, innermost first. A replay has none. */
    public long[] hostStack() throws DebuggerException {
        return memory.hostStack();
    }

    /** Saves a launch of a real GPU in the recording, with the memory that it can reach, so that it can be replayed. */
    public void capture() throws DebuggerException {
        memory.capture();
    }

    /** A variable that is on the device alone. Only the virtual device tells of those. */
    public Optional<Mapping> deviceVariable(String name) {
        return memory.deviceVariable(name);
    }

    /** The memory from a device address on that no clause has mapped, such as that of {@code omp_target_alloc}. */
    public Mapping unmappedAt(long address) throws DebuggerException {
        long bytes = memory.allocatedFrom(launch.device(), address);
        Mapping found = bytes == 0
                        && memory.sharing() != Sharing.NEVER
                        && memory.pid().isPresent()
                        && mappings().stream().anyMatch(Mapping::isShared)
                ? unified.widened(new Mapping(null, launch.device(), address, address, 0, false), false)
                : new Mapping(null, launch.device(), 0, address, bytes, false);
        if (found.bytes() == 0) {
            throw new DebuggerException(
                    "the device has no memory at 0x%x; 'maps' shows what is mapped.".formatted(address));
        }
        return found;
    }

    /** Whether that copy of memory can be read. A replay has none on the host. */
    public boolean has(Side side) {
        return side == Side.DEVICE || memory.pid().isPresent();
    }

    /** A sentence on why values read here may mislead, if they may. */
    public Optional<String> caution() {
        return memory.caution();
    }

    /** What the kernel receives. A device pointer is worked out from the runtime's mapping, as the runtime does. */
    public LaunchArguments arguments() throws DebuggerException {
        List<Item> parameters = parameters();
        long[] onDevice = memory.lookUp(parameters.stream().map(this::rangeOf).toList());
        List<Argument> arguments = new ArrayList<>();
        for (int i = 0; i < onDevice.length; i++) {
            Item item = parameters.get(i);
            boolean literal = item.type().has(MapType.LITERAL);
            long hostValue = literal ? item.address() : item.address() - item.baseOffset();
            OptionalLong value = OptionalLong.empty();
            if (literal || hostValue == 0) {
                value = OptionalLong.of(hostValue);
            } else if (onDevice[i] != 0) {
                value = OptionalLong.of(onDevice[i] - item.baseOffset());
            } else if (isShared(item)) {
                value = OptionalLong.of(hostValue);
            }
            arguments.add(new Argument(firstSlot() + i, item.name(), item.type(), item.bytes(), hostValue, value));
        }
        return new LaunchArguments(launch.convention(), arguments);
    }

    /**
     * Whether the kernel uses the host's own memory for an item that has no device copy.
     */
    private boolean isShared(Item item) {
        MapType type = item.type();
        boolean mappedByClause = item.bytes() > 0 && type.has(MapType.TO | MapType.FROM) && !type.has(MapType.IMPLICIT);
        boolean zeroCopy =
                mappedByClause && memory.sharing() == Sharing.IF_MAPPED && launch.convention() != Convention.TABLE;
        return item.address() != 0 && !type.has(MapType.NOT_MAPPED) && (memory.sharing() == Sharing.ALWAYS || zeroCopy);
    }

    private List<Item> parameters() {
        return launch.items().stream()
                .filter(item -> item.type().has(MapType.KERNEL_PARAMETER))
                .toList();
    }

    private int firstSlot() {
        return launch.convention() == Convention.HIDDEN_FIRST ? 1 : 0;
    }

    private HostRange rangeOf(Item item) {
        long address = item.type().has(MapType.NOT_MAPPED) ? 0 : item.address();
        return new HostRange(item.name(), launch.device(), address, item.bytes(), false);
    }

    /**
     * What is mapped now, and the globals on the launch's device; the runtime confirms each. Memory that the kernel
     * shares with the host has the same address on both sides.
     */
    public List<Mapping> mappings() throws DebuggerException {
        List<Mapping> mappings = new ArrayList<>();
        NavigableMap<Long, Mapping> copies = new TreeMap<>();
        for (Mapping copy : deviceCopies()) {
            mappings.add(memory.sharing() == Sharing.ALWAYS ? unified.behindReference(copy) : copy);
            copies.put(mappings.getLast().hostAddress(), mappings.getLast());
        }
        for (Item item : launch.items()) {
            if (isShared(item) && !holds(copies, item.address())) {
                mappings.add(unified.at(item.name(), item.address(), item.bytes()));
                copies.put(item.address(), mappings.getLast());
            }
        }
        mappings.removeIf(mapping -> mapping.bytes() == 0);
        return mappings;
    }

    private static boolean holds(NavigableMap<Long, Mapping> byAddress, long address) {
        Map.Entry<Long, Mapping> floor = byAddress.floorEntry(address);
        return floor != null && floor.getValue().holds(address);
    }

    private List<Mapping> deviceCopies() throws DebuggerException {
        List<HostRange> ranges = new ArrayList<>();
        NavigableMap<Long, Long> ends = new TreeMap<>();
        for (HostRange known : memory.ranges()) {
            int device = known.global() ? launch.device() : known.device();
            ranges.add(new HostRange(known.name(), device, known.address(), known.bytes(), known.global()));
            if (device == launch.device()) {
                ends.merge(known.address(), known.address() + known.bytes(), Math::max);
            }
        }
        // After a late attach, the launch's own items are all that is known of earlier mappings.
        for (Item item : launch.items()) {
            HostRange own = rangeOf(item);
            Map.Entry<Long, Long> floor = ends.floorEntry(own.address());
            if (own.address() != 0 && (floor == null || floor.getValue() < own.address() + own.bytes())) {
                HostRange sized = own.bytes() > 0 ? own : MappedExtent.of(own, memory::lookUp);
                if (sized.bytes() > 0) {
                    ranges.add(sized);
                    ends.put(sized.address(), sized.address() + sized.bytes());
                }
            }
        }
        long[] onDevice = memory.lookUp(ranges);
        List<Mapping> mappings = new ArrayList<>();
        for (int i = 0; i < onDevice.length; i++) {
            HostRange range = ranges.get(i);
            if (onDevice[i] != 0) {
                mappings.add(new Mapping(
                        range.name(), range.device(), range.address(), onDevice[i], range.bytes(), range.global()));
            }
        }
        return mappings;
    }

    /**
     * The memory that a user means by a base name such as {@code y}, a whole expression, an argument's slot such as
     * {@code #2}, or a host address. The launch's own names come first, and a struct or scope may be left out. It runs to the end of its mapping.
     */
    public Mapping variable(String asked) throws DebuggerException {
        List<Mapping> mappings = mappings();
        String name = inFull(asked, mappings);
        OptionalLong address = HOST_ADDRESS.matcher(name).matches()
                ? OptionalLong.of(Long.parseLong(name.substring(2), 16))
                : addressInLaunch(name);
        for (Mapping mapping : mappings) {
            if (address.isPresent() && mapping.device() == launch.device() && mapping.holds(address.getAsLong())) {
                return unified.widened(mapping.from(address.getAsLong(), name), hasSize(name));
            }
        }
        for (Item item : itemsNamed(name)) {
            // A pointer from omp_target_alloc or use_device_ptr is passed by value, and has no host copy.
            long bytes = item.type().has(MapType.LITERAL) ? memory.allocatedFrom(launch.device(), item.address()) : 0;
            if (bytes > 0) {
                return new Mapping(name, launch.device(), 0, item.address(), bytes, false);
            }
        }
        List<Mapping> named = mappings.stream()
                .filter(mapping -> isNamed(mapping.label(), name))
                .toList();
        if (named.size() > 1) {
            throw new DebuggerException(
                    named.size() + " mappings are named '" + name + "'; give the host address that 'maps' shows.");
        }
        if (named.isEmpty()) {
            return memory.deviceVariable(asked)
                    .orElseThrow(() -> new DebuggerException(
                            "'" + name + "' is not mapped to the device; 'maps' lists what is, 'args'"
                                    + " shows scalars passed by value and slots such as #1, and " + whatHasNames()));
        }
        return unified.widened(named.getFirst(), hasSize(name));
    }

    private boolean hasSize(String name) {
        return itemsNamed(name).stream()
                .anyMatch(item -> item.bytes() > 0 && !item.type().has(MapType.NOT_MAPPED));
    }

    private String whatHasNames() {
        return launch.convention() == Convention.TABLE
                ? "with GCC only static and global variables have names."
                : "names need clang's -g.";
    }

    /** Such as {@code this->data} for {@code data}, unless something has that very name. */
    private String inFull(String asked, List<Mapping> mappings) throws DebuggerException {
        String name = KernelName.parse(asked).demangled();
        List<String> known = Stream.concat(
                        launch.items().stream().map(Item::name),
                        mappings.stream().map(Mapping::name))
                .flatMap(Stream::ofNullable)
                .toList();
        if (known.stream().anyMatch(expression -> isNamed(expression, name))) {
            return name;
        }
        List<String> longer = known.stream()
                .map(Mapping::baseName)
                .filter(base -> Stream.of(".", "->", "::", "%").anyMatch(joint -> base.endsWith(joint + name)))
                .distinct()
                .toList();
        if (longer.size() > 1) {
            throw new DebuggerException("'" + name + "' could be " + String.join(" or ", longer) + "; say which.");
        }
        return longer.isEmpty() ? name : longer.getFirst();
    }

    private List<Item> itemsNamed(String name) {
        List<Item> candidates = launch.items().stream()
                .filter(item -> item.name() != null && isNamed(item.name(), name))
                .toList();
        if (SLOT.matcher(name).matches()) {
            int index = Integer.parseInt(name.substring(1)) - firstSlot();
            candidates = index >= 0 && index < parameters().size()
                    ? List.of(parameters().get(index))
                    : List.of();
        }
        return candidates;
    }

    private OptionalLong addressInLaunch(String name) {
        // For a pointer member, the struct's word and the pointed-to section can share a name; the section is larger.
        return itemsNamed(name).stream()
                .filter(item -> !item.type().has(MapType.NOT_MAPPED))
                .sorted((a, b) -> Long.compare(b.bytes(), a.bytes()))
                .mapToLong(Item::address)
                .findFirst();
    }

    private static boolean isNamed(String expression, String name) {
        return expression.equals(name) || Mapping.baseName(expression).equals(name);
    }

    /** Bytes of one copy, from {@code offset} within the mapping. */
    public byte[] read(Mapping mapping, Side side, long offset, int length) throws DebuggerException {
        checkBounds(mapping, offset, length);
        byte[] bytes = new byte[length];
        transfer(false, mapping, side, offset, bytes);
        return bytes;
    }

    /** Changes one copy and not the other. */
    public void write(Mapping mapping, Side side, long offset, byte[] bytes) throws DebuggerException {
        checkBounds(mapping, offset, bytes.length);
        transfer(true, mapping, side, offset, bytes);
    }

    private static void checkBounds(Mapping mapping, long offset, long length) throws DebuggerException {
        if (offset < 0 || length < 0 || length > mapping.bytes() - offset) {
            throw new DebuggerException("%s has %d bytes mapped, so %d bytes at offset %d lie outside it."
                    .formatted(mapping.label(), mapping.bytes(), length, offset));
        }
    }

    private void transfer(boolean write, Mapping mapping, Side side, long offset, byte[] bytes)
            throws DebuggerException {
        long address = (side == Side.HOST ? mapping.hostAddress() : mapping.deviceAddress()) + offset;
        memory.copy(
                mapping.isShared() ? Side.HOST : side, write, mapping.device(), address, MemorySegment.ofArray(bytes));
    }
}
