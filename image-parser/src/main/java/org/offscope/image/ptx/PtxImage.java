package org.offscope.image.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.dwarf.LineTable;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;

/**
 * The PTX of a device image.
 *
 * @param withoutPtx the functions that the modules call and that the image has only as machine code
 */
public record PtxImage(List<PtxModule> modules, Set<String> withoutPtx) {
    /** Why a cubin cannot run, and what to do. */
    public static final String NO_PTX = "its NVIDIA image holds only machine code, and the virtual device runs PTX;"
            + " compile and link with -g (or -gline-tables-only), which keeps the PTX in the image";

    private static final String TEXT_SECTION = ".nv_debug_ptx_txt";

    /** Whether a cubin carries its PTX, as one built with {@code -g} does. */
    public static boolean isInCubin(MemorySegment cubin) throws MalformedImageException {
        return !textSections(ElfFile.parse(new Bytes(cubin, "the cubin"))).isEmpty();
    }

    /** Reads a cubin, or PTX texts with NUL bytes between them. */
    public static PtxImage read(byte[] image) throws MalformedImageException {
        Bytes bytes = new Bytes(MemorySegment.ofArray(image), "the image");
        if (bytes.matches(0, ElfFile.MAGIC)) {
            return readCubin(ElfFile.parse(bytes));
        }
        List<PtxModule> modules = new ArrayList<>();
        for (String text : new String(image, UTF_8).split("\0", -1)) {
            modules.add(PtxModule.parse(text, Map.of()));
        }
        return new PtxImage(modules, Set.of());
    }

    private static List<Section> textSections(ElfFile elf) {
        return elf.sections().stream()
                .filter(section -> section.name().startsWith(TEXT_SECTION))
                .toList();
    }

    private static PtxImage readCubin(ElfFile elf) throws MalformedImageException {
        Map<String, Map<Integer, FileLine>> lines = sourceLines(elf);
        List<PtxModule> modules = new ArrayList<>();
        for (Section section : textSections(elf)) {
            String text = new String(elf.contents(section).toArray(), UTF_8).replace('\0', '\n');
            modules.add(PtxModule.parse(text, lines.getOrDefault(section.name(), Map.of())));
        }
        if (modules.isEmpty()) {
            throw new MalformedImageException(NO_PTX);
        }
        Set<String> withoutPtx = new TreeSet<>();
        for (Symbol symbol : elf.symbols(elf.symbolTable())) {
            if (symbol.isFunction()
                    && modules.stream().anyMatch(module -> module.linkage().containsKey(symbol.name()))) {
                withoutPtx.add(symbol.name());
            }
        }
        for (PtxModule module : modules) {
            module.functions().forEach(function -> withoutPtx.remove(function.name()));
            withoutPtx.removeAll(module.aliases().keySet());
        }
        return new PtxImage(modules, withoutPtx);
    }

    /** One table gives each machine instruction its PTX line and another its source line; the result joins them. */
    private static Map<String, Map<Integer, FileLine>> sourceLines(ElfFile elf) throws MalformedImageException {
        Map<Long, NavigableMap<Long, FileLine>> inSource = new HashMap<>();
        forEachRow(
                elf,
                ".debug_line",
                (function, row) ->
                        inSource.computeIfAbsent(function, _ -> new TreeMap<>()).put(row.address(), row.line()));
        Map<String, Map<Integer, FileLine>> bySection = new HashMap<>();
        forEachRow(elf, ".nv_debug_line_sass", (function, row) -> {
            Map.Entry<Long, FileLine> source = inSource.getOrDefault(function, Collections.emptyNavigableMap())
                    .floorEntry(row.address());
            if (source != null && source.getValue().line() > 0) {
                bySection
                        .computeIfAbsent(row.line().file(), _ -> new HashMap<>())
                        .putIfAbsent(row.line().line(), source.getValue());
            }
        });
        return bySection;
    }

    /** For each function of a cubin, the address of the first machine instruction that each line of its PTX became. */
    public static Map<String, NavigableMap<Integer, Long>> addresses(byte[] cubin) throws MalformedImageException {
        ElfFile elf = ElfFile.parse(new Bytes(MemorySegment.ofArray(cubin), "the image"));
        List<Symbol> symbols = elf.symbols(elf.symbolTable());
        Map<String, NavigableMap<Integer, Long>> byFunction = new HashMap<>();
        forEachRow(elf, ".nv_debug_line_sass", (function, row) -> {
            if (function >= 0 && function < symbols.size() && row.line().line() > 0) {
                byFunction
                        .computeIfAbsent(symbols.get(function.intValue()).name(), _ -> new TreeMap<>())
                        .putIfAbsent(row.line().line(), row.address());
            }
        });
        return byFunction;
    }

    /** In a cubin every function starts at address 0, so a row's function is the symbol that relocates its address. */
    private static void forEachRow(ElfFile elf, String name, BiConsumer<Long, LineTable.Row> action)
            throws MalformedImageException {
        Section table = elf.section(name);
        if (table == null) {
            return;
        }
        Map<Long, Long> symbolByOffset = new HashMap<>();
        for (Section section : elf.sections()) {
            if ((section.type() == Section.REL || section.type() == Section.RELA) && section.info() == table.index()) {
                Bytes entries = elf.contents(section);
                for (long at = 0; at < entries.size(); at += section.type() == Section.REL ? 16 : 24) {
                    symbolByOffset.put(entries.u64(at), entries.u32(at + 12));
                }
            }
        }
        LineTable.read(elf.contents(table).segment(), MemorySegment.NULL)
                .forEach(row -> action.accept(symbolByOffset.getOrDefault(row.addressField(), -1L), row));
    }
}
