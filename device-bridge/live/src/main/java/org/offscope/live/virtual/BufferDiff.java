package org.offscope.live.virtual;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import org.offscope.live.expression.Part;
import org.offscope.virtual.Memory;

/**
 * Compares two copies of a buffer element by element, leaving out pointers and padding.
 *
 * @param address where the first lies on its device
 * @param tolerance by how much two reals may differ: absolutely up to a magnitude of 1, and relatively above that
 */
public record BufferDiff(MemorySegment a, MemorySegment b, long address, double tolerance) {
    /**
     * The first element that differs, and how many do. Without a type the elements are words of 8 bytes, and the differences are NaN.
     *
     * @param difference B's value less A's
     * @param largest the greatest magnitude of any element's difference
     */
    public record Result(String element, String a, String b, double difference, long count, double largest) {}

    Optional<Result> compare(String name, Supplier<Optional<Part>> typed) {
        long size = Math.min(a.byteSize(), b.byteSize());
        long at = nextMismatch(0, size);
        Part root = at == size ? null : typed.get().orElse(null);
        Result first = null;
        long count = 0;
        double largest = 0;
        while (at < size) {
            Part part = root == null ? null : root.at(address + at);
            long start = part == null ? at & -Long.BYTES : part.isNumber() ? part.address() - address : at;
            long bytes = part == null
                    ? Math.min(Long.BYTES, size - start)
                    : part.isNumber() ? part.type().bytes() : 1;
            if (start >= 0 && start + bytes <= size) {
                MemorySegment one = a.asSlice(start, bytes);
                MemorySegment other = b.asSlice(start, bytes);
                if (part == null
                        ? !(isPointer(one) && isPointer(other))
                        : part.isNumber() && differs(part, one, other)) {
                    double difference = part == null ? Double.NaN : part.value(other) - part.value(one);
                    first = first != null
                            ? first
                            : part == null
                                    ? new Result("byte " + at + " of " + name, hex(one), hex(other), difference, 0, 0)
                                    : new Result(
                                            part.name().get(), part.print(one), part.print(other), difference, 0, 0);
                    count++;
                    largest = Math.max(largest, Math.abs(difference));
                }
            }
            at = nextMismatch(Math.min(size, Math.max(at + 1, start + bytes)), size);
        }
        return first == null
                ? Optional.empty()
                : Optional.of(new Result(first.element, first.a, first.b, first.difference, count, largest));
    }

    private long nextMismatch(long from, long size) {
        long found = MemorySegment.mismatch(a, from, size, b, from, size);
        return found < 0 ? size : from + found;
    }

    private boolean differs(Part part, MemorySegment one, MemorySegment other) {
        double x = part.value(one);
        double y = part.value(other);
        return !part.isReal()
                || ((Double.isFinite(x) && Double.isFinite(y))
                        ? Math.abs(x - y) > tolerance * Math.max(1, Math.max(Math.abs(x), Math.abs(y)))
                        : Double.compare(x, y) != 0);
    }

    /** One of the device's, or one in the ranges where Linux puts a program, its heap and its stack. */
    private static boolean isPointer(MemorySegment word) {
        long value = word.byteSize() == Long.BYTES ? word.get(ValueLayout.JAVA_LONG_UNALIGNED, 0) : 0;
        return Memory.looksLikeAddress(value) || (value >>> 40 >= 0x55 && value >>> 40 <= 0x7f);
    }

    private static String hex(MemorySegment bytes) {
        return HexFormat.ofDelimiter(" ").formatHex(bytes.toArray(ValueLayout.JAVA_BYTE));
    }
}
