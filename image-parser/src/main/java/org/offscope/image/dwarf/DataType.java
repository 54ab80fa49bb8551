package org.offscope.image.dwarf;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A type of the user's program. Qualifiers and typedefs are looked through. */
public sealed interface DataType {
    DataType VOID = new Opaque("void");
    Scalar INT = new Scalar("int", Encoding.SIGNED, 4);
    Scalar LONG = new Scalar("long", Encoding.SIGNED, 8);
    Scalar DOUBLE = new Scalar("double", Encoding.FLOAT, 8);
    Scalar BOOL = new Scalar("bool", Encoding.BOOLEAN, 1);

    /** As the user would write it. */
    String name();

    /** Negative if it is not known. */
    long bytes();

    enum Encoding {
        SIGNED,
        UNSIGNED,
        FLOAT,
        BOOLEAN
    }

    record Scalar(String name, Encoding encoding, long bytes) implements DataType {}

    record Enumeration(String name, Scalar base, Map<Long, String> names) implements DataType {
        @Override
        public long bytes() {
            return base.bytes();
        }
    }

    /** What it points to is read on demand, as types lead back to themselves. */
    record Pointer(Supplier<DataType> target, boolean isReference) implements DataType {
        public static Pointer to(DataType type) {
            return new Pointer(() -> type, false);
        }

        @Override
        public String name() {
            return target.get().name() + (isReference ? " &" : " *");
        }

        @Override
        public long bytes() {
            return Long.BYTES;
        }
    }

    record Struct(String name, long bytes, Supplier<List<Member>> members) implements DataType {}

    /**
     * A field.
     *
     * @param name empty for a base class, and for a struct or union without a name
     * @param bits 0 unless it is a bit field
     */
    record Member(String name, DataType type, long bitOffset, int bits) {}

    /**
     * One dimension. In C the first is the outermost, and in Fortran the last.
     *
     * @param count negative if it is not known
     */
    record Array(DataType element, long lowerBound, long count, long stride) implements DataType {
        @Override
        public String name() {
            String inner = element.name();
            int at = element instanceof Array ? inner.indexOf('[') : inner.length();
            return inner.substring(0, at) + "[" + (count < 0 ? "" : count) + "]" + inner.substring(at);
        }

        @Override
        public long bytes() {
            return count < 0 || stride < 0 ? -1 : count * stride;
        }
    }

    /** A Fortran array whose place and shape stand in a descriptor. */
    record Described(String name, Shape shape) implements DataType {
        /** Reads the descriptor at an address. */
        @FunctionalInterface
        public interface Shape {
            /** Null if the array is not allocated. */
            @Nullable
            Placed at(long descriptor, DwarfExpression.Machine machine) throws IOException;
        }

        public record Placed(long address, DataType type) {}

        @Override
        public long bytes() {
            return -1;
        }
    }

    /** One whose values cannot be shown. */
    record Opaque(String name) implements DataType {
        @Override
        public long bytes() {
            return -1;
        }
    }
}
