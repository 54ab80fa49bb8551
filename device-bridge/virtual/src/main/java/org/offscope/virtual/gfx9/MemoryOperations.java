package org.offscope.virtual.gfx9;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.gfx9.Instruction;
import org.offscope.virtual.Region;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Observer;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.memory.Allocation;

/** Vector loads and stores. The hardware asks for no alignment, so an access goes in pieces as large as its addresses allow. */
final class MemoryOperations {
    private static final Pattern NAME = Pattern.compile(
            "(?:\\w+_(?:load|store)_(?:([us]?)(byte|short)|dword(?:x(\\d))?)|ds_(?:read|write)(?:2|2st64)?_([biu])(\\d+))(_d16)?(_hi)?");

    private final Addresses addresses;
    private final boolean isStore;
    private final boolean isCoherent;
    private final int register;
    private final int bytes;

    /** How far into the instruction's data these bytes lie. */
    private final int start;

    /** Of a narrow value: what is kept of it once it has its sign, where it lies in its register, and what a load changes there. */
    private final long kept;

    private final int lowest;
    private final long changed;

    private MemoryOperations(Instruction access, Matcher name, int half) {
        isStore = access.targets().isEmpty();
        isCoherent = access.isCoherent();
        bytes = bytesOf(name);
        start = half * bytes;
        register = isStore
                ? Registers.numberOf(access.sources().get(1 + half))
                : Registers.numberOf(access.targets().getFirst()) + start / Integer.BYTES;
        addresses = new Addresses(
                access,
                !access.isPaired()
                        ? access.offset()
                        : access.field(8 * half, 8) * bytes * (access.name().contains("st64") ? 64 : 1));
        kept = "s".equals(name.group(1)) || "i".equals(name.group(4))
                ? -1
                : -1L >>> -(Math.min(bytes, Long.BYTES) * Byte.SIZE);
        lowest = name.group(7) == null ? 0 : Short.SIZE;
        changed = (name.group(6) == null ? Registers.WORD : 0xffffL) << lowest;
    }

    private static int bytesOf(Matcher name) {
        return name.group(5) != null
                ? Integer.parseInt(name.group(5)) / Byte.SIZE
                : name.group(2) != null
                        ? (name.group(2).equals("byte") ? 1 : 2)
                        : Integer.BYTES * (name.group(3) == null ? 1 : Integer.parseInt(name.group(3)));
    }

    /** The size of a plain load or store, or of one of a pair; 0 for any other instruction. */
    static int bytesOf(Instruction instruction) {
        Matcher name = NAME.matcher(instruction.name());
        return name.matches() ? bytesOf(name) : 0;
    }

    static Operation decode(Instruction access) {
        Matcher name = NAME.matcher(access.name());
        if (!name.matches()) {
            throw Trap.unsupported("");
        }
        MemoryOperations first = new MemoryOperations(access, name, 0);
        if (!access.isPaired()) {
            return first::execute;
        }
        MemoryOperations second = new MemoryOperations(access, name, 1);
        // The first load may overwrite the address.
        return wave -> {
            if (wave.mask != 0) {
                System.arraycopy(second.addresses.of(wave, second.bytes), 0, wave.scratch, 0, Registers.LANES);
                first.execute(wave);
                second.inPieces(wave, wave.scratch);
            }
        };
    }

    private void execute(Wave wave) {
        if (wave.mask == 0) {
            return;
        }
        Observer observer = wave.block.observer;
        // Registers are spilled in all lanes, also in those that have no thread.
        boolean isChecked = observer != null
                && (wave.mask & ~wave.live()) == 0
                && (observer.hearsEachWrite() || wave.frame().code.flowAt(wave.pc() - 1).pointer >= 0);
        int inFrame = isChecked ? -1 : addresses.inFrame(wave, bytes);
        if (inFrame >= 0) {
            inFrame(wave, inFrame, observer);
            return;
        }
        long[] each = addresses.of(wave, bytes);
        if (isCoherent) {
            Accesses.order(wave, each, 0);
        }
        inPieces(wave, each);
    }

    private int pieceAt(int done, long addressBits) {
        int piece =
                (int) Long.lowestOneBit(addressBits | done | Math.min(Long.BYTES, Integer.highestOneBit(bytes - done)));
        return piece == Long.BYTES && register % 2 != 0 ? Integer.BYTES : piece;
    }

