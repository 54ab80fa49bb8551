package org.offscope.image.dwarf;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.Form.Kind;

/** A debugging information entry. An attribute that is damaged reads as absent. */
public final class Die {
    private static final int MOST_ORIGINS = 8;
    private static final Set<Long> FORTRAN = Set.of(0x07L, 0x08L, 0x0eL, 0x22L, 0x23L, 0x2dL);

    private final Unit unit;
    private final @Nullable Die parent;
    private final Unit.Abbreviation kind;
    private final long[] values;
    private final List<Die> children;

    Die(Unit unit, @Nullable Die parent, Unit.Abbreviation kind, long[] values) {
        this.unit = unit;
        this.parent = parent;
        this.kind = kind;
        this.values = values;
        children = kind.hasChildren() ? new ArrayList<>() : List.of();
        if (parent != null) {
            parent.children.add(this);
        }
    }

    public int tag() {
        return kind.tag();
    }

    public @Nullable Die parent() {
        return parent;
    }

    public List<Die> children() {
        return children;
    }

    public boolean isVariable() {
        return tag() == Dwarf.TAG_VARIABLE || tag() == Dwarf.TAG_PARAMETER;
    }

    /** Whether the compiler made it up. */
    public boolean isArtificial() {
        return number(Dwarf.ARTIFICIAL, 0) != 0;
    }

    /** Whether it belongs to a function that was inlined here. */
    public boolean isInlined() {
        return Stream.iterate(this, Objects::nonNull, Die::parent).anyMatch(die -> die.tag() == Dwarf.TAG_INLINED);
    }

    /** All entries below it. */
    public Stream<Die> descendants() {
        List<Die> all = new ArrayList<>(children);
        for (int i = 0; i < all.size(); i++) {
            all.addAll(all.get(i).children);
        }
        return all.stream();
    }

    /** A variable's offset among its function's local variables, or -1 if it does not lie there. */
    public long frameOffset() {
        DwarfExpression location = expression(Dwarf.LOCATION);
        return location == null ? -1 : location.frameOffset();
    }

    /** With the namespaces, classes or modules around it. */
    public String qualifiedName() {
        StringBuilder name = new StringBuilder(name());
        for (Die outer = holderOf(Dwarf.NAME).parent;
                outer != null && outer.tag() != Dwarf.TAG_UNIT && outer.tag() != Dwarf.TAG_SUBPROGRAM;
                outer = outer.parent) {
            name.insert(0, outer.name().isEmpty() ? "" : outer.name() + "::");
        }
        return name.toString();
    }

    /** Whether a user may call it that, leaving out any of the outer names. */
    public boolean isCalled(String asked) {
        return asked.endsWith(name()) && !name().isEmpty() && ("::" + qualifiedName()).endsWith("::" + asked);
    }

    public boolean isFortran() {
        return FORTRAN.contains(unit.dies.getFirst().number(Dwarf.LANGUAGE, 0));
    }

    private int indexOf(int attribute) {
        for (int i = 0; i < values.length; i++) {
            if (kind.attributes().get(i).name() == attribute) {
                return i;
            }
        }
        return -1;
    }

    private @Nullable Kind kindOf(int attribute) {
        int index = indexOf(attribute);
        return index < 0 ? null : kind.attributes().get(index).form().kind();
    }

    /** Whether this very entry has it. */
    public boolean has(int attribute) {
        return indexOf(attribute) >= 0;
    }

    /** The entry that has an attribute: this, or the one that it is an instance or the definition of. */
    private Die holderOf(int attribute) {
        Die at = this;
        for (int i = 0; i < MOST_ORIGINS && !at.has(attribute); i++) {
            Die origin = at.ownReference(at.has(Dwarf.ABSTRACT_ORIGIN) ? Dwarf.ABSTRACT_ORIGIN : Dwarf.SPECIFICATION);
            if (origin == null) {
                break;
            }
            at = origin;
        }
        return at;
    }

    public long number(int attribute, long otherwise) {
        Die holder = holderOf(attribute);
        return holder.kindOf(attribute) == Kind.NUMBER ? holder.values[holder.indexOf(attribute)] : otherwise;
    }

    public @Nullable Die reference(int attribute) {
        return holderOf(attribute).ownReference(attribute);
    }

    private @Nullable Die ownReference(int attribute) {
        return switch (kindOf(attribute)) {
            case REFERENCE -> unit.byOffset.get(unit.start + values[indexOf(attribute)]);
            case GLOBAL_REFERENCE -> unit.info.dieAt(values[indexOf(attribute)]);
            case null, default -> null;
        };
    }

    /** Empty if it has none. */
    public String name() {
        return holderOf(Dwarf.NAME).text(Dwarf.NAME);
    }

