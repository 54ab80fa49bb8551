package org.offscope.live.expression;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Optional;
import java.util.function.Supplier;
import org.offscope.image.dwarf.DataType;

/** A variable in device memory, or a member or element of one, that can say its name. */
public record Part(Supplier<String> name, DataType type, long address) {
    /** The variable or mapped section that lies in a buffer, or the array that it points to there. */
    public static Optional<Part> covering(String section, Scope scope, long buffer, long bytes) {
        String name = section.replaceFirst("\\[[^\\[\\]]*:.*]$", "");
        // Where only a section is mapped, the variable may begin before it.
        long lowest = name.equals(section) ? buffer : buffer - Integer.MAX_VALUE;
        try {
            Term term = Expression.parse(name).compile(scope);
            long place = term.isPlace() ? term.number().get() : 0;
            if (place >= lowest && place < buffer + bytes && place + term.type().bytes() > buffer) {
                return Optional.of(new Part(() -> name, term.type(), place));
            }
            long target =
                    term.type() instanceof DataType.Pointer ? term.read(scope).get() : 0;
            if (term.type() instanceof DataType.Pointer pointer && target >= lowest && target < buffer + bytes) {
                DataType element = pointer.target().get();
                return Optional.of(
                                element instanceof DataType.Struct
                                                && element.bytes() >= bytes
                                                && target <= buffer
                                                && buffer - target < element.bytes()
                                        ? new Part(() -> "*" + name, element, target)
                                        : new Part(
                                                () -> name,
                                                new DataType.Array(element, 0, -1, element.bytes()),
                                                target))
                        .filter(_ -> element.bytes() > 0);
            }
        } catch (IOException _) {
            // It has no value here, so another name must do.
        }
        return Optional.empty();
    }

    /** The innermost part that has a byte, such as {@code grid[2][5].u}. An index may be outside its array, and padding gives its struct. */
    public Part at(long wanted) {
        long offset = wanted - address;
        if (type instanceof DataType.Array array && array.stride() > 0) {
            long index = Math.floorDiv(offset, array.stride());
            return new Part(
                            () -> name.get() + "[" + (index + array.lowerBound()) + "]",
                            array.element(),
                            address + index * array.stride())
                    .at(wanted);
        } else if (type instanceof DataType.Struct struct) {
            for (DataType.Member member : struct.members().get()) {
                long start = member.bitOffset() / Byte.SIZE;
                if (member.bits() == 0
                        && offset >= start
                        && offset < start + member.type().bytes()) {
                    return new Part(() -> withMember(name.get(), member.name()), member.type(), address + start)
                            .at(wanted);
                }
            }
        }
        return this;
    }

    private static String withMember(String struct, String member) {
        return member.isEmpty()
                ? struct
                : struct.startsWith("*") ? struct.substring(1) + "->" + member : struct + "." + member;
    }

    /** Whether it is a number that {@link #value} can read. */
    public boolean isNumber() {
        return Arithmetic.isScalar(type) && !(type instanceof DataType.Pointer);
    }

    public boolean isReal() {
        return Arithmetic.isReal(type);
    }

    /** From a copy of its bytes. */
    public double value(MemorySegment copy) {
        long bits = 0;
        for (long at = type.bytes() - 1; at >= 0; at--) {
            bits = bits << Byte.SIZE | Byte.toUnsignedLong(copy.get(ValueLayout.JAVA_BYTE, at));
        }
        long wide = Arithmetic.widening(type).applyAsLong(bits);
        return isReal() ? Double.longBitsToDouble(wide) : (double) wide;
    }

    public Located located() {
        return new Located(Term.place(type, () -> address), address);
    }

    public String print(MemorySegment copy) {
        return located().print(copy);
    }
}
