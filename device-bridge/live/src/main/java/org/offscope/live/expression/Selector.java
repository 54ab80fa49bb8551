package org.offscope.live.expression;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Term.Computation;

/** The members, elements and sections of values, and what pointers lead to. */
final class Selector {
    /** A subscript whose numbers are known to be integers. */
    record Index(@Nullable Computation first, @Nullable Computation end, boolean isSection, boolean isFortran) {}

    private final Scope scope;
    private boolean hasReadValues;

    Selector(Scope scope) {
        this.scope = scope;
    }

    /** Whether a type depends on values, as a section's does, so that the terms hold for this moment alone. */
    boolean hasReadValues() {
        return hasReadValues;
    }

    /** What a reference stands for, and the array of a descriptor. */
    Term settle(Term term) throws IOException {
        if (term.type() instanceof DataType.Pointer pointer && pointer.isReference()) {
            return settle(Term.place(pointer.target().get(), term.read(scope)));
        } else if (term.type() instanceof DataType.Described described) {
            hasReadValues = true;
            DataType.Described.Placed placed =
                    described.shape().at(term.number().get(), address -> scope.load(address, Long.BYTES));
            return placed == null
                    ? Term.absent(described.name(), DataType.INT, "not allocated")
                    : Term.place(placed.type(), placed::address);
        }
        return term;
    }

    /** An array becomes a pointer to its first element. */
    static Term decay(Term term) {
        return term.type() instanceof DataType.Array array
                ? Term.value(DataType.Pointer.to(array.element()), term.number())
                : term;
    }

    Term target(Term term) throws IOException {
        Term pointer = decay(term);
        if (!(pointer.type() instanceof DataType.Pointer type)) {
            throw new DebuggerException(
                    "a pointer is needed, and this has the type " + term.type().name() + ".");
        }
        return settle(Term.place(type.target().get(), pointer.read(scope)));
    }

    /** A dot goes through a pointer as an arrow does. */
    Term member(Term of, String name) throws IOException {
        Term found = findMember(of, name);
        if (found == null) {
            throw new DebuggerException(of.type().name() + " has no member '" + name + "'.");
        }
        return found;
    }

    @Nullable
    Term findMember(Term of, String name) throws IOException {
        Term struct = of.type() instanceof DataType.Pointer ? target(of) : of;
        Term found = null;
        if (struct.type() instanceof DataType.Struct type && struct.isPlace()) {
            List<DataType.Member> members = type.members().get();
            for (DataType.Member each : members) {
                if (each.name().equals(name)) {
                    return settle(placeOf(struct, each));
                }
            }
            for (int i = 0; found == null && i < members.size(); i++) {
                found = members.get(i).name().isEmpty() && members.get(i).type() instanceof DataType.Struct
                        ? findMember(placeOf(struct, members.get(i)), name)
                        : null;
            }
        }
        return found;
    }

    static Term placeOf(Term struct, DataType.Member member) {
        // A bit field lies in a unit of its type, unless the struct is packed.
        long unit = member.bits() == 0 ? Byte.SIZE : Math.max(1, member.type().bytes()) * Byte.SIZE;
        long shift = member.bitOffset() % unit + member.bits() <= unit
                ? member.bitOffset() % unit
                : member.bitOffset() % Byte.SIZE;
        long offset = (member.bitOffset() - shift) / Byte.SIZE;
        if (shift + member.bits() > unit) {
            return Term.absent(member.name(), member.type(), "it is packed across words");
        }
        return new Term(
                member.type(),
                () -> struct.number().get() + offset,
                true,
                member.bits() == 0 ? null : new Term.BitField((int) shift, member.bits()));
    }

    Term elements(Term of, List<Index> indexes) throws IOException {
        if (indexes.isEmpty()) {
            return of;
        }
        Index index = indexes.getFirst();
        List<Index> rest = indexes.subList(1, indexes.size());
        DataType.Array array = shapeOf(of);
        Computation start = of.type() instanceof DataType.Array ? of.number() : of.read(scope);
        if (!index.isSection) {
            Computation at = Objects.requireNonNull(index.first);
            return elements(settle(Term.place(array.element(), () -> start.get() + offsetOf(array, at.get()))), rest);
        }
        hasReadValues = true;
        long first = index.first == null ? array.lowerBound() : index.first.get();
        long count = countOf(array, first, index);
        long last = Math.max(first, first + count - 1);
        offsetOf(array, last);
        if (!rest.isEmpty() && !(array.element() instanceof DataType.Array)) {
            throw new DebuggerException("a section of " + of.type().name() + " has one dimension.");
        }
        Term inner = elements(Term.place(array.element(), () -> start.get() + offsetOf(array, first)), rest);
        return Term.place(new DataType.Array(inner.type(), first, count, array.stride()), inner.number());
    }

    private static DataType.Array shapeOf(Term of) throws DebuggerException {
        DataType.Array array = switch (of.type()) {
            case DataType.Array own -> own;
            case DataType.Pointer pointer ->
                new DataType.Array(
                        pointer.target().get(), 0, -1, pointer.target().get().bytes());
            default ->
                throw new DebuggerException("an array or pointer is needed, and this has the type "
                        + of.type().name() + ".");
        };
        if (array.stride() < 0 && array.element().bytes() < 0) {
            throw new DebuggerException("the size of " + array.element().name()
                    + " is not known; cast to a pointer to the elements' type.");
        }
        return array;
    }

    private static long countOf(DataType.Array array, long first, Index index) throws IOException {
        if (index.end == null && array.count() < 0) {
            throw new DebuggerException("this section needs its end, as the length of the array is not known.");
        }
        long count = index.end == null
                ? array.lowerBound() + array.count() - first
                : index.isFortran ? index.end.get() - first + 1 : index.end.get();
        if (count < 0) {
            throw new DebuggerException("a section cannot have a negative length.");
        }
        return count;
    }

    /** C lets a struct end in an array of one element that is really longer. */
    private static long offsetOf(DataType.Array array, long index) throws DebuggerException {
        long from = index - array.lowerBound();
        if (array.count() > 1 && (from < 0 || from >= array.count())) {
            throw new DebuggerException("index %d is outside the array, which has %d to %d."
                    .formatted(index, array.lowerBound(), array.lowerBound() + array.count() - 1));
        }
        return from * array.stride();
    }
}