    /** The name of a function or variable for the linker. */
    public String symbol() {
        String linkage = holderOf(Dwarf.LINKAGE_NAME).text(Dwarf.LINKAGE_NAME)
                + holderOf(Dwarf.MIPS_LINKAGE_NAME).text(Dwarf.MIPS_LINKAGE_NAME);
        return linkage.isEmpty() ? name() : linkage;
    }

    String text(int attribute) {
        long value = has(attribute) ? values[indexOf(attribute)] : 0;
        try {
            return switch (kindOf(attribute)) {
                case TEXT -> unit.info.string("info", value);
                case STRING -> unit.info.string("str", value);
                case LINE_STRING -> unit.info.string("line_str", value);
                case STRING_INDEX ->
                    unit.info.string(
                            "str", unit.indexed("str_offsets", Dwarf.STRING_OFFSETS_BASE, value, unit.offsetBytes));
                case null, default -> "";
            };
        } catch (MalformedImageException _) {
            return "";
        }
    }

    /** Null unless the attribute is one expression. A list of them is not read. */
    public @Nullable DwarfExpression expression(int attribute) {
        if (kindOf(attribute) != Kind.BLOCK) {
            return null;
        }
        int index = indexOf(attribute);
        try {
            DwarfReader in = DwarfReader.at(unit.info.section("info"), values[index]);
            long length = unit.number(in, kind.attributes().get(index).form());
            return new DwarfExpression(
                    unit.info.section("info").slice(in.position(), length, "an expression"), unit.info.isCubin());
        } catch (MalformedImageException _) {
            return null;
        }
    }

    /** Where it is declared, or where an inlined function was called; line 0 if that is not told. */
    public FileLine declaration() {
        return holderOf(Dwarf.DECL_LINE).place(Dwarf.DECL_FILE, Dwarf.DECL_LINE);
    }

    public FileLine callSite() {
        return place(Dwarf.CALL_FILE, Dwarf.CALL_LINE);
    }

    private FileLine place(int file, int line) {
        return new FileLine(unit.file(number(file, -1)), (int) number(line, 0), 0);
    }

    long address(int attribute) throws MalformedImageException {
        long value = has(attribute) ? values[indexOf(attribute)] : 0;
        return switch (kindOf(attribute)) {
            case ADDRESS -> unit.info.relocate(value, unit.info.section("info").u64(value));
            case ADDRESS_INDEX -> unit.indexed("addr", Dwarf.ADDRESS_BASE, value, Long.BYTES);
            case null, default -> value;
        };
    }

    /** In a cubin, where every function starts at 0, the symbol of the function that its addresses count from. */
    public String codeSymbol() {
        return kindOf(Dwarf.LOW_PC) == Kind.ADDRESS ? unit.info.symbolAt(values[indexOf(Dwarf.LOW_PC)]) : "";
    }

    /** Where a function's code begins; 0 if that is not told. */
    public long entryAddress() {
        try {
            return address(Dwarf.LOW_PC);
        } catch (MalformedImageException _) {
            return 0;
        }
    }

    /** Whether its code has an address. */
    public boolean holds(long address) {
        try {
            if (has(Dwarf.RANGES)) {
                return unit.rangesHold(values[indexOf(Dwarf.RANGES)], kindOf(Dwarf.RANGES) == Kind.LIST_INDEX, address);
            }
            long low = address(Dwarf.LOW_PC);
            return address >= low
                    && address < address(Dwarf.HIGH_PC) + (kindOf(Dwarf.HIGH_PC) == Kind.NUMBER ? low : 0);
        } catch (MalformedImageException _) {
            return false;
        }
    }

    /** This function, and then the blocks and inlined functions in it that have an address, outermost first. */
    public List<Die> scopesAt(long address) {
        List<Die> scopes = new ArrayList<>();
        for (Die scope = this;
                scope != null;
                scope = scope.children.stream()
                        .filter(child -> (child.tag() == Dwarf.TAG_BLOCK || child.tag() == Dwarf.TAG_INLINED)
                                && child.holds(address))
                        .findFirst()
                        .orElse(null)) {
            scopes.add(scope);
        }
        return scopes;
    }

    /** A function's parameters, in their order. */
    public List<Die> parameters() {
        Die abstracted = ownReference(Dwarf.ABSTRACT_ORIGIN);
        return (abstracted != null ? abstracted : this)
                .children.stream()
                        .filter(child -> child.tag() == Dwarf.TAG_PARAMETER)
                        .toList();
    }

    /** That of a variable or member. */
    public DataType type() {
        return TypeReader.of(reference(Dwarf.TYPE));
    }
}
