package org.offscope.live.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;

/** A part of an expression. */
public sealed interface Node {
    record Constant(DataType.Scalar type, long bits) implements Node {}

    record Name(String name) implements Node {}

    record Unary(String operator, Node operand) implements Node {}

    record Binary(String operator, Node left, Node right) implements Node {}

    record Choice(Node condition, Node then, Node otherwise) implements Node {}

    record Cast(String type, int pointers, Node operand) implements Node {}

    /** With a dot, an arrow or a percent sign. */
    record Member(Node of, String name) implements Node {}

    /** The subscripts come outermost first. */
    record Element(Node of, List<Subscript> subscripts) implements Node {}

    /** {@code end} is a length in C, and the last index in Fortran. Only a section can leave either out. */
    record Subscript(@Nullable Node first, @Nullable Node end, boolean isSection, boolean isFortran) {}
}
