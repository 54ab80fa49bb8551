package org.offscope.virtual.ptx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Function;
import org.offscope.image.ptx.Instruction;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.LocalMemory;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.memory.AddressSpace;

/** Gives a function's registers, parameters and constants their slots, as decoding meets them, and makes its frames. */
final class FrameLayout {
    static final int LANES = 32;

    /** One name of a declaration, which for {@code %r<8>} has several. */
    record Named(Declaration variable, String name) {}

    /** The slots of all parameters, and of all results. One has eight bytes. */
    final int[] parameters;

    final int[] results;
    final Map<Named, int[]> named = new LinkedHashMap<>();

    private final Map<Long, Integer> constantSlots = new HashMap<>();

    /** By slot, the values that all frames share; null for any other slot. */
    private final List<long @Nullable []> constants = new ArrayList<>();

    private final BitSet predicates = new BitSet();
    private final Map<String, Integer> computed = new HashMap<>();
    private final Map<Declaration, Integer> localOffsets = new HashMap<>();
    private final List<Operation> prologue = new ArrayList<>();

    /** The slots that have a value without any instruction. */
    private final BitSet given = new BitSet();

    private final BitSet spilled = new BitSet();
    private int localBytes;
    private int depotOffset;
    private int depotBytes;
    private int localAlignment = 16;

    FrameLayout(Function function) {
        parameters = slotsOf(function.parameters());
        given.set(0, constants.size());
        results = slotsOf(function.results());

        predicates.clear();
    }

    private int[] slotsOf(List<Declaration> variables) {
        return variables.stream()
                .flatMapToInt(each -> IntStream.of(slots(each, each.name())))
                .toArray();
    }

    /** A vector register has one slot an element. */
    int[] slots(Declaration variable, String name) {
        return named.computeIfAbsent(new Named(variable, name), _ -> {
            boolean register = variable.space() == Declaration.Space.REG;
            int[] slots = new int[register ? variable.elements() : Math.ceilDiv(variable.bytes(), Long.BYTES)];
            Arrays.setAll(slots, _ -> reserve(variable.type() == Type.PRED));
            return slots;
        });
    }

    int reserve(boolean predicate) {
        predicates.set(constants.size(), predicate);
        constants.add(null);
        return constants.size() - 1;
    }

    boolean isPredicate(int slot) {
        return predicates.get(slot);
    }

    int constant(long value) {
        return constantSlots.computeIfAbsent(value, _ -> {
            int slot = reserve(false);
            constants.set(slot, Lanes.uniform(LANES, value));
            given.set(slot);
            return slot;
        });
    }

    /** A slot that is filled when the function is entered. */
    int computed(String name, IntFunction<Operation> filling) {
        return computed.computeIfAbsent(name, _ -> {
            int slot = reserve(false);
            prologue.add(filling.apply(slot));
            given.set(slot);
            return slot;
        });
    }

    /** The flag of extended-precision arithmetic. */
    int carry() {
        return computed("carry", slot -> wave -> Arrays.fill(wave.registers[slot], 0));
    }

    /** A slot with an address within a local variable. */
    int localAddress(Declaration variable, long offset) {
        long at = localOffset(variable) + offset;
        return computed("local " + at, slot -> wave -> {
            long[] to = wave.registers[slot];
            long first = Accesses.localAddress(wave, 0) + wave.frame().localBase() + at;
            Lanes.forEach(wave, i -> to[i] = first + i * AddressSpace.SPACING);
        });
    }

    /** Where a variable lies in the frame's local memory. A parameter is copied there. */
    int localOffset(Declaration variable) {
        return localOffsets.computeIfAbsent(variable, _ -> {
            int offset = variable.alignedFrom(Math.ceilDiv(localBytes, Long.BYTES) * Long.BYTES);
            localBytes = Math.min(offset + variable.bytes(), LocalMemory.MAX_BYTES + 1);
            localAlignment = Math.max(localAlignment, variable.alignment());
            if (variable.space() == Declaration.Space.PARAM) {
                spill(slots(variable, variable.name()), offset);
            } else if (variable.name().startsWith("__local_depot")) {
                depotOffset = offset;
                depotBytes = variable.bytes();
            }
            return offset;
        });
    }

    private void spill(int[] slots, int offset) {
        IntStream.of(slots).forEach(spilled::set);
        prologue.add(wave -> {
            for (int i = 0; i < slots.length; i++) {
                wave.local.storeEach(
                        wave, wave.frame().localBase() + offset + i * Long.BYTES, Long.BYTES, wave.registers[slots[i]]);
            }
        });
    }

    int depotOffset() {
        return depotOffset;
    }

    int depotBytes() {
        return depotBytes;
    }

    boolean hasConstant(long bits, long kept) {
        return constantSlots.keySet().stream().anyMatch(value -> ((value ^ bits) & kept) == 0);
    }

    /** -1 for a name that no instruction uses. */
    int slotOf(Instruction user, String register) {
        Declaration variable = user.scope().variable(register);
        int[] slots = variable == null ? null : named.get(new Named(variable, register));
        return slots == null || slots.length != 1 ? -1 : slots[0];
    }

    int localBytes() {
        return localBytes;
    }

    int localAlignment() {
        return localAlignment;
    }

    long[][] newRegisters() {
        long[][] registers = new long[constants.size()][];
        for (int slot = 0; slot < registers.length; slot++) {
            long[] shared = constants.get(slot);
            registers[slot] = shared != null ? shared : new long[predicates.get(slot) ? 1 : LANES];
        }
        return registers;
    }

    /** What completes a frame whose parameters are in place. Slots that may be read unset start at zero, so that every run is the same. */
    Operation prologue(BitSet mayBeUnset) {
        mayBeUnset.or(spilled);
        mayBeUnset.andNot(given);
        int[] zeroed = mayBeUnset.stream().toArray();
        Operation[] steps = prologue.toArray(Operation[]::new);
        return wave -> {
            for (int slot : zeroed) {
                Arrays.fill(wave.registers[slot], 0);
            }
            for (Operation step : steps) {
                step.execute(wave);
            }
        };
    }
}
