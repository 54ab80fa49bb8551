package org.offscope.live.expression;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Term.Computation;

/** Resolves the names of an expression in a scope, and checks its types. */
final class Compiler {
    private final Scope scope;
    private final Selector selector;

    private final Map<Node, Term> bound;

    /** {@code bound} are parts that keep the meaning which they had elsewhere. */
    Compiler(Scope scope, Selector selector, Map<Node, Term> bound) {
        this.bound = bound;
        this.scope = scope;
        this.selector = selector;
    }

    Term compile(Node node) throws IOException {
        Term known = bound.get(node);
        if (known != null) {
            return known;
        }
        return switch (node) {
            case Node.Constant(DataType.Scalar type, long bits) -> Term.value(type, () -> bits);
            case Node.Name(String name) ->
                selector.settle(find(name).orElseThrow(() -> new Term.Unknown(name, scope.unknown(name))));
            case Node.Unary(String operator, Node operand) -> unary(operator, compile(operand));
            case Node.Binary(String operator, Node left, Node right) ->
                binary(operator, Selector.decay(compile(left)), Selector.decay(compile(right)));
            case Node.Choice choice -> choice(choice);
            case Node.Cast cast -> cast(cast);
            case Node.Member(Node of, String name) -> selector.member(compile(of), name);
            case Node.Element element -> element(element);
        };
    }

    private Optional<Term> find(String name) throws IOException {
        Optional<Term> found = scope.find(name);
        return found.isPresent()
                ? found
                : Optional.ofNullable(
                        switch (name) {
                            case "true" -> Term.value(DataType.BOOL, () -> 1);
                            case "false" -> Term.value(DataType.BOOL, () -> 0);
                            case "NULL", "nullptr" -> Term.value(DataType.Pointer.to(DataType.VOID), () -> 0);
                            case "nan", "NAN" -> Term.value(DataType.DOUBLE, () -> Double.doubleToLongBits(Double.NaN));
                            case "inf", "INFINITY" ->
                                Term.value(DataType.DOUBLE, () -> Double.doubleToLongBits(Double.POSITIVE_INFINITY));
                            default -> null;
                        });
    }

    Computation as(DataType type, Term term) throws DebuggerException {
        Term value = Selector.decay(term);
        return Arithmetic.convert(value.read(scope), value.type(), type);
    }

    private Term unary(String operator, Term operand) throws IOException {
        return switch (operator) {
            case "*" -> selector.target(operand);
            case "&" -> {
                if (!operand.isPlace() || operand.field() != null) {
                    throw new DebuggerException("'&' needs something that lies in memory.");
                }
                yield Term.value(DataType.Pointer.to(operand.type()), operand.number());
            }
            case "!" -> {
                Computation truth = as(DataType.BOOL, operand);
                yield Term.value(DataType.BOOL, () -> truth.get() ^ 1);
            }
            case "~" -> binary("^", operand, Term.value(DataType.INT, () -> -1));
            default -> binary("*", operand, Term.value(DataType.INT, () -> operator.equals("-") ? -1 : 1));
        };
    }

    private Term binary(String operator, Term left, Term right) throws IOException {
        if (operator.equals("&&") || operator.equals("||")) {
            Computation a = as(DataType.BOOL, left);
            Computation b = as(DataType.BOOL, right);
            return Term.value(
                    DataType.BOOL,
                    operator.equals("&&") ? () -> a.get() == 0 ? 0 : b.get() : () -> a.get() != 0 ? 1 : b.get());
        } else if (operator.equals("+")
                && right.type() instanceof DataType.Pointer
                && !(left.type() instanceof DataType.Pointer)) {
            return binary(operator, right, left);
        } else if ((operator.equals("+") || operator.equals("-")) && left.type() instanceof DataType.Pointer pointer) {
            return offset(operator.equals("+") ? 1 : -1, pointer, left.read(scope), right);
        }
        boolean shifts = operator.equals("<<") || operator.equals(">>");
        DataType.Scalar type = Arithmetic.common(
                left.type(), shifts && !Arithmetic.isReal(right.type()) ? DataType.INT : right.type());
        return Arithmetic.apply(operator, type, as(type, left), as(type, right));
    }

    private Term offset(int sign, DataType.Pointer pointer, Computation address, Term by) throws DebuggerException {
        long stride = Math.max(1, pointer.target().get().bytes());
        Computation other = whole(by);
        return sign < 0 && by.type() instanceof DataType.Pointer
                ? Term.value(DataType.LONG, () -> (address.get() - other.get()) / stride)
                : Term.value(pointer, () -> address.get() + sign * other.get() * stride);
    }

    private Computation whole(Term term) throws DebuggerException {
        if (Arithmetic.isReal(term.type())) {
            throw new DebuggerException(
                    "an integer is needed, and this has the type " + term.type().name() + ".");
        }
        return term.read(scope);
    }

    private Term choice(Node.Choice choice) throws IOException {
        Computation condition = as(DataType.BOOL, compile(choice.condition()));
        Term then = Selector.decay(compile(choice.then()));
        Term otherwise = compile(choice.otherwise());
        DataType type = then.type() instanceof DataType.Pointer
                ? then.type()
                : Arithmetic.common(then.type(), otherwise.type());
        Computation a = as(type, then);
        Computation b = as(type, otherwise);
        return Term.value(type, () -> condition.get() != 0 ? a.get() : b.get());
    }

    private Term cast(Node.Cast cast) throws IOException {
        DataType type = Arithmetic.builtIn(cast.type());
        type = type != null
                ? type
                : scope.type(cast.type())
                        .orElseThrow(() -> new DebuggerException("the program has no type '" + cast.type() + "'."));
        for (int i = 0; i < cast.pointers(); i++) {
            type = DataType.Pointer.to(type);
        }
        if (!Arithmetic.isScalar(type)) {
            throw new DebuggerException("a cast gives a number or a pointer, such as (" + type.name() + " *).");
        }
        return Term.value(type, as(type, compile(cast.operand())));
    }

    private Term element(Node.Element element) throws IOException {
        Node.Subscript only = element.subscripts().getFirst();
        if (element.of() instanceof Node.Name(String name)
                && element.subscripts().size() == 1
                && only.isFortran()
                && only.first() != null
                && !only.isSection()
                && Set.of("isnan", "isinf", "abs", "fabs").contains(name)
                && scope.find(name).isEmpty()) {
            return function(name, compile(only.first()));
        }
        Term array = compile(element.of());
        List<Selector.Index> indexes = new ArrayList<>();
        for (Node.Subscript each : element.subscripts()) {
            indexes.add(new Selector.Index(
                    each.first() == null ? null : whole(compile(each.first())),
                    each.end() == null ? null : whole(compile(each.end())),
                    each.isSection(),
                    each.isFortran()));
        }
        return selector.elements(array, indexes);
    }

    private Term function(String name, Term argument) throws DebuggerException {
        Computation real = as(DataType.DOUBLE, argument);
        Computation own = argument.read(scope);
        return switch (name) {
            case "isnan" -> Term.value(DataType.BOOL, () -> Double.isNaN(Arithmetic.real(real)) ? 1 : 0);
            case "isinf" -> Term.value(DataType.BOOL, () -> Double.isInfinite(Arithmetic.real(real)) ? 1 : 0);
            default ->
                Term.value(
                        argument.type(),
                        () -> Arithmetic.isReal(argument.type())
                                ? own.get() & Long.MAX_VALUE
                                : Arithmetic.real(real) < 0 ? -own.get() : own.get());
        };
    }
}
