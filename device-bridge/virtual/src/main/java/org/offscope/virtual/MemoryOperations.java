package org.offscope.virtual;

import org.offscope.image.ptx.Declaration;
import org.offscope.image.ptx.Operand;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.FrameLayout.Span;

/** Loads and stores. */
final class MemoryOperations {
    private MemoryOperations() {}

    static Operation decode(Opcode opcode, Operands operands) {
        opcode.dropOrderingAndCaching();
        boolean store = opcode.name.equals("st");
        boolean shared =
                opcode.takeOneOf("global", "local", "const", "param", "shared").equals("shared");
        Type type = opcode.takeType();
        int[] values = operands.vector(store ? 1 : 0, MoveOperations.takeLanes(opcode), type, !store);
        int addressAt = store ? 0 : 1;
        if (operands.get(addressAt) instanceof Operand.Address(Operand.Name name)) {
            Declaration variable = operands.variable(name);
            if (variable != null && variable.space() == Declaration.Space.PARAM) {
                return parameter(operands, name, type, values, store);
            }
        }
        Pointer pointer = Pointer.of(operands, addressAt, shared);
        Memory memory = operands.routine.program.memory;
        if (values.length > 1) {
            return vector(memory, pointer, type, values, store);
        }
        return store ? store(memory, pointer, type.bytes(), values[0]) : load(memory, pointer, type, values[0]);
    }

    private static Operation load(Memory memory, Pointer pointer, Type type, int d) {
        return switch (type.bytes()) {
            case 8 ->
                type.isFloat()
                        ? (_, r) -> r[d] = memory.load(pointer.address(r), 8)
                        : (_, r) -> r[d] = memory.loadWord(pointer.address(r), 8);
            case 4 -> (_, r) -> r[d] = type.extend(memory.loadWord(pointer.address(r), 4));
            default -> (_, r) -> r[d] = type.extend(memory.load(pointer.address(r), type.bytes()));
        };
    }

    private static Operation store(Memory memory, Pointer pointer, int size, int a) {
        return switch (size) {
            case 8 -> (_, r) -> memory.store(pointer.address(r), 8, r[a]);
            case 4 -> (_, r) -> memory.store(pointer.address(r), 4, r[a]);
            default -> (_, r) -> memory.store(pointer.address(r), size, r[a]);
        };
    }

    private static Operation vector(Memory memory, Pointer pointer, Type type, int[] values, boolean store) {
        int size = type.bytes();
        return (_, r) -> {
            long address = pointer.address(r);
            memory.check(address, size * values.length);
            for (int slot : values) {
                if (store) {
                    memory.store(address, size, r[slot]);
                } else {
                    r[slot] = type.extend(memory.load(address, size));
                }
                address += size;
            }
        };
    }

    /** Parameters live in the frame's slots. Packed structures may put a value across two of them. */
    private static Operation parameter(Operands operands, Operand.Name name, Type type, int[] values, boolean store) {
        Span span = operands.span(name);
        int size = type.bytes();
        if (name.offset() < 0 || name.offset() > (long) span.length() * Long.BYTES - (long) size * values.length) {
            throw operands.malformed();
        }
        int start = span.slot() * Long.BYTES + (int) name.offset();
        if (values.length == 1 && start % size == 0) {
            return inOneSlot(start / Long.BYTES, start % Long.BYTES * Byte.SIZE, type, values[0], store);
        }
        return (_, r) -> {
            for (int i = 0; i < values.length; i++) {
                if (store) {
                    copyBytes(r, values[i] * Long.BYTES, start + i * size, size);
                } else {
                    copyBytes(r, start + i * size, values[i] * Long.BYTES, size);
                    r[values[i]] = type.extend(r[values[i]]);
                }
            }
        };
    }

    private static Operation inOneSlot(int slot, int shift, Type type, int value, boolean store) {
        long mask = type.truncate(-1) << shift;
        return store
                ? (_, r) -> r[slot] = (r[slot] & ~mask) | ((r[value] << shift) & mask)
                : (_, r) -> r[value] = type.extend(r[slot] >>> shift);
    }

    private static void copyBytes(long[] r, int from, int to, int count) {
        for (int i = 0; i < count; i++) {
            long part = (r[(from + i) / Long.BYTES] >>> ((from + i) % Long.BYTES * Byte.SIZE)) & 0xff;
            int slot = (to + i) / Long.BYTES;
            int shift = (to + i) % Long.BYTES * Byte.SIZE;
            r[slot] = (r[slot] & ~(0xffL << shift)) | (part << shift);
        }
    }
}
