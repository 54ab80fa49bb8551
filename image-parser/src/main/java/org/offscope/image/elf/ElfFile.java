package org.offscope.image.elf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.io.Bytes;
import org.offscope.image.io.StringTable;

/** The header and section table of an ELF file. Symbols are read on demand: host files have millions. */
public final class ElfFile {
    /** The first bytes of any ELF file, one for each character. */
    public static final String MAGIC = "\177ELF";
    /** The size of a 64-bit file header. */
    public static final int HEADER_SIZE = 64;
    /** {@code EM_CUDA}. */
    public static final int MACHINE_CUDA = 190;
    /** {@code EM_AMDGPU}. */
    public static final int MACHINE_AMDGPU = 224;

    private static final String LITTLE_ENDIAN_64 = MAGIC + "\2\1\1";
    private static final int SECTION_HEADER_SIZE = 64;
    private static final int PROGRAM_HEADER_SIZE = 56;
    private static final int SYMBOL_SIZE = 24;
    private static final int FIRST_RESERVED_INDEX = 0xff00;
    private static final int EXTENDED_INDEX = 0xffff;

    /** Newer cubins describe some bytes twice; beyond that, overlap only multiplies the work of reading. */
    private static final int MAX_OVERLAP = 4;

    private final Bytes bytes;
    private final List<Section> sections;

    private ElfFile(Bytes bytes, List<Section> sections) {
        this.bytes = bytes;
        this.sections = sections;
    }

    /** Whether a whole, well-formed header starts here, which a magic number in ordinary data is not. */
    public static boolean hasHeader(Bytes bytes) throws MalformedImageException {
        return bytes.matches(0, LITTLE_ENDIAN_64) && bytes.size() >= HEADER_SIZE && bytes.u16(52) == HEADER_SIZE;
    }

    /** The {@code e_machine} of the file that starts here. */
    public static int machine(Bytes bytes) throws MalformedImageException {
        if (!bytes.slice(0, HEADER_SIZE, "the ELF header").matches(0, LITTLE_ENDIAN_64)) {
            throw new MalformedImageException("only 64-bit little-endian ELF files can be read");
        }
        return bytes.u16(18);
    }

    /** Reads the file that starts here; it may end before {@code bytes} does. */
    public static ElfFile parse(Bytes bytes) throws MalformedImageException {
        machine(bytes);
        long end = HEADER_SIZE;
        if (bytes.u16(56) > 0) {
            Bytes segments = bytes.table(bytes.u64(32), bytes.u16(56), PROGRAM_HEADER_SIZE, "the program header table");
            end = bytes.u64(32) + segments.size();
        }
        List<Section> sections = bytes.u64(40) == 0 ? List.of() : readSections(bytes);
        end = Math.max(end, bytes.u64(40) + (long) sections.size() * SECTION_HEADER_SIZE);
        long total = 0;
        for (Section section : sections) {
            if (section.hasBytes()) {
                total += contents(bytes, section).size();
                end = Math.max(end, section.offset() + section.size());
            }
        }
        if (total > MAX_OVERLAP * end) {
            throw new MalformedImageException("the ELF sections overlap each other");
        }
        return new ElfFile(sections.isEmpty() ? bytes : bytes.slice(0, end, "the ELF file"), sections);
    }

    private static List<Section> readSections(Bytes bytes) throws MalformedImageException {
        // With 65,280 sections or more, the count and the names' index move into the first header.
        Bytes first = bytes.slice(bytes.u64(40), SECTION_HEADER_SIZE, "the section table");
        long count = bytes.u16(60) == 0 ? first.u64(32) : bytes.u16(60);
        long namesIndex = bytes.u16(62) == EXTENDED_INDEX ? first.u32(40) : bytes.u16(62);
        Bytes table = bytes.table(bytes.u64(40), count, SECTION_HEADER_SIZE, "the section table");
        Bytes namesHeader = table.slice(namesIndex * SECTION_HEADER_SIZE, SECTION_HEADER_SIZE, "the names' section");
        StringTable names = new StringTable(bytes.slice(namesHeader.u64(24), namesHeader.u64(32), "the section names")
                .toArray());
        List<Section> sections = new ArrayList<>();
        for (long at = 0; at < table.size(); at += SECTION_HEADER_SIZE) {
            sections.add(new Section(
                    sections.size(),
                    names.at(table.u32(at)),
                    (int) table.u32(at + 4),
                    table.u64(at + 8),
                    table.u64(at + 16),
                    table.u64(at + 24),
                    table.u64(at + 32),
                    table.u32(at + 40),
                    table.u32(at + 44)));
        }
        return sections;
    }

