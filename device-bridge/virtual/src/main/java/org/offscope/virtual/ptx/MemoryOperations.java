package org.offscope.virtual.ptx;

import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code.Effect;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Operation;

/** Loads, stores and fences. */
final class MemoryOperations {
    private MemoryOperations() {}

    static Operation decode(Opcode opcode, Operands operands, FrameAddresses addresses) {
        boolean ordered = opcode.takeOrdering();
        opcode.dropCacheHints();
        boolean store = opcode.name.equals("st");
        String space = opcode.takeOneOf("global", "local", "const", "param", "shared");
        opcode.require(!(store && space.equals("const")));
        Type type = opcode.takeType(Opcode.DATA);
        int[] values = operands.vector(store ? 1 : 0, opcode.takeElements(), type, !store);
        if (!(operands.get(store ? 0 : 1) instanceof Operand.Address(Operand base))) {
            throw operands.malformed();
        }
        Declaration variable = operands.variable(base);
        if (variable != null && variable.space() == Declaration.Space.PARAM && base instanceof Operand.Name name) {
            return Parameters.access(operands, variable, name, type, values, store);
        }
        Pointer pointer = Pointer.to(operands, base, space.equals("shared"));
        Operation access = values.length > 1
                ? vector(pointer, type, values, store)
                : store ? store(pointer, type, values[0]) : load(pointer, type, values[0]);
        FrameAddresses.Within local =
                values.length > 1 || space.equals("shared") ? null : addresses.of(operands.instruction, base);
        if (local != null
                && local.offset() >= 0
                && local.offset() <= local.variable().bytes() - type.bytes()
                && local.offset() % type.bytes() == 0) {
            operands.frameOffset = operands.layout.localOffset(local.variable()) + (int) local.offset();
            return inFrame(operands.frameOffset, type, values[0], store, access);
        }
        operands.effect = ordered
                ? Effect.VISIBLE
                : space.equals("local") || space.equals("const") ? Effect.REGISTERS : Effect.ACCESS;
        return !ordered
                ? access
                : wave -> {
                    Accesses.order(wave, pointer.bases(wave), pointer.offset());
                    access.execute(wave);
                    if (!store) {
                        wave.polled(wave.registers[values[0]][wave.firstLane()]);
                    }
                };
    }

    private static Operation load(Pointer pointer, Type type, int d) {
        int size = type.bytes();
        long kept = Formulas.keptOf(type);
        boolean mayHangOver = size >= Integer.BYTES && !type.isFloat();
        return wave ->
                Accesses.load(wave, pointer.bases(wave), pointer.offset(), size, kept, mayHangOver, wave.registers[d]);
    }

    private static Operation store(Pointer pointer, Type type, int a) {
        int size = type.bytes();
        return wave -> Accesses.store(wave, pointer.bases(wave), pointer.offset(), size, wave.registers[a]);
    }

    private static Operation vector(Pointer pointer, Type type, int[] values, boolean store) {
        int size = type.bytes();
        long kept = Formulas.keptOf(type);
        return wave -> {
            long[] addresses = pointer.complete(wave);
            Accesses.checkVector(wave, addresses, size * values.length, store);
            for (int i = 0; i < values.length; i++) {
                if (store) {
                    Accesses.store(wave, addresses, (long) i * size, size, wave.registers[values[i]]);
                } else {
                    Accesses.load(wave, addresses, (long) i * size, size, kept, false, wave.registers[values[i]]);
                }
            }
        };
    }

    /** An access that is known to fit a local variable needs no check, unless somebody is to hear of it. */
    private static Operation inFrame(int offset, Type type, int value, boolean store, Operation checked) {
        int size = type.bytes();
        long kept = Formulas.keptOf(type);
        return wave -> {
            Observer observer = wave.block.observer;
            if (observer != null && observer.hearsEachWrite()) {
                checked.execute(wave);
                return;
            } else if (observer != null) {
                observer.accessedFrame(
                        wave,
                        store ? Observer.Access.STORE : Observer.Access.LOAD,
                        wave.frame().localBase() + offset,
                        0,
                        size);
            }
            if (store) {
                wave.local.storeEach(wave, wave.frame().localBase() + offset, size, wave.registers[value]);
            } else {
                wave.local.loadEach(wave, wave.frame().localBase() + offset, size, kept, wave.registers[value]);
            }
        };
    }

    /** All accesses have one order here, so a fence matters only to observers. */
    static Operation fence(Opcode opcode, Operands operands) {
        opcode.takeOneOf("sc", "acq_rel", "acquire", "release");
        boolean wholeDevice = !opcode.requireOneOf("cta", "gl", "gpu", "sys").equals("cta");
        operands.effect = Effect.VISIBLE;
        return wave -> {
            if (wave.block.observer != null) {
                wave.block.observer.fenced(wave, wholeDevice);
            }
        };
    }

    /** The instructions that change only how long things take. */
    static Operation hint(Opcode opcode, Operands operands) {
        opcode.dropCacheHints();
        opcode.takeOneOf("u32", "mask", "global", "local");
        opcode.takeOneOf("L1", "L2");
        operands.get(0);
        return _ -> {};
    }
}
