package org.offscope.image.dwarf;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;

/** One compile unit, read whole, as far as it is undamaged. */
final class Unit {
    private static final int DEEPEST = 256;

    /** The tag and the attributes of one kind of entry. */
    record Abbreviation(int tag, boolean hasChildren, List<Attribute> attributes) {}

    /** {@code implicit} is the value of one that takes no bytes. */
    record Attribute(int name, Form form, long implicit) {}

    final DebugInfo info;
    final long start;
    final int version;
    final int offsetBytes;
    final Map<Long, Die> byOffset = new HashMap<>();
    /** In the order of the file; the first is the root. */
    final List<Die> dies = new ArrayList<>();

    private @Nullable List<String> files;

    Unit(DebugInfo info, long start) throws MalformedImageException {
        this.info = info;
        this.start = start;
        DwarfReader whole = DwarfReader.at(info.section("info"), start);
        long length = whole.fixed(Integer.BYTES);
        offsetBytes = length == 0xffffffffL ? Long.BYTES : Integer.BYTES;
        DwarfReader in = whole.take(offsetBytes == Long.BYTES ? whole.fixed(Long.BYTES) : length);
        version = (int) in.fixed(Short.BYTES);
        // From version 5 the kind of unit and the size of an address come first. Only whole units are read, not
        // skeletons or types.
        boolean plain = version < 5 || (in.u8() == 1 && in.u8() == Long.BYTES);
        long abbreviations = relocated(in, offsetBytes);
        if (plain && version >= 2 && (version >= 5 || in.u8() == Long.BYTES)) {
            try {
                readEntries(in, abbreviations(abbreviations));
            } catch (MalformedImageException _) { // What came before the damage is still of use.
            }
        }
    }

    private long relocated(DwarfReader in, int bytes) throws MalformedImageException {
        long at = in.position();
        return info.relocate(at, in.fixed(bytes));
    }

    private Map<Long, Abbreviation> abbreviations(long offset) throws MalformedImageException {
        Map<Long, Abbreviation> all = new HashMap<>();
        DwarfReader in = DwarfReader.at(info.section("abbrev"), offset);
        for (long code = in.leb128(false); code != 0; code = in.hasMore() ? in.leb128(false) : 0) {
            Abbreviation each = new Abbreviation((int) in.leb128(false), in.u8() != 0, new ArrayList<>());
            for (long name = in.leb128(false), form = in.leb128(false);
                    name != 0;
                    name = in.leb128(false), form = in.leb128(false)) {
                if (each.attributes().size() > DEEPEST) {
                    throw new MalformedImageException("a DWARF entry has too many attributes");
                }
                each.attributes()
                        .add(new Attribute(
                                (int) name, Form.of(form, version), form == Form.IMPLICIT_CODE ? in.leb128(true) : 1));
            }
            all.put(code, each);
        }
        return all;
    }

    private void readEntries(DwarfReader in, Map<Long, Abbreviation> abbreviations) throws MalformedImageException {
        Deque<Die> open = new ArrayDeque<>();
        while (in.hasMore()) {
            long offset = in.position();
            long code = in.leb128(false);
            if (code == 0) {
                open.poll();
                continue;
            }
            Abbreviation kind = abbreviations.get(code);
            if (kind == null || open.size() > DEEPEST) {
                throw new MalformedImageException("a DWARF entry is of no known kind");
            }
            long[] values = new long[kind.attributes().size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = readValue(in, kind.attributes().get(i));
            }
            Die die = new Die(this, open.peek(), kind, values);
            dies.add(die);
            byOffset.put(offset, die);
            if (kind.hasChildren()) {
                open.push(die);
            }
        }
    }

    /** For text, a block and an address, it is where they stand in the section. */
    private long readValue(DwarfReader in, Attribute attribute) throws MalformedImageException {
        long at = in.position();
        Form form = attribute.form();
        switch (form.kind()) {
            case TEXT -> in.skipString();
            case BLOCK -> in.skip(number(in, form));
            case ADDRESS -> in.skip(Long.BYTES);
            default -> {
                return form.bytes() == 0 ? attribute.implicit() : number(in, form);
            }
        }
        return at;
    }

    long number(DwarfReader in, Form form) throws MalformedImageException {
        return switch (form.bytes()) {
            case Form.VARIABLE, Form.SIGNED -> in.leb128(form.bytes() == Form.SIGNED);
            case Form.OFFSET -> relocated(in, offsetBytes);
            default -> relocated(in, form.bytes());
        };
    }

    /** An entry of one of DWARF 5's tables, whose start the root gives in an attribute. */
    long indexed(String section, int base, long index, int bytes) throws MalformedImageException {
        return DwarfReader.at(info.section(section), dies.getFirst().number(base, 0) + index * bytes)
                .fixed(bytes);
    }

    synchronized String file(long number) {
        if (files == null) {
            files = LineTable.files(
                    info.section("line").segment(),
                    dies.getFirst().number(Dwarf.LINE_TABLE, -1),
                    info.section("line_str").segment());
        }
        return number >= 0 && number < files.size() ? files.get((int) number) : "";
    }

    /** Whether one of a list of ranges has an address. */
    boolean rangesHold(long list, boolean isIndex, long address) throws MalformedImageException {
        long base = dies.getFirst().address(Dwarf.LOW_PC);
        if (version < 5) {
            DwarfReader in = DwarfReader.at(info.section("ranges"), list);
            for (long low = in.fixed(8), high = in.fixed(8);
                    low != 0 || high != 0;
                    low = in.fixed(8), high = in.fixed(8)) {
                if (low == -1) {
                    base = high;
                } else if (address >= base + low && address < base + high) {
                    return true;
                }
            }
            return false;
        }
        long offset = isIndex
                ? dies.getFirst().number(Dwarf.RANGE_LISTS_BASE, 0)
                        + indexed("rnglists", Dwarf.RANGE_LISTS_BASE, list, offsetBytes)
                : list;
        DwarfReader in = DwarfReader.at(info.section("rnglists"), offset);
        // The kinds: 1 and 5 set the base, 2 and 6 have two addresses, 3 and 7 an address and a length, and 4 two
        // offsets. Up to 3, addresses are indexes.
        for (int kind = in.u8(); kind != 0; kind = in.u8()) {
            long low = kind == 4 ? base + in.leb128(false) : listAddress(in, kind);
            if (kind == 1 || kind == 5) {
                base = low;
                continue;
            }
            long high = kind == 2 || kind == 6 ? listAddress(in, kind) : (kind == 4 ? base : low) + in.leb128(false);
            if (address >= low && address < high) {
                return true;
            }
        }
        return false;
    }

    private long listAddress(DwarfReader in, int kind) throws MalformedImageException {
        return kind <= 3 ? indexed("addr", Dwarf.ADDRESS_BASE, in.leb128(false), Long.BYTES) : in.fixed(Long.BYTES);
    }
}
