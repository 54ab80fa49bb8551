package org.offscope.virtual.ptx;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.PtxImage;
import org.offscope.image.ptx.PtxModule;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.KernelState.Value;
import org.offscope.virtual.Place;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.exec.Placement;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.source.SourceLine;

/** An image whose modules are linked, with its variables in a device's memory. Saved launches rely on the order of those. */
public final class LinkedImage implements LoadedImage {
    private static final int MAX_SHARED_BYTES = 1 << 20;
    private static final int FUNCTION_SPACING = 16;

    private final AddressSpace memory;
    private final long codeAddress;

    /** Every variable that is not a thread's own, in the order of declaration. */
    private final Map<Declaration, Long> addresses = new LinkedHashMap<>();

    private final Set<Allocation> variables = new HashSet<>();
    private final Set<Long> constants = new HashSet<>();
    private final List<Routine> routines = new ArrayList<>();
    private final Map<String, Long> exported = new HashMap<>();
    private final Map<String, Long> allNames = new HashMap<>();
    private final Set<String> withoutPtx;
    private final byte[] image;
    /** The addresses that variables are yet to get. Of several with one name, the first does. */
    private final Map<String, Long> wanted;

    private int sharedBytes;
    private @Nullable CubinDebugInfo debugInfo;

    /** The names that one module sees. */
    final class Namespace {
        private final PtxModule module;
        private final Map<String, Long> own = new HashMap<>();

        private Namespace(PtxModule module) {
            this.module = module;
        }

        @Nullable
        Long addressOf(String name) {
            Long found = own.getOrDefault(name, exported.get(name));
            return found == null && module.dynamicShared().contains(name)
                    ? Long.valueOf(AddressSpace.SHARED + sharedBytes())
                    : found;
        }

        private void define(String name, long address) {
            switch (module.linkage().getOrDefault(name, PtxModule.Linkage.PRIVATE)) {
                case PRIVATE -> own.put(name, address);
                case WEAK -> exported.putIfAbsent(name, address);
                case VISIBLE, EXTERN -> exported.put(name, address);
            }
            allNames.putIfAbsent(name, address);
        }
    }

    /** Links a cubin that carries its PTX, or PTX texts with NUL bytes between them. */
    public LinkedImage(AddressSpace memory, byte[] image, Placement placement) throws MalformedImageException {
        this.memory = memory;
        wanted = new HashMap<>(placement.variables());
        this.image = image;
        PtxImage ptx = PtxImage.read(image);
        withoutPtx = new TreeSet<>(ptx.withoutPtx());
        withoutPtx.removeIf(SystemCalls::provides);
        codeAddress = allocate(Region.Kind.CODE, "", 0).address;
        Map<Declaration, Namespace> owners = new LinkedHashMap<>();
        for (PtxModule module : ptx.modules()) {
            link(module, owners);
        }
        allNames.putAll(exported);
        for (Map.Entry<Declaration, Namespace> owned : owners.entrySet()) {
            if (owned.getKey().space() != Declaration.Space.SHARED) {
                initialise(owned.getKey(), owned.getValue());
            }
        }
    }

    private void link(PtxModule module, Map<Declaration, Namespace> owners) throws MalformedImageException {
        Namespace names = new Namespace(module);
        for (Declaration variable : module.variables()) {
            names.define(variable.name(), place(variable));
            owners.put(variable, names);
        }
        for (Function function : module.functions()) {
            names.define(function.name(), codeAddress + (long) FUNCTION_SPACING * routines.size());
            routines.add(new Routine(this, names, function));
            for (Declaration variable : function.variables()) {
                if (variable.space() != Declaration.Space.LOCAL) {
                    place(variable);
                    owners.put(variable, names);
                }
            }
        }
        module.aliases().forEach((alias, original) -> {
            Long address = names.addressOf(original);
            if (address != null) {
                names.define(alias, address);
            }
        });
    }

    private long place(Declaration variable) throws MalformedImageException {
        long address;
        if (variable.space() == Declaration.Space.SHARED) {
            int offset = variable.alignedFrom(sharedBytes);
            sharedBytes = offset + variable.bytes();
            address = AddressSpace.SHARED + offset;
        } else {
            Long at = wanted.remove(variable.name());
            Allocation placed =
                    at == null ? null : memory.place(Region.Kind.VARIABLE, variable.name(), at, variable.bytes());
            placed = placed != null ? placed : allocate(Region.Kind.VARIABLE, variable.name(), variable.bytes());
            variables.add(placed);
            address = placed.address;
        }
        if (sharedBytes > MAX_SHARED_BYTES) {
            throw new MalformedImageException("it declares more than 1 MiB of shared memory");
        } else if (variable.space() == Declaration.Space.CONST) {
            constants.add(address);
        }
        addresses.put(variable, address);
        return address;
    }

    private Allocation allocate(Region.Kind kind, String name, long bytes) throws MalformedImageException {
        Allocation placed = memory.allocate(kind, name, bytes);
        if (placed == null) {
            throw new MalformedImageException("there is no room for its variables");
        }
        return placed;
    }

