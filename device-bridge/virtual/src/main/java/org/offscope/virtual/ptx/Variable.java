package org.offscope.virtual.ptx;

import java.util.List;

/** A declared register, parameter or variable. Two declarations are never equal, as nested scopes reuse names. */
public final class Variable {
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
    private final int elements;
    private final int alignment;
    private final List<Operand> initialiser;

    Variable(String name, Space space, Type type, int elements, int alignment, List<Operand> initialiser) {
        this.name = name;
        this.space = space;
        this.type = type;
        this.elements = elements;
        this.alignment = alignment;
        this.initialiser = initialiser;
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
        return elements;
    }

    /** The size of all its elements. */
    public int bytes() {
        return elements * type.bytes();
    }

    /** In bytes. */
    public int alignment() {
        return alignment;
    }

    /** The first elements' values. */
    public List<Operand> initialiser() {
        return initialiser;
    }

    /** The first offset from {@code offset} on at which this may lie. */
    public int alignedFrom(int offset) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }
}
