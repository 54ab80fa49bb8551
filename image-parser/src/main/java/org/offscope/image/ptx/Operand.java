package org.offscope.image.ptx;

import java.util.List;

/** An operand of an instruction, or an element of an initialiser. */
public sealed interface Operand {
    /** A register, variable, function or label, plus a number of bytes. */
    record Name(String name, long offset) implements Operand {}

    /** {@code !p}. */
    record Not(Operand predicate) implements Operand {}

    /** An integer. */
    record Whole(long value) implements Operand {}

    /** A floating-point number, as the bits of a type. */
    record Real(Type type, long bits) implements Operand {}

    /** {@code [base]}. */
    record Address(Operand base) implements Operand {}

    /** {@code {a, b}}, {@code (a, b)} or {@code a|b}. */
    record Several(List<Operand> parts) implements Operand {}

    /** {@code 0xff00(symbol)}: one byte of an address, in the initialiser of a packed structure. */
    record Masked(long mask, Operand address) implements Operand {}
}
