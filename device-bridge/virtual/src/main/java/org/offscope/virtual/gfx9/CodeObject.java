package org.offscope.virtual.gfx9;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.Kernarg;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.MachineCode;
import org.offscope.image.gfx9.Processor;
import org.offscope.image.io.Bytes;
import org.offscope.virtual.Fault;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Block;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.exec.Placement;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.source.SourceLine;

/** A loaded code object. Its parts keep their distances, and each variable has bounds of its own. */
public final class CodeObject implements LoadedImage {
    private static final Set<Processor> RUNNABLE = Set.of(Processor.GFX90A, Processor.GFX942);
    private static final long LARGEST = 1 << 30;
    private static final int SYMBOL_PLUS_ADDEND = 3;
    private static final int BASE_PLUS_ADDEND = 13;

    final MachineCode machineCode;
    final Allocation dispatchArea;
    final Hostcalls hostcalls;

    private final AddressSpace memory;
    /** Where its own addresses count from. LLVM 19's malloc fails unless its heap, which comes later, lies below the image. */
    final long base;

    private final long codeAddress;

    private final Map<String, Long> symbols = new HashMap<>();
    private final Set<Allocation> variables = new HashSet<>();
    private final Map<String, GfxKernel> kernels = new HashMap<>();
    private final Map<Long, List<Instruction>> instructions = new ConcurrentHashMap<>();
    private final Map<Long, GfxCode> functions = new ConcurrentHashMap<>();
    private @Nullable Map<Long, List<Die>> entries;

    public CodeObject(AddressSpace memory, byte[] image, Placement placement) throws MalformedImageException {
        this.memory = memory;
        machineCode = new MachineCode(MemorySegment.ofArray(image));
        DeviceImage described = ImageReader.read(MemorySegment.ofArray(image), "the code object").images().stream()
                .findFirst()
                .orElseThrow(() -> new MalformedImageException("it has no kernels that can be read"));
        if (!canRun(described.arch())) {
            throw new MalformedImageException("it is for " + described.arch() + ", and not for gfx90a or gfx942");
        }
        codeAddress = memory.nextAddress();
        long raised = codeAddress + AddressSpace.RAISED;
        base = placement.base() != 0 ? placement.base() : raised;
        place(Region.Kind.CODE, "", base, 0, 0);
        ElfFile elf = machineCode.elf();
        List<Symbol> all = elf.symbols(elf.symbolTable());
        all.stream()
                .filter(each -> each.isVariable() || each.isFunction())
                .forEach(each -> symbols.put(each.name(), base + each.value()));
        for (Section section : elf.sections()) {
            if (section.isData() || (section.isLoaded() && !section.hasBytes())) {
                load(section, elf.contents(section), all);
            }
        }
        for (Section section : elf.sections()) {
            if (section.type() == Section.RELA && section.isLoaded()) {
                relocate(elf.contents(section), elf.symbols(elf.section(section.link())));
            }
        }
        int largest = 0;
        for (var kernel : described.kernels()) {
            Kernarg kernarg = Objects.requireNonNull(kernel.kernarg());
            long address = symbols.getOrDefault(kernel.name().symbol() + ".kd", 0L);
            kernels.put(
                    kernel.name().symbol(),
                    new GfxKernel(
                            this,
                            kernel,
                            kernarg,
                            address,
                            ByteBuffer.wrap(bytesAt(address, GfxKernel.DESCRIPTOR_BYTES)
                                            .toArray(JAVA_BYTE))
                                    .order(ByteOrder.LITTLE_ENDIAN)));
            if (machineCode
                    .functionAt(Objects.requireNonNull(kernels.get(kernel.name().symbol())).entry - base)
                    .isEmpty()) {
                throw new MalformedImageException("a kernel's descriptor leads to no function");
            }
            largest = Math.max(largest, kernarg.size());
        }
        // Code may load a little more than the arguments, and older code reads implicit ones that it does not declare.
        dispatchArea =
                place(Region.Kind.CODE, "the kernarg segment", raised, LARGEST, 2L * GfxKernel.ARGUMENTS + largest);
        hostcalls = new Hostcalls(
                place(Region.Kind.CODE, "the hostcall buffer", raised, LARGEST + LARGEST / 2, Hostcalls.BYTES));
        memory.setNextAddress(codeAddress() + AddressSpace.SPACING);
    }

