package org.offscope.virtual;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DebugKind;
import org.offscope.image.MalformedImageException;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.PtxImage;
import org.offscope.image.ptx.PtxModule;
import org.offscope.virtual.source.SourceLine;

/** An image whose modules are linked, with its variables in a device's memory. */
public final class Program {
    private static final int MAX_SHARED_BYTES = 1 << 20;
    private static final int FUNCTION_SPACING = 16;
    private static final List<String> ENVIRONMENTS =
            List.of("__omp_rtl_device_environment", "omptarget_device_environment");

    final Memory memory;
    final byte[] image;
    /** The window of its code. Its variables have the following ones. */
    final int firstWindow;
    /** What its variables held at first, by window. */
    final Map<Integer, byte[]> initialContents = new HashMap<>();
    /** Every variable that is not a thread's own, in the order of declaration. */
    final Map<Declaration, Long> addresses = new LinkedHashMap<>();

    private final List<Routine> routines = new ArrayList<>();
    private final Map<String, Long> exported = new HashMap<>();
    private final Map<String, Long> allNames = new HashMap<>();
    private final Set<String> withoutPtx;
    private final Set<Integer> constantWindows = new TreeSet<>();
    private int sharedBytes;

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
                    ? Long.valueOf(Memory.addressOf(Memory.SHARED) + sharedBytes())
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

    /** Why a cubin cannot run here and what to do, as a clause; empty if it carries its PTX. */
    public static Optional<String> obstacleIn(MemorySegment cubin) throws MalformedImageException {
        return PtxImage.isInCubin(cubin) ? Optional.empty() : Optional.of(PtxImage.NO_PTX);
    }

    /** Loads a cubin that carries its PTX, or PTX texts with NUL bytes between them. */
    public static Program load(Memory memory, byte[] image) throws MalformedImageException {
        return new Program(memory, image, memory.firstUnused());
    }

    Program(Memory memory, byte[] image, int firstWindow) throws MalformedImageException {
        this.memory = memory;
        this.image = image;
        this.firstWindow = firstWindow;
        PtxImage ptx = PtxImage.read(image);
        withoutPtx = new TreeSet<>(ptx.withoutPtx());
        withoutPtx.removeIf(SystemCalls::provides);
        memory.define(firstWindow, Region.Kind.CODE, "", new byte[0]);
        Map<Declaration, Namespace> owners = new LinkedHashMap<>();
        for (PtxModule module : ptx.modules()) {
            link(module, owners);
        }
        allNames.putAll(exported);
        for (Map.Entry<Declaration, Long> placed : addresses.entrySet()) {
            Namespace names = owners.get(placed.getKey());
            if (names != null && placed.getKey().space() != Declaration.Space.SHARED) {
                initialise(placed.getKey(), placed.getValue(), names);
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
            names.define(function.name(), Memory.addressOf(firstWindow) + (long) FUNCTION_SPACING * routines.size());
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
            address = Memory.addressOf(Memory.SHARED) + offset;
        } else {
            int window = firstWindow + 1 + initialContents.size();
            address = memory.define(window, Region.Kind.VARIABLE, variable.name(), new byte[variable.bytes()]);
            initialContents.put(window, new byte[0]);
            if (variable.space() == Declaration.Space.CONST) {
                constantWindows.add(window);
            }
        }
        if (sharedBytes > MAX_SHARED_BYTES) {
            throw new MalformedImageException("it declares more than 1 MiB of shared memory");
        }
        addresses.put(variable, address);
        return address;
    }

    private void initialise(Declaration variable, long address, Namespace names) throws MalformedImageException {
        int size = variable.type().bytes();
        long at = address;
        for (Operand element : variable.initialiser()) {
            memory.store(at, size, valueOf(element, variable, names));
            at += size;
        }
        initialContents.put(Memory.windowOf(address), memory.read(address, variable.bytes()));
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

    /** The memory of the device that it is loaded on. */
    public Memory memory() {
        return memory;
    }

    /** The kernel with this symbol. */
    public Optional<Kernel> kernel(String symbol) {
        return Optional.ofNullable(allNames.get(symbol))
                .map(this::routineAt)
                .filter(routine -> routine.function.kernel())
                .map(routine -> new Kernel(this, routine));
    }

    /** The global or constant variable with this symbol. */
    public Optional<Region> variable(String symbol) {
        return Optional.ofNullable(allNames.get(symbol))
                .map(memory::regionNear)
                .filter(region -> region.kind() == Region.Kind.VARIABLE);
    }

    /** The global and constant variables. */
    public List<Region> variables() {
        return allNames.keySet().stream()
                .sorted()
                .flatMap(symbol -> variable(symbol).stream())
                .toList();
    }

    /** The functions that cannot run because their source file was compiled without {@code -g}. */
    public Set<String> functionsWithoutPtx() {
        return withoutPtx;
    }

    /** Whether a device function's symbol, or the line of some instruction, is one of those asked for. */
    public boolean hasCode(Predicate<String> functions, Predicate<SourceLine> lines) {
        return routines.stream()
                .map(routine -> routine.function)
                .anyMatch(function -> (!function.kernel() && functions.test(function.name()))
                        || function.body().stream()
                                .flatMap(each -> Stream.ofNullable(Routine.sourceOf(each)))
                                .anyMatch(lines));
    }

    /** The value that kernels will read; empty without LLVM's device runtime. */
    public Optional<DebugKind> debugKind() {
        return environment().map(region -> new DebugKind((int) memory.load(region.address(), Integer.BYTES)));
    }

    /** Writes the first word of the device environment, if there is one. */
    public void setDebugKind(DebugKind kind) {
        environment().ifPresent(region -> memory.store(region.address(), Integer.BYTES, kind.bits()));
    }

    private Optional<Region> environment() {
        return ENVIRONMENTS.stream()
                .flatMap(symbol -> variable(symbol).stream())
                .filter(region -> region.bytes() >= Integer.BYTES)
                .findFirst();
    }

    /** The size of the static shared memory, after which the dynamic starts. */
    int sharedBytes() {
        return Math.ceilDiv(sharedBytes, 16) * 16;
    }

    /** The state space of an address, as PTX spells it. */
    String spaceOf(long address) {
        int window = Memory.windowOf(address);
        if (window >= 0 && window < Memory.FIRST_FREE) {
            return window == Memory.SHARED ? "shared" : "local";
        }
        return constantWindows.contains(window) ? "const" : "global";
    }

    @Nullable
    Routine routineAt(long address) {
        long offset = address - Memory.addressOf(firstWindow);
        boolean valid = offset >= 0 && offset % FUNCTION_SPACING == 0 && offset / FUNCTION_SPACING < routines.size();
        return valid ? routines.get((int) (offset / FUNCTION_SPACING)) : null;
    }
}
