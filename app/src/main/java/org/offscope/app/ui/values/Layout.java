package org.offscope.app.ui.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.Mapping;
import org.offscope.live.ValueType;
import org.offscope.live.expression.Part;
import org.offscope.live.expression.Scope;

/**
 * How a buffer's bytes are numbers. It repeats a group of them: one for an array of numbers, or the members of a struct.
 *
 * @param root the variable, where its type is known
 * @param columns the length of the rows of a matrix or the members of a struct; 0 if it has one dimension
 */
record Layout(Mapping mapping, @Nullable Part root, List<Leaf> leaves, int stride, int columns) {
    private static final int MOST_LEAVES = 4096;

    record Leaf(int offset, ValueType type) {}

    static Layout plain(Mapping mapping, ValueType type) {
        return new Layout(mapping, null, List.of(new Leaf(0, type)), type.bytes(), 0);
    }

    /** Empty if the type is not known, or the buffer is not a whole number of its elements. */
    static Optional<Layout> typed(Mapping mapping, Scope scope) {
        return Optional.ofNullable(mapping.name())
                .flatMap(name -> Part.covering(name, scope, mapping.deviceAddress(), mapping.bytes()))
                .flatMap(root -> {
                    DataType element = root.type();
                    long row = 0;
                    for (int rank = 0; element instanceof DataType.Array array; rank++) {
                        row = rank > 0 ? array.count() : 0;
                        element = array.element();
                    }
                    List<Leaf> leaves = new ArrayList<>();
                    collect(element, 0, leaves);
                    boolean fits = !leaves.isEmpty()
                            && leaves.size() < MOST_LEAVES
                            && element.bytes() <= mapping.bytes()
                            && element.bytes() <= Integer.MAX_VALUE
                            && (mapping.deviceAddress() - root.address()) % element.bytes() == 0;
                    return fits
                            ? Optional.of(new Layout(
                                    mapping,
                                    root,
                                    leaves,
                                    (int) element.bytes(),
                                    leaves.size() > 1 ? leaves.size() : Math.clamp(row, 0, Integer.MAX_VALUE)))
                            : Optional.empty();
                });
    }

    private static void collect(DataType type, long offset, List<Leaf> leaves) {
        switch (type) {
            case DataType.Struct struct ->
                struct.members().get().stream()
                        .filter(member -> member.bits() == 0)
                        .forEach(member -> collect(member.type(), offset + member.bitOffset() / Byte.SIZE, leaves));
            case DataType.Array array ->
                LongStream.range(0, Math.min(array.count(), MOST_LEAVES))
                        .takeWhile(_ -> leaves.size() < MOST_LEAVES)
                        .forEach(index -> collect(array.element(), offset + index * array.stride(), leaves));
            case DataType.Enumeration named -> collect(named.base(), offset, leaves);
            case DataType.Pointer _ -> leaves.add(new Leaf((int) offset, ValueType.U64));
            case DataType.Scalar scalar ->
                Stream.of(ValueType.values())
                        .filter(each -> each.bytes() == scalar.bytes()
                                && encodingOf(each)
                                        == (scalar.encoding() == DataType.Encoding.BOOLEAN
                                                ? DataType.Encoding.UNSIGNED
                                                : scalar.encoding()))
                        .forEach(each -> leaves.add(new Leaf((int) offset, each)));
            default -> {}
        }
    }

    private static DataType.Encoding encodingOf(ValueType type) {
        return switch (type) {
            case F32, F64 -> DataType.Encoding.FLOAT;
            case I8, I16, I32, I64 -> DataType.Encoding.SIGNED;
            case U8, U16, U32, U64 -> DataType.Encoding.UNSIGNED;
        };
    }

    long count() {
        return mapping.bytes() / stride * leaves.size();
    }

    long offsetOf(long index) {
        return index / leaves.size() * stride + leaves.get((int) (index % leaves.size())).offset;
    }

    ValueType typeOf(long index) {
        return leaves.get((int) (index % leaves.size())).type;
    }

    /** One of its numbers, with its name. */
    Part partOf(long index) {
        long address = mapping.deviceAddress() + offsetOf(index);
        ValueType type = typeOf(index);
        return root != null
                ? root.at(address)
                : new Part(
                        () -> Mapping.baseName(mapping.label()) + "[" + index + "]",
                        new DataType.Scalar(type.id(), encodingOf(type), type.bytes()),
                        address);
    }
}
