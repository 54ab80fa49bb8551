package org.offscope.virtual;

import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.FrameLayout.Span;

/** Turns the operands of one instruction into slots of its function's frame. */
final class Operands {
    /** A predicate that may be negated. */
    record Condition(int slot, long negation) {
        boolean holds(long[] r) {
            return ((r[slot] ^ negation) & 1) != 0;
        }
    }

    final Routine routine;
    final FrameLayout layout;
    final Instruction instruction;

    Operands(Routine routine, FrameLayout layout, Instruction instruction) {
        this.routine = routine;
        this.layout = layout;
        this.instruction = instruction;
    }

    /** The bits of a number, for an instruction or variable of some type. */
    static long constant(Operand number, Type type) {
        if (number instanceof Operand.Real(Type written, long bits)) {
            return type.isFloat() && type != written ? type.fromDouble(written.toDouble(bits)) : bits;
        }
        long value = ((Operand.Whole) number).value();
        if (type == Type.PRED) {
            return value == 0 ? 0 : 1;
        }
        return type.isFloat() ? type.fromDouble((double) value) : value;
    }

    int count() {
        return instruction.operands().size();
    }

    Operand get(int index) {
        if (index >= count()) {
            throw malformed();
        }
        return instruction.operands().get(index);
    }

    /** The slot that the first operand names. */
    int target() {
        return target(get(0));
    }

    int target(Operand operand) {
        if (operand instanceof Operand.Name(String name, long _)) {
            Integer slot = name.equals("_") ? Integer.valueOf(layout.reserve(1)) : register(name);
            if (slot != null) {
                return slot;
            }
        }
        throw malformed();
    }

    /** For a first operand {@code a|b} or {@code a}: the slot of {@code a}, then that of {@code b} or a spare one. */
    int[] targetPair() {
        return get(0) instanceof Operand.Several(List<Operand> parts) && parts.size() == 2
                ? new int[] {target(parts.get(0)), target(parts.get(1))}
                : new int[] {target(), layout.reserve(1)};
    }

    int source(int index, Type type) {
        return source(get(index), type);
    }

    int source(Operand operand, Type type) {
        return switch (operand) {
            case Operand.Whole _, Operand.Real _ -> layout.constant(constant(operand, type));
            case Operand.Name name -> named(name);
            default -> throw malformed();
        };
    }

    Condition condition(Operand operand) {
        return operand instanceof Operand.Not(Operand predicate)
                ? new Condition(source(predicate, Type.PRED), 1)
                : new Condition(source(operand, Type.PRED), 0);
    }

    /** How many elements {@code {a, b}} or a vector register has; 1 for anything else. */
    int lanes(int index) {
        if (get(index) instanceof Operand.Several(List<Operand> parts)) {
            return parts.size();
        }
        Declaration variable = variable(get(index));
        return variable != null && variable.space() == Declaration.Space.REG ? variable.elements() : 1;
    }

    /** The slots of {@code {a, b}}, of a vector register, or with one lane, of a scalar. */
    int[] vector(int index, int lanes, Type type, boolean written) {
        Operand operand = get(index);
        List<Operand> parts = operand instanceof Operand.Several(List<Operand> all) ? all : List.of(operand);
        if (parts.size() == lanes) {
            return parts.stream()
                    .mapToInt(part -> written ? target(part) : source(part, type))
                    .toArray();
        }
        Span span = span(operand);
        if (span.length() != lanes) {
            throw malformed();
        }
        return IntStream.range(span.slot(), span.slot() + lanes).toArray();
    }

    /** The slots of a parameter or register, or of a constant passed in a call. */
    Span span(Operand operand) {
        Declaration variable = variable(operand);
        return variable != null && operand instanceof Operand.Name(String name, long _)
                ? layout.span(variable, name)
                : new Span(source(operand, Type.B64), 1);
    }

    /** The function's own declaration of what an operand names. */
    @Nullable
    Declaration variable(Operand operand) {
        return operand instanceof Operand.Name(String name, long _)
                ? instruction.scope().variable(name)
                : null;
    }

    int label(Operand operand) {
        Integer index = operand instanceof Operand.Name(String name, long _)
                ? instruction.scope().label(name)
                : null;
        if (index == null) {
            throw malformed();
        }
        return index;
    }

    private @Nullable Integer register(String spelled) {
        int dot = spelled.indexOf('.');
        String name = dot < 0 ? spelled : spelled.substring(0, dot);
        Declaration variable = instruction.scope().variable(name);
        if (variable == null || variable.space() != Declaration.Space.REG) {
            return null;
        }
        int element =
                dot < 0 ? 0 : List.of("x", "y", "z", "w", "r", "g", "b", "a").indexOf(spelled.substring(dot + 1)) % 4;
        if (element < 0 || element >= variable.elements()) {
            throw malformed();
        }
        return layout.span(variable, name).slot() + element;
    }

    private int named(Operand.Name operand) {
        Integer register = register(operand.name());
        if (register != null) {
            return register;
        }
        Declaration variable = variable(operand);
        Long address =
                variable == null ? routine.names.addressOf(operand.name()) : routine.program.addresses.get(variable);
        if (address != null) {
            return layout.constant(address + operand.offset());
        }
        if (variable != null) {
            return layout.localAddress(variable, operand.offset());
        }
        ToLongFunction<DeviceThread> special = SpecialRegisters.named(operand.name());
        if (special == null) {
            throw undefined(operand.name());
        }
        return layout.special(operand.name(), special);
    }

    static Trap undefined(String name) {
        return Trap.unsupported(
                name.startsWith("%")
                        ? "the register " + name + " is unknown"
                        : Place.labelOf(name) + " is not in the image's PTX; compile the file that defines it with -g");
    }

    Trap malformed() {
        return Trap.unsupported("the operands of '" + instruction.text() + "' are not understood");
    }
}
