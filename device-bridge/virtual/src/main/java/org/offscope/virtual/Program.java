package org.offscope.virtual;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.offscope.image.DebugKind;
import org.offscope.image.ImageFormat;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Target;
import org.offscope.image.ptx.PtxImage;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.exec.Placement;
import org.offscope.virtual.gfx9.CodeObject;
import org.offscope.virtual.inspect.SourceMap;
import org.offscope.virtual.ptx.LinkedImage;
import org.offscope.virtual.source.SourceLine;

/** An image whose modules are linked, with its variables in a device's memory. */
public final class Program {
    private static final List<String> ENVIRONMENTS =
            List.of("__omp_rtl_device_environment", "omptarget_device_environment");

    final byte[] image;
    final LoadedImage linked;
    private final SourceMap sourceMap;
    private final Memory memory;
    private final Optional<Region> environment;

    private Program(Memory memory, byte[] image, Placement placement) throws MalformedImageException {
        this.memory = memory;
        this.image = image;
        linked = CodeObject.isOne(image)
                ? new CodeObject(memory.space, image, placement)
                : new LinkedImage(memory.space, image, placement);
        sourceMap = new SourceMap(linked);
        environment = ENVIRONMENTS.stream()
                .flatMap(symbol -> variable(symbol).stream())
                .filter(region -> region.bytes() >= Integer.BYTES)
                .findFirst();
    }

    /** Why a cubin cannot run here and what to do, as a clause; empty if it carries its PTX. */
    public static Optional<String> obstacleIn(MemorySegment cubin) throws MalformedImageException {
        return PtxImage.isInCubin(cubin) ? Optional.empty() : Optional.of(PtxImage.NO_PTX);
    }

    /** Whether it has a front end for a processor, such as {@code gfx90a} or {@code sm_80}. */
    public static boolean canRun(Target target) {
        return target.isNvidia() || (target.format() == ImageFormat.AMDGPU_ELF && CodeObject.canRun(target.arch()));
    }

    /** Loads a code object for gfx90a or gfx942, a cubin that carries its PTX, or PTX texts with NUL bytes between them. */
    public static Program load(Memory memory, byte[] image) throws MalformedImageException {
        return new Program(memory, image, Placement.ANYWHERE);
    }

    /** Internal: loads an image where a real GPU had it, on a new device that is to get that GPU's other memory too. */
    public static Program loadCaptured(byte[] image, long base, Map<String, Long> variables)
            throws MalformedImageException {
        Memory memory = new Memory();
        memory.holdCapture();
        return new Program(memory, image, new Placement(base, variables));
    }

    /** Internal: whether a word is the address that it gave to a function of PTX. */
    public boolean isOwnFunction(long word) {
        return linked instanceof LinkedImage ptx && ptx.routineAt(word) != null;
    }

    /** The memory of the device that it is loaded on. */
    public Memory memory() {
        return memory;
    }

    /** Whether an atomic write cannot be told from a plain one in its code, as on gfx90a. */
    public boolean hidesAtomicWrites() {
        return linked.hidesAtomicWrites();
    }

    /** Whether its variables in shared memory have no symbols, as on AMD. */
    public boolean hidesSharedVariables() {
        return linked.hidesSharedVariables();
    }

    /** Internal: its variables and scopes. */
    public SourceMap sourceMap() {
        return sourceMap;
    }

    /** The kernel with this symbol. */
    public Optional<Kernel> kernel(String symbol) {
        return linked.kernel(symbol).map(entry -> new Kernel(this, entry));
    }

    /** The global or constant variable with this symbol. */
    public Optional<Region> variable(String symbol) {
        return Optional.ofNullable(linked.symbols().get(symbol))
                .map(memory::regionNear)
                .filter(region -> region.kind() == Region.Kind.VARIABLE);
    }

    /** The global and constant variables. */
    public List<Region> variables() {
        return linked.symbols().keySet().stream()
                .sorted()
                .flatMap(symbol -> variable(symbol).stream())
                .toList();
    }

    /** The functions that cannot run because their source file was compiled without {@code -g}. */
    public Set<String> functionsWithoutPtx() {
        return linked.functionsWithoutPtx();
    }

    /** Whether a device function's symbol, or the line of some instruction, is one of those asked for. */
    public boolean hasCode(Predicate<String> functions, Predicate<SourceLine> lines) {
        return linked.hasCode(functions, lines);
    }

    /** The value that kernels will read; empty without LLVM's device runtime. */
    public Optional<DebugKind> debugKind() {
        return environment.map(region -> new DebugKind(
                memory.view(region.address(), Integer.BYTES, false).get(ValueLayout.JAVA_INT, 0)));
    }

    /** Writes the first word of the device environment, if there is one. */
    public void setDebugKind(DebugKind kind) {
        environment.ifPresent(
                region -> memory.view(region.address(), Integer.BYTES, true).set(ValueLayout.JAVA_INT, 0, kind.bits()));
    }
}
