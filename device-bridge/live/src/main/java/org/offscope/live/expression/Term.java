package org.offscope.live.expression;

import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;

/**
 * A typed expression whose names are resolved. It can be evaluated many times, as for each thread at a breakpoint.
 *
 * @param number its address if it {@code isPlace}; otherwise its value: an integer or pointer extended to 64 bits, or the bits of a double
 * @param field null unless it is a bit field of the bytes at that address
 */
public record Term(
        DataType type,
        Computation number,
        boolean isPlace,
        @Nullable BitField field) {
    @FunctionalInterface
    public interface Computation {
        long get() throws IOException;
    }

    public record BitField(int shift, int bits) {}

    /** The value of a variable cannot be known. */
    public static final class Absent extends IOException {
        private static final long serialVersionUID = 1L;

        final String why;

        Absent(String name, String why) {
            super("'" + name + "' has no value here: " + why + ".");
            this.why = why;
        }
    }

    /** A name has no meaning in a scope. */
    public static final class Unknown extends IOException {
        private static final long serialVersionUID = 1L;

        private final String name;

        Unknown(String name, String sentence) {
            super(sentence);
            this.name = name;
        }

        public String name() {
            return name;
        }
    }

    public static Term place(DataType type, Computation address) {
        return new Term(type, address, true, null);
    }

    public static Term value(DataType type, Computation value) {
        return new Term(type, value, false, null);
    }

    /** A value that has the bits which it would have in memory. */
    public static Term ofBits(DataType type, Computation bits) {
        LongUnaryOperator widening = Arithmetic.widening(type);
        return value(type, () -> widening.applyAsLong(bits.get()));
    }

    public static Term absent(String name, DataType type, String why) {
        return place(type, () -> {
            throw new Absent(name, why);
        });
    }

    /** Its value, if it is a number or a pointer. */
    public Computation read(Scope scope) throws DebuggerException {
        if (!Arithmetic.isScalar(type)) {
            throw new DebuggerException("a number or pointer is needed, and this has the type " + type.name() + ".");
        }
        int bytes = (int) type.bytes();
        if (!isPlace) {
            return number;
        } else if (field != null) {
            int unused = Long.SIZE - field.bits;
            boolean isSigned = Arithmetic.encodingOf(type) == DataType.Encoding.SIGNED;
            return () -> {
                long high = scope.load(number.get(), bytes) << (unused - field.shift);
                return isSigned ? high >> unused : high >>> unused;
            };
        }
        LongUnaryOperator widening = Arithmetic.widening(type);
        return () -> widening.applyAsLong(scope.load(number.get(), bytes));
    }

    void write(Scope scope, long value) throws IOException {
        long bits = Arithmetic.toStored(type, value);
        long address = number.get();
        int bytes = (int) type.bytes();
        if (field != null) {
            long old = scope.load(address, bytes);
            bits = old ^ ((old ^ bits << field.shift) & (-1L >>> -field.bits << field.shift));
        }
        scope.store(address, bytes, bits);
    }
}