    private void inFrame(Wave wave, int offset, @Nullable Observer observer) {
        for (int done = 0, piece; done < bytes; done += piece) {
            piece = pieceAt(done, offset);
            if (observer != null) {
                observer.accessedFrame(
                        wave, isStore ? Observer.Access.STORE : Observer.Access.LOAD, offset + done, done, piece);
            }
            if (isStore) {
                wave.local.storeEach(wave, offset + done, piece, stored(wave, done));
            } else {
                wave.local.loadEach(wave, offset + done, piece, -1, loaded(wave, done, piece));
                merge(wave, done, piece);
            }
        }
    }

    /** An observer finds the registers of a piece by its offset, so that counts from the instruction's first byte. */
    private void inPieces(Wave wave, long[] each) {
        long addressBits = Lanes.joinBits(wave, i -> each[i]);
        if (start != 0) {
            Lanes.forEach(wave, i -> each[i] -= start);
        }
        for (int done = 0, piece; done < bytes; done += piece) {
            piece = pieceAt(done, addressBits);
            if (isStore) {
                Accesses.store(wave, each, (long) start + done, piece, stored(wave, done));
            } else {
                Accesses.load(
                        wave, each, (long) start + done, piece, -1, bytes == Integer.BYTES, loaded(wave, done, piece));
                merge(wave, done, piece);
            }
        }
    }

    private int pairAt(int done) {
        return Registers.pairOf(register + done / Integer.BYTES);
    }

    private int shiftAt(int done) {
        return Registers.shiftOf(register + done / Integer.BYTES) + done % Integer.BYTES * Byte.SIZE + lowest;
    }

    private long[] stored(Wave wave, int done) {
        long[] pair = wave.registers[pairAt(done)];
        long[] moved = wave.registers[Registers.RESULT];
        int shift = shiftAt(done);
        if (shift == 0) {
            return pair;
        }
        Lanes.forEach(wave, i -> moved[i] = pair[i] >>> shift);
        return moved;
    }

    private long[] loaded(Wave wave, int done, int piece) {
        return wave.registers[piece == Long.BYTES ? pairAt(done) : Registers.RESULT];
    }

    /** The last piece of a narrow value brings its sign. */
    private void merge(Wave wave, int done, int piece) {
        if (piece == Long.BYTES) {
            return;
        }
        long[] pair = wave.registers[pairAt(done)];
        long[] values = wave.registers[Registers.RESULT];
        int shift = shiftAt(done);
        boolean endsNarrow = bytes < Integer.BYTES && done + piece == bytes;
        long and = endsNarrow ? kept >> (done * Byte.SIZE) : -1;
        long bits = endsNarrow
                ? changed << Registers.shiftOf(register) & -1L << shift
                : -1L >>> -(piece * Byte.SIZE) << shift;
        Lanes.forEach(wave, i -> pair[i] ^= (pair[i] ^ (values[i] & and) << shift) & bits);
    }

    /** The scalar unit loads once for the whole wave. A load may be wider than the variable of the image that it is for. */
    static Operation scalarLoad(Instruction load) {
        if (!load.name().startsWith("s_load_dword")) {
            throw Trap.unsupported("");
        }
        Scalar base = Scalar.of(load.sources().getFirst());
        Scalar added = Scalar.of(load.sources().getLast());
        int offset = load.offset();
        int first = load.targets().getFirst().number();
        int words = load.targets().getFirst().words();
        return wave -> {
            long address = (base.read(wave) + added.read(wave) + offset) & -Integer.BYTES;
            Allocation in = Accesses.find(wave.block, address);
            boolean isOfImage = in != null && in.region().kind() != Region.Kind.BUFFER;
            long[] each = wave.registers[Registers.ADDRESSES];
            long[] values = wave.registers[Registers.RESULT];
            long active = wave.mask;
            boolean isObserved = wave.block.observer != null && (active & wave.live()) != 0;
            wave.mask = isObserved ? active & wave.live() : 1L << wave.firstLane();
            try {
                Lanes.forEach(wave, i -> each[i] = address);
                for (int word = 0, count; word < words; word += count) {
                    long at = (long) word * Integer.BYTES;
                    count = words > 1 && address % Long.BYTES == 0 && in != null && in.holds(address + at, Long.BYTES)
                            ? 2
                            : 1;
                    if (!isOfImage || Accesses.find(wave.block, address + at) != null) {
                        Accesses.load(wave, each, at, count * Integer.BYTES, -1, true, values);
                    }
                    wave.registers[0][first + word + count - 1] = values[wave.firstLane()] >>> Integer.SIZE;
                    wave.registers[0][first + word] = values[wave.firstLane()] & Registers.WORD;
                }
            } finally {
                wave.mask = active;
            }
        };
    }
}