    /** Exactly the bytes of this file. */
    public Bytes bytes() {
        return bytes;
    }

    /** {@code EI_ABIVERSION}, by which both vendors number their formats. */
    public int abiVersion() throws MalformedImageException {
        return bytes.u8(8);
    }

    /** {@code e_flags}, where both vendors name the processor. */
    public long flags() throws MalformedImageException {
        return bytes.u32(48);
    }

    /** Empty if the file has no section table. */
    public List<Section> sections() {
        return sections;
    }

    /** The first section of this name, or null. O(n). */
    public @Nullable Section section(String name) {
        for (Section section : sections) {
            if (section.name().equals(name)) {
                return section;
            }
        }
        return null;
    }

    /** The section with this index, which comes from the file. */
    public Section section(long index) throws MalformedImageException {
        if (index < 0 || index >= sections.size()) {
            throw new MalformedImageException("section " + index + " is named, but there are " + sections.size());
        }
        return sections.get((int) index);
    }

    /** The first section of this type, or null. */
    @Nullable
    Section sectionOfType(int type) {
        for (Section section : sections) {
            if (section.type() == type) {
                return section;
            }
        }
        return null;
    }

    /** A section's bytes; none for one that the loader fills with zeros. */
    public Bytes contents(Section section) throws MalformedImageException {
        return section.hasBytes() ? contents(bytes, section) : bytes.slice(0, 0, "section " + section.name());
    }

    private static Bytes contents(Bytes bytes, Section section) throws MalformedImageException {
        return bytes.slice(section.offset(), section.size(), "section " + section.name());
    }

    /** The full symbol table, or after stripping the dynamic one. */
    public Section symbolTable() throws MalformedImageException {
        Section full = sectionOfType(Section.SYMTAB);
        Section table = full != null ? full : sectionOfType(Section.DYNSYM);
        if (table == null) {
            throw new MalformedImageException(
                    sections.isEmpty() ? "the image has no section table" : "the image has no symbol table");
        }
        return table;
    }

    /** Every entry of a symbol table, in order. */
    public List<Symbol> symbols(Section table) throws MalformedImageException {
        StringTable names = new StringTable(contents(section(table.link())).toArray());
        ByteBuffer rows = ByteBuffer.wrap(contents(table).toArray()).order(ByteOrder.LITTLE_ENDIAN);
        Section extended = sectionOfType(Section.SYMTAB_SHNDX);
        List<Symbol> symbols = new ArrayList<>(rows.limit() / SYMBOL_SIZE);
        for (int at = 0; at <= rows.limit() - SYMBOL_SIZE; at += SYMBOL_SIZE) {
            long index = rows.getChar(at + 6);
            if (index == EXTENDED_INDEX && extended != null) {
                index = contents(extended).u32(4L * symbols.size());
            } else if (index >= FIRST_RESERVED_INDEX) {
                index = 0;
            }
            symbols.add(new Symbol(
                    names.at(Integer.toUnsignedLong(rows.getInt(at))),
                    Byte.toUnsignedInt(rows.get(at + 4)),
                    Byte.toUnsignedInt(rows.get(at + 5)),
                    index == 0 ? null : section(index),
                    rows.getLong(at + 8),
                    rows.getLong(at + 16)));
        }
        return symbols;
    }

    /** The compilers and linkers named in {@code .comment}. */
    public List<String> producers() throws MalformedImageException {
        Section comment = section(".comment");
        Set<String> names = new LinkedHashSet<>();
        if (comment != null) {
            names.addAll(List.of(contents(comment).text().split("\0", -1)));
            names.remove("");
        }
        return List.copyOf(names);
    }
}