    public static boolean isOne(byte[] image) throws MalformedImageException {
        Bytes bytes = new Bytes(MemorySegment.ofArray(image), "the image");
        return ElfFile.hasHeader(bytes) && ElfFile.machine(bytes) == ElfFile.MACHINE_AMDGPU;
    }

    public static boolean canRun(String arch) {
        return Processor.named(arch).filter(RUNNABLE::contains).isPresent();
    }

    private Allocation place(Region.Kind kind, String name, long from, long offset, long bytes)
            throws MalformedImageException {
        Allocation placed = offset < 0 || offset > 2 * LARGEST || bytes > LARGEST
                ? null
                : memory.place(kind, name, from + offset, bytes);
        if (placed == null) {
            throw new MalformedImageException("there is no room for its variables");
        }
        return placed;
    }

    /** What lies between the variables has no name, such as strings and the table of addresses. */
    private void load(Section section, Bytes contents, List<Symbol> all) throws MalformedImageException {
        long at = section.address();
        for (Symbol each : all.stream()
                .filter(symbol -> symbol.isVariable() && symbol.size() > 0 && section.equals(symbol.section()))
                .sorted(Comparator.comparingLong(Symbol::value))
                .toList()) {
            if (each.value() >= at) {
                define("", at, each.value() - at, contents, at - section.address());
                define(each.name(), each.value(), each.size(), contents, each.value() - section.address());
                at = each.value() + each.size();
            }
        }
        define("", at, section.address() + section.size() - at, contents, at - section.address());
    }

    /** The gaps among variables that begin as zeros hold nothing, so an access there faults. */
    private void define(String name, long address, long bytes, Bytes section, long offset)
            throws MalformedImageException {
        if (bytes > 0 && (section.size() > 0 || !name.isEmpty())) {
            Allocation placed = place(Region.Kind.VARIABLE, name, base, address, bytes);
            variables.add(placed);
            placed.contents()
                    .copyFrom(
                            section.size() == 0
                                    ? MemorySegment.NULL
                                    : section.slice(offset, bytes, name).segment());
        }
    }

    private MemorySegment bytesAt(long address, int bytes) throws MalformedImageException {
        Allocation in = memory.holding(address, bytes);
        if (in == null || !variables.contains(in)) {
            throw new MalformedImageException("it refers to bytes that it does not have");
        }
        return in.contents().asSlice(address - in.address, bytes);
    }

    private void relocate(Bytes table, List<Symbol> dynamic) throws MalformedImageException {
        for (long at = 0; table.holds(at, 24); at += 24) {
            long type = table.u32(at + 8);
            long number = table.u32(at + 12);
            if ((type != SYMBOL_PLUS_ADDEND && type != BASE_PLUS_ADDEND) || number >= dynamic.size()) {
                throw new MalformedImageException("it has a relocation of type " + type);
            }
            Symbol symbol = dynamic.get((int) number);
            bytesAt(base + table.u64(at), Long.BYTES)
                    .set(
                            JAVA_LONG_UNALIGNED,
                            0,
                            type == SYMBOL_PLUS_ADDEND && symbol.section() == null
                                    ? 0
                                    : base + symbol.value() + table.u64(at + 16));
        }
    }

    int stackScale() {
        return machineCode.processor().hasFlatScratch() ? 1 : Registers.LANES;
    }

    boolean isKernel(String symbol) {
        return kernels.containsKey(symbol);
    }

    int scratchOf(String kernel) {
        return Objects.requireNonNull(kernels.get(kernel)).scratchBytes();
    }

    /** Those of the function at an address of the image; none if there is no such function. */
    List<Instruction> instructionsAt(long address) {
        return instructions.computeIfAbsent(
                address,
                _ -> machineCode.functionAt(address).map(machineCode::decode).orElse(List.of()));
    }

