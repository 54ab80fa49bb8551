package org.offscope.image.gfx9;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.amdgpu.CodeObjectReader;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;

/** The functions of a code object, with their instructions and source lines. Any thread may use it. */
public final class MachineCode {
    /** {@code code} begins at {@code address}. */
    public record Function(String symbol, long address, Bytes code) {
        public boolean holds(long wanted) {
            return wanted >= address && wanted - address < code.size();
        }
    }

    private final Processor processor;
    private final ElfFile elf;
    private final List<Function> functions = new ArrayList<>();
    private final NavigableMap<Long, FileLine> lines = new TreeMap<>();
    private final DebugInfo info;

    /** Fails for a processor of another family. */
    public MachineCode(MemorySegment image) throws MalformedImageException {
        elf = ElfFile.parse(new Bytes(image, "the code object"));
        String arch = CodeObjectReader.read(elf).target().arch();
        processor = Processor.named(arch)
                .orElseThrow(() ->
                        new MalformedImageException("Offscope decodes gfx8 and gfx9, and this image is for " + arch));
        List<Symbol> symbols = elf.symbols(elf.symbolTable()).stream()
                .filter(Symbol::isFunction)
                .sorted(Comparator.comparingLong(Symbol::value))
                .toList();
        for (int i = 0; i < symbols.size(); i++) {
            Symbol each = symbols.get(i);
            Section section = Objects.requireNonNull(each.section());
            Bytes rest = elf.contents(section).from(each.value() - section.address());
            long gap = i + 1 < symbols.size() ? symbols.get(i + 1).value() - each.value() : Long.MAX_VALUE;
            functions.add(new Function(
                    each.name(),
                    each.value(),
                    rest.slice(0, Math.min(rest.size(), each.size() > 0 ? each.size() : gap), each.name())));
        }
        info = DebugInfo.of(image);
        // The row that ends a sequence has no file, and must not hide one that begins there.
        info.lines()
                .forEach(row -> lines.merge(
                        row.address(),
                        row.line(),
                        (before, after) -> after.file().isEmpty() ? before : after));
    }

    public Processor processor() {
        return processor;
    }

    public ElfFile elf() {
        return elf;
    }

    public DebugInfo info() {
        return info;
    }

    /** In the order of their addresses. */
    public List<Function> functions() {
        return Collections.unmodifiableList(functions);
    }

    /** The function that begins at an address. One whose symbol was stripped is taken to reach to the next that has one. */
    public Optional<Function> functionAt(long address) {
        Optional<Function> next =
                functions.stream().filter(each -> each.address >= address).findFirst();
        if (next.isPresent() && next.get().address == address) {
            return next;
        }
        try {
            Section text = elf.section(".text");
            Bytes rest = text == null
                            || address % Integer.BYTES != 0
                            || functions.stream().anyMatch(each -> each.holds(address))
                    ? null
                    : elf.contents(text).from(address - text.address());
            String name = "0x" + Long.toHexString(address);
            return rest == null || rest.size() == 0
                    ? Optional.empty()
                    : Optional.of(new Function(
                            name,
                            address,
                            rest.slice(
                                    0,
                                    Math.min(
                                            rest.size(),
                                            next.map(each -> each.address - address)
                                                    .orElse(Long.MAX_VALUE)),
                                    name)));
        } catch (MalformedImageException _) {
            return Optional.empty();
        }
    }

    public List<Instruction> decode(Function function) {
        List<Instruction> decoded = new ArrayList<>();
        ByteBuffer code = function.code.segment().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        while (code.remaining() >= Integer.BYTES) {
            decoded.add(Decoder.decode(processor, code, function.address + code.position()));
            code.position(code.position() + decoded.getLast().bytes());
        }
        return decoded;
    }

    /** The address that an instruction and the two after it compute from the program counter, which is how code names functions and variables. */
    public static OptionalLong addressMadeAt(List<Instruction> body, int index) {
        if (!body.get(index).name().equals("s_getpc_b64")
                || index + 2 >= body.size()
                || !body.get(index + 1).name().equals("s_add_u32")
                || !body.get(index + 2).name().equals("s_addc_u32")) {
            return OptionalLong.empty();
        }
        Operand low = body.get(index + 1).sources().getLast();
        Operand high = body.get(index + 2).sources().getLast();
        return low.kind() == Operand.Kind.CONSTANT && high.kind() == Operand.Kind.CONSTANT
                ? OptionalLong.of(body.get(index).end() + low.bits("b32") + (high.bits("b32") << Integer.SIZE))
                : OptionalLong.empty();
    }

    /** Null for code that has none. */
    public @Nullable FileLine lineAt(long address) {
        Map.Entry<Long, FileLine> row = lines.floorEntry(address);
        return row == null || row.getValue().line() == 0 ? null : row.getValue();
    }

    /** The lines that a function has code for. */
    public Stream<FileLine> linesOf(Function function) {
        return lines.subMap(function.address, function.address + function.code.size()).values().stream()
                .filter(line -> line.line() > 0);
    }
}
