package org.offscope.image.ptx;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;

/** A declared register, parameter or variable. Two declarations are never equal, as nested scopes reuse names. */
public final class Declaration {
    /** The state spaces. */
    public enum Space {
        REG,
        PARAM,
        LOCAL,
        SHARED,
        GLOBAL,
        CONST
    }

    private final String name;
    private final Space space;
    private final Type type;
    private final long elements;
    private final int alignment;
    private final @Nullable Tokens initialiser;

    /** An array of 0 elements has as many as its initialiser. */
    Declaration(String name, Space space, Type type, long elements, int alignment, @Nullable Tokens initialiser)
            throws MalformedImageException {
        this.name = name;
        this.space = space;
        this.type = type;

        this.alignment = alignment;
        this.initialiser = initialiser;
        this.elements = elements > 0 ? elements : initialiser().size();
    }

    /** For {@code %r<8>}, only {@code %r}. */
    public String name() {
        return name;
    }

    /** Where it lives. */
    public Space space() {
        return space;
    }

    /** The type of one element. */
    public Type type() {
        return type;
    }

    /** The elements of an array or vector; 1 for a scalar. */
    public int elements() {
        return Math.clamp(elements, 0, Integer.MAX_VALUE);
    }

    /** The size of all its elements. */
    public long size() {
        return elements * type.bytes();
    }

    /** The same in a module that is to be run, whose declarations have at most 1 GiB. */
    public int bytes() {
        return Math.toIntExact(size());
    }

    /** In bytes. */
    public int alignment() {
        return alignment;
    }

    /** The first elements' values. Tables can be large, so they are parsed only when asked for. */
    public List<Operand> initialiser() throws MalformedImageException {
        List<Operand> values = new ArrayList<>();
        if (initialiser != null) {
            flatten(new OperandParser(new Tokens(initialiser)).operand(), values);
        }
        if (elements > 0 && values.size() > elements) {
            throw new MalformedImageException(name + " has more initial values than elements");
        }
        return values;
    }

    private static void flatten(Operand operand, List<Operand> values) {
        if (operand instanceof Operand.Several(List<Operand> parts)) {
            parts.forEach(part -> flatten(part, values));
        } else {
            values.add(operand);
        }
    }

    /** The first offset from {@code offset} on at which this may lie. */
    public int alignedFrom(int offset) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }
}
