package org.offscope.image.elf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Placement;
import org.offscope.image.openmp.Variable;
import org.offscope.image.openmp.Variables;

/** The variables of an ELF image. Pointers are zero in the file, so their targets come from the relocations. */
public final class ElfVariables implements Variables {
    /** A relocation's target: a symbol of {@code table} plus an addend, or with symbol 0 an address. */
    private record Relocation(Section table, int symbol, long addend) {}

    private final ElfFile elf;
    private final List<Symbol> symbols;
    private final Map<String, Variable> byName = new LinkedHashMap<>();
    private final Map<Long, Variable> byPlace = new HashMap<>();
    private final TreeMap<Long, Section> byAddress = new TreeMap<>();
    private final Map<Integer, List<Symbol>> symbolTables = new HashMap<>();
    private final Map<Integer, Map<Long, Relocation>> relocations = new HashMap<>();

    public ElfVariables(ElfFile elf) throws MalformedImageException {
        this.elf = elf;
        Section table = elf.symbolTable();
        this.symbols = elf.symbols(table);
        symbolTables.put(table.index(), symbols);
        for (Section section : elf.sections()) {
            if (section.isLoaded() && section.address() != 0 && section.size() > 0) {
                byAddress.put(section.address(), section);
            }
        }
        for (Symbol symbol : symbols) {
            Section section = symbol.section();
            if (section != null && symbol.isVariable()) {
                long offset = symbol.value() - section.address();
                Variable variable = new Stored(symbol.name(), section, offset, symbol.size(), symbol.isExported());
                byName.put(symbol.name(), variable);
                if (symbol.size() > 0) {
                    byPlace.put(placeKey(section, offset), variable);
                }
            }
        }
    }

    /** The image's symbol table. */
    public List<Symbol> symbols() {
        return symbols;
    }

    /** A whole section as one nameless variable. */
    public Variable of(Section section) {
        return new Stored(null, section, 0, section.size(), false);
    }

    @Override
    public Map<String, Variable> byName() {
        return byName;
    }

    @Override
    public boolean definesFunction(String name) {
        for (Symbol symbol : symbols) {
            if (symbol.isFunction() && symbol.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean containsText(String text) throws MalformedImageException {
        for (Section section : elf.sections()) {
            if (section.isData() && elf.contents(section).find(0, text) < section.size()) {
                return true;
            }
        }
        return false;
    }

    private static long placeKey(Section section, long offset) {
        return ((long) section.index() << 40) + offset;
    }

    private @Nullable Variable follow(Section section, long offset) throws MalformedImageException {
        // Linked AMD images list all relocations by address; objects and cubins list them for each section.
        boolean linked = section.address() != 0;
        Relocation relocation = relocationsOf(linked ? 0 : section.index()).get(section.address() + offset);
        if (relocation == null) {
            return null;
        }
        if (relocation.symbol() == 0) {
            Map.Entry<Long, Section> home = byAddress.floorEntry(relocation.addend());
            return home == null ? null : at(home.getValue(), relocation.addend());
        }
        Symbol symbol = symbolOf(relocation);
        Section home = symbol.section();
        return home == null ? null : at(home, symbol.value() + relocation.addend());
    }

    private @Nullable Variable at(Section section, long address) {
        long offset = address - section.address();
        if (offset < 0 || offset >= section.size()) {
            return null;
        }
        Variable variable = byPlace.get(placeKey(section, offset));
        if (variable == null) {
            variable = new Stored(null, section, offset, section.size() - offset, false);
            byPlace.put(placeKey(section, offset), variable);
        }
        return variable;
    }

    private Symbol symbolOf(Relocation relocation) throws MalformedImageException {
        List<Symbol> table = symbolTables.get(relocation.table().index());
        if (table == null) {
            table = elf.symbols(relocation.table());
            symbolTables.put(relocation.table().index(), table);
        }
        if (relocation.symbol() < 0 || relocation.symbol() >= table.size()) {
            throw new MalformedImageException(
                    "a relocation names symbol " + relocation.symbol() + ", which is missing");
        }
        return table.get(relocation.symbol());
    }

    private Map<Long, Relocation> relocationsOf(int target) throws MalformedImageException {
        Map<Long, Relocation> found = relocations.get(target);
        if (found == null) {
            found = new HashMap<>();
            for (Section section : elf.sections()) {
                if ((section.type() == Section.RELA || section.type() == Section.REL) && section.info() == target) {
                    readRelocations(section, found);
                }
            }
            relocations.put(target, found);
        }
        return found;
    }

    private void readRelocations(Section section, Map<Long, Relocation> into) throws MalformedImageException {
        boolean hasAddend = section.type() == Section.RELA;
        int rowSize = hasAddend ? 24 : 16;
        Section table = elf.section(section.link());
        ByteBuffer rows = ByteBuffer.wrap(elf.contents(section).toArray()).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at <= rows.limit() - rowSize; at += rowSize) {
            long addend = hasAddend ? rows.getLong(at + 16) : 0;
            into.put(rows.getLong(at), new Relocation(table, rows.getInt(at + 12), addend));
        }
    }

    private final class Stored extends Variable {
        private final Section section;
        private final long offset;

        Stored(@Nullable String name, Section section, long offset, long size, boolean exported) {
            super(name, size, placement(section, offset, exported));
            this.section = section;
            this.offset = offset;
        }

        private static Placement placement(Section section, long offset, boolean exported) {
            return section.hasBytes()
                    ? new Placement(
                            section.name(),
                            Placement.Storage.IN_FILE,
                            OptionalLong.of(section.offset() + offset),
                            exported)
                    : new Placement(section.name(), Placement.Storage.ZERO_FILLED, OptionalLong.empty(), exported);
        }

        @Override
        public byte[] read(int length) throws MalformedImageException {
            if (!section.hasBytes()) {
                return new byte[length];
            }
            if (offset < 0 || length > section.size() - offset) {
                String variable = name() == null ? "a variable" : name();
                throw new MalformedImageException(variable + " lies outside its section " + section.name());
            }
            return elf.bytes()
                    .slice(section.offset() + offset, length, "a variable")
                    .toArray();
        }

        @Override
        public @Nullable Variable pointerAt(int position) throws MalformedImageException {
            return follow(section, offset + position);
        }
    }
}
