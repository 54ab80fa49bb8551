package org.offscope.virtual.gfx9;

import java.util.Arrays;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.exec.Lanes;
import org.offscope.virtual.exec.Operation;

/** The instructions that know a lane's number, or reach another lane or register than their own. */
final class LaneOperations {
    private LaneOperations() {}

    static boolean has(Mnemonic mnemonic) {
        return mnemonic.verb().matches("readlane|readfirstlane|writelane|mbcnt_lo|mbcnt_hi|swap|nop|cvt_f32_ubyte\\d");
    }

    static Operation decode(Instruction instruction, Mnemonic mnemonic) {
        if (instruction.targets().isEmpty()) {
            return _ -> {};
        }
        Operand target = instruction.targets().getFirst();
        Operand first = instruction.sources().getFirst();
        Operand last = instruction.sources().getLast();
        int to = Registers.numberOf(target);
        int from = Registers.numberOf(first);
        return switch (mnemonic.verb()) {
            case "readfirstlane" -> {
                Scalar result = Scalar.of(target);
                yield wave -> result.write(wave, Registers.word(wave.registers, from, wave.firstLane()));
            }
            case "readlane" -> {
                Scalar result = Scalar.of(target);
                Scalar lane = Scalar.of(last);
                yield wave -> result.write(wave, Registers.word(wave.registers, from, (int) lane.read(wave) & 63));
            }
            case "writelane" -> {
                Scalar value = Scalar.of(first);
                Scalar lane = Scalar.of(last);
                yield wave -> Registers.setWord(wave.registers, to, (int) lane.read(wave) & 63, value.read(wave));
            }
            case "swap" ->
                wave -> Lanes.forEach(wave, i -> {
                    long old = Registers.word(wave.registers, to, i);
                    Registers.setWord(wave.registers, to, i, Registers.word(wave.registers, from, i));
                    Registers.setWord(wave.registers, from, i, old);
                });
            case "mbcnt_lo", "mbcnt_hi" ->
                countBelow(
                        to,
                        Source.of(first, "b32", 0),
                        Source.of(last, "b32", 1),
                        mnemonic.verb().endsWith("hi") ? Integer.SIZE : 0);
            default ->
                Vector.into(
                                to,
                                1,
                                Source.of(instruction, 0, "b32")
                                        .field(
                                                (mnemonic.verb()
                                                                        .charAt(mnemonic.verb()
                                                                                        .length()
                                                                                - 1)
                                                                - '0')
                                                        * Byte.SIZE,
                                                Byte.SIZE,
                                                false,
                                                0))
                        .of((a, _, _) -> Float.floatToRawIntBits((float) a));
        };
    }

    private static Operation countBelow(int to, Source bits, Source start, int firstLane) {
        return wave -> {
            long[] masks = bits.read(wave);
            long[] starts = start.read(wave);
            Lanes.forEach(
                    wave,
                    i -> Registers.setWord(
                            wave.registers,
                            to,
                            i,
                            Long.bitCount((masks[i] >>> bits.shift & Registers.WORD) << firstLane & ((1L << i) - 1))
                                    + (starts[i] >>> start.shift)));
        };
    }

    /** A move while {@code s_set_gpr_idx_on} adds an index to the number of its source or its target, as for an array in registers. */
    static Operation indexedMove(Instruction move, boolean indexesTarget) {
        int to = Registers.numberOf(move.targets().getFirst());
        Operand first = move.sources().getFirst();
        Source plain = Source.of(first, "b32", 0);
        return wave -> {
            int index = (int) wave.registers[0][Registers.INDEX] & 0xff;
            Registers.provide(wave.registers, new int[] {
                Registers.pairOf(index + (indexesTarget ? to : Registers.FIRST_VECTOR + first.number()))
            });
            Vector.into(
                            indexesTarget ? to + index : to,
                            1,
                            indexesTarget ? plain : Source.ofRegister(Registers.FIRST_VECTOR + first.number() + index))
                    .map(wave, a -> a);
        };
    }

    /** {@code ds_bpermute} and {@code ds_permute}, which take from or give to the lane at a byte address. An inactive lane gives 0. */
    static Operation permute(Instruction instruction) {
        int to = Registers.numberOf(instruction.targets().getFirst());
        int address = Registers.numberOf(instruction.sources().getFirst());
        int data = Registers.numberOf(instruction.sources().getLast());
        boolean takes = instruction.name().contains("bpermute");
        int offset = instruction.offset();
        return wave -> {
            long[] results = wave.registers[Registers.RESULT];
            Arrays.fill(results, 0);
            Lanes.forEach(wave, i -> {
                int other = (int) (Registers.word(wave.registers, address, i) + offset) >>> 2 & 63;
                results[takes ? i : other] = Registers.word(wave.registers, data, takes ? other : i)
                        & -(takes ? wave.mask >>> other & 1 : 1);
            });
            Lanes.forEach(wave, i -> Registers.setWord(wave.registers, to, i, results[i]));
        };
    }
}
