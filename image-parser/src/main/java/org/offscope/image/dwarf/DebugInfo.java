package org.offscope.image.dwarf;

import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Section;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;

/** The debugging information entries of a linked program or image. Units are read when they are needed. Any thread may use it. */
public final class DebugInfo {
    private static final int COMPRESSED = 0x800;
    private static final int RELOCATABLE = 1;
    private static final Bytes NOTHING = new Bytes(MemorySegment.NULL, "an absent section");

    /** {@code addend} is null where it stands in the place itself. */
    private record Relocation(String symbol, @Nullable Long addend) {}

    private final Map<String, Bytes> sections = new HashMap<>();
    private final Map<Long, Relocation> relocations = new HashMap<>();
    private final NavigableMap<Long, SoftReference<Unit>> units = new TreeMap<>();

    private int machine;

    private DebugInfo() {}

    /** It is empty for a file that is damaged or not linked, or whose DWARF is compressed or lies elsewhere. */
    public static DebugInfo of(MemorySegment file) {
        DebugInfo info = new DebugInfo();
        try {
            info.read(ElfFile.parse(new Bytes(file, "the file")));
        } catch (MalformedImageException _) { // The units before the damage remain.
        }
        return info;
    }

    private void read(ElfFile elf) throws MalformedImageException {
        machine = ElfFile.machine(elf.bytes());
        boolean isCubin = isCubin();
        for (Section section : elf.sections()) {
            if (section.name().startsWith(".debug_")
                    && (section.flags() & COMPRESSED) == 0
                    && (isCubin || elf.bytes().u16(16) != RELOCATABLE)) {
                sections.put(
                        section.name().substring(".debug_".length()),
                        new Bytes(elf.contents(section).segment(), section.name()));
            } else if (isCubin
                    && (section.name().equals(".rela.debug_info")
                            || section.name().equals(".rel.debug_info"))) {
                readRelocations(elf, section);
            }
        }
        for (DwarfReader in = new DwarfReader(section("info")); in.hasMore(); ) {
            units.put(in.position(), new SoftReference<>(null));
            long length = in.fixed(Integer.BYTES);
            in.skip(length == 0xffffffffL ? in.fixed(Long.BYTES) : length);
        }
    }

    private void readRelocations(ElfFile elf, Section table) throws MalformedImageException {
        List<Symbol> symbols = elf.symbols(elf.symbolTable());
        Bytes entries = elf.contents(table);
        boolean hasAddends = table.type() == Section.RELA;
        for (long at = 0; at < entries.size(); at += hasAddends ? 24 : 16) {
            long symbol = entries.u32(at + 12);
            relocations.put(
                    entries.u64(at),
                    new Relocation(
                            symbol < symbols.size() ? symbols.get((int) symbol).name() : "",
                            hasAddends ? entries.u64(at + 16) : null));
        }
    }

    /** Whether it is a GPU image's, which describes none of the host's functions. */
    public boolean isOfDevice() {
        return isCubin() || machine == ElfFile.MACHINE_AMDGPU;
    }

    boolean isCubin() {
        return machine == ElfFile.MACHINE_CUDA;
    }

    /** The size of all entries. */
    public long bytes() {
        return section("info").size();
    }

    /** Every entry. Reading all of a large program's takes seconds. */
    public Stream<Die> dies() {
        return List.copyOf(units.keySet()).stream()
                .flatMap(start -> Stream.ofNullable(unitAt(start)))
                .flatMap(unit -> unit.dies.stream());
    }

    /** The functions that are defined, and not merely declared. */
    public Stream<Die> functions() {
        return dies().filter(die -> die.tag() == Dwarf.TAG_SUBPROGRAM && !die.has(Dwarf.DECLARATION));
    }

    Optional<Die> functionAt(long address) {
        return functions().filter(function -> function.holds(address)).findFirst();
    }

    /** The definitions of the variables outside functions that are called so. */
    public Stream<Die> globals(String name) {
        return dies().filter(die -> die.tag() == Dwarf.TAG_VARIABLE
                && !die.has(Dwarf.DECLARATION)
                && die.isCalled(name)
                && die.parent() != null
                && Set.of(Dwarf.TAG_UNIT, Dwarf.TAG_NAMESPACE, Dwarf.TAG_MODULE)
                        .contains(die.parent().tag()));
    }

    /** The struct, class, union, enum or typedef of a name. */
    public Optional<DataType> type(String name) {
        return dies().filter(die -> TypeReader.isNamedType(die) && die.isCalled(name))
                .findFirst()
                .map(TypeReader::of);
    }

    /** The enum that has an enumerator of this name. */
    public Optional<DataType> enumerationWith(String name) {
        return dies().filter(die -> die.tag() == Dwarf.TAG_ENUMERATION
                        && die.children().stream().anyMatch(each -> each.name().equals(name)))
                .findFirst()
                .map(TypeReader::of);
    }

    /** The folders that the compiler ran in, which its relative file names start from. */
    public Stream<String> compileFolders() {
        return dies().filter(die -> die.tag() == Dwarf.TAG_UNIT)
                .map(die -> die.text(Dwarf.COMPILE_FOLDER))
                .filter(folder -> !folder.isEmpty())
                .distinct();
    }

    /** The rows of the line table. */
    public List<LineTable.Row> lines() {
        return LineTable.read(section("line").segment(), section("line_str").segment());
    }

    private synchronized @Nullable Unit unitAt(long offset) {
        Map.Entry<Long, SoftReference<Unit>> entry = units.floorEntry(offset);
        try {
            Unit unit = entry == null ? null : entry.getValue().get();
            if (entry != null && unit == null) {
                unit = new Unit(this, entry.getKey());
                units.replace(entry.getKey(), new SoftReference<>(unit));
            }
            return unit;
        } catch (MalformedImageException _) {
            return null;
        }
    }

    @Nullable
    Die dieAt(long offset) {
        Unit unit = unitAt(offset);
        return unit == null ? null : unit.byOffset.get(offset);
    }

    Bytes section(String name) {
        return sections.getOrDefault(name, NOTHING);
    }

    String string(String section, long offset) throws MalformedImageException {
        DwarfReader in = DwarfReader.at(section(section), offset);
        in.skipString();
        return section(section)
                .slice(offset, in.position() - 1 - offset, "a name")
                .text();
    }

    long relocate(long at, long value) {
        Relocation relocation = relocations.isEmpty() ? null : relocations.get(at);
        return relocation == null || relocation.addend() == null ? value : relocation.addend();
    }

    String symbolAt(long at) {
        Relocation relocation = relocations.get(at);
        return relocation == null ? "" : relocation.symbol();
    }
}
