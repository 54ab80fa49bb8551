package org.offscope.live.expression;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Term.Computation;

/** An expression that has been read. Its names are looked up when it is used. */
public final class Expression {
    private static final int ELEMENTS_OF_A_SECTION = 1_000_000;
    private static final int ELEMENTS_OF_AN_ARRAY = 200;
    private static final int ELEMENTS_IN_A_LIST = 16;

    private final String text;

    /** As C and, if that differs, as Fortran. The first whose names and types fit is meant. */
    private final List<Node> readings;

    private final Map<Node, Term> bound;

    private Expression(String text, List<Node> readings) {
        this(text, readings, Map.of());
    }

    private Expression(String text, List<Node> readings, Map<Node, Term> bound) {
        this.bound = bound;
        this.text = text;
        this.readings = readings;
    }

    public static Expression parse(String text) throws DebuggerException {
        return parse(text, 1);
    }

    /** {@code firstColumn} is where the text begins in its command, from 1. */
    public static Expression parse(String text, int firstColumn) throws DebuggerException {
        Node inC = Parser.parse(text, firstColumn, false);
        try {
            return new Expression(
                    text.strip(),
                    Stream.of(inC, Parser.parse(text, firstColumn, true))
                            .distinct()
                            .toList());
        } catch (DebuggerException _) {
            return new Expression(text.strip(), List.of(inC));
        }
    }

    /** As it was typed. */
    public String text() {
        return text;
    }

    /** Whether it names {@code block} or {@code thread}, and so can only be asked of a thread. */
    public boolean isAboutThreads() {
        return text.matches("(?s)(.*[^\\w.>%]|.*[^-]>)?(block|thread)\\b.*");
    }

    /** The same, with a part of it standing for certain bytes, whatever its names mean where this is used. */
    public Expression with(Expression part, Located bytes, long address) {
        return new Expression(text, readings, Map.of(part.readings.getFirst(), bytes.at(address)));
    }

    Term compile(Scope scope) throws IOException {
        return compile(scope, new Selector(scope));
    }

    private Term compile(Scope scope, Selector selector) throws IOException {
        try {
            return new Compiler(scope, selector, bound).compile(readings.getFirst());
        } catch (DebuggerException | Term.Unknown inC) {
            try {
                return new Compiler(scope, selector, bound).compile(readings.getLast());
            } catch (DebuggerException | Term.Unknown inFortran) {
                inC.addSuppressed(inFortran);
                throw inC;
            }
        }
    }

    public String print(Scope scope) throws IOException {
        try {
            boolean isSection = readings.getFirst() instanceof Node.Element element
                    && element.subscripts().stream().anyMatch(Node.Subscript::isSection);
            return Printer.print(compile(scope), scope, isSection ? ELEMENTS_OF_A_SECTION : ELEMENTS_OF_AN_ARRAY);
        } catch (Term.Absent absent) {
            return "<" + absent.why + ">";
        }
    }

    /** A variable's value; one that cannot be read says why. */
    public static String print(Term variable, Scope scope) {
        try {
            return Printer.print(variable, scope, ELEMENTS_IN_A_LIST);
        } catch (IOException failure) {
            return "<" + String.valueOf(failure.getMessage()).replaceFirst("\\.$", "") + ">";
        }
    }

    /** A member of what {@code this} points to, as a method may name it. */
    public static Optional<Term> memberOf(Term object, String name, Scope scope) throws IOException {
        return Optional.ofNullable(new Selector(scope).findMember(object, name));
    }

    /** The names of its members, if it is a struct or points to one. */
    public List<String> members(Scope scope) throws IOException {
        DataType type = compile(scope).type();
        return membersOf(
                        type instanceof DataType.Pointer pointer
                                ? pointer.target().get()
                                : type)
                .toList();
    }

    private static Stream<String> membersOf(DataType type) {
        return type instanceof DataType.Struct struct
                ? struct.members().get().stream()
                        .flatMap(each -> each.name().isEmpty() ? membersOf(each.type()) : Stream.of(each.name()))
                : Stream.empty();
    }

    /** Stores another's value in what this names. */
    public void assign(Expression value, Scope scope) throws IOException {
        Selector selector = new Selector(scope);
        Term target = compile(scope, selector);
        if (!target.isPlace() || !Arithmetic.isScalar(target.type())) {
            throw new DebuggerException("'" + text + "' cannot be set; name a number or pointer that lies in memory.");
        }
        target.write(
                scope,
                new Compiler(scope, selector, bound)
                        .as(target.type(), value.compile(scope, selector))
                        .get());
    }

    /** What tells, with 1 or 0, whether it is true at the moment. */
    public Computation asCondition(Scope scope) throws IOException {
        Selector selector = new Selector(scope);
        Compiler compiler = new Compiler(scope, selector, bound);
        Computation once = compiler.as(DataType.BOOL, compile(scope, selector));
        return !selector.hasReadValues()
                ? once
                : () -> compiler.as(DataType.BOOL, compile(scope, selector)).get();
    }

    /** The bytes that it names. */
    public Located locate(Scope scope) throws IOException {
        Term term = compile(scope);
        if (!term.isPlace()) {
            throw new DebuggerException(
                    "'" + text + "' does not lie in device memory; name a mapped variable or one of its elements.");
        } else if (term.type().bytes() <= 0 || term.type().bytes() > Located.MOST_BYTES) {
            throw new DebuggerException(
                    "'" + text + "' is not one element; name at most " + Located.MOST_BYTES + " bytes.");
        }
        long address = term.number().get();
        scope.load(address, 1);
        return new Located(term, address);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expression expression && text.equals(expression.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