    /** Most of a library is never called, so a function is decoded on its first call. */
    GfxCode calledAt(long address) {
        GfxCode known = functions.get(address);
        return known != null
                ? known
                : functions.computeIfAbsent(
                        address,
                        _ -> GfxCode.of(
                                this,
                                machineCode
                                        .functionAt(address - base)
                                        .orElseThrow(() -> new Trap(
                                                address == 0 ? Fault.Kind.NULL_POINTER : Fault.Kind.WILD_POINTER,
                                                "a call of 0x%x, which is no function of the device"
                                                        .formatted(address)))));
    }

    static SourceLine sourceOf(FileLine line) {
        return new SourceLine(line.file(), line.line());
    }

    @Override
    public int lanes() {
        return Registers.LANES;
    }

    @Override
    public long codeAddress() {
        return codeAddress;
    }

    @Override
    public Map<String, Long> symbols() {
        return Collections.unmodifiableMap(symbols);
    }

    @Override
    public Optional<Entry> kernel(String symbol) {
        return Optional.ofNullable(kernels.get(symbol));
    }

    @Override
    public boolean hidesAtomicWrites() {
        return machineCode.processor() == Processor.GFX90A;
    }

    @Override
    public boolean defines(Allocation allocation) {
        return variables.contains(allocation);
    }

    @Override
    public boolean hasCode(Predicate<String> named, Predicate<SourceLine> lines) {
        return machineCode.functions().stream()
                .anyMatch(each -> (!isKernel(each.symbol()) && named.test(each.symbol()))
                        || machineCode.linesOf(each).map(CodeObject::sourceOf).anyMatch(lines));
    }

    @Override
    public Stream<Code> codeOn(SourceLine line) {
        return machineCode.functions().stream()
                .filter(each ->
                        machineCode.linesOf(each).map(CodeObject::sourceOf).anyMatch(line::equals))
                .map(each -> calledAt(base + each.address()));
    }

    /** Only the functions with a line are looked at. */
    @Override
    public List<String> callersOf(String symbol) {
        long address = symbols.getOrDefault(symbol, base) - base;
        return machineCode.functions().stream()
                .filter(each -> machineCode.linesOf(each).findAny().isPresent())
                .filter(each -> {
                    List<Instruction> body = instructionsAt(each.address());
                    return IntStream.range(0, body.size())
                            .anyMatch(index ->
                                    MachineCode.addressMadeAt(body, index).orElse(-1) == address);
                })
                .map(MachineCode.Function::symbol)
                .toList();
    }

    @Override
    public List<Long> variablesNamed(Predicate<String> names) {
        return variables.stream()
                .filter(each -> names.test(each.region().name()))
                .map(each -> each.address)
                .toList();
    }

    @Override
    public boolean hidesSharedVariables() {
        return true;
    }

    @Override
    public List<Region> sharedVariables() {
        return List.of();
    }

    @Override
    public List<KernelState.Value> sharedValues(Block block) {
        int bytes = block.grid.sharedBytes();
        return bytes == 0
                ? List.of()
                : List.of(new KernelState.Value(
                        "LDS",
                        "b8[" + bytes + "]",
                        HexFormat.ofDelimiter(" ")
                                        .formatHex(block.shared
                                                .contents()
                                                .asSlice(0, Math.min(bytes, 64))
                                                .toArray(JAVA_BYTE))
                                + (bytes > 64 ? " ..." : "")));
    }

    @Override
    public DebugInfo debugInfo() {
        return machineCode.info();
    }

    @Override
    public synchronized List<Die> entriesOf(String symbol) {
        entries = entries != null ? entries : debugInfo().functions().collect(Collectors.groupingBy(Die::entryAddress));
        return entries.getOrDefault(symbols.getOrDefault(symbol, 0L) - base, List.of());
    }

    @Override
    public OptionalLong addressOf(Code code, int index) {
        return OptionalLong.of(((GfxCode) code).body.addressOf(index));
    }
}
