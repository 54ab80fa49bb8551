package org.offscope.image.dwarf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType.Encoding;

/** Makes types from their entries. */
final class TypeReader {
    /** Only a damaged type is made of more, as by being made of itself. */
    private static final int DEEPEST = 64;

    private static final int COMPLEX = 3;

    private TypeReader() {}

    static boolean isNamedType(Die die) {
        return Set.of(Dwarf.TAG_STRUCTURE, Dwarf.TAG_CLASS, Dwarf.TAG_UNION, Dwarf.TAG_ENUMERATION, Dwarf.TAG_TYPEDEF)
                        .contains(die.tag())
                && !die.has(Dwarf.DECLARATION);
    }

    static DataType of(@Nullable Die die) {
        return of(die, "", 0);
    }

    /** {@code alias} names a struct that has no name of its own. */
    private static DataType of(@Nullable Die die, String alias, int depth) {
        if (die == null || depth > DEEPEST) {
            return DataType.VOID;
        }
        String name = die.name().isEmpty() ? alias : die.name();
        Die inner = die.reference(Dwarf.TYPE);
        long bytes = die.number(Dwarf.BYTE_SIZE, -1);
        return switch (die.tag()) {
            case Dwarf.TAG_BASE -> base(name, (int) die.number(Dwarf.ENCODING, 0), bytes);
            case Dwarf.TAG_TYPEDEF, Dwarf.TAG_CONST, Dwarf.TAG_VOLATILE, Dwarf.TAG_RESTRICT, Dwarf.TAG_ATOMIC ->
                of(inner, name, depth + 1);
            case Dwarf.TAG_POINTER, Dwarf.TAG_REFERENCE, Dwarf.TAG_RVALUE_REFERENCE ->
                new DataType.Pointer(() -> of(inner, "", depth + 1), die.tag() != Dwarf.TAG_POINTER);
            case Dwarf.TAG_STRUCTURE, Dwarf.TAG_CLASS, Dwarf.TAG_UNION ->
                die.has(Dwarf.DECLARATION)
                        ? new DataType.Opaque(name)
                        : new DataType.Struct(name.isEmpty() ? "struct" : name, bytes, () -> members(die, depth + 1));
            case Dwarf.TAG_ENUMERATION ->
                enumeration(die, name, of(inner, "", depth + 1) instanceof DataType.Scalar base ? base : DataType.INT);
            case Dwarf.TAG_ARRAY -> array(die, of(inner, "", depth + 1));
            default -> new DataType.Opaque(name.isEmpty() ? "function" : name);
        };
    }

    private static DataType base(String name, int encoding, long bytes) {
        if (encoding == COMPLEX) {
            DataType part = base(bytes == Long.BYTES ? "float" : "double", 4, bytes / 2);
            return new DataType.Struct(
                    name,
                    bytes,
                    () -> List.of(
                            new DataType.Member("re", part, 0, 0), new DataType.Member("im", part, bytes * 4, 0)));
        }
        Encoding kind = switch (encoding) {
            case 2 -> Encoding.BOOLEAN;
            case 4 -> Encoding.FLOAT;
            case 5, 6 -> Encoding.SIGNED;
            default -> Encoding.UNSIGNED;
        };
        return bytes > Long.BYTES || Long.bitCount(bytes) != 1
                ? new DataType.Opaque(name)
                : new DataType.Scalar(name, kind, bytes);
    }

    private static DataType enumeration(Die die, String name, DataType.Scalar base) {
        Map<Long, String> names = new HashMap<>();
        die.children().forEach(each -> names.putIfAbsent(each.number(Dwarf.CONST_VALUE, 0), each.name()));
        return new DataType.Enumeration(name, base, names);
    }

    /** Static members and virtual bases have no fixed place, and are left out. */
    private static List<DataType.Member> members(Die struct, int depth) {
        List<DataType.Member> members = new ArrayList<>();
        for (Die each : struct.children()) {
            boolean isField = (each.tag() == Dwarf.TAG_MEMBER || each.tag() == Dwarf.TAG_INHERITANCE)
                    && !each.has(Dwarf.DECLARATION);
            DwarfExpression computed = each.expression(Dwarf.MEMBER_LOCATION);
            long offset = computed != null ? computed.memberOffset() : each.number(Dwarf.MEMBER_LOCATION, 0);
            if (isField && offset >= 0) {
                DataType type = of(each.reference(Dwarf.TYPE), "", depth);
                long bits = Math.clamp(each.number(Dwarf.BIT_SIZE, 0), 0, Long.SIZE);
                // The older attribute counts from the highest bit of a storage unit.
                long within = each.has(Dwarf.BIT_OFFSET)
                        ? each.number(Dwarf.BYTE_SIZE, type.bytes()) * Byte.SIZE
                                - each.number(Dwarf.BIT_OFFSET, 0)
                                - bits
                        : each.number(Dwarf.DATA_BIT_OFFSET, 0);
                members.add(new DataType.Member(each.name(), type, offset * Byte.SIZE + within, (int) bits));
            }
        }
        return members;
    }

    private static DataType array(Die die, DataType element) {
        List<Die> dimensions = die.children().stream()
                .filter(each -> each.tag() == Dwarf.TAG_SUBRANGE)
                .limit(DEEPEST)
                .toList();
        DwarfExpression data = die.expression(Dwarf.DATA_LOCATION);
        if (data == null) {
            try {
                return nest(
                        die,
                        dimensions,
                        element,
                        (of, attribute, otherwise) -> of.has(attribute) ? of.number(attribute, -1) : otherwise);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
        return new DataType.Described(
                element.name() + "(" + ",:".repeat(dimensions.size()).replaceFirst(",", "") + ")",
                (descriptor, machine) -> {
                    Bounds bounds = (of, attribute, otherwise) -> {
                        DwarfExpression computed = of.expression(attribute);
                        return computed != null
                                ? computed.evaluate(machine, descriptor).number()
                                : of.number(attribute, otherwise);
                    };
                    boolean exists =
                            bounds.of(die, Dwarf.ALLOCATED, 1) != 0 && bounds.of(die, Dwarf.ASSOCIATED, 1) != 0;
                    return exists
                            ? new DataType.Described.Placed(
                                    data.evaluate(machine, descriptor).number(), nest(die, dimensions, element, bounds))
                            : null;
                });
    }

    @FunctionalInterface
    private interface Bounds {
        long of(Die die, int attribute, long otherwise) throws IOException;
    }

    private static DataType nest(Die array, List<Die> dimensions, DataType element, Bounds bounds) throws IOException {
        DataType type = element;
        for (Die each : array.isFortran() ? dimensions : dimensions.reversed()) {
            long lower = bounds.of(each, Dwarf.LOWER_BOUND, array.isFortran() ? 1 : 0);
            long count = each.has(Dwarf.UPPER_BOUND) && each.reference(Dwarf.UPPER_BOUND) == null
                    ? bounds.of(each, Dwarf.UPPER_BOUND, 0) - lower + 1
                    : bounds.of(each, Dwarf.COUNT, -1);
            boolean isPlaced = each.reference(Dwarf.LOWER_BOUND) == null;
            type = isPlaced
                    ? new DataType.Array(type, lower, count, bounds.of(each, Dwarf.BYTE_STRIDE, type.bytes()))
                    : new DataType.Opaque("array");
        }
        return type;
    }
}