    private void initialise(Declaration variable, Namespace names) throws MalformedImageException {
        MemorySegment contents = Objects.requireNonNull(memory.holding(addresses.getOrDefault(variable, 0L), 0))
                .contents();
        int size = variable.type().bytes();
        long[] word = new long[1];
        long at = 0;
        for (Operand element : variable.initialiser()) {
            word[0] = valueOf(element, variable, names);
            MemorySegment.copy(MemorySegment.ofArray(word), 0, contents, at, size);
            at += size;
        }
    }

    private static long valueOf(Operand element, Declaration variable, Namespace names) throws MalformedImageException {
        return switch (element) {
            case Operand.Masked(long mask, Operand address) ->
                (valueOf(address, variable, names) & mask) >>> Long.numberOfTrailingZeros(mask);
            case Operand.Name(String name, long offset) -> {
                Long address = names.addressOf(name);
                yield address == null ? 0 : address + offset;
            }
            case Operand.Whole _, Operand.Real _ -> Operands.constant(element, variable.type());
            default -> throw new MalformedImageException(variable.name() + " has an initial value of an unknown form");
        };
    }

    @Override
    public long codeAddress() {
        return codeAddress;
    }

    @Override
    public Map<String, Long> symbols() {
        return Collections.unmodifiableMap(allNames);
    }

    @Override
    public Set<String> functionsWithoutPtx() {
        return withoutPtx;
    }

    @Override
    public boolean defines(Allocation allocation) {
        return variables.contains(allocation);
    }

    /** The size of the static shared memory, after which the dynamic starts. */
    public int sharedBytes() {
        return Math.ceilDiv(sharedBytes, 16) * 16;
    }

    public @Nullable Routine routineAt(long address) {
        long offset = address - codeAddress;
        boolean valid = offset >= 0 && offset % FUNCTION_SPACING == 0 && offset / FUNCTION_SPACING < routines.size();
        return valid ? routines.get((int) (offset / FUNCTION_SPACING)) : null;
    }

    @Override
    public boolean hasCode(Predicate<String> functions, Predicate<SourceLine> lines) {
        return routines.stream()
                .map(routine -> routine.function)
                .anyMatch(function -> (!function.kernel() && functions.test(function.name()))
                        || function.body().stream()
                                .flatMap(each -> Stream.ofNullable(Routine.sourceOf(each)))
                                .anyMatch(lines));
    }

    @Override
    public List<Region> sharedVariables() {
        return addresses.entrySet().stream()
                .filter(each -> each.getKey().space() == Declaration.Space.SHARED)
                .map(each -> new Region(
                        Region.Kind.SHARED,
                        each.getKey().name(),
                        each.getValue(),
                        each.getKey().bytes(),
                        false))
                .toList();
    }

    @Override
    public Stream<Code> codeOn(SourceLine line) {
        return routines.stream()
                .filter(routine ->
                        routine.function.body().stream().anyMatch(each -> line.equals(Routine.sourceOf(each))))
                .map(Routine::code);
    }

    @Override
    public List<Long> variablesNamed(Predicate<String> symbols) {
        return addresses.entrySet().stream()
                .filter(each -> symbols.test(each.getKey().name()))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public List<String> callersOf(String symbol) {
        Operand callee = new Operand.Name(symbol, 0);
        return routines.stream()
                .map(routine -> routine.function)
                .filter(function -> function.body().stream()
                        .anyMatch(each -> each.opcode().startsWith("call")
                                && each.operands().contains(callee)))
                .map(Function::name)
                .toList();
    }

    @Override
    public List<Value> sharedValues(Block block) {
        List<Value> values = new ArrayList<>();
        addresses.forEach((variable, address) -> {
            if (variable.space() == Declaration.Space.SHARED) {
                values.add(SharedValues.of(
                        block,
                        Place.labelOf(variable.name()),
                        SharedValues.typeOf(variable),
                        variable.type(),
                        address,
                        variable.elements()));
            }
        });
        int dynamic = block.grid.dynamicSharedBytes();
        if (dynamic > 0) {
            values.add(SharedValues.of(
                    block,
                    "dynamic shared memory",
                    "b8[" + dynamic + "]",
                    Type.B8,
                    AddressSpace.SHARED + sharedBytes(),
                    dynamic));
        }
        return List.copyOf(values);
    }

    @Override
    public int lanes() {
        return FrameLayout.LANES;
    }

    @Override
    public Optional<Entry> kernel(String symbol) {
        return Optional.ofNullable(allNames.get(symbol))
                .map(this::routineAt)
                .filter(routine -> routine.function.kernel())
                .map(PtxKernel::new);
    }

    private synchronized CubinDebugInfo described() {
        debugInfo = debugInfo != null ? debugInfo : CubinDebugInfo.of(image);
        return debugInfo;
    }

    @Override
    public DebugInfo debugInfo() {
        return described().info();
    }

    @Override
    public List<Die> entriesOf(String symbol) {
        return described().bySymbol().getOrDefault(symbol, List.of());
    }

    @Override
    public OptionalLong addressOf(Code code, int index) {
        return described().addressOf(code.placeAt(index));
    }

    @Nullable
    Long addressOf(Declaration variable) {
        return addresses.get(variable);
    }

    /** The state space of an address, as PTX spells it. */
    String spaceOf(long address) {
        long owner = Accesses.ownerOf(address);
        if (owner >= -1) {
            return owner == -1 ? "shared" : "local";
        }
        Allocation in = memory.find(address);
        return in != null && constants.contains(in.address) ? "const" : "global";
    }
}
