package org.offscope.virtual.ptx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.Place;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** Turns the operands of one instruction into slots of its function's frame. One that is never asked for makes it malformed. */
final class Operands {
    /** A predicate that may be negated. */
    record Condition(int slot, long negation) {
        /** Those for which it holds, active or not. */
        long lanes(Wave wave) {
            return wave.registers[slot][0] ^ negation;
        }
    }

    final Routine routine;
    final FrameLayout layout;
    final Instruction instruction;

    Effect effect = Effect.REGISTERS;

    /** The slots that it reads and writes. */
    final BitSet sources = new BitSet();

    final BitSet targets = new BitSet();

    /** The same in the order of the operands. */
    final List<Integer> sourceOrder = new ArrayList<>();

    final List<Integer> targetOrder = new ArrayList<>();

    /** Where in the frame it accesses, if that is known. */
    int frameOffset = -1;

    private final BitSet asked = new BitSet();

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
        return type.isFloat() ? type.fromDouble((double) value) : value;
    }

    /** Sets a predicate in the active lanes. */
    static void setPredicate(Wave wave, int slot, long lanes) {
        long[] predicate = wave.registers[slot];
        predicate[0] ^= (predicate[0] ^ lanes) & wave.mask;
    }

    private void note(int slot, boolean written) {
        (written ? targets : sources).set(slot);
        (written ? targetOrder : sourceOrder).add(slot);
    }

    int count() {
        return instruction.operands().size();
    }

    Operand get(int index) {
        require(index >= 0 && index < count());
        asked.set(index);
        return instruction.operands().get(index);
    }

    /** The operand's value if it is an integer, and otherwise null. */
    @Nullable
    Long literal(int index) {
        return get(index) instanceof Operand.Whole(long value) ? value : null;
    }

    void finish() {
        require(asked.cardinality() == count());
    }

    /** The slot that the first operand names. */
    int target() {
        return target(get(0), false);
    }

    int target(Operand operand, boolean predicate) {
        Integer slot = operand instanceof Operand.Name(String name, long offset) && offset == 0
                ? (name.equals("_") ? Integer.valueOf(layout.reserve(predicate)) : register(name))
                : null;
        if (slot == null || layout.isPredicate(slot) != predicate) {
            throw malformed();
        }
        note(slot, true);
        return slot;
    }

    /** For a first operand {@code a|p} or {@code a}: the slot of {@code a}, then that of the predicate or a spare one. */
    int[] targetPair(boolean predicate) {
        return get(0) instanceof Operand.Several(List<Operand> parts) && parts.size() == 2
                ? new int[] {target(parts.get(0), predicate), target(parts.get(1), true)}
                : new int[] {target(get(0), predicate), layout.reserve(true)};
    }

    /** The width of the register that an operand names. */
    int bitsOf(Operand operand) {
        Declaration variable = variable(operand);
        return variable == null ? Long.SIZE : variable.type().bits();
    }

    int source(int index, Type type) {
        return source(get(index), type);
    }

    int source(Operand operand, Type type) {
        int slot = switch (operand) {
            case Operand.Whole _, Operand.Real _ -> layout.constant(constant(operand, type));
            case Operand.Name name -> named(name);
            default -> throw malformed();
        };
        require(!layout.isPredicate(slot));
        note(slot, false);
        return slot;
    }

    Condition condition(Operand operand) {
        if (operand instanceof Operand.Not(Operand inner)) {
            Condition opposite = condition(inner);
            return new Condition(opposite.slot(), ~opposite.negation());
        } else if (operand instanceof Operand.Whole(long value)) {
            return new Condition(layout.constant(0), value == 0 ? 0 : -1);
        }
        Integer slot = operand instanceof Operand.Name(String name, long _) ? register(name) : null;
        if (slot == null || !layout.isPredicate(slot)) {
            throw malformed();
        }
        note(slot, false);
        return new Condition(slot, 0);
    }

    /** How many elements {@code {a, b}} or a vector register has; 1 for anything else. */
    int elements(int index) {
        if (get(index) instanceof Operand.Several(List<Operand> parts)) {
            return parts.size();
        }
        Declaration variable = variable(get(index));
        return variable != null && variable.space() == Declaration.Space.REG ? variable.elements() : 1;
    }

    /** The slots of {@code {a, b}}, of a vector register, or with one element, of a scalar. */
    int[] vector(int index, int elements, Type type, boolean written) {
        Operand operand = get(index);
        require(elements(index) == elements);
        if (elements > 1 && operand instanceof Operand.Name) {
            return slots(operand, written);
        }
        List<Operand> parts = operand instanceof Operand.Several(List<Operand> all) ? all : List.of(operand);
        return parts.stream()
                .mapToInt(part -> written ? target(part, false) : source(part, type))
                .toArray();
    }

    /** The slots of a whole parameter or register, or of a constant passed in a call. */
    int[] slots(Operand operand, boolean written) {
        Declaration variable = variable(operand);
        if (variable == null || !(operand instanceof Operand.Name(String name, long _))) {
            return new int[] {written ? target(operand, false) : source(operand, Type.B64)};
        }
        require(variable.type() != Type.PRED);
        int[] slots = layout.slots(variable, name);
        IntStream.of(slots).forEach(slot -> note(slot, written));
        return slots;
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
        require(element >= 0 && element < variable.elements());
        return layout.slots(variable, name)[element];
    }

    private int named(Operand.Name operand) {
        Integer register = register(operand.name());
        if (register != null) {
            require(operand.offset() == 0);
            return register;
        }
        Declaration variable = variable(operand);
        Long address = variable == null ? routine.names.addressOf(operand.name()) : routine.image.addressOf(variable);
        if (address != null) {
            return layout.constant(address + operand.offset());
        } else if (variable != null) {
            return layout.localAddress(variable, operand.offset());
        }
        IntFunction<Operation> special = SpecialRegisters.named(operand.name());
        if (special == null) {
            throw undefined(operand.name());
        }
        return layout.computed(operand.name(), special);
    }

    static Trap undefined(String name) {
        return Trap.unsupported(
                name.startsWith("%")
                        ? "the register " + name + " is unknown"
                        : Place.labelOf(name) + " is not in the image's PTX; compile the file that defines it with -g");
    }

    void require(boolean valid) {
        if (!valid) {
            throw malformed();
        }
    }

    Trap malformed() {
        return Trap.unsupported("the operands of '" + instruction.text() + "' are not understood");
    }
}
