package org.offscope.live.expression;

import java.io.IOException;
import java.util.Objects;
import org.offscope.image.dwarf.DataType;

/** Writes values as gdb does: a struct or an array in braces, and an enum by its name. */
final class Printer {

    private final Scope scope;
    private final Selector selector;
    private final StringBuilder text = new StringBuilder();
    private long left;

    private Printer(Scope scope, long most) {
        this.scope = scope;
        selector = new Selector(scope);
        left = most;
    }

    /** Arrays are cut short after {@code most} elements in all. */
    static String print(Term term, Scope scope, int most) throws IOException {
        Printer printer = new Printer(scope, most);
        try {
            printer.append(printer.selector.settle(term));
        } catch (Term.Absent absent) {
            return "<" + absent.why + ">";
        }
        return printer.text.toString();
    }

    private void append(Term term) throws IOException {
        switch (term.type()) {
            case DataType.Struct struct -> appendMembers(term, struct);
            case DataType.Array array -> appendElements(term.number().get(), array);
            case DataType.Opaque _, DataType.Described _ ->
                text.append("<")
                        .append(term.type().name())
                        .append(" at 0x")
                        .append(Long.toHexString(term.number().get()))
                        .append(">");
            default -> text.append(scalar(term.type(), term.read(scope).get()));
        }
    }

    private void appendMembers(Term term, DataType.Struct struct) throws IOException {
        term.number().get();
        String joint = "";
        text.append('{');
        for (DataType.Member member : struct.members().get()) {
            text.append(joint).append(member.name().isEmpty() ? "" : member.name() + " = ");
            try {
                Term field = Selector.placeOf(term, member);
                append(member.type() instanceof DataType.Described ? selector.settle(field) : field);
            } catch (Term.Absent absent) {
                text.append('<').append(absent.why).append('>');
            }
            joint = ", ";
        }
        text.append('}');
    }

    private void appendElements(long address, DataType.Array array) throws IOException {
        if (array.count() < 0 || (array.stride() < 0 && array.element().bytes() < 0)) {
            text.append("<%s at 0x%x>".formatted(array.name(), address));
            return;
        }
        text.append('{');
        long shown = 0;
        for (; shown < array.count() && left > 0; shown++) {
            long at = address + shown * array.stride();
            text.append(shown == 0 ? "" : ", ");
            append(Term.place(array.element(), () -> at));
            left -= array.element() instanceof DataType.Array inner && inner.count() > 0 ? 0 : 1;
        }
        text.append(shown == array.count() ? "}" : shown == 0 ? "...}" : ", ...}");
    }

    private static String scalar(DataType type, long value) {
        if (type instanceof DataType.Pointer pointer) {
            return (pointer.isReference() ? "@0x" : "0x") + Long.toHexString(value);
        } else if (type instanceof DataType.Enumeration known && known.names().containsKey(value)) {
            return Objects.requireNonNull(known.names().get(value));
        }
        double real = Double.longBitsToDouble(value);
        String letter = type.bytes() == 1 && type.name().contains("char") && value >= ' ' && value <= '~'
                ? " '" + (char) value + "'"
                : "";
        return switch (Arithmetic.encodingOf(type)) {
            case FLOAT -> type.bytes() == Double.BYTES ? Double.toString(real) : Float.toString((float) real);
            case BOOLEAN -> value == 0 ? "false" : "true";
            case SIGNED -> value + letter;
            case UNSIGNED -> Long.toUnsignedString(value) + letter;
        };
    }
}
